package engine

import (
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/source"
)

// lostLines is how many lines of code a comment must replace to be a placeholder.
const lostLines = 2

// placeholder is the guard against a new comment that stands in for code.
func (s *search) placeholder(p place) *edit.Refusal {
	if s.edit.Force || strings.Count(s.old, "\n")+strings.Count(s.old, `\n`) < lostLines-1 {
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
	for _, h := range c.hunks {
		i := slices.IndexFunc(c.added(h), func(line string) bool { return fresh[source.Trim(line)] })
		if i < 0 {
			continue
		}
		// A comment that only follows code may be about that code, unless the edit comes out shorter.
		line, replaced := c.added(h)[i], 0
		if isRemark(lang, line) {
			replaced = unmatched(codeLines(lang, c.removed(h)), codeLines(lang, c.added(h)))
		}
		if isRemark(lang, line) && !isBareDots(line) && isWholeBody(lang, c.added(h), i) {
			replaced = lostLines * len(codeLines(lang, c.removed(h))) // a new block is not meant to be empty
		}
		isHabit := lang.Wrap == source.WrapProse && isBareDots(line) && strings.Contains(s.t.lf, "\n"+line+"\n")
		if max(lost, replaced) < lostLines || isHabit {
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
	surplus, fresh, above := map[string]int{}, map[string]bool{}, ""
	for line := range strings.Lines(updated) {
		// Three dots alone are the body of a stub in Python.
		stub := source.Trim(line) == "..." && (above == "" || strings.HasSuffix(source.Trim(above), ":")) && l.Has(source.Docstrings)
		if text, ok := remark(l, line); ok && !stub && isElision(text) {
			surplus[text]++
			fresh[source.Trim(line)] = true
		}
		above = line
	}
	if len(fresh) == 0 {
		return nil
	}
	for line := range strings.Lines(old) {
		if text, ok := remark(l, line); ok {
			surplus[text]--
		}
	}
	for line := range fresh {
		text, _ := remark(l, line)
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
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return source.Trim(line) == "" || isRemark(l, line) })
}

// isRemark says whether the line is a comment, or an aside in brackets or after an ellipsis.
func isRemark(l *source.Language, line string) bool {
	line = source.Trim(source.Canon(line))
	starts := func(leaders ...string) bool {
		return slices.ContainsFunc(leaders, func(leader string) bool { return strings.HasPrefix(line, leader) })
	}
	switch {
	case starts("...", "[...", "(..."):
		// A spread has an expression straight after its dots, and is code.
		after := strings.TrimLeft(strings.TrimLeft(line, "[("), ".")
		words := strings.Trim(after, "().]")
		return words == "" || after[0] == ' ' || strings.Contains(words, " ") && !strings.ContainsAny(words, ".,([{&|?=")
	case l.Wrap == source.WrapProse && starts("##", "* "):
		return strings.Contains(line, "...")
	case starts("#", "--", "%"):
		// So is a directive, an attribute or a flag.
		after := strings.TrimLeft(line, "#-%")
		return after == "" || after[0] == ' ' || after[0] == '.' || line[0] == '#' && slices.Contains(l.Comments, "#")
	}
	return starts("//", "/*", "{/*", "{#", "(* ", "<!--", ";", "* ", "[rest ", "(rest ", "[Rest ", "(Rest ", `"""`)
}

// remark returns the words of the remark that is the line, or that ends it.
func remark(l *source.Language, line string) (string, bool) {
	if !isRemark(l, line) {
		at := max(strings.LastIndex(line, " // "), strings.LastIndex(line, " /* "), strings.LastIndex(line, " # "), strings.LastIndex(line, "<!--"))
		if at < 0 {
			return "", false
		}
		line = line[at:]
	}
	return strings.ToLower(strings.Trim(source.Trim(source.Canon(line)), "/*{}#<!->;%[]()\" \t")), true
}

// isEllipsis says whether a line of a quote stands for lines that it leaves out.
func isEllipsis(l *source.Language, line string) bool {
	if !strings.Contains(line, "...") && !strings.Contains(line, "…") {
		return false
	}
	text, _ := remark(l, line)
	return isRemark(l, line) && isElision(text)
}

// withoutRemark returns the code of a line: what is left without its indent and a comment that ends it.
func withoutRemark(l *source.Language, line string) string {
	line = source.Trim(line)
	if l.Wrap == source.WrapProse {
		return line
	}
	if line == "" || strings.HasPrefix(line, "* ") || line == "*" || line == "*/" {
		return ""
	}
	if r := source.Lex(l, line).At(len(line) - 1); r.Class.IsComment() {
		return source.Trim(line[:r.Start])
	}
	return line
}
