package mcpserver

import (
	"context"
	"errors"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/face/render"
	"github.com/darn/darn/internal/road/request"
	"github.com/darn/darn/workspace"
)

// searchParams limit where a text is looked for.
func searchParams() []param {
	return append([]param{stringParam("within", "Search only this symbol")}, unlisted(
		stringParam("after", ""), stringParam("before", ""), stringParam("anchor", ""),
		enumParam("max_rung", "", "exact", "canon", "rstrip", "indent", "fuzzy"), encodingParam(),
	)...)
}

// choiceParams choose among the places that were found, and say how strict to be.
func choiceParams() []param {
	return append([]param{booleanParam("replace_all", ""), integerParam("occurrence", "")}, unlisted(
		integerParam("near", ""), stringParam("expected_sha256", ""), booleanParam("strict", ""),
	)...)
}

// referenceParams name a place or a text, so that it need not be quoted.
func referenceParams() []param {
	return []param{
		stringParam("symbol", `Instead of old_string: a function, class, heading, key or "cell 3", with its decorators and comment`),
		integerParam("start_line", "Instead of old_string: lines as you last read them, even after other edits"),
		integerParam("end_line", ""),
		enumParam("at", "Where the text goes: by the target, or with none in the file", "replace", "before", "after", "start", "end"),
		objectParam("from", "Instead of new_string: text to copy, or with cut to move", append([]param{
			stringParam("path", ""), stringParam("symbol", ""), integerParam("start_line", ""), integerParam("end_line", ""), booleanParam("cut", ""),
		}, unlisted(stringParam("expected_sha256", ""))...)...),
		stringParam("cell_type", "Of a notebook's new cell: code or markdown"),
	}
}

func retryParam() param { return stringParam("retry", "Id of a refused call; send only what changes") }

func encodingParam() param { return stringParam("encoding", "") }

// writeParams are the JSON names of [workspace.WriteOptions].
func writeParams() []param {
	return unlisted(booleanParam("dry_run", ""), stringParam("idempotency_key", ""), stringParam("intent", ""))
}

// dryRunAndWriteParams is writeParams for a tool that lists its dry run.
func dryRunAndWriteParams(about string) []param {
	return append([]param{booleanParam("dry_run", about)}, writeParams()[1:]...)
}

func (s *Server) editTools() []tool {
	return []tool{{
		name: "heal",
		description: "Use when another edit tool fails with 'not found' or 'multiple matches': pass the same arguments. Returns the " +
			"pair that it will accept. Writes nothing.",
		params: slices.Concat([]param{
			filePathParam().required(), stringParam("old_string", "").required(), stringParam("new_string", "").required(),
		}, choiceParams(), explain(false, searchParams()...), unlisted(booleanParam("force", ""))),
		effect: reads,
		run:    bind(s.heal),
	}, {
		name: "edit",
		description: "Change a file. Do not retype code: name it by symbol or lines, and move it with from. new_string takes its place's " +
			"indent, and a comment \"... existing code ...\" in it keeps the lines that it wraps. old_string needs no prior read, and " +
			"drifted whitespace and context are healed. If in doubt, it writes nothing and says how to finish.",
		params: slices.Concat([]param{
			filePathParam(),
			stringParam("old_string", "Text to replace; empty creates a file"),
			stringParam("new_string", "Empty deletes"),
		}, referenceParams(), choiceParams(), searchParams(), []param{
			retryParam(), integerParam("candidate", "With retry: the one meant"), booleanParam("force", "Only when a refusal says so"),
		}, unlisted(editsParam(""), integerParam("edit", ""), booleanParam("drop", "")), dryRunAndWriteParams("")),
		effect: writes,
		run:    s.edit,
	}, {
		name:        "write",
		description: "Create a file, or replace all of one that you have read here.",
		params: slices.Concat([]param{filePathParam().required(), stringParam("content", "").required()},
			unlisted(stringParam("expected_sha256", ""), encodingParam(), booleanParam("force", "")), writeParams()),
		effect:     writes,
		idempotent: true,
		run:        bind(s.write),
	}}
}

type editArgs struct {
	FilePath string `json:"file_path"`
	workspace.EditRequest
	Candidate int `json:"candidate"`
}

func (s *Server) edit(ctx context.Context, call mcp.CallToolRequest) (reply, error) {
	id, earlier, err := s.recall(call.GetArguments(), "edit", "apply_many")
	if err != nil {
		return reply{}, err
	}
	if earlier.tool == "apply_many" || given(call.GetArguments(), "edits") {
		many, err := asMany(call.GetArguments())
		if err != nil {
			return reply{}, err
		}
		return s.applyMany(ctx, many)
	}
	arguments := overlay(earlier.arguments, call.GetArguments())
	for _, name := range []string{"edits", "edit", "drop"} {
		if !given(arguments, name) {
			delete(arguments, name)
		}
	}
	args, err := decode[editArgs](arguments)
	if err != nil {
		return reply{}, err
	}
	for _, name := range append([]string{"file_path"}, request.Needed(args.Edit)...) {
		if arguments[name] == nil {
			instead := map[string]string{"old_string": "symbol, start_line, at start or end, or ", "new_string": "from or "}
			return reply{}, edit.Refuse(edit.Malformed, "%s is required, unless %sretry is given", name, instead[name])
		}
	}
	args.Path = args.FilePath

	var res *workspace.Result
	if args.Candidate > 0 {
		res, err = s.editAtCandidate(ctx, args, arguments, earlier)
	} else if res, err = s.w.Edit(ctx, args.EditRequest); err != nil {
		err = s.offerRetry("", refusedCall{"edit", arguments, err})
	}
	return s.finished(ctx, id, args.WriteOptions, res, err)
}

func (s *Server) editAtCandidate(ctx context.Context, args editArgs, arguments object, earlier refusedCall) (*workspace.Result, error) {
	refusal, ok := errors.AsType[*edit.Refusal](earlier.err)
	if !ok {
		return nil, edit.Refuse(edit.Malformed, "candidate needs retry, the id of the refusal that listed it")
	}
	c, err := choose(earlier.arguments, arguments, earlier.err, refusal)
	if err != nil {
		return nil, err
	}
	return s.w.Retry(ctx, workspace.RetryRequest{EditRequest: args.EditRequest, Refused: c.Refused, Candidate: c.Candidate, Replacement: c.Replacement})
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
		s.memory.authored(res.Files[0])
	}
	return s.written(ctx, res, err)
}
