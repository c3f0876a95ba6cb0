package engine

import (
	"slices"

	"github.com/darn/darn/internal/text/source"
)

// This file looks beyond a change that lies at an end of its quote. Where the quote differs from
// the file, the next line may be news to its author too, and the change must not part it from its code.

// objectAtEnds says whether a run at an end of the quote would do that.
func (t *Text) objectAtEnds(c *change, l *laying, h hunk) objection {
	switch lines := l.lines(); {
	case c.opensWith(h) && t.partsFromAbove(c, h, lines.start):
		return belongsAbove
	case c.closesWith(h) && t.cutsBlockShort(c, h, lines.end-1):
		return blockGoesOn
	}
	return ""
}

// partsFromAbove says whether a run that starts the quote, which the file has from line n on,
// puts other code in the place of a line that is commented on, decorated, or a body without braces.
func (t *Text) partsFromAbove(c *change, h hunk, n int) bool {
	if !t.hasTextAt(n-1) || !t.lang.Introduces(t.lineText(n-1)) && !t.isBareBody(source.SkipBlank(t.lf, t.line(n).start)) {
		return false
	}
	isCode := func(line string) bool { return !source.IsEmpty(line) && !t.lang.Introduces(line) }
	return slices.ContainsFunc(c.removed(h), isCode) != slices.ContainsFunc(c.added(h), isCode)
}

// isBareBody says whether the token at the offset follows the head of a condition or loop that has no braces.
func (t *Text) isBareBody(offset int) bool {
	head := previousToken(t.lf, offset)
	return t.lang.Has(source.FreeIndent) && (head.of(t.lf) == "else" || head.of(t.lf) == ")" && t.closesHeader(head.start))
}

// cutsBlockShort says whether a run that ends the quote, which the file has down to line n, gives the block or section that goes on there another opener.
func (t *Text) cutsBlockShort(c *change, h hunk, n int) bool {
	below := source.SkipBlank(t.lf, t.line(n).end)
	next := t.lineText(t.lineAt(below))
	step := t.rank(next) - t.rank(t.lineText(n))
	if source.OneOf(source.FirstToken(next), "else elif except finally") {
		step = 0
	}
	inside := t.rank(c.oldLines[lastText(c.oldLines)]) + min(step, 1)
	opener := func(lines []string) int {
		for _, line := range slices.Backward(withText(lines)) {
			if t.rank(line) < inside && t.lang.WithoutRemark(line) != "" {
				return t.rank(line)
			}
		}
		return inside
	}
	return below < len(t.lf) && step >= 0 && opener(c.removed(h)) != opener(c.added(h))
}

// rank is the depth of a line. Those that start a section rank below the margin, by their level.
func (t *Text) rank(line string) int {
	const levels = 6
	if level := t.lang.SectionLevel(line); level > 0 {
		return level - levels - 1
	}
	return source.Depth(line)
}
