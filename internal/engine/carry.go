package engine

import (
	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/linediff"
	"github.com/darn/darn/internal/text/textfile"
)

// Carry returns where the lines first to last of base are in t. If they have
// been changed or removed, or nothing identifies them, it refuses with [edit.Stale].
func Carry(t *Text, base string, first, last int) (nowFirst, nowLast int, err error) {
	start, end := textfile.LineSpan(base, first, last)
	shift := 0
	for _, s := range linediff.Diff(base, t.raw) {
		if s.End <= start {
			shift += len(s.Text) - (s.End - s.Start)
		} else if s.Start < end {
			return 0, 0, edit.Refuse(edit.Stale, "lines %d-%d have changed", first, last)
		}
	}
	nowFirst = textfile.LineAt(t.raw, start+shift)
	return nowFirst, nowFirst + last - first, nil
}

// Rebase makes in t the change that leads from base to changed, and returns
// the splices of t. A part that t already has is left out. If t has another
// change of the same lines, it refuses with [edit.Conflict] and that line of t.
func Rebase(t *Text, base, changed string) ([]edit.Splice, error) {
	splices := linediff.Diff(base, changed)
	for i, s := range splices {
		first := textfile.LineAt(base, s.Start)
		nowFirst, _, err := Carry(t, base, first, textfile.LineAt(base, max(s.Start, s.End-1)))
		if err != nil {
			return nil, &edit.Refusal{Code: edit.Conflict, Line: first, Message: "the same lines have been changed since"}
		}
		start, _ := textfile.LineSpan(t.raw, nowFirst, nowFirst)
		splices[i].Start, splices[i].End = start, start+s.End-s.Start
	}
	return splices, nil
}
