package lsp

import (
	"iter"
	"sort"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	protocol "github.com/sourcegraph/go-lsp"

	"github.com/darn/darn/internal/text/textfile"
)

// maxLineBytes keeps a minified line from filling a result.
const maxLineBytes = 240

// An encoding is the unit in which a server counts columns.
type encoding string

// width counts a byte that is not UTF-8 as U+FFFD, which is what JSON makes of it.
func (e encoding) width(r rune) int {
	switch e {
	case "utf-8":
		return utf8.RuneLen(r)
	case "utf-32":
		return 1
	}
	return utf16.RuneLen(r)
}

// A document is a file's text, with what converts between offsets and positions.
type document struct {
	path, text string
	starts     []int // of each line, once needed
}

// wireText returns the text for the server. Servers disagree on whether a lone
// CR, U+2028 and U+2029 end a line, so these are swapped for characters of the
// same length on which all agree.
func (d *document) wireText() string {
	return strings.NewReplacer("\r\n", "\r\n", "\r", "\n", "\u2028", "\u2003", "\u2029", "\u2003").Replace(d.text)
}

func (d *document) lineStarts() []int {
	if d.starts == nil {
		d.starts = []int{0}
		for i := range len(d.text) {
			if d.text[i] == '\n' || (d.text[i] == '\r' && !strings.HasPrefix(d.text[i+1:], "\n")) {
				d.starts = append(d.starts, i+1)
			}
		}
	}
	return d.starts
}

// line returns the start and the text, without its ending, of a line that counts from 0.
func (d *document) line(n int) (start int, text string) {
	starts := d.lineStarts()
	if n+1 < len(starts) {
		return starts[n], textfile.TrimEnding(d.text[starts[n]:starts[n+1]])
	}
	return starts[n], d.text[starts[n]:]
}

func (d *document) lineAt(offset int) int { return sort.SearchInts(d.lineStarts(), offset+1) - 1 }

func (d *document) position(offset int, e encoding) protocol.Position {
	p := protocol.Position{Line: d.lineAt(offset)}
	for _, r := range d.text[d.starts[p.Line]:offset] {
		p.Character += e.width(r)
	}
	return p
}

// offset returns the nearest offset to p, and whether p is a place in the text.
// As the protocol has it, a column beyond a line means the line's end.
func (d *document) offset(p protocol.Position, e encoding) (offset int, ok bool) {
	if p.Line < 0 || p.Character < 0 {
		return 0, false
	}
	if lines := len(d.lineStarts()); p.Line >= lines {
		return len(d.text), p.Line == lines && p.Character == 0
	}
	start, text := d.line(p.Line)
	column := 0
	for i, r := range text {
		if column >= p.Character {
			return start + i, column == p.Character
		}
		column += e.width(r)
	}
	return start + len(text), true
}

// excerpt returns the line that holds offset, or its part around offset, and
// the line and column of offset as a person counts them.
func (d *document) excerpt(offset int) (line, column int, text string) {
	line = d.lineAt(offset)
	start, text := d.line(line)
	column = utf8.RuneCountInString(d.text[start:offset])
	if len(text) > maxLineBytes {
		from := min(max(0, offset-start-maxLineBytes/2), len(text)-maxLineBytes)
		part := strings.ToValidUTF8(text[from:from+maxLineBytes], "")
		if from > 0 {
			part = "…" + part
		}
		if from+maxLineBytes < len(text) {
			part += "…"
		}
		text = part
	}
	return line + 1, column + 1, text
}

// words yields each offset in [from, to) at which word stands, and not as a part of a longer one.
func (d *document) words(word string, from, to int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := from; at < to; at += len(word) {
			i := strings.Index(d.text[at:to], word)
			if i < 0 {
				return
			}
			at += i
			before, _ := utf8.DecodeLastRuneInString(d.text[:at])
			after, _ := utf8.DecodeRuneInString(d.text[at+len(word):])
			if !inWord(before) && !inWord(after) && !yield(at) {
				return
			}
		}
	}
}

func (d *document) firstWord(word string, from, to int) (offset int, ok bool) {
	for at := range d.words(word, from, to) {
		return at, true
	}
	return from, false
}

func (d *document) mentions(word string) bool {
	_, ok := d.firstWord(word, 0, len(d.text))
	return ok
}

func inWord(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}
