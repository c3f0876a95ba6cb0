package mcpserver

import (
	"context"
	"maps"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/workspace"
)

// editsParam is the "edits" of an operation. Its fields are explained once, by the tool edit.
func editsParam(about string) param {
	return objectsParam("edits", about, slices.Concat(
		[]param{stringParam("old_string", ""), stringParam("new_string", "")},
		explain(false, referenceParams()...),
		[]param{booleanParam("replace_all", "")},
		unlisted(booleanParam("force", ""), integerParam("occurrence", ""), integerParam("near", ""), integerParam("start", ""), integerParam("end", "")),
		unlisted(slices.DeleteFunc(searchParams(), func(p param) bool { return p.name == "encoding" })...),
		unlisted(integerParam("edit", ""), integerParam("candidate", ""), booleanParam("drop", "")),
	)...)
}

// operationsParam is the "files" of a request.
func operationsParam() param {
	return objectsParam("files", "", slices.Concat([]param{
		enumParam("op", "Default edit; replace takes that tool's fields", "edit", "create", "write", "move", "delete", "replace"),
		stringParam("path", ""),
		editsParam("As in edit"),
		stringParam("content", ""),
		stringParam("to", ""),
	}, unlisted(patternParams()...), unlisted(booleanParam("force", ""), stringParam("expected_sha256", ""), stringParam("encoding", ""), booleanParam("drop", "")),
	)...)
}

func patternParams() []param {
	return []param{
		stringParam("glob", "e.g. src/**/*.py"), stringParam("pattern", ""), stringParam("replacement", ""),
		booleanParam("regex", "RE2; $1 is a group"), integerParam("expect", "Refuse unless there are this many matches"),
	}
}

// applyTools returns apply_many and replace.
func (s *Server) applyTools() []tool {
	replaceParams := patternParams()
	replaceParams[1], replaceParams[2] = replaceParams[1].required(), replaceParams[2].required()
	return []tool{{
		name: "apply_many",
		description: "Edit, create, overwrite, move and delete any number of files in one transaction: all or none. " +
			"Each edit sees the ones before it, but line numbers are all as read.",
		params: slices.Concat([]param{operationsParam(), retryParam()},
			unlisted(booleanParam("strict", ""), integerParam("candidate", "")), dryRunAndWriteParams("")),
		effect: writes,
		run: func(ctx context.Context, request mcp.CallToolRequest) (reply, error) {
			return s.applyMany(ctx, request.GetArguments())
		},
	}, {
		name:        "replace",
		description: "Change every match of a text or regex in the files of a glob, as one transaction. Use it instead of sed.",
		params:      slices.Concat(replaceParams, unlisted(stringParam("path", ""), booleanParam("force", ""), encodingParam()), dryRunAndWriteParams("List the matches")),
		effect:      writes,
		run: bind(func(ctx context.Context, req workspace.ReplaceRequest) (reply, error) {
			res, err := s.w.Replace(ctx, req)
			return s.written(ctx, res, err)
		}),
	}}
}

func (s *Server) applyMany(ctx context.Context, arguments object) (reply, error) {
	id, earlier, err := s.recall(arguments, "apply_many")
	if id != "" && err == nil {
		arguments, err = s.corrected(earlier, arguments)
	}
	if err != nil {
		return reply{}, err
	}
	if arguments["files"] == nil {
		return reply{}, edit.Refuse(edit.Malformed, "files is required, unless retry is given")
	}
	plain, choices := withoutChoices(arguments)
	req, err := decode[workspace.ApplyRequest](plain)
	if err != nil {
		return reply{}, err
	}
	res, err := s.w.RetryApply(ctx, req, choices...)
	if err == nil {
		s.warnOfUnread(req, res)
	} else {
		err = s.offerRetry(id, refusedCall{"apply_many", arguments, err})
	}
	return s.finished(ctx, id, req.WriteOptions, res, err)
}

// asMany restates a call of edit that has edits, or that corrects several, as one of apply_many.
func asMany(arguments object) (object, error) {
	many, op, rest := object{}, object{}, maps.Clone(arguments)
	for name, value := range arguments {
		switch name {
		case "retry", "strict", "dry_run", "idempotency_key", "intent":
			many[name] = value
		case "file_path":
			op["path"] = value
		case "edits", "expected_sha256", "encoding":
			op[name] = value
		default:
			if given(arguments, name) || name == "new_string" && value != nil && !given(arguments, "edits") {
				continue
			}
		}
		delete(rest, name)
	}
	if force := rest["force"]; force != nil && given(op, "edits") {
		for _, e := range objects(op["edits"]) {
			e["force"] = force
		}
		delete(rest, "force")
	}
	if len(rest) > 0 && given(op, "edits") {
		return nil, edit.Refuse(edit.Malformed, "%s belongs inside one of edits", slices.Sorted(maps.Keys(rest))[0])
	} else if len(rest) > 0 {
		op["edits"] = []any{rest}
	}
	if len(op) > 0 {
		many["files"] = []any{op}
	}
	return many, nil
}

// objects returns the items of a list that has passed the check of its param.
func objects(list any) (all []object) {
	items, _ := list.([]any)
	for _, item := range items {
		if o, ok := item.(object); ok {
			all = append(all, o)
		}
	}
	return all
}

// warnOfUnread names each file that the request replaced whole without knowing it, as the tool write refuses to.
func (s *Server) warnOfUnread(req workspace.ApplyRequest, res *workspace.Result) {
	for _, f := range res.Files {
		if f.Action != workspace.ActionModified || len(f.Edits) > 0 || f.Derived || res.IdempotentReplay {
			continue
		}
		expected := slices.ContainsFunc(req.Files, func(op edit.Op) bool { return op.ExpectedSHA256.Names(f.BaseSHA256) })
		if seen, _ := s.memory.seen.get(f.Path); seen != f.BaseSHA256 && !expected && f.BaseSHA256 != edit.Sum(nil) {
			res.Warnings = append(res.Warnings, f.Path+" is replaced whole, and what it held had not been read")
		}
		if !req.DryRun {
			s.memory.authored(f)
		}
	}
}
