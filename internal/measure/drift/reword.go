package drift

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// drawAdded alters the first and the last line of the change. A single line that
// stands by itself may instead be deleted, wrapped in a condition, or followed by one like it.
func (c *change) drawAdded(r *rand.Rand) bool {
	l := c.lines[c.at]
	altered, ok := c.language.alter(r, l)
	c.file.added = []string{altered}
	if c.end > c.at {
		last, lastOK := c.language.alter(r, c.lines[c.end])
		c.file.added = slices.Concat(c.file.added, texts(c.lines[c.at+1:c.end]), []string{last})
		return ok && lastOK
	}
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

// alter returns l with a word changed or, now and then, with a word or an argument more.
func (lang *language) alter(r *rand.Rand, l line) (string, bool) {
	var ends []int
	for _, span := range l.words() {
		next := l.text[span[1]:]
		if l.marks[span[0]] == inCode && (lang.prose && l.text[span[0]] > '9' && strings.HasPrefix(next, " ") || !lang.prose && strings.HasPrefix(next, ")")) {
			ends = append(ends, span[1])
		}
	}
	if len(ends) == 0 || r.IntN(3) > 0 {
		return lang.reword(r, l)
	}
	more, end := ", extra", pick(r, ends)
	if lang.prose {
		more = " really"
	}
	return l.text[:end] + more + l.text[end:], true
}
