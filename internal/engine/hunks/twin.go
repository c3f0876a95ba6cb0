package hunks

import (
	"slices"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
	"github.com/darn/darn/patchfmt"
)

// doubtTwins refuses what may be the twin of a hunk's place. A patch that is sent again finds the twins of the lines
// that it has changed, and one whose target is gone may find a twin of its result.
func (p *placer) doubtTwins() {
	if p.base != nil || p.Force || p.fresh {
		return
	}
	sure := slices.DeleteFunc(slices.Clone(p.hunks), func(h *hunk) bool { return !h.sure() || h.keepsText() || h.appends() || h.spots[0].start == 0 })
	someApplied, somePending := slices.ContainsFunc(sure, (*hunk).surelyApplied), slices.ContainsFunc(sure, (*hunk).surelyPending)
	allStand := len(sure) > 1 && !slices.ContainsFunc(sure, func(h *hunk) bool { return h.surelyPending() && len(h.results) == 0 })
	refusals := make([]*edit.Refusal, len(sure))
	for i, h := range sure {
		s := h.spots[0]
		astray := !inSequence(p.Format) && (i > 0 && s.start < sure[i-1].spots[0].start || i+1 < len(sure) && s.start > sure[i+1].spots[0].start)
		switch {
		case s.applied && astray && somePending:
			refusals[i] = withNext(p.refusalAt(h.spots, edit.NoMatch, "its old text is not in the file, and its result stands only out of the order of the hunks"),
				"If the candidate is the place, send the patch again without this hunk. Otherwise read the file, and quote its present text.")
		case s.applied:
		case someApplied:
			refusals[i] = p.doubtResent(h)
		case allStand || astray:
			refusals[i] = p.doubtResult(h)
		}
	}
	for i, refusal := range refusals {
		if refusal != nil {
			sure[i].refuse(refusal)
		}
	}
}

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
