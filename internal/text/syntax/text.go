package syntax

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// prepare returns text as every parser here can read it, at the same offsets:
// a lone CR becomes LF, and a byte of a legacy encoding becomes a letter.
func prepare(text string) string {
	if !hasLoneCR(text) && utf8.ValidString(text) {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	for i, r := range text {
		switch {
		case r == '\r' && !strings.HasPrefix(text[i:], "\r\n"):
			out.WriteByte('\n')
		case r == utf8.RuneError && !strings.HasPrefix(text[i:], "\uFFFD"):
			out.WriteByte('_')
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func hasLoneCR(text string) bool {
	for {
		_, rest, found := strings.Cut(text, "\r")
		if !found || !strings.HasPrefix(rest, "\n") {
			return found
		}
		text = rest
	}
}

// lineAt returns the line of a prepared text that holds offset.
func lineAt(text string, offset int) int {
	return 1 + strings.Count(text[:min(max(offset, 0), len(text))], "\n")
}

// problemAt returns one problem. The end of the text counts as its last line.
func problemAt(text string, offset int, message string) []Problem {
	return []Problem{{lineAt(text, min(offset, len(text)-1)), clip(message)}}
}

// linesOf yields the offset of each line, and the line without its trailing whitespace.
func linesOf(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		at := 0
		for line := range strings.Lines(text) {
			if !yield(at, strings.TrimRight(line, " \t\r\n")) {
				return
			}
			at += len(line)
		}
	}
}

// skipPast returns the offset after the first end at or after from, or the length of text.
func skipPast(text string, from int, end string) int {
	if i := strings.Index(text[from:], end); i >= 0 {
		return from + i + len(end)
	}
	return len(text)
}

// skipQuoted returns the offset after the quote that closes the one at from. A backslash escapes.
func skipQuoted(text string, from int) int {
	for i := from + 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[from]:
			return i + 1
		}
	}
	return len(text)
}

func isWordByte(c byte) bool {
	return c == '_' || c >= utf8.RuneSelf || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// wordAt returns the identifier or number that starts at offset, if any.
func wordAt(text string, offset int) string {
	end := offset
	for end < len(text) && isWordByte(text[end]) {
		end++
	}
	return text[offset:end]
}

// wordBefore returns the identifier or number that ends at offset, if any.
func wordBefore(text string, offset int) string {
	start := offset
	for start > 0 && isWordByte(text[start-1]) {
		start--
	}
	return text[start:offset]
}

// maxWords is the length in bytes of the longest name or message: both can quote a whole file.
const maxWords = 200

// clip makes one short line of s.
func clip(s string) string {
	if len(s) > maxWords {
		s = strings.ToValidUTF8(s[:maxWords], "") + "…"
	}
	if strings.ContainsAny(s, "\r\n") {
		return strings.Join(strings.Fields(s), " ")
	}
	return s
}
