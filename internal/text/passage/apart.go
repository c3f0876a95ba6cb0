package passage

import (
	"strings"

	"github.com/darn/darn/internal/text/source"
	"github.com/darn/darn/internal/text/syntax"
)

// hasPeer says that line n belongs to something in the same block as a line with the indent. Step says on which side of that line it lies.
func (t *Text) hasPeer(n, step int, indent string) bool {
	switch {
	case n < 1 || n > t.Len():
		return false
	case step < 0 && t.class(n) != source.Code:
		return strings.HasPrefix(t.indent(t.statement(n, n+1)), indent)
	case !strings.HasPrefix(t.indent(n), indent):
		return false
	case t.isProse():
		return true
	case step < 0:
		return !t.opens(n)
	}
	return !t.closes(n)
}

// apart returns how many blank lines the file has between definitions with the
// indent, and whether it shows that. Those around the target, if it is one, count first.
func (t *Text) apart(target Target, indent string) (blanks int, shown bool) {
	symbols, _ := t.outline()
	votes := map[int]int{}
	for i := range symbols {
		s := &symbols[i]
		if !tall(s) || t.indent(s.StartLine) != indent {
			continue
		}
		weight := 1
		if s.StartLine == target.First {
			weight = len(symbols)
		}
		// Only what follows a definition counts: less may stand below imports or a docstring.
		count, below := t.blanks(s.EndLine+1, 1), t.next(s.EndLine+1, 1)
		if below == target.First {
			weight = len(symbols) - 1
		}
		if t.hasPeer(below, 1, indent) && t.indent(below) == indent && (count > 0 || s.EndLine > s.Line) {
			if votes[count] += weight; !shown || votes[count] > votes[blanks] {
				blanks, shown = count, true
			}
		}
	}
	switch {
	case shown:
		return blanks, true
	case indent == "" && t.lang.Name == "Python":
		return 2, false
	}
	return 1, false
}

// between returns how many blank lines go between a symbol and a block beside it.
func (t *Text) between(target Target, b Block, lines int) int {
	s, indent := target.Symbol, t.indent(target.First)
	if b.tall || tall(s) {
		blanks, _ := t.apart(target, indent)
		return blanks
	}
	// Keys and fields go as the symbol's like neighbors do.
	for i := range t.symbols {
		if o := &t.symbols[i]; o.Depth == s.Depth && !tall(o) && (lines > 1 || o.EndLine == o.StartLine && s.EndLine == s.StartLine) {
			if blanks, touch := t.adjoin(o, s); touch {
				return blanks
			}
		}
	}
	return 0
}

// adjoin returns the blank lines between two symbols, and whether nothing else is.
func (t *Text) adjoin(a, b *syntax.Symbol) (int, bool) {
	if a.StartLine > b.StartLine {
		a, b = b, a
	}
	return t.blanks(a.EndLine+1, 1), t.next(a.EndLine+1, 1) == b.StartLine
}

// padded returns the lines, which go above line n, with what is missing of so many blank lines between them and each neighbor.
func (t *Text) padded(lines []string, n int, indent string, above, below int) []string {
	if !t.hasPeer(t.next(n-1, -1), -1, indent) {
		above = 0
	}
	if !t.hasPeer(t.next(n, 1), 1, indent) {
		below = 0
	}
	out := append(make([]string, max(0, above-t.blanks(n-1, -1))), lines...)
	return append(out, make([]string, max(0, below-t.blanks(n, 1)))...)
}
