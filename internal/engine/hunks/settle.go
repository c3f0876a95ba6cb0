package hunks

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
	"github.com/darn/darn/internal/text/source"
	"github.com/darn/darn/patchfmt"
)

// settle leaves each hunk with one spot, or with a refusal.
func (p *placer) settle() {
	for _, h := range p.hunks {
		p.preferEnd(h)
		p.preferHeading(h)
	}
	p.settleByOrder()
	for _, h := range p.hunks {
		if len(h.spots) > 1 {
			p.settleByHints(h)
		}
	}
	for _, h := range p.hunks {
		p.askEngine(h)
		p.askLedger(h)
	}
	p.settleByNeighbors()
	p.settleDoubts()
	p.refuseOverlaps()
}

// askEngine gets the verdict on a hunk that its number, the order or a hint has placed.
func (p *placer) askEngine(h *hunk) {
	if !h.placed() || h.spots[0].verdict != nil || h.spots[0].applied || h.oldSize == 0 || h.keepsText() {
		return
	}
	// Numbers that all fit, in a file that lacks some of the results, outweigh an addition that repeats its neighbors.
	c := p.change(h, h.spots[0].span)
	c.Named = true
	if found := findingOf(engine.Decide(p.engine, c, p.History)); found.refusal != nil {
		h.finding = found
	} else if !found.spots[0].applied || !p.fresh || h.spots[0].rung != edit.Exact || distinctive(h.only(patchfmt.Added)) {
		h.spots = found.spots
	}
}

func asResults(spots []spot) []spot {
	results := slices.Clone(spots)
	for i := range results {
		results[i].applied = true
	}
	return results
}

// preferEnd picks the end of the file for a hunk that speaks of the final newline.
func (p *placer) preferEnd(h *hunk) {
	if last := len(h.spots) - 1; last > 0 && (h.oldUnended || h.newUnended) && h.spots[last].end == p.end() {
		h.spots = h.spots[last:]
	}
}

// preferHeading takes a hunk for applied if its result stands under its
// heading, and its old side only elsewhere and not at its line.
func (p *placer) preferHeading(h *hunk) {
	if done := p.underHeading(h, h.results); len(done) == 1 && len(p.underHeading(h, h.spots)) == 0 && !p.Force {
		h.finding = finding{spots: asResults(done)}
	}
}

// settleByOrder places each hunk for which the order of the hunks leaves one spot.
func (p *placer) settleByOrder() {
	var ordered []*hunk
	var spots [][]spot
	for _, h := range p.hunks {
		if len(h.spots) > 0 && h.spots[0].start > 0 && !h.appends() {
			ordered, spots = append(ordered, h), append(spots, h.spots)
		}
	}
	if !narrow(spots) {
		spots = p.orderOfResend(ordered)
	}
	for i := range spots {
		ordered[i].spots = spots[i]
	}
	// A hunk of context alone is there only to say what the next one follows.
	for i := 1; spots == nil && i < len(ordered); i++ {
		if before, h := ordered[i-1], ordered[i]; !before.Changes() && before.placed() && h.placed() && h.spots[0].start < before.spots[0].start {
			h.refuse(p.refusalAt(h.spots, edit.NoMatch, "it fits only above hunk %d, which it is to follow", before.index+1))
		}
	}
}

// orderOfResend handles hunks whose spots are out of order. If the order holds
// once their results are counted, what fits the old sides are twins of lines
// that the patch has changed.
func (p *placer) orderOfResend(ordered []*hunk) [][]spot {
	spots := make([][]spot, len(ordered))
	for i, h := range ordered {
		if spots[i] = h.spots; len(h.results) > 0 {
			spots[i] = asResults(h.results)
		}
	}
	if p.Force || !narrow(spots) || !slices.ContainsFunc(ordered, func(h *hunk) bool { return h.surelyApplied() || h.hasOnlyResults() || !h.Changes() }) {
		return nil
	}
	return spots
}

