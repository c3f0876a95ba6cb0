package engine

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/source"
)

// ShortestPair returns the edit that turns before into after through one plain
// replacement of a unique string. It is spelled with "\n" whatever the line
// endings, and is as short as uniqueness allows without cutting a word.
//
// Builtin editors trim the end of a line of the new string, and take an empty
// one to remove a newline too, so neither string ends in a space or is empty
// where that can be helped.
func ShortestPair(before, after string) edit.Pair {
	t := new(Text).withContent(before)
	before, after = t.lf, t.spell(after)
	prefix, suffix := commonEnds(before, after)
	p := pairer{before: before, after: after}
	core := p.snap(span{prefix, len(before) - suffix})
	best := core
	if !p.unique(core) {
		both := p.grow(core, 1, 1)
		both.start = p.grow(span{core.start, both.end}, 1, 0).start
		both.end = p.grow(span{both.start, core.end}, 0, 1).end
		options := slices.DeleteFunc([]span{p.grow(core, 1, 0), p.grow(core, 0, 1), both}, func(s span) bool { return !p.unique(s) })
		if len(options) == 0 {
			return edit.Pair{Old: before, New: after}
		}
		best = slices.MinFunc(options, func(a, b span) int { return p.cost(a) - p.cost(b) })
	}
	return edit.Pair{Old: best.of(before), New: p.replacement(best)}
}

// A pairer widens the stretch in which two texts differ.
type pairer struct{ before, after string }

func (p pairer) replacement(s span) string {
	return p.after[s.start : len(p.after)-(len(p.before)-s.end)]
}

// cost prefers short strings, and any that JSON can carry to those that it cannot.
func (p pairer) cost(s span) int {
	if !utf8.ValidString(s.of(p.before)) {
		return len(p.before) + s.len()
	}
	return s.len()
}

func (p pairer) unique(s span) bool {
	old := s.of(p.before)
	if s.len() == len(p.before) {
		return true
	}
	return !source.IsEmpty(old) && (p.replacement(s) != "" || strings.HasSuffix(old, "\n")) &&
		!strings.Contains(p.before[:s.end-1], old) && !strings.Contains(p.before[s.start+1:], old)
}

// snap widens the stretch to whole words in both texts, and past a space at its end.
func (p pairer) snap(s span) span {
	cuts := func(text string, at int) bool { return continues(text, at) || source.SplitsWord(text, at) }
	for s.start > 0 && (cuts(p.before, s.start) || cuts(p.after, s.start)) {
		s.start--
	}
	spaced := func(text string) bool { return strings.HasSuffix(text, " ") || strings.HasSuffix(text, "\t") }
	for s.end < len(p.before) && (cuts(p.before, s.end) || cuts(p.after, len(p.after)-(len(p.before)-s.end)) || spaced(s.of(p.before)) || spaced(p.replacement(s))) {
		s.end++
	}
	return s
}

// grow returns the least widening of the stretch, to the left, the right or both, that is unique, or else the widest.
func (p pairer) grow(s span, left, right int) span {
	wider := func(by int) span {
		return p.snap(span{max(0, s.start-by*left), min(len(p.before), s.end+by*right)})
	}
	fails, by := -1, 0
	for !p.unique(wider(by)) {
		if by > len(p.before) {
			return wider(by)
		}
		fails, by = by, 2*by+1
	}
	for by-fails > 1 {
		if middle := (fails + by) / 2; p.unique(wider(middle)) {
			by = middle
		} else {
			fails = middle
		}
	}
	return wider(by)
}
