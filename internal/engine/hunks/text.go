package hunks

import (
	"strings"

	"github.com/darn/darn/internal/engine"
	"github.com/darn/darn/internal/text/source"
	"github.com/darn/darn/internal/text/textfile"
)

// A span is the lines from start up to, but without, end. An empty span is the seam above start.
type span struct{ start, end int }

func (s span) contains(o span) bool { return s.start <= o.start && o.end <= s.end }

// overlaps reports whether the spans share a line, or one is a seam inside the other.
func (s span) overlaps(o span) bool { return s.start < o.end && o.start < s.end }

func (s span) scope() engine.Scope {
	return engine.Scope{FirstLine: s.start, LastLine: s.end - 1, WholeLines: true}
}

// A text is a file's content by lines, which count from 1. Its last line has an
// ending even where the file's has none, so that no hunk is a special case.
type text struct {
	raw string
	// padding is the length of the ending that the file lacks.
	padding int
	// starts[n] is the offset of line n, and its last item the length of raw.
	starts []int
	engine *engine.Text
	lang   *source.Language
}

func newText(path, content string) *text {
	t := &text{raw: content, starts: make([]int, 2, strings.Count(content, "\n")+3)}
	if content != "" && textfile.TrimEnding(content) == content {
		t.raw += textfile.Ending(content)
		t.padding = len(t.raw) - len(content)
	}
	for n, line := range textfile.Lines(t.raw) {
		t.starts = append(t.starts, t.starts[n]+len(line))
	}
	t.engine, t.lang = engine.NewText(path, t.raw), source.Detect(path, content)
	return t
}

// end returns the number of the line after the last.
func (t *text) end() int { return len(t.starts) - 1 }

func (t *text) all() span { return span{1, t.end()} }

func (t *text) slice(s span) string { return t.raw[t.starts[s.start]:t.starts[s.end]] }

// line returns line n without its ending, or "" outside the text.
func (t *text) line(n int) string {
	if n < 1 || n >= t.end() {
		return ""
	}
	return textfile.TrimEnding(t.slice(span{n, n + 1}))
}

// ending returns the ending of line n, or of the nearest line that there is.
func (t *text) ending(n int) string {
	if t.end() == 1 {
		return "\n"
	}
	n = min(max(n, 1), t.end()-1)
	return t.slice(span{n, n + 1})[len(t.line(n)):]
}

// holds reports whether lines stand at line at, whatever their endings.
func (t *text) holds(at int, lines string) bool {
	if at < 1 || at > t.end() {
		return false
	}
	for n, line := range textfile.Lines(lines) {
		if at+n > t.end() || t.line(at+n-1) != textfile.TrimEnding(line) {
			return false
		}
	}
	return true
}

// holdsBytes reports whether lines stand at line at, endings and all.
func (t *text) holdsBytes(at int, lines string) bool {
	return strings.HasPrefix(t.raw[t.starts[at]:], lines)
}

// distinctive reports whether lines say enough not to stand somewhere by chance.
func distinctive(lines string) bool {
	const leastWordChars = 8 // more than "return" or "break" and a closing word
	return len(strings.Join(source.Words(lines), "")) >= leastWordChars
}