// narrow cuts each list of spots down to those that some placement in order
// uses. It reports false, and changes nothing, if there is no such placement.
func narrow(spots [][]spot) bool {
	firsts := make([]int, len(spots))
	cursor := 0
	for i, list := range spots {
		firsts[i] = sort.Search(len(list), func(j int) bool { return list[j].start >= cursor })
		if firsts[i] == len(list) {
			return false
		}
		cursor = list[firsts[i]].end
	}
	cursor = math.MaxInt
	for i, list := range slices.Backward(spots) {
		end := max(firsts[i]+1, sort.Search(len(list), func(j int) bool { return list[j].end > cursor }))
		spots[i], cursor = list[firsts[i]:end], list[end-1].start
	}
	return true
}

// settleByHints picks the spot that the line number or the heading points to, unless they disagree.
func (p *placer) settleByHints(h *hunk) {
	var picks []spot
	if near, wins := nearest(h.spots, h.hint); wins && h.hint > 0 && len(source.Words(h.old)) > 0 {
		picks = append(picks, near)
	}
	if under := p.underHeading(h, h.spots); len(under) == 1 {
		picks = append(picks, under[0])
	} else if len(under) > 1 && len(picks) > 0 && !slices.ContainsFunc(under, func(s spot) bool { return s.span == picks[0].span }) {
		picks = nil
	}
	switch {
	case len(picks) > 0 && picks[0].span == picks[len(picks)-1].span:
		h.spots = picks[:1]
	case !h.Changes(), !slices.ContainsFunc(h.spots, func(s spot) bool { return !s.applied }):
		h.spots = h.spots[:1] // whichever is meant, there is nothing to do
	default:
		h.refuse(p.refusalAt(h.spots, edit.Ambiguous, "the hunk fits %d places, and neither a header, its line number nor the order of the hunks picks one", len(h.spots)))
	}
}

// underHeading returns those of the candidates that lie in the block that the heading of h names.
func (p *placer) underHeading(h *hunk, candidates []spot) []spot {
	if h.Heading == "" || len(candidates) == 0 {
		return nil
	}
	under, _ := p.section([]string{h.Heading})
	if under == nil {
		return nil
	}
	var spots []spot
	for _, s := range under.around.spans {
		first := sort.Search(len(candidates), func(i int) bool { return candidates[i].end > s.start })
		for i := first; i < len(candidates) && candidates[i].start < s.end; i++ {
			if len(spots) == 0 || spots[len(spots)-1].start < candidates[i].start {
				spots = append(spots, candidates[i])
			}
		}
	}
	return spots
}

// byPlace returns the placed hunks in the order of the file.
func (p *placer) byPlace() []*hunk {
	placed := slices.DeleteFunc(slices.Clone(p.hunks), func(h *hunk) bool { return !h.placed() })
	slices.SortStableFunc(placed, func(a, b *hunk) int {
		return cmp.Or(a.spots[0].start-b.spots[0].start, a.spots[0].end-b.spots[0].end)
	})
	return placed
}

// refuseOverlaps refuses a hunk that changes lines of another. Sharing context is harmless.
func (p *placer) refuseOverlaps() {
	var last *hunk
	for _, h := range p.byPlace() {
		switch {
		case h.keepsText() || (h.spots[0].applied && h.newSize == 0):
		case last != nil && collide(last, h):
			h.refuse(p.overlap(h, last))
		case last == nil || h.spots[0].end >= last.spots[0].end:
			last = h
		}
	}
}

func collide(a, b *hunk) bool {
	at, bt := a.spots[0], b.spots[0]
	if at.applied || bt.applied {
		return at.applied != bt.applied && a.core().overlaps(b.core())
	}
	sameSeam := a.core() == b.core() && (at.overlaps(bt.span) || a.new == b.new)
	return sameSeam || a.core().overlaps(bt.span) || b.core().overlaps(at.span)
}

func (p *placer) overlap(h, other *hunk) *edit.Refusal {
	return withNext(p.refusalAt(h.spots, edit.Conflict, "it overlaps hunk %d", other.index+1), "Send the two as one hunk.")
}
