package engine

import (
	"fmt"
	"slices"

	"github.com/darn/darn/internal/text/source"
)

// This file is about the quoted lines that say what a change lies in: a block, a conditional part or a section.
// If the file has another there, the site is a twin, however well the rest agrees.

// weighPlace weighs a line that differs, if it says where the change is: it names the place, or opens a block around it.
func (w *weighing) weighPlace(n int, code, theirs string, alike bool) {
	at := w.l.at[n]
	renamed := at >= 0 && (w.t.lang.Declared(code) != w.t.lang.Declared(theirs) || w.t.isUnderlined(at))
	namesPlace := n < w.c.changed().start && (source.NamesEntry(theirs) || source.Defines(theirs)) || w.t.lang.SectionLevel(theirs) > 0 || at >= 0 && w.t.isUnderlined(at)
	if name, other := w.t.lang.OwnName(code), w.t.lang.OwnName(theirs); name != "" && other != "" && !isMisspelt(name, other) {
		namesPlace = true
	}
	switch encloses := w.c.encloses(n) || n == 0 && w.startsAtOpener(); {
	case renamed && (encloses || alike && (namesPlace || w.c.adjoins(n))):
		w.otherPlace = objection(fmt.Sprintf("line %d has another name than the quote", at+1))
	case w.headsChange(n):
		w.otherPlace = objection(fmt.Sprintf("that is not under %q", clip(code, 0, lineBudget/2)))
	case encloses && at < 0:
		if inside := w.l.nextPaired(n, 1); inside < 0 ||
			!slices.ContainsFunc(w.t.openers(inside), func(at int) bool { return w.sameCode(code, w.t.lineText(at)) }) {
			w.otherPlace = objection(fmt.Sprintf("that is not inside %q", clip(code, 0, lineBudget/2)))
		}
	case encloses && (source.IsCondition(code) || w.t.lang.Declared(code) != "" && !source.OpensArguments(code) || !similar(code, theirs, 1-lead)):
		// The change would run at other times, or with other parameters.
		w.contradiction = objection(fmt.Sprintf("line %d, which opens the block of the change, differs from the quote", at+1))
	}
}

// headsChange says whether quoted line n starts a section in which a change lies.
func (w *weighing) headsChange(n int) bool {
	lines := w.c.oldLines
	heads := func(n int) bool { return w.t.lang.Heads(lines[n]) || n+1 < len(lines) && w.t.lang.IsRule(lines[n+1]) }
	if !heads(n) {
		return false
	}
	end := n + 1
	for end < len(lines) && !heads(end) {
		end++
	}
	return w.c.changesWithin(span{n + 1, end})
}

// startsAtOpener says whether the file opens a block around the change where the quote has its first line. The quote
// alone cannot show that if the line has no indent, as it may have lost one.
func (w *weighing) startsAtOpener() bool {
	second := nextText(w.c.oldLines, 1, 1)
	return second > 0 && w.c.depth(0) < w.c.depth(second) && w.l.at[second] >= 0 && w.around()[w.l.at[second]-second]
}

// encloses says whether old line n opens a block that holds a change.
func (c *change) encloses(n int) bool {
	if d := source.DirectiveOf(c.oldLines[n]); d == source.Starts || d == source.Branches {
		return c.untouched()[n] && c.changesWithin(span{n + 1, c.branchEnd(n)})
	}
	outer, end := c.depth(n), n+1
	if end < len(c.oldLines) && source.BraceOf(c.oldLines[n], c.oldLines[end]) {
		end++
	}
	if source.IsEmpty(c.oldLines[n]) || !c.untouched()[n] || n == 0 && outer == 0 && !source.OpensBlock(c.oldLines[end-1]) {
		return false
	}
	for end < len(c.oldLines) && (source.IsEmpty(c.oldLines[end]) || c.depth(end) > outer) {
		end++
	}
	return slices.ContainsFunc(meeting(c.hunks, span{n + 1, end}), func(h hunk) bool {
		first := nextText(c.added(h), 0, 1)
		addsDeeper := first >= 0 && source.Depth(c.added(h)[first]) > outer
		return h.a.start > n && (nextText(c.oldLines[:min(h.a.end, end)], h.a.start, 1) >= 0 || h.a.start <= end && addsDeeper)
	})
}

// branchEnd returns the old line that ends what the directive on line n decides, or the end of the quote if none is within reach.
func (c *change) branchEnd(n int) int {
	for end, nested := n+1, 0; end < min(len(c.oldLines), n+closerReach); end++ {
		d := source.DirectiveOf(c.oldLines[end])
		if nested == 0 && (d == source.Branches || d == source.Stops) {
			return end
		}
		nested += d.Nesting()
	}
	return len(c.oldLines)
}

// changesWithin says whether one of the old lines is changed, or lines are added among them or at their ends.
func (c *change) changesWithin(lines span) bool {
	return slices.ContainsFunc(meeting(c.hunks, lines), func(h hunk) bool { return h.a.overlaps(lines) || h.a.len() == 0 })
}
