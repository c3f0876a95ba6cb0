package engine

import (
	"slices"

	"github.com/darn/darn/internal/text/source"
)

// This file looks beyond a run of changed lines that has no context on one side, or none that the file has. Where the
// quote differs from the file, the next line may be news to its author too, and must keep its place in the structure.

// objectAtEdges says why a run at an edge of its piece does not fit the file's line beyond.
func (t *Text) objectAtEdges(c *change, l *laying, piece span, h hunk) objection {
	first, last := link{piece.start, l.at[piece.start]}, link{piece.end - 1, l.at[piece.end-1]}
	switch {
	case h.a.start <= first.a && t.partsFromAbove(c, h, first.b):
		return belongsAbove
	case h.a.end <= first.a && t.nestsOtherwiseAbove(c, h, first):
		return blockAbove
	case h.a.end > last.a && t.cutsBlockShort(c, h, last):
		return blockGoesOn
	}
	return ""
}

// partsFromAbove says whether a run, which the file has from line n on,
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

// nestsOtherwiseAbove says whether lines that are inserted above the given line of the quote and the file
// leave a block that the file has opened above them, or go on with one that it does not have at that depth.
func (t *Text) nestsOtherwiseAbove(c *change, h hunk, first link) bool {
	above, added := source.SkipBlankBack(t.lf, t.line(first.b).start), t.statements(c.added(h))
	if above == 0 || len(added) == 0 {
		return false
	}
	previous, depth := t.lineText(t.lineAt(above-1)), source.Depth(t.lineText(first.b))
	if step := source.Depth(added[0]) - c.depth(first.a); step >= 0 {
		// Where depth is meaning, a block that ends at another depth than quoted may have been indented anew.
		quoted := nextText(c.oldLines, h.a.start-1, -1)
		moved := quoted >= 0 && !t.lang.Has(source.FreeIndent) && c.depth(quoted)-c.depth(first.a) != source.Depth(previous)-depth
		return step > 0 && (moved || depth+step > source.Depth(previous) && !source.OpensBlock(previous))
	}
	return depth > 0 && !source.Closes(added[0])
}

// cutsBlockShort says whether a run that ends with the given line of the quote and the file, or
// follows it, gives the block or section that goes on there another opener.
func (t *Text) cutsBlockShort(c *change, h hunk, last link) bool {
	below := source.SkipBlank(t.lf, t.line(last.b).end)
	next := t.lineText(t.lineAt(below))
	inside := t.rank(c.oldLines[last.a]) + min(1, t.rank(next)-t.rank(t.lineText(last.b)))
	if quoted := nextText(c.oldLines, h.a.end, 1); below == len(t.lf) || quoted >= 0 && t.rank(c.oldLines[quoted]) >= inside {
		return false
	}
	if source.Ends(next) || source.OneOf(source.FirstToken(next), "else elif except finally") {
		inside++
	}
	opener := func(lines []string) int {
		for _, line := range slices.Backward(t.statements(lines)) {
			if t.rank(line) < inside {
				return t.rank(line)
			}
		}
		return inside
	}
	return opener(c.removed(h)) != opener(c.added(h))
}

// statements returns the lines that have more than a comment. Unlike [codeLines], it keeps the headings and items of prose.
func (t *Text) statements(lines []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return t.lang.WithoutRemark(line) == "" })
}

// rank is the depth of a line. Those that start a section rank below the margin, by their level.
func (t *Text) rank(line string) int {
	const levels = 6
	if level := t.lang.SectionLevel(line); level > 0 {
		return level - levels - 1
	}
	return source.Depth(line)
}
