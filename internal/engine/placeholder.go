package engine

import (
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/source"
)

// lostLines is how many lines of code a comment must replace to be a placeholder, unless it can be nothing else.
const lostLines = 2

// placeholder is the guard against a new comment that stands in for code.
func (s *search) placeholder(p place) *edit.Refusal {
	if s.edit.Force {
		return nil
	}
	r := p.reading
	if r == nil {
		r = &reading{old: s.old, updated: s.updated}
	}
	lang := s.t.lang
	fresh := newElisions(lang, r.old, r.updated)
	if len(fresh) == 0 {
		return nil
	}
	c := r.change()
	lost := len(codeLines(lang, c.oldLines)) - len(codeLines(lang, c.newLines))
	removes := slices.ContainsFunc(c.hunks, func(h hunk) bool { return nextText(c.removed(h), 0, 1) >= 0 })
	for _, h := range c.hunks {
		i := slices.IndexFunc(c.added(h), func(line string) bool { return fresh[source.Trim(line)] })
		if i < 0 {
			continue
		}
		// A comment that only follows code may be about that code, unless the edit comes out shorter.
		line, replaced := c.added(h)[i], 0
		if lang.IsRemark(line) {
			replaced = unmatched(codeLines(lang, c.removed(h)), codeLines(lang, c.added(h)))
		}
		if lang.IsRemark(line) && !isBareDots(line) && isWholeBody(lang, c.added(h), i) {
			replaced = lostLines * len(codeLines(lang, c.removed(h))) // a new block is not meant to be empty
		}
		// A diff may pair the lines that it stands for with others, so any that go may be those.
		losesCode := max(lost, replaced) >= lostLines || removes && isPlainElision(lang, line)
		isHabit := lang.Wrap == source.WrapProse && isBareDots(line) && strings.Contains(s.t.lf, "\n"+line+"\n")
		if !losesCode || isHabit {
			continue
		}
		refusal := &edit.Refusal{Code: edit.Placeholder, Message: s.say("new_string has the comment %q in place of code, which would be lost", clip(source.Trim(line), 0, lineBudget/2))}
		refusal.Next = s.say("Write that code out in new_string, or quote only the lines that change. If it is meant to go, send the edit with force.")
		return refusal
	}
	return nil
}

// newElisions returns the lines of the new text with an elision that it has more often than the old one.
func newElisions(l *source.Language, old, updated string) map[string]bool {
	surplus, fresh, above, prompted := map[string]int{}, map[string]bool{}, "", false
	for line := range strings.Lines(updated) {
		// Three dots alone are the body of a stub in Python.
		stub := source.Trim(line) == "..." && (above == "" || strings.HasSuffix(source.Trim(above), ":")) && l.Has(source.Docstrings)
		// They also go on with a statement after Python's prompt.
		prompted = strings.HasPrefix(source.Trim(line), ">>> ") || prompted && strings.HasPrefix(source.Trim(line), "...")
		if text, ok := l.Remark(line); ok && !stub && isElision(text) && (!prompted || len(source.Words(text)) > 1) {
			surplus[text]++
			fresh[source.Trim(line)] = true
		}
		above = line
	}
	if len(fresh) == 0 {
		return nil
	}
	for line := range strings.Lines(old) {
		if text, ok := l.Remark(line); ok {
			surplus[text]--
		}
		// A line that is commented out keeps its words, and they stand for nothing else.
		if !l.IsRemark(line) {
			text, _ := l.Remark("// " + line)
			surplus[text]--
		}
	}
	for line := range fresh {
		text, _ := l.Remark(line)
		fresh[line] = surplus[text] > 0
	}
	return fresh
}

// unmatched counts the removed lines of which no added line is a new version.
func unmatched(removed, added []string) int {
	if len(removed)*len(added) > maxCells/10 {
		return len(removed)
	}
	left := len(removed)
	for _, line := range removed {
		if i := slices.IndexFunc(added, func(version string) bool { return similar(line, version, akin) }); i >= 0 {
			added, left = slices.Delete(added, i, i+1), left-1
		}
	}
	return left
}

// codeLines returns the lines that are neither blank nor a remark.
func codeLines(l *source.Language, lines []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return source.IsEmpty(line) || l.IsRemark(line) })
}
