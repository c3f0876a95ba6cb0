package passage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/text/source"
)

// A gap is where a block goes: between the lines prev and below, which are not blank and may
// be beyond an end. Above is the line that starts the statement of prev.
type gap struct{ above, prev, below int }

func (t *Text) gapAt(first, last int) gap {
	prev := t.next(first-1, -1)
	return gap{t.statement(prev, first), prev, t.next(last+1, 1)}
}

// inside returns the indent of a line that follows the opening line n.
func (t *Text) inside(n int) string { return t.indent(n) + cmp.Or(t.unit(), "    ") }

// firstIn returns the first line of the target that is not blank, or 0.
func (t *Text) firstIn(target Target) int {
	if n := t.next(target.First, 1); n <= target.Last {
		return n
	}
	return 0
}

// depthInstead returns the indent for a block that replaces the target.
func (t *Text) depthInstead(target Target, b Block) string {
	n, g := t.firstIn(target), t.gapAt(target.First, target.Last)
	switch {
	case target.Symbol != nil:
		return t.indent(n)
	case n == 0:
		return t.depthAfter(Target{First: target.First, Last: target.First - 1}, g, b)
	case t.reindents(target, b):
		return b.indent(b.first())
	case t.opensOver(g) && t.depth(n) <= t.depth(g.above) && !t.closes(n) && !t.lang.Has(source.FreeIndent) && t.lang.Name != "YAML":
		// An earlier edit has opened a block above lines that are still to be indented.
		return t.meant(b, g, t.inside(g.above))
	}
	return t.meant(b, g, t.indent(n))
}

// opensOver says that the gap is the start of a block.
func (t *Text) opensOver(g gap) bool { return g.prev >= 1 && t.opens(g.prev) }

// heads says that the block opens the one to which the line below the gap belongs.
func (t *Text) heads(b Block, g gap) bool {
	return b.endsOpen() && t.depth(g.below) > t.depth(g.above)
}

func (b Block) endsOpen() bool {
	last := b.next(len(b.lines), -1)
	return last >= 1 && b.opens(last)
}

// reindents says that the author's indent is the very change: the lines are otherwise the
// target's, or they keep its outermost depth where its first line is not the outermost.
func (t *Text) reindents(target Target, b Block) bool {
	old := &code{lines: t.lines[target.First-1 : target.Last]}
	same := slices.EqualFunc(old.lines, b.lines, func(x, y string) bool { return source.Trim(x) == source.Trim(y) })
	ragged := t.outermost(target.First, target.Last) != t.indent(t.firstIn(target))
	return !b.taken && (same || ragged && b.outermost(1, len(b.lines)) == t.outermost(target.First, target.Last))
}

// outermost returns the shallowest indent of the lines first to last.
func (c *code) outermost(first, last int) string {
	least := 0
	for n := first; n <= last; n++ {
		if !c.blank(n) && c.class(n) == source.Code && (least == 0 || c.depth(n) < c.depth(least)) {
			least = n
		}
	}
	return c.indent(least)
}

// depthBefore returns the indent for a block above the target.
func (t *Text) depthBefore(target Target, b Block) string {
	g, n := t.gapAt(target.First, target.First-1), t.firstIn(target)
	switch {
	case target.Symbol != nil:
		return t.indent(n)
	case n == 0 || t.closes(n) || t.heads(b, g):
		return t.depthAfter(Target{First: target.First, Last: target.First - 1}, g, b)
	}
	return t.meant(b, g, t.indent(n))
}

