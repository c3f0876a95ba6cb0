// Package passage puts, takes and removes whole lines of a text, as someone who
// cared for its layout would: at the depth of their place, with the file's own
// blank lines between definitions, and with its line endings. It does no I/O.
package passage

import (
	"sort"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/source"
	"github.com/darn/darn/internal/text/syntax"
	"github.com/darn/darn/internal/text/textfile"
)

// A Text is a file's content, prepared for any number of passages. Lines count from 1.
type Text struct {
	path, raw string
	// starts has the offset in raw of each line, and then its length.
	starts []int
	*code

	outlined bool
	symbols  []syntax.Symbol
	noSymbol error
	problems []syntax.Problem
	parsed   bool
}

// New prepares content, which has no byte order mark. The path only tells the language.
func New(path, content string) *Text {
	t := &Text{path: path, raw: content, starts: []int{0}}
	var lines []string
	for _, line := range textfile.Lines(content) {
		t.starts, lines = append(t.starts, t.starts[len(lines)]+len(line)), append(lines, textfile.TrimEnding(line))
	}
	t.code = &code{lang: source.Detect(path, content), lines: lines}
	return t
}

// Len returns the number of lines.
func (t *Text) Len() int { return len(t.lines) }

// Span returns the bytes of the lines first to last, with their endings.
func (t *Text) Span(first, last int) (start, end int) { return t.starts[first-1], t.starts[last] }

// LineAt returns the line that holds the byte at offset, and one more than the last for the end of the text.
func (t *Text) LineAt(offset int) int { return sort.SearchInts(t.starts, offset+1) }

// Quote returns the lines first to last, each ended with "\n".
func (t *Text) Quote(first, last int) string { return joined(t.lines[first-1 : last]) }

func joined(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return strings.Join(lines, "\n") + "\n"
}

// Splice returns the change as a splice of t. A missing final newline stays missing.
func (t *Text) Splice(c Change) edit.Splice {
	first, last, lines := c.First, c.Last, c.lines
	start, end := t.Span(first, last)
	ending, text := t.ending(first), t.ended(first, last, lines)
	switch unended := t.raw != "" && textfile.TrimEnding(t.raw) == t.raw; {
	case !unended || end < len(t.raw):
	case first > last:
		text = strings.TrimSuffix(ending+text, ending)
	case text == "":
		start = len(textfile.TrimEnding(t.raw[:start]))
	default:
		text = textfile.TrimEnding(text)
	}
	return edit.Splice{Start: start, End: end, Text: text}
}

// ended joins lines for the place of first to last. One that stood there keeps its ending, and a new one takes that of the line in its place.
func (t *Text) ended(first, last int, lines []string) string {
	kept := map[string][]int{}
	for n := first; n <= last; n++ {
		kept[t.line(n)] = append(kept[t.line(n)], n)
	}
	var text strings.Builder
	n := first
	for _, line := range lines {
		if stood := kept[line]; len(stood) > 0 {
			n, kept[line] = stood[0], stood[1:]
		}
		text.WriteString(line + t.ending(n))
		n = max(first, min(n+1, last))
	}
	return text.String()
}

// ending returns that of line n, or of the nearest above that has one.
func (t *Text) ending(n int) string {
	for n = min(n, t.Len()); n >= 1; n-- {
		if ending := t.raw[t.starts[n-1]+len(t.line(n)) : t.starts[n]]; ending != "" {
			return ending
		}
	}
	return "\n"
}

// Around returns the bytes of the lines first to last, with the nearest line on either side that is not blank.
func (t *Text) Around(first, last int) (start, end int) {
	start, end = t.Span(max(1, t.next(first-1, -1)), min(t.Len(), t.next(last+1, 1)))
	return start - 1, end + 1
}

// Language returns the text's language.
func (t *Text) Language() *source.Language { return t.lang }
