package engine

import (
	"strings"

	"github.com/darn/darn/internal/text/source"
)

const (
	// lineReach is enough of a long line to show what kind of line it is.
	lineReach = 200
	// nestReach is how many bytes of a template or element are read again for one change inside it. No short text stands for those.
	nestReach = 32 << 10
)

// preceding returns enough of the text before the offset for what follows to lex
// as it does in the whole. Its length is bounded, so that many changes inside one
// long string or bracket do not each pay for all of it.
func (t *Text) preceding(offset int) string {
	for from := t.lineStartNear(offset); ; {
		opened, inside := t.layout().OpenedBefore(from)
		switch nest := t.layout().Nest(from); {
		case nest.OpenAt(from) && offset-int(nest.Start) <= nestReach:
			// The token in front tells an element from a comparison.
			opened = previousToken(t.lf, int(nest.Start)).start
		case !inside:
			return t.lf[from:offset]
		case offset-opened > maxWrapped:
			return t.reopened(from) + t.lf[from:offset]
		}
		from = t.lineStartNear(opened)
	}
}

// isDeepInTemplate says whether the offset is so far into a template that what precedes it does not tell its strings from its code.
func (t *Text) isDeepInTemplate(offset int) bool {
	nest := t.layout().Nest(offset)
	return nest.OpenAt(offset-nestReach) && t.lf[nest.Start] == '`'
}

// reopened returns a short text after which the bracket or string that is open at the offset is open.
func (t *Text) reopened(offset int) string {
	// Deep enough for the brackets that close nearby to leave some open.
	const nesting = 16
	text := ""
	if t.layout().InBrackets(offset) {
		text = strings.Repeat("(", nesting) + "\n"
	}
	if t.layout().Between(offset) == source.Code {
		return text
	}
	start := int(t.layout().At(offset).Start)
	from := t.lineStartNear(start)
	if t.layout().Between(from) != source.Code {
		from = start
	}
	// The bytes just before the offset tell whether it follows a backslash or starts a line.
	middle := span{min(start+lineReach, offset), max(offset-lineReach, min(start+lineReach, offset))}
	if middle.len() == 0 {
		return text + t.lf[from:offset]
	}
	return text + strings.TrimRight(t.lf[from:middle.start], `\`) + strings.TrimLeft(t.lf[middle.end:offset], `"'`+"`")
}

// lineStartNear returns the start of the offset's line, or a place within reach in a long one.
func (t *Text) lineStartNear(offset int) int {
	from := max(0, offset-lineReach)
	return from + strings.LastIndexByte(t.lf[from:offset], '\n') + 1
}

// following returns enough of the text from the offset to lex and judge what precedes it.
func (t *Text) following(offset int) string {
	const reach = 400
	end := min(len(t.lf), offset+reach)
	return t.lf[offset:max(end, min(int(t.layout().At(end).End), end+maxWrapped))]
}

// outerDepths returns the depths of the offset's line and of the blocks around it.
func (t *Text) outerDepths(offset int) (depths []int) {
	for _, n := range append(t.openers(t.lineAt(offset)), t.lineAt(offset)) {
		depths = append(depths, source.Depth(t.lineText(n)), source.KeyDepth(t.lineText(n)))
	}
	return depths
}
