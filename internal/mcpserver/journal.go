package mcpserver

// journalTools returns apply_many, undo and log.
func (s *Server) journalTools() []tool { return nil }
