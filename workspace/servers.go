package workspace

type serverState struct{}

func (w *Workspace) closeServers() error { return nil }
