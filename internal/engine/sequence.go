package engine

import (
	"slices"
	"sort"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/linediff"
)

// An Outcome is what became of one change of a sequence. Its lines are those
// of the text that the change met, and it has no splices of its own.
type Outcome struct {
	Result
	// Err is an [*edit.Refusal], or nil.
	Err error
	// MayBeDone is as in a [Verdict].
	MayBeDone *Match
}

// fewChanges is the length up to which a sequence is simply made one change after the other.
const fewChanges = 32

// A sequence is a text in which changes are made in order.
type sequence struct {
	first, now *Text
	changes    []Change
	past       History
	// steps holds the splices made so far, each batch those of the text before it.
	steps   [][]ownedSplice
	refused int
}

// An ownedSplice is a splice with the index of the change that asks for it.
type ownedSplice struct {
	edit.Splice
	by int
}

// ResolveAll makes the changes in order, each seeing those before it, and
// returns the splices of t that they come to. A refused change is left out, so
// that it does not hide the next refusal.
//
// The cost is linear in the changes that do not depend on each other, as those
// are decided in one text. Each change that needs an earlier one costs a pass over the text.
func ResolveAll(t *Text, changes []Change, past History) ([]edit.Splice, []Outcome) {
	splices, outcomes := resolveInOrder(t, changes, past)
	if made := madeTogether(t, changes, outcomes, past); made != nil {
		return nil, made
	}
	for i, c := range changes {
		// If one of them stood in the file before, the others may have been sent before too.
		if len(splices) > 0 && outcomes[i].AlreadyApplied && c.Old != c.New {
			changes = slices.Clone(changes)
			for n := range changes {
				changes[n].Resent = true
			}
			splices, outcomes = resolveInOrder(t, changes, past)
			refuseTakenAway(t, splices, changes, outcomes)
			break
		}
	}
	return splices, outcomes
}

func resolveInOrder(t *Text, changes []Change, past History) ([]edit.Splice, []Outcome) {
	q := &sequence{first: t, now: t, changes: changes, past: past}
	outcomes, size := make([]Outcome, 0, len(changes)), len(changes)
	for len(outcomes) < len(changes) {
		if len(changes) <= fewChanges {
			size = 1
		}
		from := len(outcomes)
		verdicts := q.makeBatch(changes[from:min(from+size, len(changes))], from, from+1 == len(changes))
		for _, v := range verdicts {
			outcome := Outcome{Result: v.Result, MayBeDone: v.MayBeDone}
			if outcome.Splices = nil; v.Refusal != nil {
				outcome.Err = v.Refusal
			}
			outcomes = append(outcomes, outcome)
		}
		size = 2 * len(verdicts)
	}
	return q.splices(), outcomes
}

// makeBatch makes the first of the changes, and those after it that it and the others leave alone.
func (q *sequence) makeBatch(changes []Change, firstIndex int, last bool) []Verdict {
	verdicts := q.decideApart(changes)
	for {
		splices := ownedSplices(verdicts, firstIndex)
		if len(splices) == 0 || last && len(q.steps) == 0 {
			q.steps = append(q.steps, splices)
			return q.explained(verdicts, changes)
		}
		edited, err := edit.Apply(q.now.raw, bare(splices))
		if err != nil {
			return []Verdict{{Refusal: edit.Refusals(err)[0]}}
		}
		next := q.now.withContent(edited)
		if n := firstDependent(next, changes, verdicts, splices, firstIndex); n < len(verdicts) {
			verdicts = verdicts[:n]
			continue
		}
		renumber(verdicts, q.now, splices, firstIndex)
		q.now, q.steps = next, append(q.steps, splices)
		return q.explained(verdicts, changes)
	}
}

// decideApart decides changes in the present text, up to the first whose place an earlier one touches.
func (q *sequence) decideApart(changes []Change) []Verdict {
	var verdicts []Verdict
	var touched footprint
	for i, c := range changes {
		// Numbers count in the text that the change meets, so they cannot be read ahead.
		if len(touched) > 0 {
			if c.Near = 0; c.Occurrence > 0 || c.Scope.FirstLine > 0 || c.Scope.LastLine > 0 || c.Before+c.After != "" {
				break
			}
		}
		v := Decide(q.now, c, q.history()).tidied(q.now)
		// Once the request is refused for good, later refusals need not be as of their very text.
		if len(touched) > 0 && (v.Refusal != nil && q.refused == 0 || touched.meets(q.now, v)) {
			break
		}
		if verdicts = append(verdicts, v); i+1 < len(changes) {
			touched.add(q.now, v.Splices)
		}
	}
	return verdicts
}

