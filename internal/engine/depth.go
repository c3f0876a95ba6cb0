package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/text/source"
)

// This file reads an exact match that starts inside a line's indent, or just after it. The later lines of
// its new text may be at the file's depth, as builtin editors expect, or at the depth of the quote.

// atDepthOf returns the new text with its later lines at the file's depth.
func (t *Text) atDepthOf(p place, old, updated string) (string, objection) {
	lines := strings.Split(updated, "\n")
	if nextText(lines, 1, 1) < 0 || old[0] == '\n' || p.start == 0 || t.lf[p.start-1] == '\n' || !source.StartsLine(t.lf, p.start) ||
		t.layout().Between(p.start) == source.Literal {
		return updated, ""
	}
	cut := source.LastLine(t.lf[:p.start])
	depth, indent := cut+source.IndentOf(old), source.IndentOf(lines[nextText(lines, 1, 1)])
	var doubt objection
	if !t.lang.Has(source.LazyParagraphs) && countsFromOtherMargin(old, updated, source.Width(depth)) {
		doubt = unknownDepth
	}
	switch {
	case source.IsEmpty(lines[0]) && doubt == "":
		return updated, ""
	case strings.Contains(source.Trim(old), "\n"):
		if followsCutLine(newChange(old, updated), depth) && !t.lang.Has(source.LazyParagraphs) {
			return updated, unknownDepth
		}
		return updated, doubt
	case t.lang.Has(source.Recipes) && depth == "\t" && strings.HasPrefix(indent, " "):
		return strings.ReplaceAll(updated, "\n"+indent, "\n\t"), ""
	}
	if lacks, why := t.lacksCut(p, old, lines, source.Width(depth)); !lacks {
		return updated, cmp.Or(why, doubt)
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

// lacksCut says whether the later of the new lines lack the indent that the one old line, which the file has at the given depth, lacks.
func (t *Text) lacksCut(p place, old string, lines []string, depth int) (bool, objection) {
	second := nextText(lines, 1, 1)
	next := source.Trim(lines[second])
	step, shallow := source.Depth(lines[second])-source.Depth(lines[0]), depth-source.Depth(lines[second])
	switch {
	case source.IsEmpty(lines[0]), addsAbove(old, strings.Join(lines, "\n")):
		return true, ""
	case source.OpensBlock(lines[0]) && step > 0 && shallow >= 0 && !source.Closes(next):
		// A body is deeper than its opener. In YAML, a list or the next key may be level with it.
		return shallow > 0 || !t.lang.Has(source.BlockScalars), ""
	case shallow > 0 && second > 1 && hasOwnIndent(old) && !source.Closes(next):
		// The quote has an indent, and it is not the file's, so its author counts from another margin.
		return true, ""
	case shallow <= 0 || step != 0 || source.Closes(next):
		return false, ""
	case t.lang.Has(source.BlockScalars):
		// The file may have such a key at the very depth at which it was sent.
		if key, _, _ := strings.Cut(lines[second], ":"); t.holds("\n"+key+":") || strings.HasPrefix(t.lf, key+":") {
			return false, unknownDepth
		}
	case t.lang.Has(source.FreeIndent) && t.lang.Spacing == source.SpacingFree && second > 1:
		// Where the block goes on below, only a bracket could have ended it.
		below := source.SkipBlank(t.lf, p.end)
		return below < len(t.lf) && (source.Depth(source.LastLine(t.lf[:below])) >= depth || source.Ends(t.lineText(t.lineAt(below)))), ""
	}
	if second == 1 && (!t.lang.Has(source.Recipes|source.LazyParagraphs) || t.layout().Between(p.start) == source.Fenced) {
		return true, ""
	}
	// After a blank line, a definition starts anew. For anything else there are two readings.
	if source.OpensBlock(next) || t.lang.IsRemark(next) || next[0] == '@' || t.lang.Wrap != source.WrapInBrackets {
		return false, ""
	}
	return false, unknownDepth
}

// hasOwnIndent says whether the old text starts with an indent. One space may have been copied by chance.
func hasOwnIndent(old string) bool { return source.Depth(old) > 1 }

// addsAbove says whether the new text ends with the one old line, as it is quoted. That stays at its depth, and shows how the others are meant.
func addsAbove(old, updated string) bool {
	return strings.HasSuffix(updated, "\n"+old) && !strings.HasPrefix(updated, old)
}
