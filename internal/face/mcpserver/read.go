package mcpserver

import (
	"context"

	"github.com/darn/darn/internal/face/render"
	"github.com/darn/darn/workspace"
)

func filePathParam() param { return stringParam("file_path", "Absolute, or relative to the root") }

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
		description: "Read a text file as numbered lines, with its sha256. Long output is paged. To save tokens, read only the " +
			"symbols you need, and to see a file again pass the sha256 you last got as since.",
		params: append([]param{
			filePathParam().required(),
			integerParam("offset", "First line, from 1"),
			integerParam("limit", "Number of lines"),
			integerParam("column", "Where to go on in a very long line"),
			stringParam("symbol", "Function, type, heading or key, e.g. Server.Close"),
			stringsParam("symbols", "Several at once"),
			stringParam("since", "Return only the diff from this sha256"),
			encodingParam(),
		}, s.planParams()...),
		effect: reads,
		run:    bind(s.read),
	}, {
		name: "find",
		description: "List every place in a file where a text fits, forgiving whitespace and drift as edit does. " +
			"Use it to choose an occurrence before editing.",
		params: append(append([]param{filePathParam().required(), stringParam("old_string", "Text to look for").required()},
			searchParams(false)...), s.planParams()...),
		effect: reads,
		run:    bind(s.find),
	}}
}

type readArgs struct {
	FilePath string `json:"file_path"`
	workspace.ReadRequest
}

func (s *Server) read(ctx context.Context, args readArgs) (reply, error) {
	args.Path, args.MaxBytes = args.FilePath, pageBytes
	res, err := s.w.Read(ctx, args.ReadRequest)
	if err != nil {
		return reply{}, err
	}
	if args.Plan == "" {
		s.memory.seen.put(res.Path, res.SHA256, 1)
	}
	return reply{res, render.Read(res)}, nil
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