// A footprint marks what splices touch in a text: cell 2n is the seam before byte n, and 2n+1 that byte.
type footprint []bool

func (f *footprint) add(t *Text, splices []edit.Splice) {
	if *f == nil && len(splices) > 0 {
		*f = make(footprint, 2*len(t.raw)+1)
	}
	for _, s := range splices {
		for cell := 2 * s.Start; cell <= 2*s.End; cell++ {
			(*f)[cell] = true
		}
	}
}

func (f footprint) meets(t *Text, v Verdict) bool {
	return slices.ContainsFunc(v.Splices, func(s edit.Splice) bool { return slices.Contains(f[2*s.Start:2*s.End+1], true) }) ||
		slices.ContainsFunc(v.places, func(p place) bool {
			return p.len() > 0 && slices.Contains(f[2*t.rawOffset(p.start)+1:2*t.rawOffset(p.end)], true)
		})
}

func ownedSplices(verdicts []Verdict, firstIndex int) []ownedSplice {
	var splices []ownedSplice
	for i, v := range verdicts {
		for _, s := range v.Splices {
			splices = append(splices, ownedSplice{s, firstIndex + i})
		}
	}
	slices.SortStableFunc(splices, func(a, b ownedSplice) int { return a.Start - b.Start })
	return splices
}

func bare(owned []ownedSplice) []edit.Splice {
	splices := make([]edit.Splice, len(owned))
	for i, s := range owned {
		splices[i] = s.Splice
	}
	return splices
}

// firstDependent returns the first of the changes whose old text stands, in the next text, on what an earlier one wrote.
func firstDependent(next *Text, changes []Change, verdicts []Verdict, splices []ownedSplice, firstIndex int) int {
	written, shift := make([]span, len(splices)), 0
	for i, s := range splices {
		written[i] = span{s.Start + shift, s.Start + shift + len(s.Text)}
		shift += len(s.Text) - (s.End - s.Start)
	}
	for i := 1; i < len(verdicts); i++ {
		s, _ := newSearch(next, Change{Edit: edit.Edit{Old: changes[i].Old, MaxRung: changes[i].MaxRung}, Scope: Scope{WholeLines: changes[i].Scope.WholeLines}}, nil)
		if s.listsFew = !changes[i].ReplaceAll; s.old == "" {
			return i
		}
		// Beside a match byte for byte, a looser one would change nothing.
		find := s.places
		if v := verdicts[i]; len(v.Splices) > 0 && len(v.places) > 0 && v.places[0].reading == nil {
			find = s.exact
		}
		for _, p := range find() {
			bytes := span{next.rawOffset(p.start), next.rawOffset(p.end)}
			for k := sort.Search(len(written), func(k int) bool { return written[k].end > bytes.start }); k < len(written) && written[k].start < bytes.end; k++ {
				if splices[k].by < firstIndex+i {
					return i
				}
			}
		}
	}
	return len(verdicts)
}

// renumber moves the lines of each verdict by what the earlier changes of its batch have added above them.
func renumber(verdicts []Verdict, t *Text, splices []ownedSplice, firstIndex int) {
	if len(verdicts) == 1 {
		return
	}
	// A Fenwick tree over the splices, in the order of the text, sums the lines gained above any of them.
	gained, mine := make([]int, len(splices)+1), make([][]int, len(verdicts))
	for k, s := range splices {
		mine[s.by-firstIndex] = append(mine[s.by-firstIndex], k)
	}
	for i, v := range verdicts {
		for n, p := range v.places {
			for k := sort.Search(len(splices), func(k int) bool { return splices[k].End > t.rawOffset(p.start) }); k > 0; k -= k & -k {
				v.Matches[n].StartLine, v.Matches[n].EndLine = v.Matches[n].StartLine+gained[k], v.Matches[n].EndLine+gained[k]
			}
		}
		for _, k := range mine[i] {
			s := splices[k]
			lines := strings.Count(t.spell(s.Text), "\n") - strings.Count(t.spell(t.raw[s.Start:s.End]), "\n")
			for k++; k < len(gained); k += k & -k {
				gained[k] += lines
			}
		}
	}
}

// splices returns the splices of the first text that the steps come to.
func (q *sequence) splices() []edit.Splice {
	steps := slices.DeleteFunc(q.steps, func(step []ownedSplice) bool { return len(step) == 0 })
	if len(steps) == 1 {
		return bare(steps[0])
	}
	splices := linediff.Diff(q.first.raw, q.now.raw)
	for i, s := range splices {
		splices[i], _ = trimmedSplice(q.first.raw, span{s.Start, s.End}, s.Text)
	}
	return splices
}
