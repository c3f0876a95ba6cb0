package mcpserver

import (
	"context"
	"slices"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/face/render"
	"github.com/darn/darn/workspace"
)

// searchParams limit where a text is looked for. One tool explains them, and the others only name them.
func searchParams(explained bool) []param {
	return explain(explained,
		stringParam("within", "Search only this symbol"),
		stringParam("after", "Search only what follows this text"),
		stringParam("before", "Search only what precedes this text"),
		stringParam("anchor", "Search only this anchor"),
		enumParam("max_rung", "Forgive no more than this", "exact", "canon", "rstrip", "indent", "fuzzy"),
		encodingParam(),
	)
}

// choiceParams choose among the places that were found, and say how strict to be.
func choiceParams(explained bool) []param {
	return explain(explained,
		booleanParam("replace_all", "Change every match"),
		integerParam("occurrence", "Pick the nth match, from 1"),
		integerParam("near", "Pick the match closest to this line"),
		stringParam("expected_sha256", "Warn if the file has changed since"),
		booleanParam("strict", "Exact match only, and a changed file refuses"),
		booleanParam("force", "Lift the parse check and the resend and elision guards"),
	)
}

func explain(explained bool, params ...param) []param {
	for i := range params {
		if !explained {
			params[i].about = ""
		}
	}
	return params
}

func encodingParam() param {
	return stringParam("encoding", "Only for a non-Unicode file, e.g. latin1")
}

// writeParams are the JSON names of [workspace.WriteOptions].
func writeParams() []param {
	return []param{booleanParam("dry_run", ""), stringParam("idempotency_key", ""), stringParam("intent", "")}
}

func (s *Server) editTools() []tool {
	offered, _ := offers(s.options.Profile)
	return []tool{{
		name: "heal",
		description: "Use when another edit tool fails with 'not found' or 'multiple matches': pass the same arguments. Returns the " +
			"old_string and new_string that tool will accept, or already_applied, or the closest real text. Writes nothing.",
		params: slices.Concat([]param{
			filePathParam().required(), stringParam("old_string", "").required(), stringParam("new_string", "").required(),
		}, choiceParams(!offered("edit")), searchParams(!offered("edit"))),
		effect: reads,
		run:    bind(s.heal),
	}, {
		name: "edit",
		description: "Replace old_string with new_string in a file. No prior read is needed. Wrong indentation, whitespace and slightly " +
			"drifted context are healed; the lines you change must be quoted correctly. If in doubt it writes nothing and shows numbered " +
			"candidates: finish with retry and candidate. Give file_path, old_string and new_string, unless you give retry.",
		params: slices.Concat([]param{
			filePathParam(),
			stringParam("old_string", "Text to replace; empty creates a file"),
			stringParam("new_string", "Replacement, in full; empty deletes"),
			stringParam("retry", "Id of a refused edit to send again, with any other arguments changed"),
			integerParam("candidate", "With retry: the one meant. After no_match, a changed new_string replaces its whole lines"),
		}, choiceParams(true), searchParams(true), writeParams()),
		effect: writes,
		run:    s.edit,
	}, {
		name: "write",
		description: "Create a file, with its folders, or replace all of it. Replacing needs an earlier read through this server, " +
			"or expected_sha256. For part of a file use edit.",
		params: append([]param{
			filePathParam().required(), stringParam("content", "").required(), stringParam("expected_sha256", ""), stringParam("encoding", ""),
			booleanParam("force", ""),
		}, writeParams()...),
		effect:     writes,
		idempotent: true,
		run:        bind(s.write),
	}}
}

type healArgs struct {
	FilePath string `json:"file_path"`
	workspace.HealRequest
}

func (s *Server) heal(ctx context.Context, args healArgs) (reply, error) {
	args.Path = args.FilePath
	res, err := s.w.Heal(ctx, args.HealRequest)
	if err != nil {
		return reply{}, err
	}
	text := render.Heal(res)
	if len(text) > maxResultBytes { // a clipped pair would be a wrong edit
		return reply{}, &edit.Refusal{
			Code: edit.TooLarge, Path: res.Path, Message: "the edit can be healed, but its pair is too long for a result",
			Next: "Split it into smaller edits, or let darn's edit make it.",
		}
	}
	return reply{res, text}, nil
}

type writeArgs struct {
	FilePath string `json:"file_path"`
	workspace.WriteRequest
}

func (s *Server) write(ctx context.Context, args writeArgs) (reply, error) {
	args.Path = args.FilePath
	args.LastSeen = func(path string) edit.Digest {
		known, _ := s.memory.seen.get(path)
		return known
	}
	res, err := s.w.Write(ctx, args.WriteRequest)
	if err == nil && !args.DryRun && len(res.Files) > 0 {
		s.memory.seen.put(res.Files[0].Path, res.Files[0].SHA256, 1)
	}
	return s.written(ctx, res, err)
}
