package engine

import (
	"fmt"
	"iter"
	"slices"

	"github.com/darn/darn/edit"
)

// beforeRequest names the text that the first change of a sequence met.
const beforeRequest = "the file before this request"

// maxExplained bounds the refusals of a sequence whose cause is looked for among the earlier changes.
const maxExplained = 20

// history returns what the next change knows: the sequence's own texts, then the file's past.
// So an old text that an earlier change has consumed is never healed onto a twin.
func (q *sequence) history() History {
	if q.now == q.first {
		return q.past
	}
	return sequenceHistory{q}
}

type sequenceHistory struct{ *sequence }

func (q sequenceHistory) Versions() iter.Seq[Version] {
	return func(yield func(Version) bool) {
		if !yield(Version{Text: q.now.raw, Seen: true}) || !yield(Version{Text: q.first.raw, Name: beforeRequest, Seen: true}) || q.past == nil {
			return
		}
		for _, v := range q.first.versions(q.past) {
			if !yield(v.Version) {
				return
			}
		}
	}
}

func (q sequenceHistory) Writes() iter.Seq[Write] {
	if q.past == nil {
		return Known{}.Writes()
	}
	return slices.Values(q.first.writes(q.past))
}

// explained adds to each refusal the earlier change, if any, that took its old text away.
func (q *sequence) explained(verdicts []Verdict, changes []Change) []Verdict {
	for i, v := range verdicts {
		if v.Refusal == nil {
			continue
		}
		if q.refused++; q.refused > maxExplained || v.Refusal.Code != edit.NoMatch || q.now == q.first || changes[i].Old == "" {
			continue
		}
		s, _ := newSearch(q.first, Change{Edit: edit.Edit{Old: changes[i].Old, MaxRung: edit.Indent}, Hunk: changes[i].Hunk}, nil)
		places := s.places()
		if len(places) == 0 {
			continue
		}
		if by, ok := q.consumer(span{q.first.rawOffset(places[0].start), q.first.rawOffset(places[0].end)}); ok {
			who := fmt.Sprintf("edit %d", q.changes[by].Index)
			if s.hunk {
				who = fmt.Sprintf("hunk %d", by+1)
			}
			v.Refusal.Message += fmt.Sprintf("; %s in this request consumed its match at line %d", who, q.first.lineAt(places[0].start)+1)
			v.Refusal.Next, v.Refusal.Suggestion = fmt.Sprintf("Changes apply in order: quote the text as %s leaves it, or merge the two.", who), nil
		}
	}
	return verdicts
}

// consumer returns the first change that touched the given bytes of the first text.
func (q *sequence) consumer(bytes span) (int, bool) {
	for _, step := range q.steps {
		shift := 0
		for _, s := range step {
			if s.End <= bytes.start {
				shift += len(s.Text) - (s.End - s.Start)
			} else if s.Start < bytes.end {
				return s.by, true
			}
		}
		bytes = bytes.shifted(shift)
	}
	return 0, false
}

// refuseTakenAway refuses each change that stood in another layout, if the splices of the later ones have taken that away.
// It may as well have been the first half of a move, which would then lose its lines.
func refuseTakenAway(t *Text, splices []edit.Splice, changes []Change, outcomes []Outcome) {
	edited, err := edit.Apply(t.raw, splices)
	if err != nil {
		return // the caller meets the same error
	}
	after := t.withContent(edited)
	for i, o := range outcomes {
		if !o.AlreadyApplied || len(o.Matches) == 0 || o.Matches[0].Rung == edit.Exact || !after.holds(after.spell(changes[i].Old)) || len(Decide(after, changes[i], nil).Splices) == 0 {
			continue
		}
		refusal := edit.Refuse(edit.Conflict, "the result of this change stands at line %d already, and a later change in the request takes some of it away", o.Matches[0].StartLine)
		refusal.Next = "If the lines are being moved, send the two changes as one. Otherwise leave this one out."
		outcomes[i] = Outcome{Err: refusal}
	}
}
