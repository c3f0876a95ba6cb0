package engine

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/text/source"
)

// This file is about a quote of one line without its indent, the cut. Nothing in it shows from
// which margin its author counts, so only the new lines and the file's next one can tell.

// lacksCut says whether the later of the new lines lack the indent that the one old line, which the file has at the given depth, lacks.
// They are taken as they were sent, unless that would put one outside its block.
func (t *Text) lacksCut(p span, old string, lines []string, depth int) (bool, objection) {
	head, second := t.lang.WithoutRemark(lines[0]), nextText(lines, 1, 1)
	next, below := source.Trim(lines[second]), t.lineText(t.lineAt(source.SkipBlank(t.lf, t.line(t.lineAt(p.end-1)).end)))
	step, shallow := source.Depth(lines[second])-source.Depth(lines[0]), depth-source.Depth(lines[second])
	inComment := t.layout().Between(p.start).IsComment()
	opens := func(line string) bool {
		return !inComment && !t.lang.IsRemark(line) && source.OpensBlock(t.lang.WithoutRemark(line))
	}
	// A body is deeper than its opener. A line that is level with that may be one step in, unless it is an item or prose.
	mayBeOneStep := shallow == 0 && step <= source.TabWidth && next[0] != '-' && t.lang.Wrap != source.WrapProse
	isBody := opens(head) && step > 0 && !source.Closes(next) && (shallow > 0 || mayBeOneStep)
	needsBody := t.lang.Has(source.Docstrings) || source.OneOf(previousToken(head, len(head)).of(head), "( [ {")
	switch {
	case addsAbove(old, strings.Join(lines, "\n")):
		return true, ""
	case source.IsEmpty(lines[0]):
		return shallow > 0, ""
	case isBody && opens(old):
		// The file shows where the body is, and the last line may be the one that opens it now.
		last := lines[lastText(lines)]
		takesOver := opens(last) && source.FirstToken(last) == source.FirstToken(old) && source.Depth(last) == depth
		return source.Depth(below) > source.Depth(lines[second]) && !takesOver, ""
	case isBody && (shallow > 0 || needsBody), !inComment && t.leavesBlock(lines, depth, below):
		return true, ""
	case shallow > 0 && second > 1 && hasOwnIndent(old) && !source.Closes(next):
		// The quote has an indent, and it is not the file's, so its author counts from another margin.
		return true, ""
	case shallow <= 0 || step != 0 || source.Closes(next):
		return false, ""
	case t.lang.Has(source.Recipes|source.LazyParagraphs) && t.layout().Between(p.start) != source.Fenced:
		return false, ""
	case second == 1 && !t.lang.Has(source.FreeIndent|source.Docstrings) && t.fitsMargin(p, lines[1:], below):
		return false, unknownDepth
	case second == 1:
		return true, ""
	}
	// After a blank line, a definition starts anew. For anything else there are two readings.
	if source.OpensBlock(next) || t.lang.IsRemark(next) || next[0] == '@' || t.lang.Wrap != source.WrapInBrackets {
		return false, ""
	}
	return false, unknownDepth
}

// surplus returns the part of the cut that the later lines have, as when their author took the first for shallower than it is.
// It is what the second line has beyond the first, or beyond that one's body, as far as all of them have it.
func (t *Text) surplus(p span, lines []string) string {
	head, second, own := t.lang.WithoutRemark(lines[0]), nextText(lines, 1, 1), source.IndentOf(lines[0])
	sent, more := t.withContent(strings.Join(lines, "\n")), strings.TrimPrefix(source.IndentOf(lines[second]), own)
	switch {
	case source.IsEmpty(lines[0]), t.layout().Between(p.start) != source.Code, source.KeyDepth(head) > 0, source.Ends(head):
		return ""
	case source.OpensBlock(head):
		unit := unitOf(t.around(p, unitReach).of(t.lf))
		if unit == "" || !strings.HasSuffix(more, unit) {
			return ""
		}
		more = strings.TrimSuffix(more, unit)
	case source.GoesOn(head, lines[second]), IsQuoted(sent, second+1), sent.enclosing(sent.line(second).start, maxWrapped).found:
		return ""
	}
	for n := second; n < len(lines); n++ {
		for more != "" && !source.IsEmpty(lines[n]) && !IsQuoted(sent, n+1) && !strings.HasPrefix(lines[n], own+more) {
			more = more[1:]
		}
	}
	return more
}

