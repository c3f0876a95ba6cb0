package mcpserver

import (
	"context"

	"github.com/darn/darn/internal/face/render"
	"github.com/darn/darn/workspace"
)

// reviewTools returns preview and commit.
func (s *Server) reviewTools() []tool {
	return []tool{{
		name: "preview",
		description: "Store a change as a plan and show its diff; no file changes. Give files (edits are healed, and all or none apply) or a " +
			"patch. Returns a plan id and a token for commit, and says whether the user must approve. To add to a plan, give onto; " +
			"onto alone renews its token. read, find and outline look into a plan when given plan.",
		params: []param{
			operationsParam(),
			stringParam("patch", "Instead of files: V4A, a unified or git diff, or SEARCH/REPLACE blocks"),
			stringParam("path", "File of a patch that names none"),
			stringParam("onto", "Id of a plan to build on"),
			stringParam("intent", "Why; shown to the user who approves"),
			booleanParam("strict", "Exact matches only"),
			booleanParam("dry_run", "Store no plan"),
		},
		effect: records,
		run:    bind(s.preview),
	}, {
		name: "commit",
		description: "Write exactly the plan that preview showed. The user may be asked to approve it, and configured checks may roll it " +
			"back. A token lasts 15 minutes and works once.",
		params:     append([]param{stringParam("token", "From preview").required()}, writeParams()...),
		effect:     writes,
		idempotent: true,
		run: bind(func(ctx context.Context, req workspace.CommitRequest) (reply, error) {
			res, err := s.w.Commit(ctx, req)
			return s.written(ctx, res, err)
		}),
	}}
}

func (s *Server) preview(ctx context.Context, req workspace.PreviewRequest) (reply, error) {
	res, err := s.w.Preview(ctx, req)
	if err != nil {
		return reply{}, err
	}
	return reply{res, render.Preview(res)}, nil
}

// maxPolicyBytes is what is left of the 2 KB at which clients cut the instructions.
const maxPolicyBytes = 1400

// reviewInstructions returns what the server's instructions say about the policy in force.
func (s *Server) reviewInstructions() string {
	if !s.has("preview") {
		return ""
	}
	return "\nPolicy in force:\n" + render.Clip(render.Policy(s.w.Policy()), maxPolicyBytes)
}
