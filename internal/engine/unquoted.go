package engine

import (
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/source"
)

// WriteOut is for new text that replaces lines which were named and not quoted. It returns the
// text with each elision comment replaced by the old lines that it stands for, or refuses
// with [edit.Placeholder]. Both texts are whole lines that end with "\n".
func WriteOut(lang *source.Language, old, updated string) (string, error) {
	marked := markDots(lang, old, updated)
	s := &search{t: &Text{lang: lang}, old: old, updated: marked, maxRung: edit.Fuzzy}
	if expanded := s.expandedUnderHead(old, marked); expanded != marked {
		return expanded, nil
	}
	if refusal := s.placeholder(place{}); refusal != nil {
		return "", refusal
	}
	// The author has not typed the old lines, so even one that is like a new line would go unseen.
	fresh, lines := newElisions(lang, old, marked), strings.Split(marked, "\n")
	i := slices.IndexFunc(lines, func(line string) bool { return fresh[source.Trim(line)] && lang.IsRemark(line) && !isBareDots(line) })
	if i < 0 {
		return updated, nil
	}
	c := newChange(old, marked)
	for _, h := range c.hunks {
		if h.b.start <= i && i < h.b.end && len(codeLines(lang, c.removed(h))) > 0 {
			refusal := edit.Refuse(edit.Placeholder, "new_string has the comment %q in place of code, which would be lost", clip(source.Trim(lines[i]), 0, lineBudget/2))
			refusal.Next = "Write that code out in new_string, or insert the new lines with at. If it is meant to go, send the edit with force."
			return "", refusal
		}
	}
	return updated, nil
}

// expandedUnderHead is expanded, where a new head for the same definition is no wrapper around the old one.
func (s *search) expandedUnderHead(old, updated string) string {
	oldHead, oldName := headOf(s.t.lang, old)
	head, name := headOf(s.t.lang, updated)
	if name == "" || name != oldName {
		oldHead, head = "", ""
	}
	same := oldHead + updated[len(head):]
	if expanded := s.expanded(old, same); expanded != same && strings.HasPrefix(expanded, oldHead) {
		return head + expanded[len(oldHead):]
	}
	return updated
}

// markDots spells Python's three dots as a comment where they are the body of anything but a definition: that is no stub.
func markDots(lang *source.Language, old, updated string) string {
	if !lang.Has(source.Docstrings) || !strings.Contains(updated, "...\n") || strings.Contains(old, " ...\n") {
		return updated
	}
	lines := strings.Split(updated, "\n")
	for i := 1; i < len(lines); i++ {
		above := source.Trim(lines[i-1])
		if source.Trim(lines[i]) == "..." && source.OneOf(source.FirstToken(above), "try if else elif for while with finally") {
			lines[i] = source.IndentOf(lines[i]) + "# ..."
		}
	}
	return strings.Join(lines, "\n")
}
