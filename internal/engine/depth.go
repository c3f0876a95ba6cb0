package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/text/source"
)

// This file reads a match that starts inside a line's indent, or just after it. The later lines of
// its new text may be at the file's depth, as builtin editors expect, or at the depth of the quote.

// startsInIndent says whether a place of the old text leaves out some of its first line's indent, outside a string.
func (t *Text) startsInIndent(p place, old string) bool {
	return old[0] != '\n' && p.start > 0 && t.lf[p.start-1] != '\n' && source.StartsLine(t.lf, p.start) && t.layout().Between(p.start) != source.Literal
}

// removesFirstLine says whether the new text starts with a later line of the old one, as it is. That
// has its whole indent, or is the start of the line after the quote, so the first line's must go too.
func removesFirstLine(old, updated string) bool {
	c := newChange(old, updated)
	first := c.newLines[0]
	if len(c.hunks) == 0 || source.IsEmpty(c.oldLines[0]) || first == c.oldLines[0] {
		return false
	}
	h := c.hunks[0]
	return h.b == span{} && h.a.end < len(c.oldLines) && c.oldLines[h.a.end] == first || source.IndentOf(first) != "" && slices.Contains(c.oldLines[1:], first)
}

// atDepthOf returns the new text with its later lines at the file's depth.
func (t *Text) atDepthOf(p place, old, updated string) (string, objection) {
	lines := strings.Split(updated, "\n")
	if nextText(lines, 1, 1) < 0 {
		return updated, ""
	}
	cut := source.LastLine(t.lf[:p.start])
	depth, indent := cut+source.IndentOf(old), source.IndentOf(lines[nextText(lines, 1, 1)])
	var doubt objection
	if !t.lang.Has(source.LazyParagraphs) && countsFromOtherMargin(old, updated, source.Width(depth)) {
		doubt = unknownDepth
	}
	switch {
	case source.IsEmpty(lines[0]) && doubt == "" && !addsAbove(old, updated):
		return updated, ""
	case strings.Contains(source.Trim(old), "\n"):
		if followsCutLine(newChange(old, updated), depth) && !t.lang.Has(source.LazyParagraphs) {
			return updated, unknownDepth
		}
		return updated, doubt
	case t.lang.Has(source.Recipes) && depth == "\t" && strings.HasPrefix(indent, " "):
		return strings.ReplaceAll(updated, "\n"+indent, "\n\t"), ""
	}
	if lacks, why := t.lacksCut(p.span, old, lines, source.Width(depth)); !lacks {
		return updated, cmp.Or(why, doubt)
	}
	cut, fits := strings.CutSuffix(cut, t.surplus(p.span, lines))
	if !fits {
		return updated, unknownDepth
	}
	lexed, at := source.Lex(t.lang, updated), len(lines[0])+1
	for n := 1; n < len(lines); n++ {
		inString := lexed.Between(at) == source.Literal
		if at += len(lines[n]) + 1; !source.IsEmpty(lines[n]) && !inString {
			if lines[n] = cut + lines[n]; !t.lang.IsRemark(lines[n]) && t.followsOtherBlock(lines[n], p.start) {
				return updated, unknownDepth
			}
		}
	}
	return strings.Join(lines, "\n"), ""
}

// onlyFirstIsBare asks the same of a heal: whether its one old line has lost its indent, while the later new ones are at the file's depth.
// The lines of a hunk are whole, so those that are shallower than the file's line have lost theirs too.
func (t *Text) onlyFirstIsBare(f *fit, c *change) (bool, objection) {
	second := nextText(c.newLines, 1, 1)
	if len(f.indents) != 1 || !f.indents[0].isBareStart() || !f.indents[0].differs() || second < 0 {
		return false, ""
	}
	lacks, why := t.lacksCut(f.core(), c.old, c.newLines, source.Width(f.indents[0].theirs))
	if lacks && t.surplus(f.core(), c.newLines) != "" {
		return false, unknownDepth
	}
	return !lacks && (!f.wholeLines || strings.HasPrefix(c.newLines[second], f.indents[0].theirs)), why
}

// countsFromOtherMargin says whether the old text has an indent, though not the depth of its
// first line in the file, and the first line that is added after that one is too shallow for it.
func countsFromOtherMargin(old, updated string, depth int) bool {
	if !hasOwnIndent(old) {
		return false
	}
	c := newChange(old, updated)
	runs := c.runs()
	if len(runs) == 0 || nextText(c.oldLines[:runs[0].a.start], 1, 1) >= 0 {
		return false
	}
	n := nextText(c.newLines[:runs[0].b.end], max(1, runs[0].b.start), 1)
	if n < 0 {
		return false
	}
	if n == 1 && strings.HasSuffix(c.newLines[0], ":") {
		depth++ // a body is deeper than its opener
	}
	// The later lines of the old text are at the file's depth, and so is a line that is level with one.
	added := source.Depth(c.newLines[n])
	return added < depth && !slices.ContainsFunc(withText(c.oldLines[1:]), func(line string) bool { return source.Depth(line) == added })
}

// followsCutLine says whether a line is added, above or below, level with the quote's first line, which the file has at the given, deeper
// indent while the later lines are as quoted. The added line may be meant at either depth.
func followsCutLine(c *change, indent string) bool {
	// After a blank line, one at the margin starts anew.
	second := 1
	if source.IndentOf(c.updated) != "" {
		second = max(1, nextText(c.newLines, 1, 1))
	}
	if len(c.hunks) == 0 || source.Trim(c.oldLines[0]) == "*/" || c.hunks[0].b.start > second || c.hunks[0].b.end <= second && c.hunks[0].a.end > 0 {
		return false
	}
	// A line that takes the place of an old one has its depth from that, and the depth of comments does no harm.
	h, next := c.hunks[0], c.newLines[second]
	replaces := h.a.end > second && source.IndentOf(c.oldLines[second]) == source.IndentOf(next) && !source.IsEmpty(c.oldLines[second]) && !source.Closes(c.oldLines[second])
	isLevelCode := func(line string) bool {
		return source.Depth(line) == source.Depth(next) && !source.IsAside(source.Trim(line))
	}
	if replaces || !slices.ContainsFunc(withText(c.newLines[second:max(second+1, h.b.end)]), isLevelCode) {
		return false
	}
	return !source.IsEmpty(next) && !source.Closes(next) && source.IndentOf(next) == source.IndentOf(c.newLines[0]) && source.Depth(next) < source.Width(indent)
}

// replacesCutLine says whether such a quote's new text starts with another line at another indent, or with
// a blank line and then one at the same. That may count from the margin or from the cut.
func replacesCutLine(c *change) bool {
	was, now := c.oldLines[0], c.newLines[0]
	if n := nextText(c.newLines, 0, 1); n != 0 {
		return n > 0 && source.IndentOf(c.newLines[n]) == source.IndentOf(was) && !slices.Contains(c.oldLines[1:], c.newLines[n])
	}
	return source.IndentOf(was) != source.IndentOf(now) && source.Trim(was) != source.Trim(now)
}

// hasOwnIndent says whether the old text starts with an indent. One space may have been copied by chance.
func hasOwnIndent(old string) bool { return source.Depth(old) > 1 }
