package edit

import (
	"fmt"
	"strings"
)

// A Splice replaces the bytes [Start, End) of a text with Text. Every rung,
// patch format and rename ends in splices.
type Splice struct {
	Start, End int
	Text       string
}

// Apply returns text with the splices made. They must be in order, inside the
// text, and must not overlap.
func Apply(text string, splices []Splice) (string, error) {
	size, last := len(text), 0
	for _, s := range splices {
		if s.Start < last || s.End < s.Start || s.End > len(text) {
			return "", fmt.Errorf("splice [%d, %d) is out of order or outside a text of %d bytes", s.Start, s.End, len(text))
		}
		size += len(s.Text) - (s.End - s.Start)
		last = s.End
	}
	if size > MaxFileBytes && size > len(text) {
		return "", Refuse(TooLarge, "the result would be %d bytes; the limit is %d MiB", size, MaxFileBytes>>20)
	}
	var out strings.Builder
	out.Grow(size)
	last = 0
	for _, s := range splices {
		out.WriteString(text[last:s.Start])
		out.WriteString(s.Text)
		last = s.End
	}
	out.WriteString(text[last:])
	return out.String(), nil
}
