package engine

import (
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/source"
)

// This file measures blank lines that only the quote or only the file has. They
// are layout, except beside a change, where they may be all that places it.

// objectToBlanks says whether such blank lines leave a change two readings.
func (t *Text) objectToBlanks(f *fit, old *block, c *change) objection {
	if len(c.hunks) == 0 {
		return ""
	}
	if t.joinsLines(f, c) {
		return joinsLines
	}
	if t.lacksBlanksAbove(f, c) || t.lacksBlanksBelow(f, c) {
		return otherNeighbor
	}
	// Lines that come in beside a rewritten one could go on either side of the file's blank line.
	for _, n := range t.unquotedBlanks(f, old) {
		for _, h := range c.hunks {
			if h.a.len() == 0 || h.b.len() <= h.a.len() {
				continue
			}
			above := n == h.a.start && !c.rewrites(n, h.b.start, h) && c.rewrites(n, h.b.start+1, h)
			below := n == h.a.end && !c.rewrites(n-1, h.b.end-1, h) && c.rewrites(n-1, h.b.end-2, h)
			if above || below {
				return twoSeams
			}
		}
	}
	return ""
}

// joinsLines says whether the change takes away the newline at an end of the quote, where the file has no blank line to lose.
func (t *Text) joinsLines(f *fit, c *change) bool {
	drops := func(has func(string, string) bool) bool { return has(c.old, "\n") && !has(c.updated, "\n") }
	above, below := drops(strings.HasPrefix) && !f.takesLine && f.opensLine, drops(strings.HasSuffix) && t.hasTextAt(t.lineAt(f.whole.end))
	if source.IsEmpty(c.updated) {
		return above && below
	}
	return above || below
}

// recountsBlanks says whether a change of blank lines alone may have been made: the file has
// others than the quote, or has one already beyond the end of the quote where it adds one.
func (t *Text) recountsBlanks(f *fit, c *change) bool {
	if !c.onlyBlankLines() || f.forgave.rung() < edit.Indent {
		return false
	}
	lines, grows := t.linesOf(f.whole), len(c.newLines) > len(c.oldLines)
	isBlank := func(n int) bool { return n >= 0 && n < len(t.lineStarts()) && !t.hasTextAt(n) }
	return f.forgave&forgaveBlankLines != 0 || grows && (c.opensWith(c.hunks[0]) && isBlank(lines.start-1) || c.closesWith(c.hunks[len(c.hunks)-1]) && isBlank(lines.end))
}

// unquotedBlanks returns the lines of the quote that have a blank line above them only in the file.
func (t *Text) unquotedBlanks(f *fit, old *block) []int {
	var lines []int
	for i := 1; f.forgave&forgaveBlankLines != 0 && i < len(f.tokens); i++ {
		if old.lines[i] == old.lines[i-1]+1 && source.BreaksIn(t.lf, f.tokens[i-1].end, f.tokens[i].start) > 1 {
			lines = append(lines, old.lines[i])
		}
	}
	return lines
}

// hidesBlanks says whether the file has unquoted blank lines among lines that
// become more or fewer. They have no place in the new lines, and go with the old.
func (t *Text) hidesBlanks(f *fit, old *block, c *change) bool {
	lines := t.unquotedBlanks(f, old)
	return slices.ContainsFunc(c.hunks, func(h hunk) bool {
		i, _ := slices.BinarySearch(lines, h.a.start+1)
		return h.a.len() != h.b.len() && i < len(lines) && lines[i] < h.a.end
	})
}

// lacksBlanksAbove says whether the change has only blank lines of the quote above it, and the file does not have them.
func (t *Text) lacksBlanksAbove(f *fit, c *change) bool {
	h, quoted := c.hunks[0], nextText(c.oldLines, 0, 1)
	above := source.SkipBlankBack(t.lf, f.core().start)
	found := source.BreaksIn(t.lf, above, f.core().start) - 1
	return found < quoted && above > 0 && c.opensWith(h) && t.needsNeighbor(c, h, link{h.a.start, h.b.start}, above-1)
}

// lacksBlanksBelow is lacksBlanksAbove for the other end.
func (t *Text) lacksBlanksBelow(f *fit, c *change) bool {
	h, quoted := c.hunks[len(c.hunks)-1], len(c.oldLines)-2-lastText(c.oldLines)
	below := source.SkipBlank(t.lf, f.core().end)
	found, after := source.BreaksIn(t.lf, f.core().end, below)-1, len(c.oldLines)-1-h.a.end
	lacks := found < quoted && (found < 1 || 0 < after && after < quoted)
	return lacks && below < len(t.lf) && (c.closesWith(h) && t.needsNeighbor(c, h, link{h.a.end - 1, h.b.end - 1}, below) || c.leavesBlock())
}

// leavesBlock says whether the new text adds something and ends to the left of the old one. The file's next line may close that block, or go on with it.
func (c *change) leavesBlock() bool {
	lastDepth := func(lines []string) int { return source.Depth(lines[max(0, lastText(lines))]) }
	return c.gained() > 0 && lastDepth(c.newLines) < lastDepth(c.oldLines)
}

// needsNeighbor says whether it matters to a hunk that the file has the line at the offset beside
// its edge: lines are inserted there, or only blank ones removed, or it is a comment, which may be about lines that go.
func (t *Text) needsNeighbor(c *change, h hunk, edge link, offset int) bool {
	gained := len(withText(c.added(h))) - len(withText(c.removed(h)))
	if t.lang.IsRemark(t.lineText(t.lineAt(offset))) {
		return gained != 0 || !c.rewrites(edge.a, edge.b, h)
	}
	return len(withText(c.removed(h))) == 0 || gained > 0 && !c.rewrites(edge.a, edge.b, h)
}
