package txn

import (
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/textfile"
)

// spanText returns what replaces e.Old, which starts at the byte start of text.
// Added lines take the file's ending, unless the edit spells endings itself.
func spanText(text string, start int, e edit.Edit) string {
	if !strings.Contains(e.New, "\n") || strings.Contains(e.Old+e.New, "\r") || strings.HasSuffix(text[:start], "\r") && strings.HasPrefix(text[start:], "\n") {
		return e.New
	}
	_, lineEnd := textfile.LineSpan(text[start:], 1, 1)
	line := text[start : start+lineEnd]
	ending := line[len(textfile.TrimEnding(line)):]
	if ending == "" {
		ending = textfile.Ending(text)
	}
	return strings.ReplaceAll(e.New, "\n", ending)
}
