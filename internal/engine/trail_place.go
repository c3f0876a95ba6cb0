package engine

import (
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/source"
)

// This file asks whether a place that has the whole old text is the one that a trail leads to.

// leadsTo says whether a place of the old text is the one that it had.
func (t *trail) leadsTo(p place) bool {
	here := t.now.linesOf(t.now.inner(p.span))
	if shift, ok := t.shiftOf(t.lines); ok {
		return (here.contains(t.lines.shifted(shift)) || t.lines.shifted(shift).contains(here)) && !t.leavesVersion(t.lines, shift)
	}
	// The blank line that the old text started with is gone, so its first newline now ends a line of text.
	if p.reading == nil && t.s.old[0] == '\n' && t.from[t.lines.start+1] == "" && t.now.hasTextAt(t.now.lineAt(p.start)) {
		return false
	}
	for n := t.lines.start; n < t.lines.end; n++ {
		if shift, ok := t.shiftOf(span{n, n + 1}); ok && hasWords(t.from[n+1], distinctLine) {
			return here.holds(n + shift)
		}
	}
	// Every line has been laid out anew. The place must lie where the old one did, with no twin that was there before.
	window := t.window(t.lines)
	if !window.overlaps(here) {
		return false
	}
	above, _ := nearestMarks(t.marks, span{t.lines.start + 1, t.lines.start + 2})
	_, below := nearestMarks(t.marks, span{t.lines.end, t.lines.end + 1})
	then := &search{t: t.was, wholeLines: t.s.wholeLines, maxRung: edit.Fuzzy}
	rest := []span{{t.was.line(max(0, above.a-1)).start, t.was.line(t.lines.start).start}, {t.was.bytesOf(t.lines).end, t.was.bytesOf(span{0, min(below.a, len(t.from)-2)}).end}}
	return !slices.ContainsFunc(rest, func(bytes span) bool {
		return bytes.len() > 0 && len(then.fits(&reading{old: t.s.readingAt(p).old}, bytes)) > 0
	})
}

// leavesVersion says whether the shift carries the lines away from their neighbors into another block, while something like them has come
// in between those. That is then what has become of the lines, and those that they seem to have moved to are a new twin.
func (m *lineMap) leavesVersion(lines span, shift int) bool {
	above, below := m.gap(lines)
	between := span{above.b, below.b - 1}
	if between.len() <= 0 || between.overlaps(lines.shifted(shift)) || m.sameBlock(lines, shift) {
		return false
	}
	ours := printsOf(lines, m.was.lineText)
	return compareLines(ours, m.arrivals(lines, between, ours)).score >= leastSimilarity
}

// isFragment says whether, at an exact match where the trail leads, a line that it changes has
// since become a part of something else: of a longer name or value, or of a comment.
func (t *trail) isFragment(p place) bool {
	at := strings.Index(t.was.lf, t.s.old)
	if at < 0 {
		return false
	}
	c := t.s.asChange()
	then, now := t.was.inner(span{at, at + len(t.s.old)}), t.now.inner(p.span)
	startsInside := func(t *Text, start int) bool {
		return source.SplitsWord(t.lf, start) || strings.HasSuffix(t.lf[:start], "-") || t.layout().Between(start).IsComment()
	}
	hasGrown := source.SplitsWord(t.now.lf, now.end) && !source.SplitsWord(t.was.lf, then.end) ||
		!c.endsAlike() && source.EndsLine(t.was.lf, then.end) && t.now.goesOn(now.end)
	changesFirst, changesLast := !c.untouched()[max(0, nextText(c.oldLines, 0, 1))], !c.untouched()[max(0, lastText(c.oldLines))]
	return changesFirst && startsInside(t.now, now.start) && !startsInside(t.was, then.start) || changesLast && hasGrown
}

// among returns those of the places that the trail leads to. Without a trail, that is all.
func (t *trail) among(places []place) []place {
	if t == nil {
		return places
	}
	kept := slices.DeleteFunc(slices.Clone(places), func(p place) bool { return !t.leadsTo(p) })
	// An exact match is given up only for a place that is still there to be seen.
	if len(kept) == 0 && places[0].reading == nil && !t.showsVersion() {
		return places
	}
	return kept
}

// showsVersion says whether something like the old text lies where the trail leads.
func (t *trail) showsVersion() bool {
	if shift, ok := t.shiftOf(t.lines); ok && t.leavesVersion(t.lines, shift) {
		return true
	}
	window := t.window(t.lines)
	return window.len() > 0 && window.len() < maxWindowLines && t.s.likenessAround(t.quote.old, window).score >= akin
}
