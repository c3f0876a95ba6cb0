package mcpserver

import (
	"context"

	"github.com/darn/darn/workspace"
)

func (s *Server) patchTools() []tool {
	return []tool{{
		name: "apply_patch",
		description: "Apply a patch to one or many files, all or nothing: V4A (*** Begin Patch), a unified or git diff, or SEARCH/REPLACE " +
			"blocks. Drifted whitespace, context and line numbers are healed; hunks already in are skipped. Each hunk's context must fit one place.",
		params: append([]param{
			stringParam("patch", "").required(),
			stringParam("path", "File of a fenced old/new pair"),
			stringParam("dir", "Where relative paths start"),
			booleanParam("strict", ""), booleanParam("force", ""), stringParam("encoding", ""),
			enumParam("max_rung", "", "exact", "canon", "rstrip", "indent", "fuzzy"),
		}, writeParams()...),
		effect: writes,
		run: bind(func(ctx context.Context, req workspace.PatchRequest) (reply, error) {
			res, err := s.w.Patch(ctx, req)
			return s.written(ctx, res, err)
		}),
	}}
}
