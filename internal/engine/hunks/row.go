package hunks

import (
	"slices"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
)

// A row is the hunks that have a place, in the order of the patch. Each says where its neighbors are expected.
type row struct {
	*placer
	hunks []*hunk
	// taken are the lines that they change, and claims counts those whose result stands at each place.
	taken  region
	claims map[span]int
}

func (p *placer) newRow() *row {
	isLeftOut := func(h *hunk) bool {
		return !h.placed() || !h.sure() && !h.spots[0].applied || h.keepsText() || h.appends() || h.spots[0].start == 0
	}
	r := &row{placer: p, hunks: slices.DeleteFunc(slices.Clone(p.hunks), isLeftOut), taken: region{loose: true}, claims: map[span]int{}}
	for _, h := range slices.DeleteFunc(p.byPlace(), isLeftOut) {
		if r.taken.add(h.core()); h.spots[0].applied && h.newSize > 0 {
			r.claims[h.spots[0].span]++
		}
	}
	return r
}

// passed returns the neighbor of hunk i that lies on the wrong side of it, or nil. Blocks have no order.
func (r *row) passed(i int) *hunk {
	start := func(i int) int { return r.hunks[i].spots[0].start }
	switch {
	case inSequence(r.Format):
	case i > 0 && start(i) < start(i-1):
		return r.hunks[i-1]
	case i+1 < len(r.hunks) && start(i) > start(i+1):
		return r.hunks[i+1]
	}
	return nil
}

// isAtItsLine reports whether hunk i starts at its line number, or as far from that as a neighbor does.
func (r *row) isAtItsLine(i int) bool {
	offset := func(i int) int { return r.hunks[i].spots[0].start - r.hunks[i].hint }
	return r.hunks[i].hint > 0 && (offset(i) == 0 || i > 0 && offset(i-1) == offset(i) || i+1 < len(r.hunks) && offset(i+1) == offset(i))
}

// between returns the lines between the neighbors of hunk i.
func (r *row) between(i int) span {
	lines := r.all()
	if i > 0 {
		lines.start = r.hunks[i-1].core().end
	}
	if i+1 < len(r.hunks) && r.hunks[i+1].core().start > lines.start {
		lines.end = r.hunks[i+1].core().start
	}
	return lines
}

// doubtPlace refuses hunk i if a side of it nearly stands where it is expected, and it fits only elsewhere.
// It is expected near its line number, or anywhere in its order if it is in doubt for another reason.
func (r *row) doubtPlace(i int, inDoubt bool) *edit.Refusal {
	h, s := r.hunks[i], r.hunks[i].spots[0]
	if r.isAtItsLine(i) || h.hint == 0 && !inDoubt || h.oldSize == 0 || inSequence(r.Format) {
		return nil
	}
	under, _ := r.section(h.Headers)
	if under == nil {
		return nil
	}
	lines := r.between(i)
	if !inDoubt {
		lines = h.near(lines)
	}
	for _, miss := range append(r.nearMisses(h.old, lines), r.nearMisses(h.new, lines)...) {
		isUnderHeader := under.inside.admits(miss.span) || under.around.admits(miss.span)
		if isUnderHeader && !miss.overlaps(s.span) && (inDoubt || clearlyNearer(miss, s, h.hint)) {
			return withNext(r.refusalAt([]spot{miss, s}, edit.NoMatch, "it nearly fits at line %d, where it is expected, so line %d may be only a twin", miss.start, s.start), checkPlace)
		}
	}
	return nil
}

// doubtRemoval refuses a removal without context that seems to be made, if its lines nearly stand where it is expected.
func (r *row) doubtRemoval(h *hunk) {
	lines := r.all()
	if at := h.spots[0].start; at > 0 && r.resent {
		lines = span{at, min(lines.end, at+h.oldSize+1)} // the other hunks stand at their numbers
	} else if h.hint > 0 {
		lines = h.near(lines)
	}
	if misses := r.nearMisses(h.old, lines); len(misses) > 0 {
		h.refuse(withNext(r.refusalAt(misses[:1], edit.NoMatch, "the lines to remove nearly stand at line %d, so they may have been changed and not removed", misses[0].start), checkPlace))
	}
}

// nearMisses returns where a text nearly stands among the lines, and no hunk has its place.
func (r *row) nearMisses(text string, lines span) (misses []spot) {
	if lines.start >= lines.end {
		return nil
	}
	for _, m := range engine.NearMisses(r.engine, text, lines.scope()) {
		if miss := spotOf(m); !r.taken.admits(miss.span) {
			misses = append(misses, miss)
		}
	}
	return misses
}

// near returns those of the lines that are near the number of h.
func (h *hunk) near(lines span) span {
	return span{max(lines.start, h.hint-engine.LineSlack), min(lines.end, h.hint+max(h.oldSize, h.newSize)+engine.LineSlack)}
}
