package drift

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/darn/darn/corpus"
	"github.com/darn/darn/internal/text/syntax"
)

const (
	// maxContext is how many lines an edit quotes at most on each side of its change.
	maxContext = 4
	// maxSpan is how many lines a change spans at most.
	maxSpan = 4
	// minSkeleton is the fewest letters and digits of a block or an addition that can be called distinctive.
	minSkeleton = 20
)

// A change is an edit of a few lines of a source, and the drift between the two.
// Each side is drifted in its own terms, so the answer is always the file's
// context around the file's own spelling of the added lines.
type change struct {
	*source
	// first and last bound the quoted lines, and at and end those that change. They count from 0.
	first, at, end, last int
	// unit is one level of the source's indentation.
	unit       string
	file, edit block
	// ending is the file's line ending, and twice repeats its block.
	ending string
	twice  bool
}

// A block is the quoted lines: context, what the change removes or adds, and context.
type block struct{ head, removed, added, tail []string }

func (b block) old() string { return strings.Join(slices.Concat(b.head, b.removed, b.tail), "\n") }
func (b block) new() string { return strings.Join(slices.Concat(b.head, b.added, b.tail), "\n") }

func (b block) clone() block {
	return block{slices.Clone(b.head), slices.Clone(b.removed), slices.Clone(b.added), slices.Clone(b.tail)}
}

// rewrite passes every line through f.
func (b block) rewrite(f func(string) string) {
	for _, lines := range [][]string{b.head, b.removed, b.added, b.tail} {
		for i := range lines {
			lines[i] = f(lines[i])
		}
	}
}

// context returns line n of the source as b spells it. It must be a context line, and b must have all its lines.
func (c *change) context(b block, n int) *string {
	if n-c.first < len(b.head) {
		return &b.head[n-c.first]
	}
	return &b.tail[n-c.end-1]
}

// contextLines returns the numbers of the context lines that pass the test.
func (c *change) contextLines(test func(n int, l line) bool) (numbers []int) {
	for n := c.first; n <= c.last; n++ {
		if (n < c.at || n > c.end || len(c.file.removed) == 0) && test(n, c.lines[n]) {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

// around returns the whole file with middle in place of the quoted lines.
func (c *change) around(middle string) string {
	if c.twice {
		middle += "\n" + middle
	}
	all := slices.Concat(texts(c.lines[:c.first]), []string{middle}, texts(c.lines[c.last+1:]), []string{""})
	return strings.ReplaceAll(strings.Join(all, "\n"), "\n", c.ending)
}

func texts(lines []line) (all []string) {
	for _, l := range lines {
		all = append(all, l.text)
	}
	return all
}

// asCase returns the case in which the edit should apply.
func (c *change) asCase() *corpus.Case {
	return &corpus.Case{
		Path: c.path, File: c.around(c.file.old()), Old: c.edit.old(), New: c.edit.new(),
		Want: corpus.WantApply, Expected: c.around(c.file.new()),
	}
}

// parses reports whether the change keeps the file's syntax whole; a heal that does not must be refused.
func (c *change) parses() bool {
	return syntax.Breaks(c.path, c.around(c.file.old()), c.around(c.file.new())) == nil
}

// drawChange returns a change whose quoted lines stand in s only once, whatever
// their layout and punctuation, and whose result does not stand there yet. It
// returns nil if the draw gave none.
func drawChange(r *rand.Rand, s *source) *change {
	at := r.IntN(len(s.lines))
	end := at + max(0, r.IntN(3*maxSpan)-2*maxSpan) // most changes are of one line
	c := &change{source: s, first: at - 1 - r.IntN(maxContext), at: at, end: end, last: end + 1 + r.IntN(maxContext), ending: "\n"}
	if c.first < 0 || c.last >= len(s.lines) || !c.quotable() {
		return nil
	}
	c.unit = s.indentUnit()
	c.file = block{head: texts(s.lines[c.first:at]), removed: texts(s.lines[at : end+1]), tail: texts(s.lines[end+1 : c.last+1])}
	if !c.drawAdded(r) {
		return nil
	}
	c.edit = c.file.clone()
	old := skeleton(c.file.old())
	if len(old) < minSkeleton || !once(s.skeleton, old) || strings.Contains(s.skeleton, skeleton(c.file.new())) {
		return nil
	}
	return c
}

func (c *change) quotable() bool {
	first, last := c.lines[c.first], c.lines[c.last]
	return !first.blank() && !last.blank() && first.before == inCode && last.after == inCode &&
		!slices.ContainsFunc(c.lines[c.first:c.last+1], line.verbatim)
}

// indentUnit returns the most common step by which a line of code is deeper than the one before.
func (s *source) indentUnit() string {
	steps, unit, above := map[string]int{}, "  ", ""
	for _, l := range s.lines {
		if l.starts() != inCode || l.verbatim() {
			continue
		}
		if step, deeper := strings.CutPrefix(indentOf(l.text), above); deeper && step != "" {
			if steps[step]++; steps[step] > steps[unit] {
				unit = step
			}
		}
		above = indentOf(l.text)
	}
	return unit
}
