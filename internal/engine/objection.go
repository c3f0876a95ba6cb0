package engine

import (
	"slices"

	"github.com/darn/darn/internal/text/source"
)

// An objection says why a place that fits may still not be written to.
type objection string

const (
	inString      objection = "it changes a line whose spacing inside a string differs from the file's"
	twoSeams      objection = "the file has more lines where the added ones go, so they could go in two places"
	twoPairings   objection = "the quote has a changed line as context too, and does not show which of the two the file has altered"
	strayBlanks   objection = "the file has blank lines beside those that are removed or moved, which may go with them or stay"
	blanksCounted objection = "it changes only blank lines, and the file has others there than the quote"
	joinsLines    objection = "the file has no blank line where the quote starts or stops, so two lines would be joined"
	leftOfEdge    objection = "an added line would be left of the margin"
	disabled      objection = "the file has its first line commented out"
	midLine       objection = "the file's line goes on where the quote starts or stops"
	misnested     objection = "its lines are nested differently there, so the depth of the change is unclear"
	unknownDepth  objection = "the lines that it quotes do not show how deep the added ones go"
	rewrapped     objection = "it only wraps lines anew that the file has wrapped in a third way"
	otherNeighbor objection = "the file has another line than the quote right beside the change"
	belongsAbove  objection = "the file's line above the quote belongs with its first line, and the change would part the two"
	blockAbove    objection = "the added lines would be in another block than the quote shows, by the file's lines above them"
	blockGoesOn   objection = "the block goes on below in the file, and the change would cut off the rest of it"
	strayEscape   objection = `the new text has \n or \" outside any string, so it may be escaped once too often`
	lostTwin      objection = "its places have changed since the file was last seen, so this may be a twin of the one that is meant"
	fragment      objection = "the line has changed since the file was last seen, and that is now only a part of a name, value or comment"
	mergeUnsure   objection = "the change cannot be fitted into the file's layout with certainty"
)

// objectTo applies the rules that need no merge.
func (t *Text) objectTo(f *fit, old *block, c *change) objection {
	if t.isDeepInTemplate(f.whole.start) {
		return mergeUnsure
	}
	untouched := c.untouched()
	for _, line := range f.frozen {
		beside := slices.ContainsFunc(c.hunks, func(h hunk) bool {
			return h.a.start <= line+1 && line <= h.a.end && !t.amongCode(f, old.tokensOf(h.a))
		})
		if line < len(untouched) && !untouched[line] || beside {
			return inString
		}
	}
	if f.misnested && !slices.Equal(mapped(c.oldLines, source.IndentOf), mapped(c.newLines, source.IndentOf)) {
		return misnested
	}
	if firstIsOff(f.indents) && f.indents[0].differs() && (followsCutLine(c, f.indents[0].theirs) || replacesCutLine(c)) || t.closesTwoWays(f, old, c) {
		return unknownDepth
	}
	if (slices.ContainsFunc(f.indents, indentPair.differsInBlank) || planOf(f.indents) == byFactor) && c.changesIndentStyle() {
		return unknownDepth
	}
	if why := t.objectToBlanks(f, old, c); why != "" {
		return why
	}
	if t.commentsOut(f, c.oldLines[0]) {
		return disabled
	}
	if len(c.hunks) > 0 && (disturbsHead(f, c) || t.disturbsTail(f, c)) {
		return midLine
	}
	// A change of layout alone, where the file has a third one, may have been made.
	if f.forgave&forgaveWrapping != 0 && c.onlyRewraps() {
		return rewrapped
	}
	if t.recountsBlanks(f, c) {
		return blanksCounted
	}
	return ""
}

// amongCode says whether the block's tokens have a string open at neither end.
// A block scalar has no closer, so what follows one may belong to it.
func (t *Text) amongCode(f *fit, tokens span) bool {
	open := func(i int) bool {
		if i < len(f.tokens) {
			return t.layout().Between(f.tokens[i].start) != source.Code
		}
		return t.layout().Between(f.core().end) != source.Code
	}
	return !t.lang.Has(source.BlockScalars) && !open(tokens.start) && !open(tokens.end)
}

// commentsOut says whether the block starts with a statement that is all of a comment in the file. It is one if
// the block goes on in code, takes the end of that line too, or looks like code there.
func (t *Text) commentsOut(f *fit, line string) bool {
	start := f.core().start
	r := t.layout().At(start)
	if f.opensLine || r.Class != source.LineComment || int(r.Start) == start || hasWords(t.lf[r.Start:start], 1) {
		return false
	}
	goesOnInCode := slices.ContainsFunc(f.tokens, func(tok span) bool { return tok.len() > 0 && t.layout().At(tok.start).Class != source.LineComment })
	takesLineEnd := f.core().end <= int(r.End) && f.whole.end > int(r.End)
	return goesOnInCode || takesLineEnd || looksLikeCode(line)
}

