package mcpserver

import (
	"context"
	"slices"

	"github.com/darn/darn/internal/face/render"
	"github.com/darn/darn/workspace"
)

// structureTools returns outline, anchor and resolve_anchor.
func (s *Server) structureTools() []tool {
	return []tool{{
		name:        "outline",
		description: "List a file's functions, types, headings, keys or cells, with their lines. Cheaper than reading it.",
		params: slices.Concat([]param{filePathParam().required(), stringParam("symbol", "Only inside this")},
			unlisted(integerParam("depth", ""), integerParam("offset", "")), s.planParams()),
		effect: reads,
		run:    bind(s.outline),
	}, {
		name:        "anchor",
		description: "Mark lines or a symbol. Its id survives edits and moves: pass it to edit as anchor.",
		params: append([]param{filePathParam().required(), integerParam("start_line", ""), integerParam("end_line", ""), stringParam("symbol", "")},
			unlisted(stringParam("old_string", ""), integerParam("occurrence", ""), stringParam("label", ""))...),
		effect: records,
		run:    bind(s.anchor),
	}, {
		name:        "resolve_anchor",
		description: "Show an anchored block as it is now. Without id, list all.",
		params:      []param{stringParam("id", "")},
		effect:      reads,
		run:         bind(s.resolveAnchor),
	}}
}

type outlineArgs struct {
	FilePath string `json:"file_path"`
	workspace.OutlineRequest
}

func (s *Server) outline(ctx context.Context, args outlineArgs) (reply, error) {
	args.Path, args.MaxBytes = args.FilePath, pageBytes
	res, err := s.w.Outline(ctx, args.OutlineRequest)
	return replyOf(res, err, render.Outline)
}

type anchorArgs struct {
	FilePath string `json:"file_path"`
	workspace.AddAnchorRequest
}

func (s *Server) anchor(ctx context.Context, args anchorArgs) (reply, error) {
	args.Path = args.FilePath
	res, err := s.w.AddAnchor(ctx, args.AddAnchorRequest)
	return replyOf(res, err, render.AddedAnchor)
}

func (s *Server) resolveAnchor(ctx context.Context, args workspace.AnchorRequest) (reply, error) {
	if args.ID == "" {
		res, err := s.w.ListAnchors(ctx, workspace.ListAnchorsRequest{})
		return replyOf(res, err, render.Anchors)
	}
	res, err := s.w.ResolveAnchor(ctx, args)
	return replyOf(res, err, render.Anchor)
}

func replyOf[R any](result R, err error, text func(R) string) (reply, error) {
	if err != nil {
		return reply{}, err
	}
	return reply{result, text(result)}, nil
}
