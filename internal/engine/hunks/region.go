package hunks

import (
	"slices"
	"sort"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/ladder"
)

// A region is where a hunk may lie: inside one of the spans, or overlapping one if loose.
type region struct {
	spans []span // in order, and apart
	loose bool
	// name says in a message what limits the search. It is empty for the whole file.
	name string
}

// A query asks where one side of a hunk fits.
type query struct {
	lines string
	// kept is the new side, where drift is allowed: only lines that it keeps may have drifted.
	kept    string
	maxRung edit.Rung
	// applied says that lines are the new side.
	applied bool
}

// A lookup is one search of the ladder.
type lookup struct {
	query
	within span
}

func (p *placer) atMost(rung edit.Rung) edit.Rung {
	if p.MaxRung == 0 {
		return rung
	}
	return min(rung, p.MaxRung)
}

func (p *placer) wholeFile() region { return region{spans: []span{p.all()}} }

// source asks for the old side of h, on no lower rung than the given one.
func (p *placer) source(h *hunk, rung edit.Rung) query {
	q := query{lines: h.old, maxRung: p.atMost(rung)}
	if q.maxRung == edit.Fuzzy {
		q.kept = h.new
	}
	return q
}

// result asks for the new side of h, on no lower rung than the given one.
func (p *placer) result(h *hunk, rung edit.Rung) query {
	return query{lines: h.new, maxRung: p.atMost(rung), applied: true}
}

// lookup asks the ladder. The spots are shared, and not to be changed.
func (p *placer) lookup(q query, within span) []spot {
	spots, known := p.found[lookup{q, within}]
	if known || q.lines == "" || within.start >= within.end {
		return spots
	}
	// FindBlock refuses only selectors, and none is given.
	matches, _ := ladder.FindBlock(p.ladder, edit.Edit{Old: q.lines, New: q.kept, MaxRung: q.maxRung}, within.scope())
	for _, m := range matches {
		s := spotOf(m)
		s.applied = q.applied
		spots = append(spots, s)
	}
	p.found[lookup{q, within}] = spots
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

// admitted returns those of the spots that lie in r, without a copy where they are neighbors.
func (r region) admitted(spots []spot) []spot {
	if len(r.spans) > 1 {
		return slices.DeleteFunc(slices.Clone(spots), func(s spot) bool { return !r.admits(s.span) })
	}
	first := sort.Search(len(spots), func(i int) bool {
		return spots[i].start >= r.spans[0].start || (r.loose && spots[i].end > r.spans[0].start)
	})
	spots = spots[first:]
	return spots[:sort.Search(len(spots), func(i int) bool { return !r.admits(spots[i].span) })]
}

// find returns the spots of q in r, on the first rung that has any there.
func (p *placer) find(q query, r region) []spot {
	if len(r.spans) == 1 && r.spans[0] == p.all() {
		return p.lookup(q, p.all())
	}
	// Many hunks can share one search of the file, unless a better fit outside r hides those inside.
	const fewLines = 200 // searching them afresh costs no more than sorting out the file's spots
	if r.spans[len(r.spans)-1].end-r.spans[0].start > fewLines {
		everywhere := p.lookup(q, p.all())
		if inside := r.admitted(everywhere); len(inside) > 0 || len(everywhere) == 0 || q.maxRung == edit.Exact {
			return inside
		}
	}
	var best []spot
	for _, s := range r.spans {
		for _, found := range p.lookup(q, p.reach(r, s, strings.Count(q.lines, "\n"))) {
			switch {
			case !r.admits(found.span):
			case len(best) == 0 || found.rung < best[0].rung:
				best = []spot{found}
			case found.rung == best[0].rung && found.start > best[len(best)-1].start:
				best = append(best, found)
			}
		}
	}
	return best
}
