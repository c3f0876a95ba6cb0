package engine

import (
	"slices"

	"github.com/darn/darn/edit"
)

// This file asks the ledger about more than the text of one change: a whole request, or a hunk with its hints.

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
				then[i] = Outcome{Result: Result{AlreadyApplied: true, Matches: then[i].Matches, Warnings: []string{w.Name + MadeThis}}}
			}
		}
		return then
	}
	return nil
}

// MadeBefore asks the ledger about a hunk that its text alone does not place. Into gives its splices for an earlier
// text. It returns the name of a write that has made those, unless that was taken back, and whether they are as it left them.
func MadeBefore(t *Text, old, updated string, past History, into func(before string) []edit.Splice) (name string, isIntact bool) {
	s, _ := newSearch(t, Change{Edit: edit.Edit{Old: old, New: updated}}, past)
	if past == nil || s.addsNewLine() {
		return "", false
	}
	line, _ := s.asChange().tellingLine()
	for w := range s.suspects() {
		if old == "" && line != "" && !w.alters(line, 1) {
			continue // placing the hunk anew costs a pass over the text
		}
		if meant, ok := w.holds(t.withContent(w.Before), into(w.Before)); ok {
			if missing, err := Rebase(t, w.Before, meant); len(missing) == 0 {
				return w.Name, err == nil
			}
			break
		}
	}
	return "", false
}
