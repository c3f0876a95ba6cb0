package engine

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/text/source"
)

// A laying says on which line of the file each line of a change's old text lies.
type laying struct {
	text []string
	// at is -1 for a line that is blank, or that the file does not have here.
	at []int
	// same says that the two lines differ in blanks at most.
	same []bool
}

func newLaying(text []string) *laying {
	return &laying{text: text, at: slices.Repeat([]int{-1}, len(text)), same: make([]bool, len(text))}
}

// lay returns the laying that a likeness of the old text of c stands for.
func (s *search) lay(c *change, like likeness) *laying {
	l := newLaying(c.oldLines)
	for _, pair := range like.pairs {
		l.at[pair.a], l.same[pair.a] = pair.b, s.isSame(c.oldLines, pair)
	}
	s.layFarEnds(c, l)
	s.t.dropStrayEnds(c, l)
	s.t.layClosers(l)
	s.t.layLeadingClosers(l)
	return l
}

// layFarEnds pairs the context beyond the lines that agree, if the scope has it once, a little farther off. The quote has skipped what lies between.
func (s *search) layFarEnds(c *change, l *laying) {
	first, last := slices.Index(l.same, true), len(l.same)-1
	if first < 0 {
		return
	}
	for !l.same[last] {
		last--
	}
	within := s.t.linesOf(s.scope)
	outwards := func(from, step int) {
		for n, edge := from+step, l.at[from]; n >= 0 && n < len(l.text); n += step {
			if c.untouched()[n] {
				if at, ok := s.t.soleCopyFrom(l.text[n], edge+step, step); ok && within.holds(at) {
					l.at[n], l.same[n] = at, true
				}
			}
			if l.at[n] >= 0 && (l.at[n]-edge)*step > 0 {
				edge = l.at[n]
			} else {
				l.at[n] = -1 // a line that only looked like it has been passed
			}
		}
	}
	outwards(first, -1)
	outwards(last, 1)
}

// soleCopyFrom returns the file's only copy of a distinctive line, if that lies a little way from line n in the given direction.
// It looks there first, since counting copies takes a pass over the file.
func (t *Text) soleCopyFrom(line string, n, step int) (int, bool) {
	if line = source.Trim(line); !hasWords(line, distinctLine) {
		return 0, false
	}
	for _, at := range t.linesFrom(n, step, maxSlack) {
		if source.Trim(t.lineText(at)) == line {
			return at, t.copiesOf(line).count == 1
		}
	}
	return 0, false
}

// dropStrayEnds unpairs the first or last line of a quote that has the file's indents
// everywhere else, if the file has it at another depth: it only looks like that line.
func (t *Text) dropStrayEnds(c *change, l *laying) {
	var level, off []int
	for n, line := range l.text {
		switch {
		case !l.same[n] || source.IsCloser(line):
		case source.IndentOf(line) == source.IndentOf(t.lineText(l.at[n])):
			level = append(level, n)
		default:
			off = append(off, n)
		}
	}
	if len(off) != 1 || len(level) < 2 {
		return
	}
	// Lines at the margin do not show that the two texts have the same unit.
	n := off[0]
	if source.Depth(t.lineText(l.at[n])) > 0 && !slices.ContainsFunc(level, func(n int) bool { return c.depth(n) > 0 }) {
		return
	}
	if isEnd := n < level[0] || n > level[len(level)-1]; isEnd && source.IndentOf(l.text[n]) != "" && c.untouched()[n] && !c.adjoins(n) && !c.encloses(n) {
		l.at[n], l.same[n] = -1, false
	}
}

// closerReach is how many lines a block that the quote leaves early may still have.
const closerReach = 100

// layClosers pairs closing brackets by their depth, which alone tells them apart, if the quote has the file's indents.
func (t *Text) layClosers(l *laying) {
	level := func(n int) bool { return source.IndentOf(l.text[n]) == source.IndentOf(t.lineText(l.at[n])) }
	for n, line := range l.text {
		if l.same[n] && !source.IsCloser(line) && !level(n) && showsIndent(l.text, n) {
			return
		}
	}
	for n, line := range l.text {
		if !source.IsCloser(line) || l.same[n] && level(n) {
			continue
		}
		l.at[n], l.same[n] = -1, false
		above := nextText(l.text, n-1, -1)
		if above < 0 || l.at[above] < 0 || source.Depth(l.text[above]) <= source.Depth(line) {
			continue
		}
		// It closes the block that the line above is in, so it is the next line that is no deeper.
		for _, at := range t.linesFrom(l.at[above]+1, 1, closerReach) {
			if theirs := t.lineText(at); !source.IsEmpty(theirs) && !t.lang.IsRemark(theirs) && source.Depth(theirs) <= source.Depth(line) {
				if strings.TrimRight(theirs, " \t") == strings.TrimRight(line, " \t") && !slices.ContainsFunc(l.at[n:], func(later int) bool { return later >= 0 && later < at }) {
					l.at[n], l.same[n] = at, true
				}
				break
			}
		}
	}
}

