package notebook

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/linediff"
	"github.com/darn/darn/internal/text/source"
)

// SetSource returns the splice that gives cell i another source. What stays of the source keeps
// its spelling, a list stays a list and a string a string.
func (nb *Notebook) SetSource(i int, updated string) edit.Splice {
	c := nb.Cells[i]
	parts, _ := c.parts()
	spelled := make([]string, len(parts))
	for n, part := range parts {
		spelled[n] = nb.text[part.StartOffset+1 : part.EndOffset-1]
	}
	body := nb.respelled(strings.Join(spelled, ""), c.Source, updated)
	s := edit.Splice{Start: c.source.StartOffset, End: c.source.EndOffset, Text: `"` + body + `"`}
	if elements(c.source) == nil {
		return s
	}
	items := regrouped(spelled, body)
	l := nb.layoutAt(s.Start)
	if len(parts) > 0 {
		l.open, l.close = nb.text[s.Start+1:parts[0].StartOffset], nb.text[parts[len(parts)-1].EndOffset:s.End-1]
	}
	if len(parts) > 1 {
		l.comma = nb.text[parts[0].EndOffset:parts[1].StartOffset]
	} else if l.open != "" {
		l.comma = "," + l.open
	}
	s.Text = l.list("[", quoted(items), "]")
	return s
}

// respelled returns the JSON spelling of updated, given that of old.
func (nb *Notebook) respelled(spelled, old, updated string) string {
	var out strings.Builder
	at := 0
	skip := func(to int) string {
		size := 0
		for at < to {
			width, decoded := unit(spelled[size:])
			size, at = size+width, at+decoded
		}
		skipped := spelled[:size]
		spelled = spelled[size:]
		return skipped
	}
	for _, s := range linediff.Diff(old, updated) {
		s = narrowed(old, s)
		out.WriteString(skip(s.Start) + nb.escape(s.Text))
		skip(s.End)
	}
	return out.String() + spelled
}

// narrowed leaves out of a splice the characters that it keeps at either end.
func narrowed(text string, s edit.Splice) edit.Splice {
	for s.Start < s.End {
		if _, size := utf8.DecodeRuneInString(text[s.Start:]); strings.HasPrefix(s.Text, text[s.Start:s.Start+size]) {
			s.Start, s.Text = s.Start+size, s.Text[size:]
		} else if _, size := utf8.DecodeLastRuneInString(text[:s.End]); strings.HasSuffix(s.Text, text[s.End-size:s.End]) {
			s.End, s.Text = s.End-size, s.Text[:len(s.Text)-size]
		} else {
			break
		}
	}
	return s
}

// unit returns how many bytes the first character of a JSON string's body takes, spelled and decoded.
func unit(spelled string) (width, decoded int) {
	code := func(s string) rune {
		if !strings.HasPrefix(s, `\u`) {
			return -1
		}
		n, _ := strconv.ParseUint(s[2:6], 16, 16)
		return rune(n)
	}
	switch r := code(spelled); {
	case utf16.IsSurrogate(r) && utf16.DecodeRune(r, code(spelled[6:])) != utf8.RuneError:
		return 12, utf8.UTFMax
	case r >= 0:
		return 6, len(string(r))
	case spelled[0] == '\\':
		return 2, 1
	}
	r, width := utf8.DecodeRuneInString(spelled)
	return width, utf8.RuneLen(r)
}

var wideEscape = regexp.MustCompile(`[^\\]\\u(00[89a-fA-F]|0[1-9a-fA-F]|[1-9a-fA-F])`)

// escape spells text for a JSON string. What is not ASCII is escaped if the notebook does so.
func (nb *Notebook) escape(text string) string {
	onlyASCII := !source.IsASCII(text) && source.IsASCII(nb.text) && wideEscape.MatchString(nb.text)
	var out strings.Builder
	for _, r := range text {
		switch short := strings.IndexRune("\"\\\n\r\t\b\f", r); {
		case short >= 0:
			out.WriteString(`\` + `"\nrtbf`[short:short+1])
		case r < ' ' || r >= utf8.RuneSelf && onlyASCII:
			for _, half := range utf16.Encode([]rune{r}) {
				fmt.Fprintf(&out, `\u%04x`, half)
			}
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// regrouped cuts a spelled source into lines. The items that it still starts and ends with stay as they were cut.
func regrouped(was []string, body string) []string {
	lines := splitLines(body)
	var head, tail []string
	for len(was) > 0 && len(lines) > 0 {
		n := spans(was[0], lines, 1)
		if n == 0 {
			break
		}
		head, was, lines = append(head, was[0]), was[1:], lines[n:]
	}
	kept := len(was)
	for ; kept > 0 && len(lines) > 0; kept-- {
		n := spans(was[kept-1], lines, -1)
		if n == 0 {
			break
		}
		lines = lines[:len(lines)-n]
	}
	tail = was[kept:]
	return append(append(head, lines...), tail...)
}

// spans returns how many of the first or the last lines make up the item, or 0.
func spans(item string, lines []string, step int) int {
	n := len(splitLines(item))
	if n > len(lines) {
		return 0
	}
	if step < 0 {
		lines = lines[len(lines)-n:]
	}
	if strings.Join(lines[:n], "") != item {
		return 0
	}
	return n
}

func splitLines(spelled string) (lines []string) {
	start := 0
	for at := 0; at < len(spelled); {
		width, _ := unit(spelled[at:])
		if at += width; spelled[at-width:at] == `\n` || at == len(spelled) {
			lines, start = append(lines, spelled[start:at]), at
		}
	}
	return lines
}

func quoted(items []string) []string {
	for i := range items {
		items[i] = `"` + items[i] + `"`
	}
	return items
}
