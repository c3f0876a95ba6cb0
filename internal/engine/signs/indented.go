package signs

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/text/source"
	"github.com/darn/darn/patchfmt"
)

// An indented line that lacks its sign still starts with a space, so it is parsed as context that is one space short.

// hasOddIndent reports whether a line has an indent that few have: an odd number of spaces, or an even one before the star of a comment.
func hasOddIndent(line string) bool {
	text := strings.TrimLeft(line, " ")
	return trim(text) != "" && text[0] != '\t' && ((len(line)-len(text))%2 == 1) != (text[0] == '*')
}

func looksShort(line patchfmt.Line) bool {
	return line.Op == patchfmt.Context && hasOddIndent(line.Text)
}

// withIndents returns the hunk with the space given back to such lines, and those marked as having no sign. They are the lines that
// the file has only with the space, if a side of the hunk then stands, and those that it lacks and that are then level with a neighbor.
func (f file) withIndents(h patchfmt.Hunk) patchfmt.Hunk {
	if len(h.Unsigned) > 0 || f.isShifted(h) {
		return h
	}
	marked, isNew := h, false
	marked.Lines = slices.Clone(h.Lines)
	for i, line := range h.Lines {
		if !looksShort(line) || f.has(line.Text) {
			continue
		}
		isLevel := func(n int) bool {
			return n >= 0 && n < len(h.Lines) && trim(h.Lines[n].Text) != "" && source.IndentOf(h.Lines[n].Text) == " "+source.IndentOf(line.Text)
		}
		if known := f.has(" " + line.Text); known || line.Text[0] == ' ' && (isLevel(i-1) || isLevel(i+1)) {
			marked.Lines[i].Text, marked.Unsigned, isNew = " "+line.Text, append(marked.Unsigned, i), isNew || !known
		}
	}
	if isNew || len(marked.Unsigned) > 0 && f.holdsSide(marked) {
		return marked
	}
	return h
}

// isShifted reports whether the lines that have a sign are a space short too, so that the whole hunk counts from another margin.
func (f file) isShifted(h patchfmt.Hunk) bool {
	short, level := false, false
	for _, line := range h.Lines {
		isShort := hasOddIndent(line.Text)
		short = short || isShort && line.Op != patchfmt.Context
		level = level || source.IndentOf(line.Text) != "" && trim(line.Text) != "" && (!isShort || line.Op != patchfmt.Added && f.has(line.Text))
	}
	return short && !level
}
