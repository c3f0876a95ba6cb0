package draft

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/internal/text/textfile"
)

// Splice changes the text that [Draft.Read] now returns for path, and reports
// placed in the plan. With no splices it only reports. A rung below exact makes
// the change a heal, which must not break the file's syntax.
func (d *Draft) Splice(path string, splices []edit.Splice, placed ...tree.Placed) error {
	e, err := d.existing(path, tree.Write, true)
	if err != nil {
		return err
	}
	return e.splice(splices, placed, step{edit: -1})
}

func (e *entry) splice(splices []edit.Splice, placed []tree.Placed, s step) error {
	n := e.now
	if len(splices) > 0 {
		f, err := e.text("")
		if err != nil {
			return err
		}
		data, err := f.decoded.Apply(splices)
		if err != nil {
			return refuse.At(e.path, err)
		}
		if s.splices, s.placed = splices, placed; len(n.steps) == 0 {
			s.met = f
		}
		n.set(data)
		n.steps = append(n.steps, s)
	}
	n.placed = append(n.placed, placed...)
	n.unvouched = n.unvouched || slices.ContainsFunc(placed, s.lacksQuote)
	return nil
}

// edit makes each edit of op that it can, so that one refusal does not hide the next.
func (d *Draft) edit(op edit.Op) error {
	if len(op.Edits) == 0 {
		return refuse.File(edit.Malformed, op.Path, "an edit operation needs at least one of edits")
	}
	e, err := d.open(op.Path, tree.Write, true)
	if err != nil {
		return err
	}
	if head := op.Edits[0]; e.now == nil && head.From != nil && countTargets(head) == 0 && replaces(head) {
		head.At = edit.AtEnd
		op.Edits = append([]edit.Edit{head}, op.Edits[1:]...)
	}
	// As in the builtin editors, an empty old text creates a missing file. So does text for its start or end.
	if head := op.Edits[0]; e.now == nil && op.ExpectedSHA256 == "" && (head.Old == "" && !ByReference(head) || atEdge(head) && !isNotebook(e)) {
		err = d.put(e, nil)
	} else if e.now == nil {
		err = e.missing()
	}
	if err != nil {
		return err
	}
	if _, err := e.text(op.Encoding); err != nil {
		return err
	}
	if err := d.expect(op); err != nil {
		if d.opts.Strict {
			return err
		}
		if slices.ContainsFunc(op.Edits, func(e edit.Edit) bool { return e.StartLine == 0 }) {
			d.Warn("%s had changed since the expected hash %.12s; the edits were matched against its present text", e.path, op.ExpectedSHA256)
		}
	}
	op.ExpectedSHA256 = cmp.Or(op.ExpectedSHA256, d.versions[e.abs])
	var errs []error
	for first, end := 0, 0; first < len(op.Edits); first = end {
		if c, chosen := d.choices[[2]int{d.op, first}]; chosen {
			end, errs = end+1, append(errs, d.editChosen(e, op, first, c))
			continue
		}
		for end++; end < len(op.Edits) && d.joinsRun(e, op, first, end); {
			end++
		}
		errs = append(errs, d.editAlike(e, op, first, end))
	}
	return errors.Join(errs...)
}

// joinsRun reports whether the edit with the index i can be made along with the one that starts its run. A quote
// whose place is narrowed by a symbol, an anchor or a span needs the text as it then is.
func (d *Draft) joinsRun(e *entry, op edit.Op, start, i int) bool {
	first, next := op.Edits[start], op.Edits[i]
	if _, chosen := d.choices[[2]int{d.op, i}]; chosen || ByReference(first) || ByReference(next) {
		return !chosen && ByReference(first) && ByReference(next)
	}
	return !d.byLines && !isNotebook(e) && !isSpan(first) && !isSpan(next) && next.Within == "" && next.Anchor == ""
}

// editAlike makes the run op.Edits[first:end].
func (d *Draft) editAlike(e *entry, op edit.Op, first, end int) error {
	if ByReference(op.Edits[first]) {
		return d.editByReference(e, op, first, end)
	}
	return d.editRun(e, op, first, end)
}

