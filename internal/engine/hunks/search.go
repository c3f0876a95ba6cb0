package hunks

import (
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
)

// A question is all that the search for a hunk without a line number depends on.
type question struct {
	old, new, headers string
	atEnd             bool
}

// search finds the spots of h. It is called for the hunks in order.
func (p *placer) search(h *hunk) {
	if p.base != nil {
		p.searchByBase(h)
		return
	}
	if h.Spacing > 0 && !p.needsSpacing(h) {
		h.dropSpacing()
	}
	switch {
	case h.OldLine > 0 && len(h.Headers) == 0:
		p.searchByNumber(h)
	case h.appends():
		h.finding = p.placeAtEnd(h)
	default:
		p.searchByText(h)
	}
}

func (p *placer) searchByText(h *hunk) {
	q := question{h.old, h.new, strings.Join(h.Headers, "\n"), h.AtEnd}
	if _, known := p.searched[q]; !known {
		p.searched[q] = p.searchByHeaders(h)
	}
	h.finding = p.searched[q]
}

// needsSpacing reports whether the empty lines that end h are context: the file has them too.
func (p *placer) needsSpacing(h *hunk) bool {
	if h.oldSize == h.Spacing {
		return h.OldLine > 0 && !h.Short
	}
	return len(p.lookup(h.old, edit.Indent, p.all())) > 0 || (!h.onlyTrims() && len(p.lookup(h.new, edit.Indent, p.all())) > 0)
}

// searchIn finds a hunk that has old lines by its text. The engine decides,
// unless several places fit: those are left for the order and the hints to choose from.
func (p *placer) searchIn(h *hunk, r region) finding {
	within := p.reach(r, span{r.spans[0].start, r.spans[len(r.spans)-1].end}, max(h.oldSize, h.newSize))
	found := p.decide(h, within, false)
	inside := len(found.spots) == 0 || r.admits(found.spots[0].span)
	if !inside || found.isAmbiguous() || len(r.spans) > 1 && found.refusal != nil && found.refusal.Code != edit.Ambiguous {
		if olds := p.find(h.old, edit.Fuzzy, r); len(olds) > 1 || len(olds) == 1 && (!inside || len(r.spans) > 1 || r.loose) {
			found = finding{spots: olds}
		} else if !inside {
			found = finding{refusal: edit.Refuse(edit.NoMatch, "the hunk does not fit")}
		}
	}
	if found.refusal == nil && !found.spots[0].applied && !h.onlyTrims() && !h.keepsText() {
		found.results = p.find(h.new, edit.Exact, r)
	}
	if len(found.spots) == 0 && found.refusal.Code == edit.NoMatch {
		return p.missing(h, r, found.refusal)
	}
	return found
}

// decide asks the engine for its verdict on h within the lines. Named says that those are known to be its place.
func (p *placer) decide(h *hunk, within span, named bool) finding {
	if within.start >= within.end {
		return finding{refusal: edit.Refuse(edit.NoMatch, "there are no lines for the hunk to change")}
	}
	c := p.change(h, within)
	c.Named = named
	return findingOf(engine.Decide(p.engine, c, p.History))
}

func (p *placer) change(h *hunk, within span) engine.Change {
	c := engine.Change{Edit: edit.Edit{Old: h.old, New: h.new, MaxRung: p.MaxRung, Force: p.Force}, Scope: engine.Scope{WholeLines: true}, Hunk: true, Support: p.Support}
	if h.keepsText() {
		c.New = c.Old // the line endings of a hunk are this package's to change
	}
	if within != p.all() {
		c.Scope = within.scope()
	}
	return c
}

func findingOf(v engine.Verdict) finding {
	switch {
	case v.Refusal == nil:
		s := spotOf(v.Matches[0])
		s.applied, s.verdict = v.AlreadyApplied, &v
		return finding{spots: []spot{s}}
	case v.MayBeDone != nil:
		return finding{spots: []spot{doneAt(*v.MayBeDone)}, refusal: v.Refusal}
	}
	return finding{refusal: v.Refusal}
}

// missing is the finding for a hunk whose old side fits nowhere in r.
func (p *placer) missing(h *hunk, r region, refusal *edit.Refusal) finding {
	if r.name != "" {
		refusal.Message = r.name + ", " + refusal.Message
		if elsewhere := p.lookup(h.old, edit.Indent, p.all()); len(elsewhere) > 0 && !r.admits(elsewhere[0].span) {
			return finding{refusal: withNext(p.refusalAt(elsewhere, edit.NoMatch, "the hunk does not fit %s, but only elsewhere", r.name),
				"If that place is meant, send the hunk with its header or with none.")}
		}
	}
	// FindBlock refuses only an empty text, which stands nowhere.
	lines := strings.Trim(h.old, "\n")
	parts, _ := engine.FindBlock(p.engine, edit.Edit{Old: lines, MaxRung: edit.Exact}, engine.Scope{})
	if len(parts) > 0 && len(p.lookup(lines+"\n", edit.Indent, p.all())) == 0 {
		refusal = withNext(p.refusalAt([]spot{spotOf(parts[0])}, edit.NoMatch, "a hunk matches whole lines, and its old text stands only inside longer ones"),
			"Send it again with the whole lines.")
	}
	if h.newSize == 0 {
		// A removal without context leaves nothing to be seen. Only the other hunks can speak for it.
		return finding{spots: []spot{exactSpot(0, 0, true)}, refusal: refusal}
	}
	return finding{refusal: refusal}
}