// fitsMargin says whether added lines may be meant for the margin: the outermost block ends with the place, and one
// of them is of the same kind, an item, an opener or neither, as the line that opens that block or one of its neighbors.
func (t *Text) fitsMargin(p span, added []string, below string) bool {
	if source.Depth(below) > 0 || source.IsCloser(below) {
		return false
	}
	top := t.lineAt(p.start)
	for top > 0 && (!t.hasTextAt(top) || source.Depth(t.lineText(top)) > 0) {
		top--
	}
	type kind struct{ isItem, opens bool }
	kindsAtMargin := func(lines ...string) (kinds []kind) {
		for _, line := range withText(lines) {
			if source.Depth(line) == 0 {
				kinds = append(kinds, kind{source.OneOf(source.FirstToken(line), "- *"), source.OpensBlock(line) || strings.HasSuffix(line, "=")})
			}
		}
		return kinds
	}
	theirs := kindsAtMargin(t.lineText(max(0, top-1)), t.lineText(top), below)
	return slices.ContainsFunc(kindsAtMargin(added...), func(ours kind) bool { return slices.Contains(theirs, ours) })
}

// leavesBlock says whether later lines that are shallower than the depth cannot be meant there: they lie in
// or close a block that the new lines open, or are outside the one that goes on with the file's line below.
func (t *Text) leavesBlock(lines []string, depth int, below string) bool {
	sent, first := t.withContent(strings.Join(lines, "\n")), 0
	// A comment may be flush left, so it tells only if no statement does.
	for n := len(lines) - 1; n > 0; n-- {
		if !source.IsEmpty(lines[n]) && source.Depth(lines[n]) < depth && !IsQuoted(sent, n+1) && (first == 0 || !source.IsAside(source.Trim(lines[n]))) {
			first = n
		}
	}
	if first == 0 || t.lang.Wrap == source.WrapProse {
		return false
	}
	line, above, last := lines[first], sent.lf[:sent.line(first).start], t.lang.WithoutRemark(lines[lastText(lines)])
	switch {
	case t.lang.Has(source.Preprocessor) && line[0] == '#':
		return false
	case strings.Count(above, ")") > strings.Count(above, "(") && !source.Ends(lines[0]):
		return false // the first line is the deeper rest of a statement
	case sent.enclosing(len(above), maxWrapped).found && !source.Ends(lines[0]):
		return true
	case t.lang.Has(source.Docstrings | source.BlockScalars):
		return last != "" && !source.OpensBlock(last) && source.KeyDepth(lines[lastText(lines)]) < min(depth, source.Depth(below))
	case !t.lang.Has(source.FreeIndent), indentPair{ours: source.IndentOf(line), theirs: source.IndentOf(below)}.differsInBlank():
		return false
	case source.Closes(line), source.IsCloser(line):
		return source.Depth(line) == source.Depth(lines[0]) && source.Opened(t.statements(lines[:first])...) > 0
	}
	return !strings.HasSuffix(line, ":") && (source.Depth(below) > source.Depth(line) || source.Depth(below) == source.Depth(line) && source.Closes(below))
}

// addsAbove says whether the new text ends with the one old line, as it is quoted. That stays at its depth, and shows how the others are meant.
func addsAbove(old, updated string) bool {
	return strings.HasSuffix(updated, "\n"+old) && !strings.HasPrefix(updated, old)
}