// depthAfter returns the indent for a block below the target, in the gap.
func (t *Text) depthAfter(target Target, g gap, b Block) string {
	if target.Symbol != nil {
		return t.indent(target.First)
	}
	indent, leaves := t.indent(g.above), g.below > t.Len() || !t.closes(g.below)
	first := t.firstIn(target)
	switch {
	case t.heads(b, g) && !t.opensOver(g):
	case t.heads(b, g) && t.depth(g.below) > source.Width(t.inside(g.above)):
		indent = t.inside(g.above)
	case g.above < 1 || leaves && t.depth(g.below) > t.depth(g.above):
		indent = t.indent(g.below)
	case t.opensOver(g) && (t.lang.Name != "YAML" || first > 0 || !t.blank(target.Last)): // a key may have no value
		if indent = t.inside(g.above); strings.HasPrefix(t.line(g.below), t.indent(g.above)+"- ") {
			indent = t.indent(g.below)
		}
	case leaves && (first == 0 || b.tall && first >= g.above):
		// After a blank line, and for a definition after one statement, the place is that of what follows.
		indent = t.indent(g.below)
	case first > 0 && first < g.above:
		if indent = t.outermost(first, target.Last); source.Width(indent) < t.depth(g.below) {
			indent = t.indent(g.above)
		}
	}
	if source.Width(indent) <= t.depth(g.below) && !leaves && !b.closes(b.first()) {
		indent = t.inside(g.below)
	} else if b.closes(b.first()) && !b.taken && b.indent(b.first()) == "" {
		if indent = shallower(indent, source.Width(t.unit())); !leaves && t.lang.Has(source.FreeIndent) {
			indent = t.indent(g.below) // it closes what that line would
		}
	}
	return t.meant(b, g, indent)
}

// meant returns the indent that the block was typed with, if that is a depth which its place can have, and else the usual one.
func (t *Text) meant(b Block, g gap, usual string) string {
	n := b.first()
	typed := b.indent(n)
	otherBlanks := t.unit() != "" && strings.Contains(typed, "\t") != (t.unit() == "\t")
	switch {
	case b.taken || typed == usual:
		return usual
	case t.lang.Has(source.Recipes), typed == "" && t.leavesAll(b, g):
		return typed
	case typed == "" || otherBlanks:
		return usual
	case t.lang.Name == "" || t.lang.Name == "YAML" || t.class(g.prev+1) != source.Code:
		// Any depth may be meant here, and no parser would object to a wrong guess.
		return typed
	case b.closes(n), b.endsOpen() && source.Width(typed) < t.depth(g.below), t.goesOn(b, g), t.isOpenDepth(typed, g):
		return typed
	}
	return usual
}

// leavesAll says that a block which was typed at the margin belongs there: it
// heads the body below or, above a line at the margin, starts with a blank line or as the same kind of item, or has a setting.
func (t *Text) leavesAll(b Block, g gap) bool {
	if b.tall && b.endsOpen() {
		return t.indent(g.below) == t.unit()
	}
	key, _, _ := strings.Cut(source.Squeezed(b.line(1)), ":")
	sameItem := strings.HasPrefix(key, "-") && strings.HasPrefix(source.Squeezed(t.line(g.below)), key+":")
	isSetting := func(line string) bool {
		return t.lang.Has(source.Sections) && !t.lang.Has(source.FreeIndent) && source.Depth(line) == 0 && strings.Contains(line, " =")
	}
	return (b.first() > 1 || sameItem || slices.ContainsFunc(b.lines, isSetting)) && t.depth(g.below) == 0 && !t.closes(g.below)
}

// goesOn says that the block is a label, or a deeper part of the statement above the gap.
func (t *Text) goesOn(b Block, g gap) bool {
	line := b.bare(b.first())
	if line == "" || g.prev < 1 || !t.lang.Has(source.FreeIndent) {
		return false
	}
	joins := strings.IndexAny(line, ".?:|&+") == 0 || endsWithAny(t.bare(g.prev), ",.+|&=")
	return joins && b.depth(b.first()) >= t.depth(g.prev) || strings.HasSuffix(line, ":")
}

// isOpenDepth says that a line with the indent would belong to a block that is open in the gap, and leave the line below in its own.
func (t *Text) isOpenDepth(indent string, g gap) bool {
	width := source.Width(indent)
	switch {
	case t.opensOver(g) && width <= t.depth(g.above):
		return false
	case t.lang.Has(source.FreeIndent):
		// The line above may be the deeper part of a wrapped statement, so the one below tells too.
		if t.closes(g.below) {
			return width > t.depth(g.below) && (indent == t.indent(g.above) || indent == t.inside(g.below))
		}
		return indent == t.indent(g.above) || indent == t.indent(g.below)
	case width < t.depth(g.below):
		return false
	}
	n := g.above
	for n >= 1 && (t.bare(n) == "" || t.class(n) != source.Code || t.depth(n) > width) {
		n--
	}
	return n >= 1 && t.indent(n) == indent
}
