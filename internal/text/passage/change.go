package passage

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/text/source"
)

// A Change is lines for a place in a text.
type Change struct {
	// First to Last are the lines that go. For an insertion they are the seam.
	First, Last int
	lines       []string
	// Stands says that the text has these lines there already.
	Stands bool
	// Local says that the change would be the same whatever became of the lines around it.
	Local bool
}

// Text returns the new lines, each ended with "\n".
func (c Change) Text() string { return joined(c.lines) }

// With returns c with other new lines, which end with "\n".
func (c Change) With(text string) Change {
	c.lines = strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	return c
}

// Replace puts the block in the place of the target.
func (t *Text) Replace(target Target, b Block) Change {
	if b.Empty() || target.Symbol != nil && b.first() == 0 {
		return t.Remove(target)
	}
	b.Verbatim = b.Verbatim || t.inString(target.First)
	indent := t.depthInstead(target, b)
	c := Change{First: target.First, Last: target.Last, lines: t.indented(b, indent)}
	c.Local = target.Symbol != nil || indent == b.indent(b.first()) && target.Last < t.Len()
	if target.Symbol != nil && !b.Verbatim {
		c.lines = t.withComma(trimBlanks(c.lines), t.hasComma(target))
	}
	// Text that keeps the target and adds to it would still find it when it is sent again.
	for first := max(1, target.Last-len(c.lines)+1); first <= target.First && !c.Stands; first++ {
		c.Stands = t.holds(first, c.lines)
	}
	return c
}

// Adjoins reports whether only blank lines lie between an insertion and the target, which has the depth of the new lines.
func (t *Text) Adjoins(c Change, target Target) bool {
	return (t.next(c.Last+1, 1) == target.First || t.next(c.Last, -1) == target.Last) && t.holds(target.First, trimBlanks(c.lines))
}

// holds says that the lines stand from line first on.
func (t *Text) holds(first int, lines []string) bool {
	return first >= 1 && len(lines) > 0 && first-1+len(lines) <= t.Len() && slices.Equal(t.lines[first-1:first-1+len(lines)], lines)
}

// inString says that the seam above line n is inside a string.
func (t *Text) inString(n int) bool {
	return t.quoted(n) || t.class(n) == source.Fenced || t.class(n) == source.Scalar
}

// Remove takes the target away. Of the blank lines on either side of a symbol, one side's stay.
func (t *Text) Remove(target Target) Change {
	c := Change{First: target.First, Last: target.Last, Local: target.Symbol == nil && target.Last < t.Len()}
	if target.Symbol == nil {
		return c
	}
	indent := t.indent(target.First)
	above, below := t.next(c.First-1, -1), t.next(c.Last+1, 1)
	last := !t.hasPeer(below, 1, indent)
	switch {
	case above < 1 && below > t.Len():
		c.First, c.Last = 1, t.Len()
	case last || t.hasPeer(above, -1, indent) && t.blanks(c.First-1, -1) < t.blanks(c.Last+1, 1):
		c.First = above + 1
	default:
		c.Last = below - 1
	}
	if t.isJSON() && last && !t.hasComma(target) && strings.HasSuffix(t.line(above), ",") {
		c.First, c.lines = above, []string{strings.TrimSuffix(t.line(above), ",")}
	}
	return c
}

// Before puts the block above the target.
func (t *Text) Before(target Target, b Block) Change {
	n := target.First
	b.Verbatim = b.Verbatim || t.inString(n)
	indent := t.depthBefore(target, b)
	lines := t.indented(b, indent)
	if target.Symbol != nil && !b.Verbatim {
		lines = t.withComma(lines, t.hasComma(target) || t.isJSON())
	}
	c := t.insertion(target, n, indent, b, lines)
	c.Stands = t.standsAbove(n, lines)
	return c
}

// After puts the block below the target.
func (t *Text) After(target Target, b Block) Change {
	n := target.Last + 1
	b.Verbatim = b.Verbatim || t.inString(n)
	indent := t.depthAfter(target, t.gapAt(n, n-1), b)
	lines := t.indented(b, indent)
	member := target.Symbol != nil && !b.Verbatim
	if member {
		lines = t.withComma(lines, t.hasComma(target))
	}
	c := t.insertion(target, n, indent, b, lines)
	if c.Stands = t.holds(t.next(n, 1), trimBlanks(lines)); member && t.isJSON() && !t.hasComma(target) {
		c.First, c.lines = n-1, append([]string{t.line(n-1) + ","}, c.lines...)
	}
	return c
}

// AtEdge puts the block at the start or the end of the text.
func (t *Text) AtEdge(seam Target, b Block) Change {
	n := seam.First
	indent := t.meant(b, t.gapAt(n, n-1), "")
	if !b.taken && !b.tall && b.first() > 0 {
		indent = b.indent(b.first()) // it may go on with the last block
	}
	lines := t.indented(b, indent)
	c := t.insertion(seam, n, indent, b, lines)
	c.Stands = t.standsAbove(n, lines) || t.holds(t.next(n, 1), trimBlanks(lines))
	return c
}

func (t *Text) standsAbove(n int, lines []string) bool {
	lines = trimBlanks(lines)
	return t.holds(t.next(n-1, -1)-len(lines)+1, lines)
}

// insertion puts the lines of a block above line n, which is at an edge of the target, with the blank lines that set them apart.
func (t *Text) insertion(target Target, n int, indent string, b Block, lines []string) Change {
	c := Change{First: n, Last: n - 1, lines: lines}
	core, atEdge := trimBlanks(lines), target.Last < target.First
	if b.Verbatim || len(core) == 0 || target.Symbol == nil && (!b.tall || !atEdge && !b.symbol) {
		c.Local = !atEdge && n <= t.Len() && indent == b.indent(b.first()) && !b.taken
		return c
	}
	above, below := 0, 0
	if b.tall {
		blanks, shown := t.apart(target, indent)
		if atEdge && !shown && len(core) < len(lines) {
			return c // the author's blank lines are all that there is to go by
		}
		above, below = blanks, blanks
	}
	if target.Symbol != nil && n == target.First {
		below = t.between(target, b, len(core))
	} else if target.Symbol != nil {
		above = t.between(target, b, len(core))
	}
	if n == 2 && isShebang(t.line(1)) {
		above = 0
	}
	c.lines = t.padded(core, n, indent, above, below)
	return c
}

// hasComma says that a comma follows the symbol, as one does a member of a list.
func (t *Text) hasComma(target Target) bool {
	return !t.isProse() && t.lang.Name != "YAML" && t.lang.Name != "Python" && strings.HasSuffix(t.bare(target.Last), ",")
}

// withComma ends the lines of a member with a comma if one is wanted, and in JSON without one if not.
func (t *Text) withComma(lines []string, wanted bool) []string {
	c := &code{lang: t.lang, lines: slices.Clone(lines)}
	n := c.next(len(lines), -1)
	if n < 1 || !wanted && !t.isJSON() || c.bare(n) == "" {
		return lines
	}
	end := len(c.indent(n)) + len(c.bare(n))
	member := strings.TrimSuffix(lines[n-1][:end], ",")
	if wanted {
		member += ","
	}
	c.lines[n-1] = member + lines[n-1][end:]
	return c.lines
}
