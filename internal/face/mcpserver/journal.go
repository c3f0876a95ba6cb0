package mcpserver

import (
	"context"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/workspace"
)

// operationsParam is the "files" of a request.
func operationsParam() param {
	return objectsParam("files", "Operations, in order",
		enumParam("op", "Default edit", "edit", "create", "write", "move", "delete"),
		stringParam("path", "").required(),
		objectsParam("edits", "As in edit", slices.Concat([]param{
			stringParam("old_string", "").required(), stringParam("new_string", "").required(),
			booleanParam("replace_all", ""), integerParam("occurrence", ""), integerParam("near", ""), booleanParam("force", ""),
			integerParam("start", "With end: old_string's exact span, in code points from 0"), integerParam("end", ""),
		}, slices.DeleteFunc(searchParams(false), func(p param) bool { return p.name == "encoding" }))...),
		stringParam("content", "For create and write"),
		stringParam("to", "For move"),
		booleanParam("force", ""),
		stringParam("expected_sha256", "Blocks write, move and delete if the file differs"),
		stringParam("encoding", ""),
	)
}

// journalTools returns apply_many, undo and the other tools of the journal.
func (s *Server) journalTools() []tool {
	revertParams := append([]param{txnParam("txn", "Transaction id"), stringParam("file_path", "Or the last one that touched this file")}, writeParams()...)
	undoParams := revertParams
	if s.options.Profile == "all" {
		undoParams = slices.Concat(revertParams, spanParams())
	}
	return []tool{{
		name: "apply_many",
		description: "Edit, create, overwrite, move and delete any number of files in one transaction: all or none. Use it for several " +
			"edits at once. Each edit sees the ones before it and is healed as in edit. A refusal lists every problem.",
		params: append([]param{operationsParam().required(), booleanParam("strict", "")}, writeParams()...),
		effect: writes,
		run:    bind(s.applyMany),
	}, {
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

func (s *Server) applyMany(ctx context.Context, req workspace.ApplyRequest) (reply, error) {
	res, err := s.w.Apply(ctx, req)
	if err == nil {
		s.warnOfUnread(req, res)
	}
	return s.written(ctx, res, err)
}

// warnOfUnread names each file that the request replaced whole without knowing it, as the tool write refuses to.
func (s *Server) warnOfUnread(req workspace.ApplyRequest, res *workspace.Result) {
	known := map[edit.Digest]bool{edit.Sum(nil): true}
	for _, op := range req.Files {
		known[op.ExpectedSHA256] = true
	}
	for _, f := range res.Files {
		if f.Action != workspace.ActionModified || len(f.Edits) > 0 || f.Derived || res.IdempotentReplay {
			continue
		}
		if seen, _ := s.memory.seen.get(f.Path); seen != f.BaseSHA256 && !known[f.BaseSHA256] {
			res.Warnings = append(res.Warnings, f.Path+" is replaced whole, and what it held had not been read")
		}
		if !req.DryRun {
			s.memory.seen.put(f.Path, f.SHA256, 1)
		}
	}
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
