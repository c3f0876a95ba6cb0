package mcpserver

import (
	"context"
	"slices"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/face/render"
	"github.com/darn/darn/internal/text/notebook"
	"github.com/darn/darn/workspace"
)

func filePathParam() param { return stringParam("file_path", "") }

// planParams is empty unless the profile can make a plan.
func (s *Server) planParams() []param {
	if offered, _ := offers(s.options.Profile); !offered("preview") {
		return nil
	}
	return []param{stringParam("plan", "See the file as this previewed plan would leave it")}
}

func (s *Server) readTools() []tool {
	return []tool{{
		name: "read",
		description: "Read a text file as numbered lines, with its sha256. To save tokens, read only the symbols you need, " +
			"and to see a file again pass the sha256 you last got as since.",
		params: slices.Concat([]param{
			filePathParam(),
			stringsParam("file_paths", "Several at once"),
			{name: "offset", kind: "integer", signed: true, about: "First line; negative from the end"},
			integerParam("limit", ""),
			stringParam("symbol", "e.g. Server.Close, or several with commas"),
			stringParam("since", ""),
			booleanParam("cells", "A notebook without its outputs"),
		}, unlisted(integerParam("start_line", ""), integerParam("end_line", ""), integerParam("column", ""), stringsParam("symbols", ""), encodingParam()),
			s.planParams()),
		effect: reads,
		run:    bind(s.read),
	}, {
		name:        "find",
		description: "List every place in a file where a text fits, forgiving what edit does.",
		params: slices.Concat([]param{filePathParam().required(), stringParam("old_string", "").required()},
			unlisted(searchParams()...), s.planParams()),
		effect: reads,
		run:    bind(s.find),
	}}
}

type readArgs struct {
	FilePath  string   `json:"file_path"`
	FilePaths []string `json:"file_paths"`
	workspace.ReadRequest
}

func (s *Server) read(ctx context.Context, args readArgs) (reply, error) {
	args.Path, args.MaxBytes = args.FilePath, pageBytes
	if len(args.FilePaths) > 0 {
		return s.readMany(ctx, args)
	}
	if args.Path == "" {
		return reply{}, edit.Refuse(edit.Malformed, "file_path is required, unless file_paths is given")
	}
	res, err := s.w.Read(ctx, args.ReadRequest)
	if err != nil {
		return reply{}, err
	}
	s.saw(args, res)
	text := render.Read(res)
	if notebook.Is(res.Path) && len(res.Sections) > 0 && res.Sections[0].Cell == 0 && res.Sections[0].StartLine == 1 {
		text += "[this is the notebook's JSON; read with cells for its sources alone]\n"
	}
	return reply{res, text}, nil
}

func (s *Server) readMany(ctx context.Context, args readArgs) (reply, error) {
	if args.Path != "" && !slices.Contains(args.FilePaths, args.Path) {
		args.FilePaths = slices.Insert(args.FilePaths, 0, args.Path)
	}
	res, err := s.w.ReadMany(ctx, workspace.ReadManyRequest{Paths: args.FilePaths, ReadRequest: args.ReadRequest})
	if err == nil {
		s.saw(args, res.Files...)
	}
	return replyOf(res, err, render.ReadMany)
}

func (s *Server) saw(args readArgs, pages ...*workspace.ReadResult) {
	for _, page := range pages {
		if args.Plan == "" {
			s.memory.seen.put(page.Path, page.SHA256, 1)
		}
	}
}

type findArgs struct {
	FilePath string `json:"file_path"`
	workspace.FindRequest
}

func (s *Server) find(ctx context.Context, args findArgs) (reply, error) {
	args.Path = args.FilePath
	res, err := s.w.Find(ctx, args.FindRequest)
	if err != nil {
		return reply{}, err
	}
	return reply{res, render.Find(res)}, nil
}
