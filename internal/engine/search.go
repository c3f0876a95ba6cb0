package engine

import (
	"cmp"
	"slices"

	"github.com/darn/darn/edit"
)

const (
	// maxPlaces bounds the matches of one edit, and so its memory.
	maxPlaces = 2 << 20
	// maxListed bounds them where no selector could choose among them.
	maxListed = 100
	// alignBudget bounds the bytes aligned for one reading, as a multiple of the
	// text's size. Only candidates that overlap each other can exceed it.
	alignBudget = 4
)

// A search is one edit's descent of the ladder.
type search struct {
	t            *Text
	edit         edit.Edit
	old, updated string // the edit's strings, with the text's spelling of line endings
	scope        span
	wholeLines   bool
	maxRung      edit.Rung
	// limited says that the caller gave a scope. The others are as in [Change].
	limited, named, hunk, resent bool
	support                      Support

	past        History
	askedLedger bool
	made        *making
	warnings    []string

	// listsFew says that only a single place is of any use.
	listsFew bool
	// crowded says that there were too many candidates to keep them all.
	crowded bool

	read  []*reading
	likes map[string][]likeness
}

// A place is where one reading of the old text fits.
type place struct {
	span
	// reading is nil for a match byte for byte. Otherwise first is where its first token stands.
	reading *reading
	first   int32
	forgave forgiven
	// cutsIndent says that the match starts inside the indent of its first line.
	cutsIndent bool
}

// differences returns all in which the place is not the text, byte for byte and from the start of an indent.
func (p place) differences() forgiven {
	if p.cutsIndent {
		return p.forgave | forgaveIndent
	}
	return p.forgave
}

func (p place) rung() edit.Rung { return p.differences().rung() }

// fitsBetter says whether p is on a better rung than q, or differs from its text in only some of the ways that q does.
func (p place) fitsBetter(q place) bool {
	return p.rung() < q.rung() || p.differences() != q.differences() && p.differences()&^q.differences() == 0
}

func newSearch(t *Text, c Change, past History) (*search, *edit.Refusal) {
	t.requests++
	s := &search{
		t: t, edit: c.Edit, old: t.spell(c.Old), updated: t.spell(c.New), wholeLines: c.Scope.WholeLines, maxRung: cmp.Or(c.MaxRung, edit.Fuzzy),
		limited: c.Scope.FirstLine > 0 || c.Scope.LastLine > 0, named: c.Named, support: c.Support, hunk: c.Hunk, resent: c.Resent && !c.Force && !c.ReplaceAll, past: past,
	}
	return s, s.narrow(c.Scope)
}

// plain returns a search of the same text and scope that has no edit of its own.
func (s *search) plain(maxRung edit.Rung) *search {
	return &search{t: s.t, scope: s.scope, wholeLines: s.wholeLines, maxRung: maxRung, listsFew: true}
}

// places returns where the whole old text stands, on the first rung that has any.
func (s *search) places() []place {
	if places := s.exact(); len(places) > 0 {
		return places
	}
	return s.inLayout(s.readings())
}

// exact returns the places that hold the old text byte for byte.
func (s *search) exact() []place {
	var found []place
	text, seen := s.t.lf, 0
	for at := range s.t.occurrences(s.old, s.scope, maxPlaces) {
		seen++
		end := at + len(s.old)
		if !s.wholeLines || (at == 0 || text[at-1] == '\n') && (end == len(text) || text[end-1] == '\n' || text[end] == '\n') {
			if found = append(found, place{span: span{at, end}}); len(found) == s.room() {
				break
			}
		}
	}
	s.crowded = seen == maxPlaces || len(found) == s.room()
	return found
}

// room returns how many places are worth keeping.
func (s *search) room() int {
	if s.listsFew {
		return maxListed
	}
	return maxPlaces
}

// inLayout returns the places where a reading fits without drift, on the first rung that has any.
func (s *search) inLayout(readings []*reading) []place {
	var best []place
	for _, r := range readings {
		if len(best) > 0 && best[0].forgave.rung() <= r.forgave.rung() {
			break
		}
		found := s.fits(r, s.scope)
		if len(best) == 0 || len(found) > 0 && found[0].forgave.rung() < best[0].forgave.rung() {
			best = found
		}
	}
	return best
}

// fits returns the places in the scope where the reading fits, on the first rung that has any.
func (s *search) fits(r *reading, scope span) []place {
	if r.block == nil {
		r.block = newBlock(r.old)
	}
	if r.block.bones == "" {
		return nil
	}
	bones, base := s.t.skeletonOf(scope)
	within := span{bones.bonesOffset(scope.start - base), bones.bonesOffset(scope.end - base)}
	a := aligner{fit: fit{wholeLines: s.wholeLines}, t: s.t, block: r.block}
	rung, budget := s.maxRung, alignBudget*len(s.t.lf)+len(r.old)*maxWrapped/100
	var found []place
	seen := 0
	for at := range bones.All(r.block.bones, within.start, within.end, maxPlaces, s.t.busy() && bones == s.t.bones) {
		if budget, seen = budget-len(r.block.bones), seen+1; budget < 0 || seen == maxPlaces {
			s.crowded = true
			return found
		}
		if !a.align(base+bones.sourceOffset(at)) || !scope.contains(a.core()) || r.opensLine && !a.opensLine {
			continue
		}
		p := place{span: a.whole, reading: r, first: int32(a.tokens[0].start), forgave: a.forgave | r.forgave}
		p.cutsIndent = len(a.indents) > 0 && a.indents[0].line == 0 && a.indents[0].ours != a.indents[0].theirs
		switch here := p.forgave.rung(); {
		case here < rung:
			rung, found = here, append(found[:0], p)
		case here == rung && len(found) < s.room():
			found = append(found, p)
		}
	}
	s.crowded = s.crowded || len(found) == s.room()
	return found
}

// fitAt aligns a place again: keeping every fit would cost memory for each token of each candidate.
func (s *search) fitAt(p place) *fit {
	a := &aligner{fit: fit{wholeLines: s.wholeLines}, t: s.t, block: p.reading.block}
	a.alignFrom(int(p.first))
	return &a.fit
}

// asChange returns the edit as it was given.
func (s *search) asChange() *change {
	return s.given().change()
}

// readingAt returns the reading that fits at the place.
func (s *search) readingAt(p place) *reading { return cmp.Or(p.reading, s.given()) }

// apart returns the places without those that overlap an earlier one.
func apart(places []place) []place {
	end := -1
	return slices.DeleteFunc(slices.Clone(places), func(p place) bool {
		if p.start < end {
			return true
		}
		end = p.end
		return false
	})
}
