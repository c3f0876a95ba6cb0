package ladder

import (
	"slices"
	"strings"

	"github.com/darn/darn/edit"
)

// lostLines is how many lines of code a comment must replace to be a placeholder.
const lostLines = 2

// placeholder is the guard against a new comment that stands in for code.
func (s *search) placeholder(p place) *edit.Refusal {
	if s.edit.Force || strings.Count(s.old, "\n") < lostLines-1 {
		return nil
	}
	r := p.reading
	if r == nil {
		r = &reading{old: s.old, updated: s.updated}
	}
	elides := func(line string) bool { return isElision(line) && !strings.Contains(r.old, trim(line)) }
	if !slices.ContainsFunc(strings.Split(r.updated, "\n"), elides) {
		return nil
	}
	c := r.change()
	lost := codeLines(c.oldLines) - codeLines(c.newLines)
	for _, h := range c.hunks {
		i := slices.IndexFunc(c.added(h), elides)
		if i < 0 || max(lost, codeLines(c.removed(h))) < lostLines {
			continue
		}
		refusal := edit.Refuse(edit.Placeholder, "new_string has the comment %q in place of code, which would be lost", clip(trim(c.added(h)[i]), 0, lineBudget/2))
		refusal.Candidates = s.t.candidates([]span{s.t.linesOf(p.span)}, s.old)
		refusal.Next = "Write that code out in new_string, or leave it out of both strings. If it is meant to go, send the edit with force."
		return refusal
	}
	return nil
}

func codeLines(lines []string) int {
	n := 0
	for _, line := range lines {
		if _, comment := remark(line); trim(line) != "" && !comment {
			n++
		}
	}
	return n
}

// remark returns the words of a line that is a comment, or an aside in brackets or after an ellipsis.
func remark(line string) (string, bool) {
	line = trim(canon(line))
	for _, leader := range []string{"//", "/*", "{/*", "#", "<!--", "--", ";", "%", "* ", "...", "[...", "(...", "[rest ", "(rest ", `"""`} {
		if strings.HasPrefix(line, leader) {
			return strings.ToLower(strings.Trim(line, "/*{}#<!->;%[]()\" \t")), true
		}
	}
	return "", false
}

// isElision says whether the line is a remark such as "// ... rest unchanged".
func isElision(line string) bool {
	// An elision is a few words. A longer comment explains something.
	const mostWords = 12
	// It may follow the opening of a block on the same line: "void f() { /* ... */ }".
	if i := strings.Index(line, "{ /"); i >= 0 {
		line = line[i+2:]
	}
	text, ok := remark(line)
	words := strings.FieldsFunc(text, func(r rune) bool { return !isWord(r) })
	if !ok || len(words) > mostWords || strings.HasPrefix(trim(line), "...") && len(words) < 2 {
		return false
	}
	has := func(list string) bool {
		return slices.ContainsFunc(words, func(w string) bool { return oneOf(w, list) })
	}
	rest := has("rest remaining remainder existing other previous original")
	same := has("unchanged omitted elided truncated unmodified") || strings.Contains(text, "same") && has("stays stay remains remain as") ||
		strings.Contains(text, "as before") || strings.Contains(text, "as is")
	part := has("code file function functions method methods class implementation logic body content fields imports cases tests lines properties")
	if strings.HasPrefix(text, "...") || strings.HasSuffix(text, "...") {
		return len(words) == 0 || rest || same || has("etc more") || part && len(words) <= 3
	}
	return rest && same || part && (same && len(words) <= 5 || rest && len(words) <= 6 && (oneOf(words[0], "rest remaining existing keep") || has("here")))
}
