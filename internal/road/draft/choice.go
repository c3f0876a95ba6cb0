package draft

import (
	"errors"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/text/notebook"
	"github.com/darn/darn/internal/text/textfile"
)

// A Choice settles the place of an edit that was refused, and nothing else.
type Choice struct {
	Refusal *edit.Refusal
	// Met is the text that the candidates are places in.
	Met string
	// Candidate counts from 1.
	Candidate int
	// Replacement, if set, is new text for the candidate's whole lines.
	Replacement *string
}

// Choose has [Draft.ApplyAll] make the edit with those indexes at the chosen candidate.
func (d *Draft) Choose(op, index int, c Choice) { d.choices[[2]int{op, index}] = c }

func movedOn() error {
	return refuse.Next(edit.Refuse(edit.Stale, "that candidate has changed since the refusal, or can no longer be told from a twin"),
		"Retry without a candidate to see them as they are now.")
}

// editChosen makes op.Edits[i] at the candidate, wherever changes to other lines have taken that.
func (d *Draft) editChosen(at *entry, op edit.Op, i int, c Choice) error {
	f, err := at.text("")
	if err != nil {
		return err
	}
	e, scope, forgave, err := d.chosen(f, op.Edits[i], c)
	if err == nil && scope == nil {
		op.Edits = slices.Clone(op.Edits)
		op.Edits[i] = e
		return d.editAlike(at, op, i, i+1)
	}
	var resolved engine.Result
	if err == nil {
		resolved, err = d.resolveChosen(f, e, *scope)
	}
	if err == nil {
		// A choice that the engine would not have made is a heal, and so gets the parse check.
		for n := 0; forgave != "" && n < len(resolved.Matches); n++ {
			resolved.Matches[n].Rung, resolved.Matches[n].Forgave = edit.Fuzzy, []string{forgave}
		}
		err = at.splice(resolved.Splices, d.Report(f, i, resolved, e.Force), step{op: d.op, edit: -1})
	}
	for _, r := range edit.Refusals(err) {
		r.Edit = i
	}
	return refuse.At(f.Path, err)
}

// chosen returns the edit that makes e at the candidate, and the lines to search for it. Without those, it names its place itself.
func (d *Draft) chosen(f *File, e edit.Edit, c Choice) (_ edit.Edit, scope *engine.Scope, forgave string, err error) {
	candidate := c.Refusal.Candidates[c.Candidate-1]
	if ByReference(e) && (candidate.Occurrence == 0 || c.Replacement != nil) {
		e, err = d.named(f, e, c)
		return e, nil, "", err
	}
	if scope, err = c.carry(f); err != nil {
		return e, nil, "", err
	}
	plain := edit.Edit{Old: e.Old, New: e.New, MaxRung: e.MaxRung, Force: e.Force}
	switch {
	case candidate.Occurrence > 0 && c.Replacement == nil:
		e.Near, e.ReplaceAll = 0, false
		e.Occurrence, err = d.occurrence(f, e, c, scope.FirstLine)
		return e, nil, "", err
	case c.Refusal.Code != edit.NoMatch && c.Replacement == nil:
		// The candidate is what Within was to name, and the other selectors still hold inside it.
		return e, scope, "", nil
	case c.Replacement != nil && candidate.Clipped:
		return e, nil, "", refuse.Next(edit.Refuse(edit.Unread, "only a part of that candidate was shown, so it is not replaced whole"),
			"Send old_string and new_string for the part to change.")
	case c.Replacement != nil:
		start, end := textfile.LineSpan(f.Text, scope.FirstLine, scope.LastLine)
		if plain.Old, plain.New = textfile.ToLF(f.Text[start:end]), *c.Replacement; c.inCell(f) {
			plain.Old = strings.TrimSuffix(candidate.Text, "\n") + "\n"
		}
		if strings.HasSuffix(plain.Old, "\n") && plain.New != "" && !strings.HasSuffix(plain.New, "\n") {
			plain.New += "\n"
		}
		forgave = "the chosen candidate was replaced"
	case c.Candidate == 1 && c.Refusal.Suggestion != nil && !d.opts.Strict:
		// The pair is unique in the whole file.
		plain.Old, plain.New, scope, forgave = c.Refusal.Suggestion.Old, c.Refusal.Suggestion.New, &engine.Scope{}, "the suggestion was accepted"
	}
	if c.inCell(f) {
		plain.Within = candidate.Symbol
		return plain, nil, "", nil
	}
	return plain, scope, forgave, nil
}

