package signs

import (
	"slices"

	"github.com/darn/darn/patchfmt"
)

// A blank line that lacks its "+" is parsed as blank context.

// blanksAmongAdded returns the blank lines of context that have added lines on both sides.
func blanksAmongAdded(h patchfmt.Hunk) (found []int) {
	var waiting []int
	afterAdded := false
	for i, line := range h.Lines {
		switch {
		case line.Op == patchfmt.Added:
			found, waiting, afterAdded = append(found, waiting...), nil, true
		case afterAdded && line.Op == patchfmt.Context && trim(line.Text) == "":
			waiting = append(waiting, i)
		default:
			waiting, afterAdded = nil, false
		}
	}
	return found
}

// withAddedBlanks returns the hunk with those lines added, if the file ends with the rest of its old side, and so cannot have them.
func (f file) withAddedBlanks(h patchfmt.Hunk) patchfmt.Hunk {
	blanks := blanksAmongAdded(h)
	if len(blanks) == 0 || len(h.Unsigned) > 0 || f.holdsSide(h) {
		return h
	}
	signed := h
	signed.Lines = slices.Clone(h.Lines)
	for _, i := range blanks {
		signed.Lines[i].Op = patchfmt.Added
	}
	if old := newFile(signed.Old()).lines; trim(signed.Old()) != "" && slices.Equal(old, f.lines[max(0, len(f.lines)-len(old)):]) {
		return signed
	}
	return h
}
