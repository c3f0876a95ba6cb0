package engine

import (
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
	if expanded := s.expanded(old, marked); expanded != marked {
		return expanded, nil
	}
	if refusal := s.placeholder(place{}); refusal != nil {
		return "", refusal
	}
	return updated, nil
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