// layLeadingClosers pairs the closing brackets right above the first line that agrees with those that the file has there.
func (t *Text) layLeadingClosers(l *laying) {
	below := 0
	for below < len(l.text) && (!l.same[below] || source.IsCloser(l.text[below])) {
		below++
	}
	for n := below - 1; n >= 0 && below < len(l.text); n-- {
		at := l.at[below] - (below - n)
		if at < 0 || strings.TrimRight(t.lineText(at), " \t") != strings.TrimRight(l.text[n], " \t") || slices.ContainsFunc(l.at[:n], func(earlier int) bool { return earlier >= at }) {
			return
		}
		if source.IsCloser(l.text[n]) {
			l.at[n], l.same[n] = at, true
		}
	}
}

// isSame says whether a line of a text is the file's line. An edit may start and end in mid-line.
func (s *search) isSame(text []string, pair link) bool {
	ours, line := source.Squeezed(text[pair.a]), s.t.line(pair.b)
	switch theirs := source.Squeezed(line.of(s.t.lf)); {
	case ours == theirs:
		return len(tokenize(text[pair.a])) == len(tokenize(line.of(s.t.lf))) || !source.IsASCII(ours) // a blank may part two words
	case !s.wholeLines && pair.a == 0 && source.IndentOf(text[0]) == "" && strings.HasSuffix(theirs, ours):
		return true
	}
	a := aligner{t: s.t, block: newBlock(source.Trim(text[pair.a]))}
	if !a.alignFrom(source.SkipBlank(s.t.lf, line.start)) || a.core().end > line.end {
		return false
	}
	return a.closesLine || !s.wholeLines && pair.a == len(text)-1 && !s.t.goesOn(a.core().end)
}

// isWholeLine says whether a line of a quote, which stands in line n of the file, takes all of it.
func (t *Text) isWholeLine(line string, n int) bool {
	a := aligner{t: t, block: newBlock(source.Trim(line))}
	return source.Squeezed(line) == source.Squeezed(t.lineText(n)) || a.alignFrom(source.SkipBlank(t.lf, t.line(n).start)) && a.closesLine
}

// lines returns the file's lines from the first that is paired to the last.
func (l *laying) lines() span {
	first := slices.IndexFunc(l.at, func(at int) bool { return at >= 0 })
	if first < 0 {
		return span{}
	}
	return span{l.at[first], slices.Max(l.at) + 1}
}

// nextPaired returns the file's line for the first line of the text from n, in the given direction, that has one, or -1.
func (l *laying) nextPaired(n, step int) int {
	for ; n >= 0 && n < len(l.at); n += step {
		if l.at[n] >= 0 {
			return l.at[n]
		}
	}
	return -1
}

// agreeing returns the weight of the lines that are the same.
func (l *laying) agreeing() int {
	total := 0
	for n, line := range l.text {
		if l.same[n] {
			total += weight(line)
		}
	}
	return total
}

// covers says whether l, a laying of the new text of c, has each line of context where the laying of the old text does.
func (l *laying) covers(old *laying, c *change) bool {
	return !slices.ContainsFunc(c.context(), func(k link) bool {
		return old.same[k.a] && hasWords(old.text[k.a], distinctLine) && l.at[k.b] != old.at[k.a]
	})
}

// forgave says whether only comments differ between the text and the file's lines under it, or code too, and whether blanks do.
func (l *laying) forgave(t *Text) forgiven {
	var ours, theirs strings.Builder
	for _, line := range l.text {
		ours.WriteString(source.Squeezed(t.lang.WithoutRemark(line)))
	}
	lines := l.lines()
	for n := lines.start; n < lines.end; n++ {
		theirs.WriteString(source.Squeezed(t.lang.WithoutRemark(t.lineText(n))))
	}
	var blanks forgiven
	for n, line := range l.text {
		if !l.same[n] {
			continue
		}
		here := t.lineText(l.at[n])
		if n > 0 && source.IndentOf(line) != source.IndentOf(here) {
			blanks |= forgaveIndent
		}
		if source.Trim(line) != source.Trim(here) && slices.Equal(strings.Fields(line), strings.Fields(here)) {
			blanks |= forgaveSpacing
		}
	}
	if ours.String() == theirs.String() {
		return blanks | forgaveComments
	}
	return blanks | forgaveDrift
}

// nextText returns the first line of the text from n, in the given direction, that is not blank, or -1.
func nextText(text []string, n, step int) int {
	for ; n >= 0 && n < len(text); n += step {
		if !source.IsEmpty(text[n]) {
			return n
		}
	}
	return -1
}

// lastText returns the last line of the text that is not blank, or -1.
func lastText(text []string) int { return nextText(text, len(text)-1, -1) }
