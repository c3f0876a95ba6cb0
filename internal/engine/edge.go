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

// cutsBlockShort says whether a run that ends the quote, which the file has down to line n,
// leaves a block that goes on there, or takes away the line that opens it.
func (t *Text) cutsBlockShort(c *change, h hunk, n int) bool {
	next := source.SkipBlank(t.lf, t.line(n).end)
	step := source.Depth(t.lineText(t.lineAt(next))) - source.Depth(t.lineText(n))
	if next == len(t.lf) || step < 0 {
		return false
	}
	removed, added := codeLines(t.lang, c.removed(h)), codeLines(t.lang, c.added(h))
	depth := c.depth(lastText(c.oldLines))
	for _, line := range removed {
		depth = min(depth, source.Depth(line))
	}
	if step > 0 && len(removed) == 0 {
		depth++
	}
	return step > 0 && len(removed) > 0 && len(added) == 0 || slices.ContainsFunc(added, func(line string) bool { return source.Depth(line) < depth })
}
