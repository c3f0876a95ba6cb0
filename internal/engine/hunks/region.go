package hunks

import (
	"slices"
	"sort"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
)

// A region is where a hunk may lie: inside one of the spans, or overlapping one if loose.
type region struct {
	spans []span // in order, and apart
	loose bool
	// name says in a message what limits the search. It is empty for the whole file.
	name string
}

// A lookup is one search for one side of a hunk.
type lookup struct {
	lines   string
	maxRung edit.Rung
	within  span
}

func (p *placer) atMost(rung edit.Rung) edit.Rung {
	if p.MaxRung == 0 {
		return rung
	}
	return min(rung, p.MaxRung)
}

func (p *placer) wholeFile() region { return region{spans: []span{p.all()}} }

// lookup returns where the lines stand whole, on no lower rung than the given one. The spots are shared, and not to be changed.
func (p *placer) lookup(lines string, rung edit.Rung, within span) []spot {
	key := lookup{lines, p.atMost(rung), within}
	spots, known := p.found[key]
	if known || lines == "" || within.start >= within.end {
		return spots
	}
	// FindBlock refuses only selectors, and none is given. It forgives drift only in lines that the new text keeps.
	matches, _ := engine.FindBlock(p.engine, edit.Edit{Old: lines, New: "\n", MaxRung: key.maxRung}, within.scope())
	for _, m := range matches {
		spots = append(spots, spotOf(m))
	}
	p.found[key] = spots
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

// find returns the spots of the lines in r, on the first rung that has any there.
func (p *placer) find(lines string, rung edit.Rung, r region) []spot {
	if len(r.spans) == 1 && r.spans[0] == p.all() {
		return p.lookup(lines, rung, p.all())
	}
	// Many hunks can share one search of the file, unless a better fit outside r hides those inside.
	const fewLines = 200 // searching them afresh costs no more than sorting out the file's spots
	if r.spans[len(r.spans)-1].end-r.spans[0].start > fewLines {
		everywhere := p.lookup(lines, rung, p.all())
		if inside := r.admitted(everywhere); len(inside) > 0 || len(everywhere) == 0 || rung == edit.Exact {
			return inside
		}
	}
	var best []spot
	for _, s := range r.spans {
		for _, found := range p.lookup(lines, rung, p.reach(r, s, strings.Count(lines, "\n"))) {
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
