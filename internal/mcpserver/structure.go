package mcpserver

// structureTools returns outline, anchor and resolve_anchor.
func (s *Server) structureTools() []tool { return nil }
