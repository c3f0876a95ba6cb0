package mcpserver

import "github.com/darn/darn/internal/render"

// reviewTools returns preview and commit.
func (s *Server) reviewTools() []tool { return nil }

// maxPolicyBytes is what is left of the 2 KB at which clients cut the instructions.
const maxPolicyBytes = 1400

// reviewInstructions returns what the server's instructions say about the policy in force.
func (s *Server) reviewInstructions() string {
	if !s.has("preview") {
		return ""
	}
	return "\nPolicy in force:\n" + render.Clip(render.Policy(s.w.Policy()), maxPolicyBytes)
}
