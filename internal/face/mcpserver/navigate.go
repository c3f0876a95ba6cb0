package mcpserver

import (
	"context"
	"slices"

	"github.com/darn/darn/internal/face/render"
	"github.com/darn/darn/workspace"
)

// navigateTools returns navigate, diagnostics and rename_symbol.
func (s *Server) navigateTools() []tool {
	return []tool{{
		name: "navigate",
		description: "Ask the language server about a symbol, instead of searching text: def, refs (every use), hover (signature and docs), " +
			"sym (declarations like name).",
		params: slices.Concat([]param{
			enumParam("action", "", "def", "refs", "hover", "sym").required(),
		}, targetParams(true), unlisted(integerParam("limit", ""))),
		effect: asksServer,
		run:    bind(s.navigate),
	}, {
		name:        "diagnostics",
		description: "Current compiler and linter errors from the language servers. After one call, edits report the errors they introduce.",
		params:      append([]param{stringParam("path", "File or folder; default all")}, unlisted(integerParam("limit", ""))...),
		effect:      asksServer,
		run:         verb(s.w.Diag, render.Diag),
	}, {
		name:        "rename_symbol",
		description: "Rename a symbol in every file through the language server, as one transaction.",
		params:      slices.Concat(targetParams(false), []param{stringParam("new_name", "").required()}, unlisted(booleanParam("force", "")), writeParams()),
		effect:      writes,
		run: bind(func(ctx context.Context, req workspace.RenameRequest) (reply, error) {
			res, err := s.w.Rename(ctx, req)
			return s.written(ctx, res, err)
		}),
	}}
}

func targetParams(explained bool) []param {
	return append(explain(explained,
		stringParam("name", "May be qualified: Server.Close").required(),
		stringParam("path", "A file that declares or uses it, if the name is ambiguous"),
		integerParam("line", "With path: the name's line"),
	), unlisted(integerParam("column", ""))...)
}

type navigateArguments struct {
	Action string `json:"action"`
	workspace.NavigateRequest
}

func (s *Server) navigate(ctx context.Context, args navigateArguments) (reply, error) {
	switch args.Action {
	case "def":
		return answer(render.Locations)(s.w.Def(ctx, args.NavigateRequest))
	case "refs":
		return answer(render.Locations)(s.w.Refs(ctx, args.NavigateRequest))
	case "hover":
		return answer(render.Hover)(s.w.Hover(ctx, args.NavigateRequest))
	}
	return answer(render.Sym)(s.w.Sym(ctx, workspace.SymRequest{Query: args.Name, Limit: args.Limit}))
}

func answer[R any](text func(R) string) func(R, error) (reply, error) {
	return func(result R, err error) (reply, error) {
		if err != nil {
			return reply{}, err
		}
		return reply{result, text(result)}, nil
	}
}

// diagnose returns the text to add to the result of an applied write, which it
// may also add to. Later calls are already running, so it may wait for a language server.
func (s *Server) diagnose(ctx context.Context, res *workspace.Result) string {
	introduced := s.w.Introduced(ctx, res)
	res.Diagnostics, res.Warnings = introduced.Diagnostics, append(res.Warnings, introduced.Warnings...)
	return render.Introduced(introduced)
}
