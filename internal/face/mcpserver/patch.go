package mcpserver

import (
	"context"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/workspace"
)

func (s *Server) patchTools() []tool {
	return []tool{{
		name: "apply_patch",
		description: "Apply a patch to one or many files, all or nothing: V4A (*** Begin Patch), a unified diff, or SEARCH/REPLACE " +
			"blocks. Drifted whitespace, context and line numbers are healed.",
		params: slices.Concat([]param{stringParam("patch", "")}, explain(false, retryParam()), unlisted(
			stringParam("path", ""), stringParam("dir", ""), booleanParam("strict", ""), booleanParam("force", ""), encodingParam(),
			enumParam("max_rung", "", "exact", "canon", "rstrip", "indent", "fuzzy"),
		), writeParams()),
		effect: writes,
		run:    s.applyPatch,
	}}
}

func (s *Server) applyPatch(ctx context.Context, call mcp.CallToolRequest) (reply, error) {
	id, earlier, err := s.recall(call.GetArguments(), "apply_patch")
	if err != nil {
		return reply{}, err
	}
	if id == "" && call.GetArguments()["patch"] == nil {
		return reply{}, edit.Refuse(edit.Malformed, "patch is required, unless retry is given")
	}
	arguments := overlay(earlier.arguments, call.GetArguments())
	req, err := decode[workspace.PatchRequest](arguments)
	if err != nil {
		return reply{}, err
	}
	var res *workspace.Result
	if id == "" {
		res, err = s.w.Patch(ctx, req)
	} else {
		req.Patch, _ = call.GetArguments()["patch"].(string)
		res, err = s.w.RetryPatch(ctx, req, earlier.err)
	}
	if err != nil {
		err = s.offerRetry(id, refusedCall{"apply_patch", arguments, err})
	}
	return s.finished(ctx, id, req.WriteOptions, res, err)
}
