package drift

import (
	"math/rand/v2"
	"slices"
	"strings"
)

func whitespaceDrifts() []drift {
	return append(indentDrifts(),
		drift{"The file's context lines have trailing whitespace.", func(c *change, r *rand.Rand) bool { return c.pad(r, c.file) }},
		drift{"The edit's context lines have trailing whitespace.", func(c *change, r *rand.Rand) bool { return c.pad(r, c.edit) }},
		drift{"The file has CRLF line endings.", func(c *change, _ *rand.Rand) bool { c.ending = "\r\n"; return true }},
		drift{"The edit drops a blank line.", dropBlankLine},
		drift{"The edit invents a blank line.", inventBlankLine},
		drift{"The edit spaces its tokens differently.", respace},
	)
}

func indentDrifts() []drift {
	return []drift{
		{"The edit is one level too deep.", deepen},
		{"The edit is one level too shallow.", func(c *change, _ *rand.Rand) bool { return c.unindent(c.unit) }},
		{"The edit is flush left.", func(c *change, _ *rand.Rand) bool { return c.unindent(c.margin()) }},
		{"The edit indents with another unit.", restyle},
		{"The edit's first line lost its indent, and the others are too deep.", bareFirstLine},
	}
}

// reindent passes the indent of each line of the edit through f, and reports whether f took them all.
func (c *change) reindent(f func(indent string) (string, bool)) bool {
	all := true
	c.edit.rewrite(func(text string) string {
		old := indentOf(text)
		if old == text {
			return text
		}
		indent, ok := f(old)
		all = all && ok
		return indent + text[len(old):]
	})
	return all
}

func deepen(c *change, _ *rand.Rand) bool {
	return c.reindent(func(indent string) (string, bool) { return c.unit + indent, true })
}

func (c *change) unindent(by string) bool {
	return c.reindent(func(indent string) (string, bool) { return strings.CutPrefix(indent, by) })
}

// margin returns the shortest indent of the quoted lines.
func (c *change) margin() string {
	margin := indentOf(c.lines[c.first].text)
	for _, l := range c.lines[c.first : c.last+1] {
		if !l.blank() && len(indentOf(l.text)) < len(margin) {
			margin = indentOf(l.text)
		}
	}
	return margin
}

// restyle takes only blocks that are indented by whole levels: alignment has no one spelling in another unit.
func restyle(c *change, r *rand.Rand) bool {
	other := pick(r, []string{"\t", "  ", "    "})
	return c.reindent(func(indent string) (string, bool) {
		levels := strings.Count(indent, c.unit)
		return strings.Repeat(other, levels), levels*len(c.unit) == len(indent)
	})
}

// bareFirstLine needs a second line above the change, which shows how deep the rest is meant to be.
func bareFirstLine(c *change, r *rand.Rand) bool {
	if len(c.edit.head) < 2 || indentOf(c.edit.head[0]) == "" || !deepen(c, r) {
		return false
	}
	c.edit.head[0] = strings.TrimLeft(c.edit.head[0], " \t")
	return true
}

// pad leaves the last quoted line alone, whose end an edit need not quote.
func (c *change) pad(r *rand.Rand, side block) bool {
	for _, n := range c.contextLines(func(n int, _ line) bool { return n != c.last && r.IntN(2) == 0 }) {
		*c.context(side, n) += pick(r, []string{" ", "  ", "\t"})
	}
	return true
}

// awayFromChange returns a side of b's context and an index in it. Neither the
// line there nor the seam above it touches the change or an end of the block,
// where a line more or less would leave the edit with two readings.
func awayFromChange(b *block, r *rand.Rand) (side *[]string, i int, ok bool) {
	side = pick(r, []*[]string{&b.head, &b.tail})
	if len(*side) < 2 {
		return nil, 0, false
	}
	i = 1 + r.IntN(len(*side)-1)
	hasText := func(text string) bool { return strings.TrimSpace(text) != "" }
	return side, i, slices.ContainsFunc((*side)[:i], hasText) && slices.ContainsFunc((*side)[i:], hasText)
}

func dropBlankLine(c *change, r *rand.Rand) bool {
	side, i, ok := awayFromChange(&c.edit, r)
	if !ok || (*side)[i] != "" {
		return false
	}
	*side = slices.Delete(*side, i, i+1)
	return true
}

func inventBlankLine(c *change, r *rand.Rand) bool {
	side, i, ok := awayFromChange(&c.edit, r)
	if ok {
		*side = slices.Insert(*side, i, "")
	}
	return ok
}

func respace(c *change, _ *rand.Rand) bool {
	for _, n := range c.contextLines(func(int, line) bool { return true }) {
		*c.context(c.edit, n) = c.lines[n].squeezed()
	}
	return !c.language.prose
}

// squeezed returns the line without the alignment in its code, and without the spaces after commas.
func (l line) squeezed() string {
	indent := indentOf(l.text)
	out := []byte(indent)
	for i := len(indent); i < len(l.text); i++ {
		if l.text[i] != ' ' || l.marks[i] != inCode || !strings.ContainsAny(l.text[i-1:i], " ,") {
			out = append(out, l.text[i])
		}
	}
	return string(out)
}
