package signs

import (
	"slices"
	"strings"

	"github.com/darn/darn/patchfmt"
)

// A diff that is written by hand often has a space after each sign, or after each "+" and "-".

// mayHaveGap reports whether a changed line starts with a space that few indents have.
func mayHaveGap(line patchfmt.Line) bool {
	return line.Op != patchfmt.Context && strings.HasPrefix(line.Text, " ") && (hasOddIndent(line.Text) || strings.HasPrefix(line.Text, " \t"))
}

// withoutGaps returns the hunk without those spaces, if a side of it stands only so.
func (f file) withoutGaps(h patchfmt.Hunk) patchfmt.Hunk {
	if len(h.Unsigned) > 0 || !slices.ContainsFunc(h.Lines, mayHaveGap) || f.holdsSide(h) {
		return h
	}
	for _, inContext := range []bool{true, false} {
		tight, isHabit := h, true
		tight.Lines = slices.Clone(h.Lines)
		for i, line := range h.Lines {
			if trim(line.Text) != "" && (inContext || line.Op != patchfmt.Context) {
				text, hasGap := strings.CutPrefix(line.Text, " ")
				tight.Lines[i].Text, isHabit = text, isHabit && hasGap
			}
		}
		if isHabit && f.holdsSide(tight) {
			return tight
		}
	}
	return h
}
