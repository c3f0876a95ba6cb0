package mcpserver

// reviewTools returns preview and commit.
func (s *Server) reviewTools() []tool { return nil }

// reviewed wraps every tool call. It may return an input_required result in
// either protocol generation: for an older client the server asks by
// elicitation and calls again with the answers. s.session knows the client's capabilities.
func (s *Server) reviewed(next handler) handler { return next }

// reviewInstructions returns what the server's instructions say about the policy in force.
func (s *Server) reviewInstructions() string { return "" }
