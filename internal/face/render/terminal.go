package render

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Inert spells out what would steer a terminal or reorder the text on it:
// control characters, bidirectional overrides, and bytes that are not UTF-8.
// Tabs and line endings stay.
func Inert(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == '\n' || r == '\t' || strings.HasPrefix(text, "\r\n"):
			out.WriteRune(r)
		case size == 1 && (r == utf8.RuneError || unicode.IsControl(r)):
			fmt.Fprintf(&out, `\x%02x`, text[0])
		case size > 1 && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteString(text[:size])
		}
		text = text[size:]
	}
	return out.String()
}

const (
	red   = "\x1b[31m"
	green = "\x1b[32m"
	cyan  = "\x1b[36m"
	reset = "\x1b[0m"
)

// Color colors the diffs in text. A diff starts after a line that begins with
// "@@", or after the heading of a refusal's difference, and lasts while lines
// begin as those of a hunk do.
func Color(text string) string {
	var out strings.Builder
	inDiff := false
	for line := range strings.Lines(text) {
		color := ""
		switch {
		case strings.HasPrefix(line, "@@"):
			inDiff, color = true, cyan
		case line == differenceHeading:
			inDiff = true
		case inDiff && line[0] == '-':
			color = red
		case inDiff && line[0] == '+':
			color = green
		case line[0] != ' ' && line[0] != '\\':
			inDiff = false
		}
		if body := strings.TrimRight(line, "\r\n"); color != "" {
			line = color + body + reset + line[len(body):]
		}
		out.WriteString(line)
	}
	return out.String()
}
