package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/internal/text/source"
)

// An indentPair is the indent of one line in the block and in the file.
type indentPair struct {
	line         int // of the block
	at           int // where the file's indent ends
	ours, theirs string
	class        source.Class
	// loose says that the line's indent has no meaning: it is a comment, or goes on inside brackets.
	loose bool
	// continues says that the line goes on with a statement of Python that began above.
	continues bool
}

func (p indentPair) differs() bool { return p.ours != p.theirs }

// isBareStart says whether the line is the first and has no indent, which it may have lost.
func (p indentPair) isBareStart() bool { return p.line == 0 && p.ours == "" }

// isShifted says whether the indents differ, other than by the first line having lost its own.
func (p indentPair) isShifted() bool { return p.differs() && !p.isBareStart() }

// differsInBlank says whether the file indents with only tabs where the quote has spaces, or the reverse.
func (p indentPair) differsInBlank() bool {
	return p.ours != "" && p.theirs != "" && !strings.Contains(p.theirs, p.ours[:1])
}

// misnestedLines is how many statements must match for their nesting not to
// matter in finding them. It still matters to any line that is added or moved.
const misnestedLines = 8

// noteIndent records the indents of the line that token i starts, which the file has at tok.
func (a *aligner) noteIndent(i int, tok span) {
	pair := indentPair{
		line:   a.block.lines[i],
		at:     tok.start,
		ours:   source.LastLine(a.block.gapBefore(i)),
		theirs: source.LastLine(a.t.lf[source.SkipBlankBack(a.t.lf, tok.start):tok.start]),
		class:  a.t.layout().Between(tok.start),
	}
	pair.loose, pair.continues = a.isLoose(i, tok), continuesStatement(a.t.lang, a.t.lf, a.t.layout(), tok.start)
	if pair.class == source.Literal {
		if pair.ours != pair.theirs && (i > 0 || pair.ours != "" || a.wholeLines) {
			a.forgave |= forgaveIndent
			a.frozen = append(a.frozen, pair.line)
			// A bare first line in the same string is then as likely shifted as cut.
			if i > 0 && len(a.frozen) == 1 && a.t.layout().Between(a.tokens[0].start) == source.Literal {
				a.frozen = append(a.frozen, 0)
			}
		}
		return
	}
	a.indents = append(a.indents, pair)
}

