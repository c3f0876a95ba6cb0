package drift

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/darn/darn/corpus"
	"github.com/darn/darn/internal/syntax"
)

const (
	// maxContext is how many lines an edit quotes at most on each side of its change.
	maxContext = 4
	// minSkeleton is the fewest letters and digits of a block or an addition that can be called distinctive.
	minSkeleton = 20
)

// A change is an edit of one line of a source, and the drift between the two.
// Each side is drifted in its own terms, so the answer is always the file's
// context around the file's own spelling of the added lines.
type change struct {
	*source
	// first and last bound the quoted lines, and at is the line that changes. They count from 0.
	first, at, last int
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
	return &b.tail[n-c.at-1]
}

// contextLines returns the numbers of the context lines that pass the test.
func (c *change) contextLines(test func(n int, l line) bool) (numbers []int) {
	for n := c.first; n <= c.last; n++ {
		if (n != c.at || len(c.file.removed) == 0) && test(n, c.lines[n]) {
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
	c := &change{source: s, first: at - 1 - r.IntN(maxContext), at: at, last: at + 1 + r.IntN(maxContext), ending: "\n"}
	if c.first < 0 || c.last >= len(s.lines) || !c.quotable() {
		return nil
	}
	c.unit = s.indentUnit()
	c.file = block{head: texts(s.lines[c.first:at]), removed: []string{s.lines[at].text}, tail: texts(s.lines[at+1 : c.last+1])}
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

// drawAdded changes a word of the line or, if it stands by itself, may instead
// delete it, wrap it in a condition, or add a line like it.
func (c *change) drawAdded(r *rand.Rand) bool {
	l := c.lines[c.at]
	reworded, ok := c.language.reword(r, l)
	c.file.added = []string{reworded}
	if !ok || !c.standsAlone(l) {
		return ok
	}
	switch indent := indentOf(l.text); r.IntN(6) {
	case 0:
		c.file.added = nil
	case 1, 2:
		c.file.head, c.file.removed = append(c.file.head, l.text), nil
	case 3:
		if c.language.prose || indent == "" || strings.HasSuffix(l.text, ",") {
			break
		}
		c.file.added = []string{indent + c.language.guard, indent + c.unit + l.text[len(indent):]}
		if c.language.endGuard != "" {
			c.file.added = append(c.file.added, indent+c.language.endGuard)
		}
	}
	return true
}

// standsAlone reports whether l looks like a whole statement, item or line of prose.
func (c *change) standsAlone(l line) bool {
	depth := 0
	for i := range len(l.text) {
		switch {
		case l.marks[i] != inCode:
		case strings.IndexByte("([{", l.text[i]) >= 0:
			depth++
		case strings.IndexByte(")]}", l.text[i]) >= 0:
			if depth--; depth < 0 {
				return false
			}
		}
	}
	return depth == 0 && l.starts() == inCode && !strings.HasSuffix(l.text, ":") && l.text[0] != '#'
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

// keywords are left alone in every language: to rename one would break the line.
const keywords = " abstract and any assert async await bool boolean break case catch chan char class const continue declare def default" +
	" defer del delete double elif else enum except export extends fallthrough False false final finally float for from func" +
	" function get global goto impl implements import infer instanceof int interface keyof lambda let long map match mut" +
	" namespace new None nonlocal not package pass private protected pub public raise range readonly return select self set static" +
	" struct super switch this throw True true try type typeof unique unsigned use var void while with yield "

// words returns the spans of the names, words and decimal numbers in l that can be swapped for others.
func (l line) words() (spans [][2]int) {
	for start, end := 0, 0; start < len(l.text); start = end + 1 {
		for end = start; end < len(l.text) && isWordByte(l.text[end]); {
			end++
		}
		word := l.text[start:end]
		isName := len(word) >= 3 && word[0] > '9' && !strings.Contains(keywords, " "+word+" ")
		if (isName || isNumber(word)) && (start == 0 || !strings.ContainsAny(l.text[start-1:start], `\%'`)) {
			spans = append(spans, [2]int{start, end})
		}
	}
	return spans
}

func isNumber(word string) bool {
	n, err := strconv.Atoi(word)
	return err == nil && strconv.Itoa(n) == word
}

// reword returns l with one word or number changed.
func (lang *language) reword(r *rand.Rand, l line) (string, bool) {
	// The number of an item is layout in Markdown.
	spans := slices.DeleteFunc(l.words(), func(s [2]int) bool { return lang.prose && isNumber(l.text[s[0]:s[1]]) })
	if len(spans) == 0 {
		return "", false
	}
	span := pick(r, spans)
	word := l.text[span[0]:span[1]]
	other := pick(r, []string{"Revised", "Pending", "Fallback", "Primary", "Cached", "Shared", "Spare"})
	switch n, _ := strconv.Atoi(word); {
	case isNumber(word):
		other = strconv.Itoa(n + 1 + r.IntN(9))
	case lang.prose || l.marks[span[0]] != inCode:
		other = strings.ToLower(other)
	default:
		other = word + other
	}
	return l.text[:span[0]] + other + l.text[span[1]:], other != word
}
