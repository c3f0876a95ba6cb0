package mcpserver

import (
	"context"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/darn/darn/workspace"
)

// journalTools returns undo and the other tools of the journal.
func (s *Server) journalTools() []tool {
	revertParams := append([]param{txnParam("txn", "Transaction id"), stringParam("file_path", "Or the last one that touched this file")}, writeParams()...)
	undoParams := slices.Concat(revertParams, unlisted(spanParams()...))
	if s.options.Profile == "all" {
		undoParams = slices.Concat(revertParams, spanParams())
	}
	return []tool{{
		name:        "undo",
		description: "Take back a whole transaction, by default your own last one. Later changes to other lines are kept.",
		params:      undoParams,
		effect:      writes,
		run:         s.revert(s.w.Undo),
	}, {
		name:        "redo",
		description: "Take back an undo, by default your own last one.",
		params:      revertParams,
		effect:      writes,
		run:         s.revert(s.w.Redo),
	}}
}

type undoArgs struct {
	FilePath string `json:"file_path"`
	workspace.UndoRequest
}

func (s *Server) revert(method func(context.Context, workspace.UndoRequest) (*workspace.Result, error)) func(context.Context, mcp.CallToolRequest) (reply, error) {
	return bind(func(ctx context.Context, args undoArgs) (reply, error) {
		args.Path, args.Own = args.FilePath, true
		res, err := method(ctx, args.UndoRequest)
		return s.written(ctx, res, err)
	})
}
