package engine

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/text/source"
)

// An objection says why a place that fits may still not be written to.
type objection string

const (
	inString     objection = "it changes a line whose spacing inside a string differs from the file's"
	twoSeams     objection = "the file has more lines where the added ones go, so they could go in two places"
	strayBlanks  objection = "the file has blank lines after those that are removed or moved, which may go with them or stay"
	leftOfEdge   objection = "an added line would be left of the margin"
	disabled     objection = "the file has its first line commented out"
	midLine      objection = "the file's line goes on where old_string starts or stops"
	misnested    objection = "its lines are nested differently there, so the depth of the change is unclear"
	unknownDepth objection = "the lines that it quotes do not show how deep the added ones go"
	rewrapped    objection = "it only wraps lines anew that the file has wrapped in a third way"
	unseen       objection = "the lines that it removes differ from the file's in punctuation"
	mergeUnsure  objection = "the change cannot be fitted into the file's layout with certainty"
)

// longRemoval is how many lines an edit may lose before it must have quoted
// them token for token, optional punctuation included.
const longRemoval = 10

// objectTo applies the rules that need no merge.
func (t *Text) objectTo(f *fit, old *block, c *change) objection {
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
	for _, h := range c.hunks {
		if h.a.len()-h.b.len() > longRemoval && slices.ContainsFunc(f.optional, func(line int) bool { return h.a.contains(span{line, line + 1}) }) {
			return unseen
		}
	}
	if t.commentsOut(f, c.oldLines[0]) {
		return disabled
	}
	// The old text starts with a blank line that the file lacks, and removing it would join two lines.
	if f.opensLine && !f.takesLine && source.IndentOf(c.newLines[0]) != "" && source.Trim(c.newLines[0]) != "" {
		return midLine
	}
	if len(c.hunks) > 0 && (disturbsHead(f, c) || t.disturbsTail(f, c)) {
		return midLine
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

// commentsOut says whether the block starts with a statement that is all of a comment in the file.
func (t *Text) commentsOut(f *fit, line string) bool {
	start := f.core().start
	r := t.layout().At(start)
	if f.opensLine || r.Class != source.LineComment || int(r.Start) == start || says(t.lf[r.Start:start], 1) {
		return false
	}
	return source.OneOf(previousToken(line, len(line)).of(line), "; {") || strings.Contains(line, " = ") || source.StartsWord(line) && strings.Contains(strings.Fields(line)[0], "(")
}

// disturbsHead says whether the block starts in mid-line, and the change would
// break that line, join the next to it, or alter it where the block's author took it to start.
func disturbsHead(f *fit, c *change) bool {
	h := c.hunks[0]
	if f.opensLine || h.a.start > 0 {
		return false
	}
	pullsUp := h.b.len() == 0 && h.a.end < len(c.oldLines)
	return h.a.len() == 0 || pullsUp || f.joinsAbove && (h.a.len() != h.b.len() || !c.startsAlike())
}

// disturbsTail is disturbsHead for the other end, where the change must also not replace a part of a longer value.
func (t *Text) disturbsTail(f *fit, c *change) bool {
	h := c.hunks[len(c.hunks)-1]
	switch {
	case f.closesLine || source.Trim(strings.Join(c.oldLines[h.a.end:], "")) != "":
		return false
	case f.joinsBelow:
		return h.a.len() != h.b.len() || !c.endsAlike()
	}
	return h.a.len() == 0 || !c.endsAlike() && (h.a.len() != h.b.len() || t.goesOn(f.core().end))
}

// goesOn says whether the value that seems to end at the offset continues in the file.
func (t *Text) goesOn(offset int) bool {
	next := nextToken(t.lf, offset)
	if source.EndsLine(t.lf, offset) || t.layout().At(next.start).Class.IsComment() {
		return false
	}
	if t.lang.Wrap == source.WrapProse || t.layout().Between(offset) != source.Code {
		return next.start == offset && next.of(t.lf) == "." && source.StartsWord(t.lf[next.end:])
	}
	return !source.OneOf(next.of(t.lf), ", ; : ) ] } { < >") || source.OneOf(next.of(t.lf), "< >") && next.start > offset
}
