package hunks

import (
	"slices"
	"sort"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/ladder"
	"github.com/darn/darn/patchfmt"
)

// A region is where a hunk may lie: inside one of the spans, or overlapping one if loose.
type region struct {
	spans []span // in order, and apart
	loose bool
	// name says in a message what limits the search. It is empty for the whole file.
	name string
}

// A lookup is one search of the ladder.
type lookup struct {
	old, new string
	maxRung  edit.Rung
	within   span
}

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
	if h.OldLine > 0 && len(h.Headers) == 0 {
		p.searchByNumber(h)
		return
	}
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
	return len(p.lookup(p.query(h.old, edit.Indent), p.all())) > 0 || (!h.onlyTrims() && len(p.lookup(p.query(h.new, edit.Indent), p.all())) > 0)
}

func (p *placer) atMost(rung edit.Rung) edit.Rung {
	if p.MaxRung == 0 {
		return rung
	}
	return min(rung, p.MaxRung)
}

func (p *placer) wholeFile() region { return region{spans: []span{p.all()}} }

// query asks for lines on no lower rung than the given one.
func (p *placer) query(lines string, rung edit.Rung) edit.Edit {
	return edit.Edit{Old: lines, MaxRung: p.atMost(rung)}
}

// lookup asks the ladder where the old text of e fits.
func (p *placer) lookup(e edit.Edit, within span) []spot {
	q := lookup{e.Old, e.New, e.MaxRung, within}
	spots, known := p.found[q]
	if known || e.Old == "" || within.start >= within.end {
		return spots
	}
	// FindBlock refuses only selectors, and none is given.
	matches, _ := ladder.FindBlock(p.ladder, e, within.scope())
	for _, m := range matches {
		spots = append(spots, spotOf(m))
	}
	p.found[q] = spots
	return spots
}

// reach returns the lines that a hunk of the given size can take, if it lies in s.
func (p *placer) reach(r region, s span, size int) span {
	if !r.loose {
		return s
	}
	return span{max(1, s.start-size+1), min(p.end(), s.end+size-1)}
}

func (r region) admits(s span) bool {
	i := sort.Search(len(r.spans), func(i int) bool { return r.spans[i].end > s.start })
	return i < len(r.spans) && (r.spans[i].contains(s) || (r.loose && r.spans[i].overlaps(s)))
}

// find returns the spots of e in r, on the first rung that has any there.
func (p *placer) find(e edit.Edit, r region) []spot {
	if len(r.spans) == 1 && r.spans[0] == p.all() {
		return p.lookup(e, p.all())
	}
	outside := func(s spot) bool { return !r.admits(s.span) }
	// One search of the file is cheaper than one of each span, unless a better fit outside hides those inside.
	if len(r.spans) > 1 {
		everywhere := p.lookup(e, p.all())
		inside := slices.DeleteFunc(slices.Clone(everywhere), outside)
		if len(inside) > 0 || len(everywhere) == 0 || e.MaxRung == edit.Exact {
			return inside
		}
	}
	var best []spot
	for _, s := range r.spans {
		for _, found := range p.lookup(e, p.reach(r, s, strings.Count(e.Old, "\n"))) {
			switch {
			case outside(found):
			case len(best) == 0 || found.rung < best[0].rung:
				best = []spot{found}
			case found.rung == best[0].rung && found.start > best[len(best)-1].start:
				best = append(best, found)
			}
		}
	}
	return best
}

// searchIn finds a hunk that has old lines by its text.
func (p *placer) searchIn(h *hunk, r region) finding {
	olds := p.find(p.query(h.old, edit.Exact), r)
	if len(olds) > 0 && (h.keepsText() || h.onlyTrims()) {
		return finding{spots: olds}
	}
	news := asApplied(p.find(p.query(h.new, edit.Exact), r))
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
	return slices.ContainsFunc(p.find(p.query(h.old, edit.Indent), r), func(old spot) bool { return covering(news, old) == nil })
}

