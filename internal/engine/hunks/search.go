package hunks

import (
	"cmp"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/ladder"
	"github.com/darn/darn/patchfmt"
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
	return len(p.lookup(p.source(h, edit.Indent), p.all())) > 0 || (!h.onlyTrims() && len(p.lookup(p.result(h, edit.Indent), p.all())) > 0)
}

// searchIn finds a hunk that has old lines by its text.
func (p *placer) searchIn(h *hunk, r region) finding {
	olds := p.find(p.source(h, edit.Exact), r)
	if len(olds) > 0 && (h.keepsText() || h.onlyTrims()) {
		return finding{spots: olds}
	}
	news := p.find(p.result(h, edit.Exact), r)
	if len(olds) > 0 {
		return finding{spots: p.absorb(h, olds, news), done: news}
	}
	hasPlace := (h.Count(patchfmt.Context) > 0 && distinctive(h.new)) || r.name != ""
	if len(news) > 0 && hasPlace && !h.onlyTrims() && !p.onlyRespaces(h, r, news) {
		return finding{spots: news}
	}
	return p.descend(h, r, news)
}

// onlyRespaces reports whether the old side fits, but for its spacing, where the new side does not stand.
func (p *placer) onlyRespaces(h *hunk, r region, news []spot) bool {
	return slices.ContainsFunc(p.find(p.source(h, edit.Indent), r), func(old spot) bool { return covering(news, old) == nil })
}

// descend looks below the exact rung. News are the exact spots of the new side, which prove nothing alone.
func (p *placer) descend(h *hunk, r region, news []spot) finding {
	within := p.reach(r, span{r.spans[0].start, r.spans[len(r.spans)-1].end}, max(h.oldSize, h.newSize))
	if len(r.spans) > 1 {
		if olds := p.find(p.source(h, edit.Fuzzy), r); len(olds) > 0 {
			return p.drifted(h, r, olds, news)
		}
	}
	res, refusal := p.resolve(h, within)
	switch {
	case refusal != nil && refusal.Code == edit.Ambiguous:
		if olds := p.find(p.source(h, edit.Fuzzy), r); len(olds) > 0 {
			return p.drifted(h, r, olds, news)
		}
	case refusal != nil:
	case !r.admits(spotOf(res.Matches[0]).span):
		refusal = edit.Refuse(edit.NoMatch, "the hunk does not fit")
	case res.AlreadyApplied && len(news) > 0:
		return finding{spots: news}
	case !res.AlreadyApplied && p.mayBeResent(h, spotOf(res.Matches[0]), news):
		return finding{spots: news, refusal: p.resultOrTwin(news, spotOf(res.Matches[0]))}
	default:
		s := spotOf(res.Matches[0])
		s.applied, s.merged = res.AlreadyApplied, &res
		return finding{spots: []spot{s}}
	}
	if refusal.Code != edit.NoMatch {
		return finding{refusal: refusal}
	}
	return p.missing(h, r, news, refusal)
}

// drifted is the finding for an old side that fits only below the exact rung.
func (p *placer) drifted(h *hunk, r region, olds, exactNews []spot) finding {
	if p.mayBeResent(h, olds[0], exactNews) {
		return finding{spots: exactNews, refusal: p.resultOrTwin(exactNews, olds[0])}
	}
	if h.onlyTrims() {
		return finding{spots: olds}
	}
	news := p.find(p.result(h, min(olds[0].rung, edit.Indent)), r)
	return finding{spots: p.absorb(h, olds, news), done: news}
}

// missing is the finding for a hunk whose old side fits nowhere in r.
func (p *placer) missing(h *hunk, r region, news []spot, refusal *edit.Refusal) finding {
	if len(refusal.Candidates) == 0 {
		refusal = cmp.Or(p.inMidLine(h), refusal)
	}
	if r.name != "" {
		refusal.Message = r.name + ", " + refusal.Message
		if elsewhere := p.lookup(p.source(h, edit.Indent), p.all()); len(elsewhere) > 0 {
			return finding{refusal: withNext(p.refusalAt(elsewhere, edit.NoMatch, "the hunk does not fit %s, but only elsewhere", r.name),
				"If that place is meant, send the hunk with its header or with none.")}
		}
	}
	if h.newSize == 0 {
		return finding{spots: []spot{{rung: edit.Exact, applied: true}}, refusal: refusal}
	}
	if len(news) == 0 && h.onlyTrims() {
		news = p.find(p.result(h, edit.Indent), r)
	}
	if h.onlyTrims() {
		news = slices.DeleteFunc(slices.Clone(news), func(s spot) bool { return !p.trimmedAt(h, s.span) })
	}
	if len(news) == 1 && ((h.onlyTrims() && distinctive(h.new)) || (!h.onlyTrims() && p.namesPlace(h, news[0].span))) {
		return finding{spots: news}
	}
	return finding{spots: news, refusal: refusal}
}

// inMidLine returns the refusal for an old side that stands only as a part of longer lines, or nil.
func (p *placer) inMidLine(h *hunk) *edit.Refusal {
	// FindBlock refuses only an empty text, which stands nowhere.
	matches, _ := ladder.FindBlock(p.ladder, edit.Edit{Old: strings.TrimSuffix(h.old, "\n"), MaxRung: edit.Exact}, ladder.Scope{})
	if len(matches) == 0 {
		return nil
	}
	return withNext(p.refusalAt([]spot{spotOf(matches[0])}, edit.NoMatch, "a hunk matches whole lines, and its old text stands only inside longer ones"),
		"Send it again with the whole lines.")
}

// resolve merges h where it fits within the lines.
func (p *placer) resolve(h *hunk, within span) (ladder.Result, *edit.Refusal) {
	if within.start >= within.end {
		return ladder.Result{}, edit.Refuse(edit.NoMatch, "there are no lines for the hunk to change")
	}
	e := p.edit(h)
	if h.keepsText() {
		found := p.lookup(p.source(h, edit.Fuzzy), within)
		if len(found) == 1 {
			return ladder.Result{Matches: []ladder.Match{found[0].match()}}, nil
		}
		e.New, e.Force = "", true // only to get the ladder's refusal
	}
	res, err := ladder.Resolve(p.ladder, e, within.scope())
	if err != nil {
		return res, edit.Refusals(err)[0]
	}
	return res, nil
}
