package mcpserver

// patchTools returns apply_patch.
func (s *Server) patchTools() []tool { return nil }
