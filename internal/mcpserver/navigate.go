package mcpserver

import (
	"context"

	"github.com/darn/darn/workspace"
)

// navigateTools returns navigate, diagnostics and rename_symbol.
func (s *Server) navigateTools() []tool { return nil }

// diagnose returns the text to add to the result of an applied write, which it
// may also add to. Later calls are already running, so it may wait for a language server.
func (s *Server) diagnose(_ context.Context, _ *workspace.Result) string { return "" }