// disturbsHead says whether the block starts in mid-line, and the change would
// break that line, join the next to it, or alter it where the block's author took it to start.
func disturbsHead(f *fit, c *change) bool {
	h := c.hunks[0]
	if f.opensLine {
		return false
	}
	if h.a.start > 0 {
		// Any line may end with a bracket, so one that is not followed as quoted is another line.
		return f.forgave&forgaveBlankLines != 0 && source.IsCloser(c.oldLines[0]) && c.adjoins(0)
	}
	pullsUp := h.b.len() == 0 && h.a.end < len(c.oldLines)
	// Where the other lines are shifted, the first was cut at its indent, so the file's has gained a start.
	return h.a.len() == 0 || pullsUp || f.forgave&forgaveIndent != 0 || f.joinsAbove && (h.a.len() != h.b.len() || !c.startsAlike())
}

// disturbsTail is disturbsHead for the other end, where the change must also not replace a part of a longer value.
func (t *Text) disturbsTail(f *fit, c *change) bool {
	h := c.hunks[len(c.hunks)-1]
	switch {
	case !c.closesWith(h):
		return false
	case f.closesLine:
		return f.unclosed > 0 // the value goes on in the parentheses that only the file has
	case f.joinsBelow:
		return h.a.len() != h.b.len() || !c.endsAlike()
	}
	// Whole lines that end with a bracket were taken to end their value.
	endsValue := f.opensLine && len(c.oldLines) > 1 && source.OneOf(previousToken(c.old, len(c.old)).of(c.old), ") ]")
	return h.a.len() == 0 || !c.endsAlike() && h.a.len() != h.b.len() || (!c.endsAlike() || endsValue) && t.goesOn(f.core().end)
}

// goesOn says whether the value that seems to end at the offset continues in the file.
func (t *Text) goesOn(offset int) bool {
	next := nextToken(t.lf, offset)
	switch {
	case source.EndsLine(t.lf, offset):
		return false
	case t.layout().Between(offset) == source.LineComment:
		return true
	case t.layout().At(next.start).Class.IsComment():
		return false
	case t.lang.Wrap == source.WrapProse || t.layout().Between(offset) != source.Code:
		return next.start == offset && next.of(t.lf) == "." && source.StartsWord(t.lf[next.end:])
	}
	return !source.OneOf(next.of(t.lf), ", ; : ) ] } { < >") || source.OneOf(next.of(t.lf), "< >") && next.start > offset
}

// closesTwoWays says whether the quote ends in closing brackets that the file has, just below, at
// their quoted depth too. A block may have been put around the code, or the quote
// may skip a bracket, so a change among them has two places.
func (t *Text) closesTwoWays(f *fit, old *block, c *change) bool {
	last := lastText(c.oldLines)
	if len(c.hunks) == 0 || f.forgave&forgaveIndent == 0 || !source.IsCloser(c.oldLines[last]) {
		return false
	}
	h := c.hunks[len(c.hunks)-1]
	shifted := slices.ContainsFunc(f.indents, func(p indentPair) bool { return p.differs() && p.line < h.a.start })
	isOther := func(line string) bool { return !source.IsCloser(line) && hasWords(line, 1) }
	endsOwnBlock := len(c.hunks) > 1 && !slices.ContainsFunc(c.added(h), isOther)
	if h.a.start == 0 || endsOwnBlock || slices.ContainsFunc(c.oldLines[h.a.start:], isOther) {
		return false
	}
	// A shifted line shows which bracket is meant, if the added lines follow it or it opens what the last one closes.
	opens := func(p indentPair) bool {
		return p.differs() && isOther(c.oldLines[p.line]) && p.ours == source.IndentOf(c.oldLines[last]) && p.ours != ""
	}
	if shifted && !source.IsCloser(c.oldLines[max(0, nextText(c.oldLines, h.a.start-1, -1))]) || slices.ContainsFunc(f.indents, opens) {
		return false
	}
	for n := t.lineAt(f.tokens[old.tokensOf(span{last, last + 1}).start].end) + 1; n < len(t.lineStarts()) && source.IsCloser(t.lineText(n)); n++ {
		if t.lineText(n) == c.oldLines[last] {
			return true
		}
	}
	return false
}
