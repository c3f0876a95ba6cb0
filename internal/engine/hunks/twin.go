package hunks

import (
	"slices"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
	"github.com/darn/darn/patchfmt"
)

// doubtTwins refuses what may be the twin of a hunk's place. A patch that is sent again finds the twins of the lines
// that it has changed, and one whose target has been changed or is gone may find a twin of either of its sides.
func (p *placer) doubtTwins() {
	if p.base != nil || p.Force || p.fresh {
		return
	}
	r := p.newRow()
	someApplied, somePending := slices.ContainsFunc(r.hunks, (*hunk).surelyApplied), slices.ContainsFunc(r.hunks, (*hunk).surelyPending)
	allStand := len(r.hunks) > 1 && !slices.ContainsFunc(r.hunks, func(h *hunk) bool { return h.surelyPending() && len(h.results) == 0 })
	refusals := make([]*edit.Refusal, len(r.hunks))
	for i, h := range r.hunks {
		s, passed := h.spots[0], r.passed(i)
		switch {
		case s.applied && passed != nil && somePending:
			refusals[i] = withNext(p.refusalAt(h.spots, edit.NoMatch, "its old text is not in the file, and its result stands only out of the order of the hunks"), checkResult)
		case s.applied && r.claims[s.span] > 1 && r.claims[s.span] > len(p.lookup(h.new, edit.Fuzzy, p.all())):
			refusals[i] = withNext(p.refusalAt(h.spots, edit.NoMatch, "its old text is not in the file, and its result stands less often than the patch makes it"), checkResult)
		case s.applied:
		case passed != nil && s.start != h.hint && h.isNumberedInOrderWith(passed):
			refusals[i] = withNext(p.refusalAt(h.spots, edit.NoMatch, "it fits only on the other side of hunk %d than its line number says, so that may be a twin", passed.index+1), checkPlace)
		case someApplied:
			refusals[i] = p.doubtResent(h)
		case allStand || passed != nil:
			refusals[i] = p.doubtResult(h)
		}
		if refusals[i] == nil {
			refusals[i] = r.doubtPlace(i, passed != nil || someApplied && !s.applied)
		}
	}
	for i, refusal := range refusals {
		if refusal != nil {
			r.hunks[i].refuse(refusal)
		}
	}
	for _, h := range p.hunks {
		if h.placed() && h.spots[0].applied && h.spots[0].verdict == nil && h.newSize == 0 {
			r.doubtRemoval(h)
		}
	}
}

// isNumberedInOrderWith reports whether the line numbers of two hunks agree with their order in the patch.
func (h *hunk) isNumberedInOrderWith(other *hunk) bool {
	return h.hint > 0 && (h.hint < other.hint) == (h.index < other.index)
}

const (
	checkResult = "If the candidate is the place, send the patch again without this hunk. Otherwise read the file, and quote its present text."
	checkPlace  = "Read the file, and send the patch again with the hunks in its order, at their present lines and with enough context to tell the place."
)

// doubtResult refuses a hunk that is not at its line number, if its result stands too.
func (p *placer) doubtResult(h *hunk) *edit.Refusal {
	if len(h.results) == 0 || h.spots[0].start == h.hint {
		return nil
	}
	return p.refusalAt([]spot{h.results[0], h.spots[0]}, edit.Ambiguous, "its result stands at line %d, and its old text at line %d may be only a twin", h.results[0].start, h.spots[0].start)
}

// doubtResent refuses a hunk of a patch that is partly applied, if anything shows that it may have been made too.
func (p *placer) doubtResent(h *hunk) *edit.Refusal {
	s := h.spots[0]
	if refusal := p.doubtResult(h); refusal != nil {
		return withNext(refusal, engine.SendAlone)
	}
	if h.onlyTrims() && s.start != h.hint && (s.rung == edit.Fuzzy || !distinctive(h.only(patchfmt.Removed))) {
		return withNext(p.refusalAt(h.spots, edit.Ambiguous, "the lines to remove may be twins of those that are gone"), engine.SendAlone)
	}
	if h.oldSize == 0 || s.rung == edit.Fuzzy || inSequence(p.Format) {
		return nil
	}
	c := p.change(h, s.span)
	c.Named, c.Resent = true, true
	return engine.Decide(p.engine, c, p.History).Refusal
}
