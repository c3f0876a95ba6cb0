package hunks

import (
	"slices"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
)

func (h *hunk) sure() bool { return h.placed() && h.refusal == nil && h.mayBeDone() == nil }

// mayBeDone returns where the new side of a hunk that can be made stands too: it adds so little that this may be chance.
func (h *hunk) mayBeDone() *engine.Match {
	if v := h.spots[0].verdict; v != nil {
		return v.MayBeDone
	}
	return nil
}

func (h *hunk) surelyApplied() bool { return h.sure() && h.spots[0].applied && !h.keepsText() }

// hasOnlyResults reports whether h is applied, though perhaps at any of several places.
func (h *hunk) hasOnlyResults() bool {
	return h.refusal == nil && len(h.results) == 0 && h.spots[0].applied
}

func (h *hunk) surelyPending() bool { return h.sure() && !h.spots[0].applied && !h.keepsText() }

// settleByNeighbors asks again about each hunk that fits nowhere, if others surely fit. They show
// that the patch is for this file, which counts for a site that lies between them in order.
func (p *placer) settleByNeighbors() {
	if p.base != nil || !slices.ContainsFunc(p.hunks, (*hunk).surelyPending) {
		return
	}
	between := p.all()
	for i, h := range p.hunks {
		if h.placed() && h.spots[0].start > 0 && !h.appends() {
			between.start = h.core().end
		}
		if len(h.spots) > 0 || h.refusal.Code != edit.NoMatch || h.oldSize == 0 || h.keepsText() || h.AtEnd {
			continue
		}
		under, _ := p.section(h.Headers)
		c := p.change(h, p.all())
		c.Support, between.end = engine.OtherHunks, p.end()
		if next := slices.IndexFunc(p.hunks[i:], (*hunk).surelyPending); next >= 0 {
			between.end = p.hunks[i+next].core().start
		}
		found := findingOf(engine.Decide(p.engine, c, p.History))
		if found.refusal != nil || found.spots[0].applied || found.spots[0].rung != edit.Fuzzy || under == nil {
			continue
		}
		was, s := h.finding, found.spots[0].span
		if h.finding = found; !between.contains(h.core()) || !under.inside.admits(s) && !under.around.admits(s) {
			h.finding = was
		}
	}
}

// settleDoubts lets the hunks that are clearly applied, or clearly not, speak for those that could be either.
func (p *placer) settleDoubts() {
	p.doubtMovedLines()
	p.doubtTwins()
	someApplied := slices.ContainsFunc(p.hunks, (*hunk).surelyApplied)
	someChange := slices.ContainsFunc(p.hunks, func(h *hunk) bool { return !h.keepsText() })
	somePending := slices.ContainsFunc(p.hunks, (*hunk).surelyPending)
	doubtful := len(slices.DeleteFunc(slices.Clone(p.hunks), func(h *hunk) bool { return !h.placed() || h.sure() }))
	for _, h := range p.hunks {
		if h.old == h.new && h.oldUnended == h.newUnended && h.refusal != nil && someChange {
			// A hunk that changes nothing cannot go wrong, wherever it was meant.
			h.finding, h.ignored = finding{spots: []spot{exactSpot(0, 0, false)}}, true
		}
		if !h.placed() {
			continue
		}
		switch s := h.spots[0]; {
		case h.sure():
		case h.refusal == nil: // what the hunk adds stands there, by chance or not
			if someApplied || !somePending && doubtful > 1 {
				h.spots = []spot{doneAt(*h.mayBeDone())}
			}
		case !s.applied: // a removal away from its line
			if !somePending || someApplied {
				h.refuse(h.refusal)
			}
		case !someApplied || somePending: // the old side is gone, and the new one proves little
			h.refuse(h.refusal)
		}
	}
	p.doubtBlind()
}

// doubtMovedLines finds the removals that fit only the lines that another hunk
// has added: the two halves of a move that was already made.
func (p *placer) doubtMovedLines() {
	var added region
	for _, h := range p.byPlace() {
		if h.surelyApplied() && h.core().start < h.core().end {
			added.add(h.core())
		}
	}
	for _, h := range p.hunks {
		if h.surelyPending() && h.newSize == 0 && added.admits(h.spots[0].span) {
			h.spots = []spot{exactSpot(h.spots[0].start, 0, true)}
		}
	}
}