// editRun makes op.Edits[first:end] as one step.
func (d *Draft) editRun(e *entry, op edit.Op, first, end int) error {
	f, err := e.text("")
	if err != nil {
		return err
	}
	s := step{op: d.op, edit: first, past: d.History(f, op.ExpectedSHA256)}
	for i, change := range op.Edits[first:end] {
		if d.opts.Strict {
			change.MaxRung = edit.Exact
		}
		s.changes = append(s.changes, engine.Change{Edit: withoutMark(f, change), Index: first + i + 1})
	}
	splices, outcomes := d.resolve(f, s.changes, op.ExpectedSHA256, s.past)
	var errs []error
	var placed []tree.Placed
	for i, outcome := range outcomes {
		if outcome.Err != nil {
			errs = append(errs, d.refuseEdit(f, s, i, outcome.Err))
			continue
		}
		placed = append(placed, d.Report(f, first+i, outcome.Result, s.changes[i].Force)...)
	}
	if err := e.splice(splices, placed, s); err != nil {
		errs = append(errs, d.refuseEdit(f, s, 0, err))
	}
	return errors.Join(errs...)
}

// withoutMark drops the byte order mark that both strings keep, as a quote of the first line may: it is not in f's text.
func withoutMark(f *File, e edit.Edit) edit.Edit {
	const mark = "\ufeff"
	old, quoted := strings.CutPrefix(e.Old, mark)
	if updated, kept := strings.CutPrefix(e.New, mark); quoted && kept && old != "" && !strings.Contains(f.Text, mark) {
		e.Old, e.New = old, updated
	}
	return e
}

// resolve asks the engine about a run of changes, of which only the first may have a span or a scope.
func (d *Draft) resolve(f *File, changes []engine.Change, version edit.Digest, past engine.History) ([]edit.Splice, []engine.Outcome) {
	var only engine.Outcome
	head := &changes[0]
	if isSpan(head.Edit) {
		only.Result, only.Err = resolveSpan(f.Text, head.Edit)
		return only.Splices, []engine.Outcome{only}
	}
	if head.Old != "" && f.Notebook() != nil {
		only.Result, only.Err = d.resolveInNotebook(f, *head, version, past)
		return only.Splices, []engine.Outcome{only}
	}
	if head.Scope, only.Err = d.Scope(f, head.Edit); only.Err != nil {
		splices, rest := engine.ResolveAll(f.Ladder(), changes[1:], past)
		return splices, append([]engine.Outcome{only}, rest...)
	}
	if len(changes) > 1 {
		return engine.ResolveAll(f.Ladder(), changes, past)
	}
	only.Result, only.Err = engine.Resolve(f.Ladder(), *head, past)
	return only.Splices, []engine.Outcome{only}
}

// Report passes on the warnings of a resolved edit of f, and returns its places for [Draft.Splice].
func (d *Draft) Report(f *File, index int, resolved engine.Result, forced bool) (placed []tree.Placed) {
	for _, warning := range resolved.Warnings {
		d.Warn("%s: %s", f.Path, warning)
	}
	for _, m := range resolved.Matches {
		placed = append(placed, tree.Placed{Edit: index, Match: m, AlreadyApplied: resolved.AlreadyApplied, Forced: forced})
	}
	return placed
}

// refuseEdit completes the refusal of the ith change of s, which set out from f.
func (d *Draft) refuseEdit(f *File, s step, i int, err error) error {
	err = refuse.At(f.Path, err)
	for _, r := range edit.Refusals(err) {
		r.Edit = s.edit + i
		// The engine names an earlier edit of the same run, but knows no other.
		if steps, old := d.entries[f.Abs].now.steps, s.changes[i].Old; r.Code == edit.NoMatch && len(steps) > 0 && len(d.misses) < maxMisses {
			if at := strings.Index(steps[0].met.Text, old); at >= 0 && !strings.Contains(f.Text, old) {
				r.Message += fmt.Sprintf("; an earlier change in this request consumed its match at line %d", textfile.LineAt(steps[0].met.Text, at))
				r.Next, r.Suggestion = "Changes apply in order: quote the text as the earlier one leaves it, or merge the two.", nil
			}
		}
	}
	if i > 0 && len(d.misses) < maxMisses {
		met := *f
		met.Text, met.ladder, met.lines = s.textBefore(f.Path, f.Text, i), nil, nil
		f = &met
	}
	d.Explain(f, s.changes[i].Edit, err)
	return err
}

// A step is one set of splices of a node's text.
type step struct {
	splices []edit.Splice
	placed  []tree.Placed
	met     *File // the text before it; kept only for the first step
	// op is the index of its operation, and unquoted says that it went by names or by a pattern.
	op       int
	unquoted bool
	// For a run of edits: the index of the first in its operation, and what the engine was given.
	edit    int
	changes []engine.Change
	past    engine.History
}

// textBefore returns the text that the ith change of s met, given the one that s met.
func (s step) textBefore(path, text string, i int) string {
	if i <= 0 || i > len(s.changes) {
		return text
	}
	splices, _ := engine.ResolveAll(engine.NewText(path, text), s.changes[:i], s.past)
	text, _ = edit.Apply(text, splices) // they have been made before
	return text
}