// descend looks below the exact rung. News are the exact spots of the new side, which prove nothing alone.
func (p *placer) descend(h *hunk, r region, news []spot) finding {
	within := p.reach(r, span{r.spans[0].start, r.spans[len(r.spans)-1].end}, max(h.oldSize, h.newSize))
	if len(r.spans) > 1 {
		if olds := p.find(p.edit(h), r); len(olds) > 0 {
			return p.drifted(h, r, olds)
		}
	}
	res, refusal := p.resolve(h, within)
	switch {
	case refusal != nil && refusal.Code == edit.Ambiguous:
		if olds := p.find(p.edit(h), r); len(olds) > 0 {
			return p.drifted(h, r, olds)
		}
	case refusal != nil:
	case !r.admits(spotOf(res.Matches[0]).span):
		refusal = edit.Refuse(edit.NoMatch, "the hunk does not fit")
	case res.AlreadyApplied && len(news) > 0:
		return finding{spots: news}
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
func (p *placer) drifted(h *hunk, r region, olds []spot) finding {
	if h.onlyTrims() {
		return finding{spots: olds}
	}
	news := asApplied(p.find(p.query(h.new, min(olds[0].rung, edit.Indent)), r))
	return finding{spots: p.absorb(h, olds, news), done: news}
}

// missing is the finding for a hunk whose old side fits nowhere in r.
func (p *placer) missing(h *hunk, r region, news []spot, refusal *edit.Refusal) finding {
	if r.name != "" {
		refusal.Message = r.name + ", " + refusal.Message
		if elsewhere := p.lookup(p.query(h.old, edit.Indent), p.all()); len(elsewhere) > 0 {
			return finding{refusal: withNext(p.refusalAt(elsewhere, edit.NoMatch, "the hunk does not fit %s, but only elsewhere", r.name),
				"If that place is meant, send the hunk with its header or with none.")}
		}
	}
	if h.newSize == 0 {
		return finding{spots: []spot{{rung: edit.Exact, applied: true, doubtful: true}}, refusal: refusal}
	}
	if len(news) == 0 && h.onlyTrims() {
		news = asApplied(p.find(p.query(h.new, edit.Indent), r))
	}
	if h.onlyTrims() {
		news = slices.DeleteFunc(news, func(s spot) bool { return !p.trimmedAt(h, s.span) })
		if len(news) == 1 && distinctive(h.new) {
			return finding{spots: news}
		}
	}
	for i := range news {
		news[i].doubtful = true
	}
	return finding{spots: news, refusal: refusal}
}

// trimmedAt reports whether the lines that h removes from the ends of its new
// side are gone from around s: no line there resembles one of them.
func (p *placer) trimmedAt(h *hunk, s span) bool {
	above, below, _ := strings.Cut("\n"+h.old, "\n"+h.new)
	return !p.remains(above, s.start-1, -1) && !p.remains(below, s.end, 1)
}

// remains reports whether the first lines from at, in the given direction, resemble any of the removed ones.
func (p *placer) remains(removed string, at, step int) bool {
	const lookedAt = 3 // drift may have put a comment or a blank line between
	for n := at; n != at+lookedAt*step && n >= 1 && n < p.end(); n += step {
		for was := range strings.Lines(removed) {
			if len(words(was)) > 0 && resembles(p.line(n), was) {
				return true
			}
		}
	}
	return false
}

// resolve merges h where it fits within the lines.
func (p *placer) resolve(h *hunk, within span) (ladder.Result, *edit.Refusal) {
	if within.start >= within.end {
		return ladder.Result{}, edit.Refuse(edit.NoMatch, "there are no lines for the hunk to change")
	}
	e := p.edit(h)
	if h.keepsText() {
		found := p.lookup(p.edit(h), within)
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

func asApplied(spots []spot) []spot {
	spots = slices.Clone(spots)
	for i := range spots {
		spots[i].applied = true
	}
	return spots
}

// covering returns the spot among news that holds old, or nil.
func covering(news []spot, old spot) *spot {
	i := sort.Search(len(news), func(i int) bool { return news[i].end >= old.end })
	if i < len(news) && news[i].contains(old.span) && (news[i].span != old.span || news[i].rung < old.rung) {
		return &news[i]
	}
	return nil
}

// absorb replaces each of olds that lies inside one of news by that spot: the hunk has been made there.
func (p *placer) absorb(h *hunk, olds, news []spot) []spot {
	if p.Force || len(news) == 0 {
		return olds
	}
	spots := slices.Clone(olds)
	byChance := !distinctive(h.only(patchfmt.Added)) && h.Count(patchfmt.Removed) == 0
	for i, old := range olds {
		if done := covering(news, old); done != nil {
			spots[i] = *done
			spots[i].doubtful = byChance && old.rung == edit.Exact
		}
	}
	return slices.CompactFunc(spots, func(a, b spot) bool { return a.span == b.span })
}
