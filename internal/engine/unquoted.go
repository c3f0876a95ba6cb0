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
	// A new head for the same definition is no wrapper: the body is read as if it stood under the old head.
	oldHead, oldName := headOf(lang, old)
	head, name := headOf(lang, marked)
	if name == "" || name != oldName {
		oldHead, head = "", ""
	}
	same := oldHead + marked[len(head):]
	if expanded := s.expanded(old, same); expanded != same && strings.HasPrefix(expanded, oldHead) {
		return head + expanded[len(oldHead):], nil
	}
	if refusal := s.placeholder(place{}); refusal != nil {
		return "", refusal
	}
	// The author has not typed the old lines, so even one that is like a new line would go unseen.
	fresh, lines := newElisions(lang, old, marked), strings.Split(marked, "\n")
	i := slices.IndexFunc(lines, func(line string) bool { return fresh[source.Trim(line)] && isRemark(lang, line) && !isBareDots(line) })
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

// headOf returns the text down to the line that opens its first outermost block, and the name that is declared there, if any.
func headOf(lang *source.Language, text string) (head, name string) {
	end := 0
	for line := range strings.Lines(text) {
		end += len(line)
		code := withoutRemark(lang, line)
		if code == "" || code[0] == '@' || source.IndentOf(line) != source.IndentOf(text) {
			continue
		}
		if code[0] != ')' {
			name = declared(lang, code)
		}
		if strings.HasSuffix(code, ":") || strings.HasSuffix(code, "{") {
			return text[:end], name[strings.LastIndexByte(name, ' ')+1:]
		}
	}
	return "", ""
}

// markDots spells Python's three dots as a comment where they are the body of anything but a definition: that is no stub.
func markDots(lang *source.Language, old, updated string) string {
	if !lang.Has(source.Docstrings) || !strings.Contains(updated, "...\n") || strings.Contains(old, " ...\n") {
		return updated
	}
	lines := strings.Split(updated, "\n")
	for i := 1; i < len(lines); i++ {
		above := source.Trim(lines[i-1])
		if source.Trim(lines[i]) == "..." && source.OneOf(nextToken(above, 0).of(above), "try if else elif for while with finally") {
			lines[i] = source.IndentOf(lines[i]) + "# ..."
		}
	}
	return strings.Join(lines, "\n")
}
