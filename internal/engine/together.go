package engine

import (
	"slices"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/source"
)

// This file asks the ledger about what is not one change: a whole request, or lines that are added without any quote.

// madeTogether returns the outcomes of a sequence that one recorded write has made, or nil. Those that it has now
// may not show that: a later change has rewritten what an earlier one added, which then looks as if it were missing.
func madeTogether(t *Text, changes []Change, now []Outcome, past History) []Outcome {
	isOpen := func(o Outcome) bool { return !o.AlreadyApplied }
	if past == nil || len(changes) < 2 || !slices.ContainsFunc(now, isOpen) || slices.ContainsFunc(changes, func(c Change) bool { return c.Force }) {
		return nil
	}
	// Nothing has rewritten what the last change did.
	last, _ := newSearch(t, changes[len(changes)-1], past)
	if last.addsNewLine() {
		return nil
	}
	first, _ := newSearch(t, changes[0], past)
	suspects := slices.Collect(last.suspects())
	for w := range first.suspects() {
		if !slices.Contains(suspects, w) {
			suspects = append(suspects, w)
		}
	}
	for _, w := range suspects {
		before := t.withContent(w.Before)
		splices, then := resolveInOrder(before, changes, priorTo{last, w})
		if slices.ContainsFunc(then, func(o Outcome) bool { return o.Err != nil }) {
			continue
		}
		if meant, ok := w.holds(before, splices); !ok || !t.hasAll(w.Before, meant) {
			continue
		}
		left := t.spell(w.After)
		for i, c := range changes {
			switch {
			case now[i].AlreadyApplied:
				then[i] = now[i]
			case now[i].Err == nil && t.hasGained(t.spell(c.Old), left):
				return nil // a match that is new since may be meant
			default:
				then[i] = Outcome{Result: Result{AlreadyApplied: true, Matches: then[i].Matches, Warnings: []string{w.Name + madeThis}}}
			}
		}
		return then
	}
	return nil
}

// InsertedBefore asks the ledger about lines that are added with no old text to hold on to. Into gives their splices for
// an earlier text. It returns the warning or refusal for a write that has added them there, unless that was taken back.
func InsertedBefore(t *Text, lines string, past History, into func(before string) []edit.Splice) (string, *edit.Refusal) {
	s, _ := newSearch(t, Change{Edit: edit.Edit{New: lines}}, past)
	if past == nil || source.IsEmpty(lines) || s.addsNewLine() {
		return "", nil
	}
	for w := range s.suspects() {
		meant, ok := w.holds(t.withContent(w.Before), into(w.Before))
		if !ok {
			continue
		}
		switch missing, err := Rebase(t, w.Before, meant); {
		case err != nil:
			refusal := edit.Refuse(edit.Ambiguous, "%s has added these lines before", w.Name)
			refusal.Next = "If they are meant a second time, send the hunk with the lines around the insertion."
			return "", refusal
		case len(missing) == 0:
			return w.Name + madeThis, nil
		}
		break
	}
	return "", nil
}
