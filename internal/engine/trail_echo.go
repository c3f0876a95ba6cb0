package engine

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/text/source"
)

// This file asks whether what a change adds has come in since the version that a trail starts in.

// leastEcho is how much the lines that have come in at a change's place must resemble those that it adds, to be a version of them.
const leastEcho = 0.25

// echoOf measures the lines that the change adds against those that have come in at its site since the version, besides the old text's own. Lines
// that are changed one for one look like their neighbors, so then only the very lines count, unless they stand alone, without any context.
func (t *trail) echoOf(at *site) echo {
	c, here := t.quote.change(), t.now.linesOf(at.old.span)
	own, alone := here, false
	if l := at.old.laying; l != nil {
		own, alone = span{}, !slices.ContainsFunc(c.context(), func(k link) bool { return l.same[k.a] && hasWords(c.oldLines[k.a], 1) })
	}
	for _, h := range c.hunks {
		ours := c.fresh(h)
		if len(ours) == 0 {
			continue
		}
		reach := maxWindowLines + 2*h.b.len()
		// Lines that replace others come in at their place. A mere addition may have been pushed any way off.
		if hasName(strings.Join(c.removed(h), " ")) {
			reach = h.b.len() + pushReach
		}
		gained := t.arrivals(h.a.shifted(t.lines.start), span{here.start - reach, here.end + reach}, ours)
		gained = slices.DeleteFunc(gained, func(p *linePrint) bool { return own.holds(p.line) })
		like, inPlace := compareLines(ours, gained), !alone && h.b.len() <= h.a.len()
		if !inPlace && like.score >= leastEcho || len(like.equal) > 0 && like.score >= akin {
			return echo{line: like.paired.start, decisive: true}
		}
		if i := slices.IndexFunc(ours, func(p *linePrint) bool { return t.hasArrived(p.text, at.old.span) }); i >= 0 {
			return echo{line: t.now.copiesOf(ours[i].text).last, decisive: true}
		}
	}
	return t.now.redefinition(c, false)
}

// hasArrived says whether an added line has come in where the landmarks do not show it. An import may have been sorted
// in anywhere, and a line that has been moved next to the place, which takes the given bytes, is a landmark itself.
func (t *trail) hasArrived(line string, place span) bool {
	was, now := t.was.copiesOf(line), t.now.copiesOf(line)
	if was.count == 0 && now.count > 0 && t.now.isImport(now.last) {
		return source.Depth(line) == source.Depth(t.now.lineText(now.last))
	}
	if now.count != 1 || !t.now.withNeighbors(t.now.linesOf(place)).holds(now.last) {
		return false
	}
	wasThere := was.count > 0 && t.was.withNeighbors(t.lines).holds(was.last) || strings.Contains(t.quote.old, source.Trim(line))
	return !wasThere
}
