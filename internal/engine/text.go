package engine

import (
	"sort"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/find"
	"github.com/darn/darn/internal/text/source"
)

// A span is a half-open range of bytes, lines or tokens.
type span struct{ start, end int }

func (s span) len() int              { return s.end - s.start }
func (s span) shifted(by int) span   { return span{s.start + by, s.end + by} }
func (s span) of(text string) string { return text[s.start:s.end] }
func (s span) holds(n int) bool      { return s.start <= n && n < s.end }
func (s span) contains(o span) bool  { return s.start <= o.start && o.end <= s.end }
func (s span) overlaps(o span) bool  { return s.start < o.end && o.start < s.end }

// A Text is a file's decoded content, prepared for any number of searches. It
// is not safe for concurrent use.
//
// Everything but raw and crlfs is about lf, the content with every line ending
// spelled "\n", and is worked out when a rung first needs it.
type Text struct {
	path   string
	lang   *source.Language
	raw    string
	lf     string
	crlfs  []int32 // the offsets in lf of the newlines that are CRLF in raw
	loneCR bool    // raw has a CR without an LF

	requests int // FindBlock and Resolve calls so far
	counted  int // line numbers found so far without the table of starts
	starts   []int32
	plain    find.Haystack
	bones    *skeleton
	lexed    *source.Layout
	lineKeys []string
	openedAt []int32
	repeated *repetition
	wordSet  wordSet

	memory  memory
	carried *lineMap
	// tidied and ledgerSpent count the bytes that have been formatted, and compared with recorded writes.
	tidied, ledgerSpent int
}

// NewText prepares content, which has no byte order mark and keeps its line
// endings. The path tells the language and the subject; it is never opened.
func NewText(path, content string) *Text {
	return (&Text{path: path, lang: source.Detect(path, content)}).withContent(content)
}

// withContent returns another text of the same file.
func (t *Text) withContent(content string) *Text {
	t = &Text{path: t.path, lang: t.lang, raw: content, lf: content}
	if strings.IndexByte(content, '\r') >= 0 {
		t.foldLineEndings()
	}
	t.plain.Text = t.lf
	return t
}

func (t *Text) foldLineEndings() {
	var lf strings.Builder
	lf.Grow(len(t.raw))
	for rest := t.raw; rest != ""; {
		line, after, found := strings.Cut(rest, "\r")
		lf.WriteString(line)
		if !found {
			break
		}
		if rest, found = strings.CutPrefix(after, "\n"); found {
			t.crlfs = append(t.crlfs, int32(lf.Len()))
		} else {
			t.loneCR = true
		}
		lf.WriteByte('\n')
	}
	t.lf = lf.String()
}

// spell folds the line endings of s, a string from an edit, as the text's were.
// A lone CR ends a line only for a text that has one.
func (t *Text) spell(s string) string {
	s = strings.ReplaceAll(s, "\r\n", "\n")
	if t.loneCR {
		s = strings.ReplaceAll(s, "\r", "\n")
	}
	return s
}

func (t *Text) rawOffset(offset int) int {
	return offset + sort.Search(len(t.crlfs), func(i int) bool { return int(t.crlfs[i]) >= offset })
}

// rawSplices restates splices of lf as splices of the content. Added lines end
// as the line that they are added to does.
func (t *Text) rawSplices(splices []edit.Splice) []edit.Splice {
	if len(t.crlfs) == 0 && !t.loneCR {
		return splices
	}
	for i, s := range splices {
		if strings.Contains(s.Text, "\n") {
			s.Text = strings.ReplaceAll(s.Text, "\n", t.lineEnding(s))
		}
		splices[i] = edit.Splice{Start: t.rawOffset(s.Start), End: t.rawOffset(s.End), Text: s.Text}
	}
	return splices
}

// lineEnding returns the ending of the line that s changes, or of the line
// above when s adds whole lines or that line has no ending.
func (t *Text) lineEnding(s edit.Splice) string {
	line := t.lineAt(s.Start)
	at := t.line(line).end
	// The least splice for whole lines starts after what the first of them shares with the line below.
	shared := t.lf[t.line(line).start:s.Start]
	if line > 0 && (at == len(t.lf) || s.Start == s.End && (shared == "" || s.Start < at && strings.HasSuffix(s.Text, "\n"+shared))) {
		at = t.line(line - 1).end
	}
	return t.raw[t.rawOffset(at):t.rawOffset(at+1)]
}

// lineStarts returns the offset of each line. What follows a final newline is a line too.
func (t *Text) lineStarts() []int32 {
	if t.starts == nil {
		t.starts = make([]int32, 1, strings.Count(t.lf, "\n")+1)
		for at := 0; ; {
			i := strings.IndexByte(t.lf[at:], '\n')
			if i < 0 {
				break
			}
			at += i + 1
			t.starts = append(t.starts, int32(at))
		}
	}
	return t.starts
}

// countsBeforeTable is how often newlines are counted afresh before the table
// of line starts, which costs about twenty such counts, is built.
const countsBeforeTable = 4

// lineAt returns the line, from 0, that holds the offset.
func (t *Text) lineAt(offset int) int {
	if t.counted++; t.starts == nil && t.counted <= countsBeforeTable {
		return strings.Count(t.lf[:offset], "\n")
	}
	starts := t.lineStarts()
	return sort.Search(len(starts), func(i int) bool { return int(starts[i]) > offset }) - 1
}

// line returns line n, from 0, without its newline.
func (t *Text) line(n int) span {
	starts := t.lineStarts()
	if n+1 < len(starts) {
		return span{int(starts[n]), int(starts[n+1]) - 1}
	}
	return span{int(starts[n]), len(t.lf)}
}

func (t *Text) lineText(n int) string { return t.line(n).of(t.lf) }

// linesOf returns the lines that the bytes touch.
func (t *Text) linesOf(bytes span) span {
	first := t.lineAt(bytes.start)
	if t.starts != nil {
		return span{first, t.lineAt(max(bytes.start, bytes.end-1)) + 1}
	}
	return span{first, first + 1 + strings.Count(strings.TrimSuffix(bytes.of(t.lf), "\n"), "\n")}
}

// bytesOf returns the bytes of the lines, with their last newline.
func (t *Text) bytesOf(lines span) span {
	if lines.end == 0 {
		return span{}
	}
	return span{t.line(lines.start).start, min(t.line(lines.end-1).end+1, len(t.lf))}
}

func (t *Text) layout() *source.Layout {
	if t.lexed == nil {
		t.lexed = source.Lex(t.lang, t.lf)
	}
	return t.lexed
}