func (c Choice) inCell(f *File) bool {
	_, named := notebook.Number(c.Refusal.Candidates[c.Candidate-1].Symbol)
	return named && f.Notebook() != nil
}

// carry returns the lines that the candidate now has. Those in a notebook's cell hold while no source has changed.
func (c Choice) carry(f *File) (*engine.Scope, error) {
	candidate := c.Refusal.Candidates[c.Candidate-1]
	if c.inCell(f) && (scripts{path: f.Path}).of(c.Met) == f.Notebook().Script() {
		return &engine.Scope{FirstLine: candidate.StartLine, LastLine: candidate.EndLine}, nil
	}
	first, last, err := engine.Carry(f.Ladder(), c.Met, candidate.StartLine, candidate.EndLine)
	if err != nil || c.inCell(f) {
		return nil, movedOn()
	}
	return &engine.Scope{FirstLine: first, LastLine: last}, nil
}

// occurrence returns which match of e the candidate now is, given the line on which it starts.
func (d *Draft) occurrence(f *File, e edit.Edit, c Choice, line int) (int, error) {
	candidate := c.Refusal.Candidates[c.Candidate-1]
	if f.Text == c.Met || c.inCell(f) {
		return candidate.Occurrence, nil
	}
	// A line may have several matches. The candidate's rank among them stays.
	rank := 0
	for _, other := range c.Refusal.Candidates {
		if other.StartLine == candidate.StartLine && other.Occurrence < candidate.Occurrence {
			rank++
		}
	}
	scope, err := d.Scope(f, e)
	if err != nil {
		return 0, err
	}
	matches, _ := engine.FindBlock(f.Ladder(), e, scope)
	n := slices.IndexFunc(matches, func(m engine.Match) bool { return m.StartLine == line })
	if n < 0 || n+rank >= len(matches) || matches[n+rank].StartLine != line {
		return 0, movedOn()
	}
	return n + rank + 1, nil
}

// named returns an edit by reference with the candidate in the place of the name or the quote that was refused, if that still means it.
func (d *Draft) named(f *File, e edit.Edit, c Choice) (_ edit.Edit, err error) {
	candidate, here := c.Refusal.Candidates[c.Candidate-1], c.Refusal.Path == f.Path
	var missing error
	if here && e.Symbol != "" {
		_, missing = f.earlier(c.Met).Symbol(e.Symbol)
	}
	switch {
	case e.Old != "" && e.Before+e.After == "" && c.Refusal.Code == edit.NoMatch && !candidate.Clipped:
		lines, err := c.carry(f)
		if err == nil {
			e.Old, e.Near, e.Occurrence = candidate.Text, lines.FirstLine, 0
		}
		return e, err
	case candidate.Symbol == "" || c.Refusal.Code != edit.NotFound && c.Refusal.Code != edit.Ambiguous:
	case missing != nil:
		e.Symbol = candidate.Symbol
		return e, c.checkNamesake(f)
	case e.From != nil && e.From.Symbol != "" && e.Within == "":
		from := *e.From
		from.Symbol, e.From = candidate.Symbol, &from
		if f, err = d.Read(c.Refusal.Path, ""); err != nil {
			return e, err
		}
		return e, c.checkNamesake(f)
	}
	return e, edit.Refuse(edit.Malformed, "a candidate does not settle this edit: retry with the field that was wrong")
}

// checkNamesake refuses a candidate such as "add#2" whose name has passed to a twin.
func (c Choice) checkNamesake(f *File) error {
	name := c.Refusal.Candidates[c.Candidate-1].Symbol
	if !strings.Contains(name, "#") {
		return nil
	}
	lines, err := c.carry(f)
	if target, missing := f.passages().Symbol(name); err != nil || missing != nil || target.Symbol.Line != lines.FirstLine {
		return movedOn()
	}
	return nil
}

func (d *Draft) resolveChosen(f *File, e edit.Edit, scope engine.Scope) (engine.Result, error) {
	if d.opts.Strict {
		e.MaxRung = edit.Exact
	}
	resolved, err := engine.Resolve(f.Ladder(), engine.Change{Edit: e, Scope: scope}, nil)
	r, refused := errors.AsType[*edit.Refusal](err)
	switch {
	case refused && r.Code == edit.NoMatch:
		return resolved, &edit.Refusal{
			Code: edit.NoMatch, Difference: r.Difference,
			Message: "the change cannot be merged there: old_string differs too much from the candidate",
			Next:    "Retry with the candidate and a new_string that replaces its whole lines.",
		}
	case refused:
		r.Candidates = nil // candidate numbers go on meaning those of the first refusal
	}
	return resolved, err
}
