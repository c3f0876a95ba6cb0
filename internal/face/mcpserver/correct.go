package mcpserver

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/workspace"
)

// choiceKey holds, in an edit of a call that is kept, the candidate that was chosen for it. No client can send it.
const choiceKey = "\x00choice"

func (r *retryable) adviceForMany(first *edit.Refusal) string {
	ops := objects(r.call.arguments["files"])
	if first.Op >= len(ops) || !given(ops[first.Op], "edits") || first.Path == "" {
		return fmt.Sprintf("Nothing was written. To finish, call apply_many with {\"retry\": %q} and, in files, only the refused operations, corrected.\n", r.id)
	}
	how := "the fields that change"
	if choosable(first) {
		how = `"candidate": N or ` + how
	}
	return fmt.Sprintf("Nothing was written. To finish, call apply_many with only the corrections: {\"retry\": %q, \"files\": [{\"path\": %q, \"edits\": [{\"edit\": %d, %s}]}]}. "+
		"\"drop\": true leaves one out.\n", r.id, ops[first.Op]["path"], first.Edit+1, how)
}

// corrected returns the arguments of a refused apply_many with the corrections made. It changes neither.
func (s *Server) corrected(earlier refusedCall, corrections object) (object, error) {
	ops, refusals := objects(earlier.arguments["files"]), edit.Refusals(earlier.err)
	var open []int // the refused operations that have no correction yet
	for _, r := range refusals {
		if r.Op < len(ops) && !slices.Contains(open, r.Op) {
			open = append(open, r.Op)
		}
	}
	fixes := objects(corrections["files"])
	if given(corrections, "candidate") {
		fixes = append(fixes, object{"edits": []any{object{"candidate": corrections["candidate"]}}})
	}
	for _, fix := range fixes {
		i, err := s.refusedOp(ops, open, fix)
		if err != nil {
			return nil, err
		}
		open = slices.DeleteFunc(open, func(op int) bool { return op == i })
		own := slices.DeleteFunc(slices.Clone(refusals), func(r *edit.Refusal) bool { return r.Op != i })
		if ops[i], err = correctOp(ops[i], fix, own, earlier.err); err != nil {
			return nil, err
		}
	}
	arguments := overlay(earlier.arguments, corrections)
	delete(arguments, "candidate")
	arguments["files"] = kept(ops)
	return arguments, nil
}

// kept returns the list of those that are not dropped.
func kept(all []object) []any {
	list := []any{}
	for _, o := range all {
		if !given(o, "drop") {
			list = append(list, o)
		}
	}
	return list
}

// refusedOp returns the index of the operation that fix corrects: the first open one of its file.
func (s *Server) refusedOp(ops []object, open []int, fix object) (int, error) {
	file := func(op object) string {
		path, _ := op["path"].(string)
		if path == "" || filepath.IsAbs(path) {
			return filepath.Clean(path)
		}
		return filepath.Join(s.w.Root(), path)
	}
	same := func(op object) bool { return file(op) == file(fix) }
	if i := slices.IndexFunc(open, func(i int) bool { return same(ops[i]) }); i >= 0 {
		return open[i], nil
	}
	// It is the path that was wrong, or there is no need to repeat it.
	if len(open) == 1 && (!given(fix, "path") || !slices.ContainsFunc(ops, same)) {
		return open[0], nil
	}
	return 0, &edit.Refusal{
		Code: edit.Malformed, Message: fmt.Sprintf("it is not clear which refused operation %.200q corrects", cmp.Or(fix["path"], any("the correction"))),
		Next: "Give each correction the path of an operation that was refused, or send the whole request without retry.",
	}
}

// correctOp returns op with the fields of fix, and with each of its edits in the place of one that was refused.
func correctOp(op, fix object, refusals []*edit.Refusal, refused error) (object, error) {
	if given(fix, "op") && fix["op"] != cmp.Or(op["op"], any("edit")) {
		op = object{"path": op["path"]}
	}
	edits, fixes := objects(op["edits"]), objects(fix["edits"])
	op = overlay(op, fix)
	if len(edits) == 0 {
		return op, nil
	}
	for n, fix := range fixes {
		number, numbered := fix["edit"].(float64)
		i := int(number) - 1
		if !numbered && len(fixes) == len(refusals) {
			i = refusals[n].Edit
		} else if !numbered && len(fixes) == len(edits) {
			i = n
		}
		if i < 0 || i >= len(edits) {
			return nil, &edit.Refusal{
				Code: edit.Malformed, Path: refusals[0].Path, Message: fmt.Sprintf("it is not clear which of the file's %d edits a correction is for", len(edits)),
				Next: `Give it "edit": N, the number that the refusal shows, counted from 1.`,
			}
		}
		var err error
		if edits[i], err = correctEdit(edits[i], fix, i, refusals, refused); err != nil {
			return nil, err
		}
	}
	if op["edits"] = kept(edits); !given(op, "edits") {
		op["drop"] = true
	}
	return op, nil
}

func correctEdit(was, fix object, index int, refusals []*edit.Refusal, refused error) (object, error) {
	now := overlay(was, fix)
	earlier, chosen := was[choiceKey].(workspace.Choice)
	delete(now, choiceKey)
	if delete(now, "edit"); !given(fix, "candidate") {
		delete(now, "candidate")
		return now, nil
	}
	// After a choice that failed, the numbers are still those of the refusal that listed the candidates.
	if i := slices.IndexFunc(refusals, func(r *edit.Refusal) bool { return r.Edit == index && choosable(r) }); i >= 0 {
		earlier = workspace.Choice{Refused: refused, Refusal: refusals[i]}
	} else if !chosen {
		return nil, edit.Refuse(edit.Malformed, "edit %d has no candidates to choose from", index+1)
	}
	choice, err := choose(was, now, earlier.Refused, earlier.Refusal)
	if choice.Replacement != nil {
		now["new_string"] = was["new_string"] // it goes with the quote, and the replacement with the candidate
	}
	now[choiceKey] = choice
	delete(now, "candidate")
	return now, err
}

// withoutChoices returns the arguments of apply_many as a request has them, and the choices that were kept in them.
func withoutChoices(arguments object) (plain object, choices []workspace.Choice) {
	unused := func(o object, names ...string) object {
		o = maps.Clone(o)
		maps.DeleteFunc(o, func(name string, _ any) bool {
			return name == choiceKey || slices.Contains(names, name) && !given(o, name)
		})
		return o
	}
	ops := objects(arguments["files"])
	for i := range ops {
		edits := objects(ops[i]["edits"])
		for n, e := range edits {
			if c, ok := e[choiceKey].(workspace.Choice); ok {
				c.Op, c.Edit = i, n
				choices = append(choices, c)
			}
			edits[n] = unused(e, "edit", "candidate", "drop")
		}
		if ops[i] = unused(ops[i], "drop"); edits != nil {
			ops[i]["edits"] = edits
		}
	}
	plain = unused(arguments, "retry", "candidate")
	plain["files"] = ops
	return plain, choices
}
