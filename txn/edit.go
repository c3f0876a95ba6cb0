package txn

import (
	"errors"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/ladder"
)

// Placed says where an edit or hunk went. Its lines are those of the text that it met.
type Placed struct {
	// Edit is the index of the edit among those of its operation.
	Edit int `json:"edit"`
	ladder.Match
	// AlreadyApplied says that the change stood there, and was not made again.
	AlreadyApplied bool `json:"already_applied,omitempty"`
	// Forced exempts a heal from the parse check.
	Forced bool `json:"-"`
}

// maxExplained bounds the refusals of one draft that get [Options.Explain],
// which may parse the file or search the workspace. Nobody reads further.
const maxExplained = 20

// Splice changes the text that [Draft.Read] now returns for path, and reports
// placed in the plan. With no splices it only reports. A rung below exact makes
// the change a heal, which must not break the file's syntax.
func (d *Draft) Splice(path string, splices []edit.Splice, placed ...Placed) error {
	e, err := d.existing(path, Write, true)
	if err != nil {
		return err
	}
	return e.splice(splices, placed, step{edit: -1})
}

func (e *entry) splice(splices []edit.Splice, placed []Placed, s step) error {
	n := e.now
	if len(splices) > 0 {
		f, err := e.text("")
		if err != nil {
			return err
		}
		data, err := f.decoded.Apply(splices)
		if err != nil {
			return at(e.path, err)
		}
		if s.splices, s.placed = splices, placed; len(n.steps) == 0 {
			s.met = f
		}
		n.set(data)
		n.steps = append(n.steps, s)
	}
	n.placed = append(n.placed, placed...)
	n.healed = n.healed || anyHeal(placed)
	return nil
}

// edit makes each edit of op that it can, so that one refusal does not hide the next.
func (d *Draft) edit(op edit.Op) error {
	if len(op.Edits) == 0 {
		return refuse(edit.Malformed, op.Path, "an edit operation needs at least one of edits")
	}
	e, err := d.open(op.Path, Write, true)
	if err != nil {
		return err
	}
	// As in the builtin editors, an empty old text creates a missing file.
	if e.now == nil && op.Edits[0].Old == "" && op.ExpectedSHA256 == "" {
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
		d.Warn("%s had changed since the expected hash %.12s; the edits were matched against its present text", e.path, op.ExpectedSHA256)
	}
	errs := make([]error, len(op.Edits))
	firstStep := len(e.now.steps)
	for i, change := range op.Edits {
		if len(e.now.steps) > 1 {
			dropped(len(e.now.data))
		}
		errs[i] = at(e.path, d.editOnce(e, i, change, firstStep))
		for _, r := range edit.Refusals(errs[i]) {
			r.Edit = i
		}
	}
	return errors.Join(errs...)
}

func (d *Draft) editOnce(e *entry, index int, change edit.Edit, firstStep int) error {
	f, err := e.text("")
	if err != nil {
		return err
	}
	if d.opts.Strict {
		change.MaxRung = edit.Exact
	}
	resolved, err := d.resolve(f, change)
	if change.Start == nil {
		err = e.now.checkConsumed(f, change, resolved, err, firstStep)
	}
	if err != nil {
		d.Explain(f, change, err)
		return err
	}
	placed := make([]Placed, len(resolved.Matches))
	for i, m := range resolved.Matches {
		placed[i] = Placed{Edit: index, Match: m, AlreadyApplied: resolved.AlreadyApplied, Forced: change.Force}
	}
	for _, warning := range resolved.Warnings {
		d.Warn("%s: %s", e.path, warning)
	}
	return e.splice(resolved.Splices, placed, step{edit: index})
}

// Explain passes the refusals of err, which e met in f, to [Options.Explain].
// It is for a caller that asks the ladder itself.
func (d *Draft) Explain(f *File, e edit.Edit, err error) {
	for _, r := range edit.Refusals(at(f.Path, err)) {
		if d.explained++; d.opts.Explain != nil && d.explained <= maxExplained {
			d.opts.Explain(f, e, r)
		}
	}
}

// Scope returns the lines of f to which e's Within and Anchor limit the search.
func (d *Draft) Scope(f *File, e edit.Edit) (ladder.Scope, error) {
	if e.Within == "" && e.Anchor == "" {
		return ladder.Scope{}, nil
	}
	if d.opts.Scope == nil {
		return ladder.Scope{}, refuse(edit.Unsupported, f.Path, "within and anchor need a workspace")
	}
	scope, err := d.opts.Scope(f, e)
	return scope, at(f.Path, err)
}

func (d *Draft) resolve(f *File, e edit.Edit) (ladder.Result, error) {
	if e.Start != nil || e.End != nil {
		return resolveSpan(f.Text, e)
	}
	scope, err := d.Scope(f, e)
	if err != nil {
		return ladder.Result{}, err
	}
	return ladder.Resolve(f.Ladder(), e, scope)
}