// continuesStatement says whether the line whose first token is at the offset goes on with a statement of Python.
func continuesStatement(l *source.Language, text string, layout *source.Layout, offset int) bool {
	if l.Wrap != source.WrapInBrackets {
		return false
	}
	above := source.SkipBlankBack(text, offset)
	return layout.InBrackets(offset) || layout.Between(offset) != source.Code || strings.HasSuffix(text[:above], `\`) && layout.At(above-1).Class == source.Code
}

// isLoose says whether the indent in front of token i, which the file has at tok, has no meaning.
func (a *aligner) isLoose(i int, tok span) bool {
	layout := a.t.layout()
	switch inside := layout.Between(tok.start); {
	case inside != source.Code:
		return inside.IsComment()
	case a.t.lang.Has(source.LazyParagraphs):
		return strings.Count(a.block.gapBefore(i), "\n") == 1 && !source.OpensProseBlock(a.t.lf[tok.start:])
	}
	opens := layout.At(tok.start).Class
	return a.t.lang.Has(source.FreeIndent) || opens == source.LineComment || opens == source.BlockComment || layout.InBrackets(tok.start)
}

// gradeIndents says whether the block's indents map onto the file's without changing the structure.
func (a *aligner) gradeIndents() bool {
	pairs := a.indents
	differs := indentPair.differs
	if !slices.ContainsFunc(pairs, differs) {
		return true
	}
	if !slices.ContainsFunc(pairs, func(p indentPair) bool { return source.Canon(p.ours) != source.Canon(p.theirs) }) {
		a.forgave |= forgaveUnicode
		return true
	}
	// Starting inside the first line's indent is starting in mid-line.
	midLine := pairs[0].line == 0 && !a.wholeLines && strings.HasSuffix(pairs[0].theirs, pairs[0].ours)
	if midLine && !slices.ContainsFunc(pairs[1:], differs) {
		return true
	}
	a.forgave |= forgaveIndent
	if a.missesBareBody(pairs) {
		a.misnested = true
		return true
	}
	if a.closerIsOff(pairs, midLine) || a.regroupsItem(pairs) {
		return false
	}
	if firstIsOff(pairs) && (differs(pairs[0]) && (pairs[0].ours == "" || midLine) || pairs[0].loose) {
		if !pairs[0].loose && !pairs[1].loose && !ordered(pairs[:2]) && differs(pairs[1]) {
			// Only a bare first line has lost its indent, and even that is a guess where the next is bare too.
			if pairs[0].ours != "" {
				return false
			}
			a.misnested = pairs[1].ours == ""
		}
		pairs = pairs[1:]
	}
	if slices.ContainsFunc(pairs, func(p indentPair) bool { return p.class == source.Scalar }) && !isShift(pairs) {
		return false
	}
	if ordered(pairs) {
		return true
	}
	a.forgave = a.forgave&^forgaveIndent | forgaveUneven
	pairs = slices.DeleteFunc(slices.Clone(pairs), func(p indentPair) bool { return p.loose })
	a.misnested = !ordered(pairs)
	// Statements identify their place however they are nested. Keys and list items do not.
	return !a.misnested || a.t.lang.Wrap == source.WrapInBrackets && len(pairs) >= misnestedLines
}

// closerIsOff says whether only closing brackets are out of step with the file's indents. Their depth is all that tells them apart.
func (a *aligner) closerIsOff(pairs []indentPair, cutsFirst bool) bool {
	if pairs[0].differs() && (cutsFirst || pairs[0].isBareStart()) {
		pairs = pairs[1:]
	}
	others := slices.DeleteFunc(slices.Clone(pairs), func(p indentPair) bool { return source.IsCloser(a.t.lineText(a.t.lineAt(p.at))) })
	if len(others) == 0 || slices.ContainsFunc(others, indentPair.differs) {
		return false
	}
	// Below indents that are the file's, a last bracket at another depth is not in another unit: the quote has skipped some.
	return !ordered(pairs) || pairs[len(pairs)-1].differs() && slices.ContainsFunc(others, func(p indentPair) bool { return p.ours != "" })
}

// missesBareBody says whether the block starts with the body, without braces, of a
// condition or loop that it does not quote, and takes what follows for its equal.
func (a *aligner) missesBareBody(pairs []indentPair) bool {
	after := slices.IndexFunc(pairs, func(p indentPair) bool { return source.Width(p.theirs) < source.Width(pairs[0].theirs) })
	return after >= 0 && pairs[0].line == 0 && pairs[0].ours == pairs[after].ours && a.t.isBareBody(pairs[0].at)
}

// regroupsItem says whether the line below the first key of a YAML list item is level with that key in only one of the two texts.
func (a *aligner) regroupsItem(pairs []indentPair) bool {
	if !a.t.lang.Has(source.BlockScalars) {
		return false
	}
	lines := strings.Split(a.block.text, "\n")
	for i, below := range pairs[1:] {
		ours, theirs := lines[pairs[i].line], a.t.lineText(a.t.lineAt(pairs[i].at))
		isItem := source.KeyDepth(theirs) > source.Depth(theirs) && below.class == source.Code && !below.loose && !pairs[i].isBareStart()
		if isItem && (source.KeyDepth(ours) == source.Width(below.ours)) != (source.KeyDepth(theirs) == source.Width(below.theirs)) {
			return true
		}
	}
	return false
}

// ordered says whether deeper in the block is deeper in the file, and level is level.
func ordered(pairs []indentPair) bool {
	pairs = slices.Clone(pairs)
	slices.SortFunc(pairs, func(p, q indentPair) int { return source.Width(p.ours) - source.Width(q.ours) })
	for i := 1; i < len(pairs); i++ {
		ours, theirs := steps(pairs[i-1], pairs[i])
		if theirs < 0 || (ours == 0) != (theirs == 0) {
			return false
		}
	}
	return true
}

// steps returns how much deeper q is than p, in the block and in the file.
func steps(p, q indentPair) (ours, theirs int) {
	return source.Width(q.ours) - source.Width(p.ours), source.Width(q.theirs) - source.Width(p.theirs)
}

// isShift says whether every line differs from the file's by the same width.
func isShift(pairs []indentPair) bool {
	return !slices.ContainsFunc(pairs, func(p indentPair) bool {
		ours, theirs := steps(pairs[0], p)
		return ours != theirs
	})
}

// A plan says how the indents of a quote differ from the file's. The earlier plans need less forgiven.
type plan int

const (
	asQuoted  plan = iota
	byFactor       // the quote is in another unit
	byShift        // it counts from another margin
	irregular      // neither
)

func planOf(pairs []indentPair) plan {
	if !slices.ContainsFunc(pairs, indentPair.differs) {
		return asQuoted
	}
	deepest := slices.MaxFunc(pairs, func(p, q indentPair) int { return compareIndents(p.ours, q.ours) })
	isOff := func(p indentPair) bool {
		return source.Width(p.ours)*source.Width(deepest.theirs) != source.Width(p.theirs)*source.Width(deepest.ours)
	}
	ours, theirs := source.Width(deepest.ours), source.Width(deepest.theirs)
	switch scaled := !slices.ContainsFunc(pairs, isOff); {
	case scaled && ours > 0 && (ours == theirs || ours == 2*theirs || theirs == 2*ours), scaled && !isShift(pairs):
		return byFactor
	case isShift(pairs):
		return byShift
	}
	return irregular
}

// firstIsOff says whether the first line of the block is indented on another
// plan than the rest, as when it lost its indent in copying.
func firstIsOff(pairs []indentPair) bool {
	if len(pairs) < 2 || pairs[0].line != 0 || isShift(pairs) {
		return false
	}
	first, rest := pairs[0], pairs[1:]
	if ordered(pairs) && !strings.HasSuffix(first.theirs, first.ours) && !slices.ContainsFunc(rest, func(p indentPair) bool { return p.ours != "" }) {
		return false // it has lost nothing, and it alone shows a depth
	}
	if !slices.ContainsFunc(rest, indentPair.differs) || !ordered(pairs) && ordered(rest) {
		return true
	}
	ours, theirs := steps(first, rest[0])
	if ours == 0 || theirs == 0 {
		return ours != theirs
	}
	// One level in another width, which the other lines bear out, is the same plan.
	twoLevels := slices.ContainsFunc(rest, func(p indentPair) bool { return p.ours != rest[0].ours })
	oneLevel := ours*theirs > 0 && (max(ours, -ours) <= source.TabWidth || source.Width(first.theirs) == 0)
	return ours != theirs && (!oneLevel || twoLevels && isShift(rest))
}

// describeIndents says in words how the file's indentation differs from the block's.
func describeIndents(pairs []indentPair) string {
	if firstIsOff(pairs) || !slices.ContainsFunc(pairs, indentPair.differs) {
		return ""
	}
	p := pairs[len(pairs)-1]
	for _, q := range pairs {
		if q.ours != "" && q.theirs != "" && q.ours[0] != q.theirs[0] {
			if q.theirs[0] == '\t' {
				return "spaces for the file's tabs"
			}
			return "tabs for the file's spaces"
		}
	}
	if !isShift(pairs) {
		return "another indent width"
	}
	n, direction, unit := len(p.theirs)-len(p.ours), "deeper", "space"
	if n < 0 {
		n, direction = -n, "shallower"
	}
	if strings.HasPrefix(p.ours+p.theirs, "\t") {
		unit = "tab"
	}
	if n == 1 {
		return fmt.Sprintf("one %s %s", unit, direction)
	}
	return fmt.Sprintf("%d %ss %s", n, unit, direction)
}
