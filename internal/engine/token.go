package engine

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// decode reads one character. A byte that is not UTF-8 is read as Latin-1, the
// commonest legacy encoding, so that context with accents still matches.
func decode(s string) (rune, int) {
	r, size := utf8.DecodeRuneInString(s)
	if r == utf8.RuneError && size == 1 {
		return rune(s[0]), 1
	}
	return r, size
}

func isWordByte(b byte) bool {
	return b == '_' || b-'0' < 10 || (b|0x20)-'a' < 26
}

func isSpaceByte(b byte) bool { return b == ' ' || b-'\t' < 5 }

func isInvisible(r rune) bool {
	return r == '\u00ad' || r == '\u2060' || r == '\ufeff' || r >= '\u200b' && r <= '\u200f'
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || isInvisible(r) }

// isWord says whether r continues a word. Ideographs are written without
// spaces, so each is a token of its own.
func isWord(r rune) bool {
	if r < utf8.RuneSelf {
		return isWordByte(byte(r))
	}
	return r != '\u02bc' && (unicode.IsLetter(r) || unicode.IsDigit(r)) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

// plainOf returns the ASCII that a typographic character stands for, or "".
func plainOf(r rune) string {
	switch {
	case r >= '\u2018' && r <= '\u201b', r == '\u2032', r == '\u02bc':
		return "'"
	case r >= '\u201c' && r <= '\u201f', r == '\u2033':
		return `"`
	case r >= '\u2010' && r <= '\u2015', r == '\u2212':
		return "-"
	case r == '\u2026':
		return "..."
	case r >= utf8.RuneSelf && unicode.IsSpace(r):
		return " "
	}
	return ""
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// canon returns s with plain punctuation and spaces, without invisible
// characters, and decomposed.
func canon(s string) string {
	if isASCII(s) {
		return s
	}
	var out strings.Builder
	for s != "" {
		r, size := decode(s)
		s = s[size:]
		if plain := plainOf(r); plain != "" {
			out.WriteString(plain)
		} else if !isInvisible(r) {
			out.WriteRune(r)
		}
	}
	return norm.NFD.String(out.String())
}

// skipBlank returns the offset of the first character from at that is not blank.
func skipBlank(s string, at int) int {
	for at < len(s) {
		if s[at] < utf8.RuneSelf {
			if !isSpaceByte(s[at]) {
				break
			}
			at++
			continue
		}
		r, size := decode(s[at:])
		if !isBlank(r) {
			break
		}
		at += size
	}
	return at
}

// skipBlankBack returns the offset just after the last character before at that is not blank.
func skipBlankBack(s string, at int) int {
	return len(strings.TrimRightFunc(s[:at], isBlank))
}

// nextToken returns the first token from at: a word, an ellipsis, or any other
// character with its combining marks. It is empty at the end of s.
func nextToken(s string, at int) span {
	start := skipBlank(s, at)
	if start == len(s) {
		return span{start, start}
	}
	if strings.HasPrefix(s[start:], "...") {
		return span{start, start + 3}
	}
	first, size := decode(s[start:])
	word, end := isWord(first), start+size
	for end < len(s) {
		if s[end] < utf8.RuneSelf {
			if !word || !isWordByte(s[end]) {
				break
			}
			end++
			continue
		}
		r, size := decode(s[end:])
		if !unicode.IsMark(r) && (!word || !isWord(r) && !isInvisible(r)) {
			break
		}
		end += size
	}
	return span{start, end}
}

// previousToken returns the last word or other character before at. It is empty at the start of s.
func previousToken(s string, at int) span {
	end := skipBlankBack(s, at)
	start := len(strings.TrimRightFunc(s[:end], isWord))
	if start == end {
		_, size := utf8.DecodeLastRuneInString(s[:end])
		start -= size
	}
	return span{start, end}
}

func tokenize(s string) []span {
	tokens := make([]span, 0, len(s)/4)
	for tok := nextToken(s, 0); tok.len() > 0; tok = nextToken(s, tok.end) {
		tokens = append(tokens, tok)
	}
	return tokens
}

// tokenTexts returns the tokens of s after canon.
func tokenTexts(s string) []string {
	s = canon(s)
	return textsOf(s, tokenize(s))
}

func textsOf(s string, spans []span) []string {
	texts := make([]string, len(spans))
	for i, sp := range spans {
		texts[i] = sp.of(s)
	}
	return texts
}

func startsWord(s string) bool {
	r, size := decode(s)
	return size > 0 && isWord(r)
}

// splitsWord says whether the offset lies between two characters of one word.
func splitsWord(s string, at int) bool {
	before, size := utf8.DecodeLastRuneInString(s[:at])
	return size > 0 && isWord(before) && startsWord(s[at:])
}

// oneOf says whether word is in a list that is separated by spaces.
func oneOf(word, list string) bool {
	for member := range strings.SplitSeq(list, " ") {
		if member == word {
			return true
		}
	}
	return false
}

func trim(s string) string { return strings.TrimFunc(s, isBlank) }

func indentOf(line string) string {
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// lineBefore returns the text that precedes the offset on its line, as far as it takes to judge that line.
func lineBefore(s string, at int) string {
	const reach = 400
	return trim(lastLine(s[max(0, at-reach):at]))
}

// breaksIn counts the line breaks between two offsets.
func breaksIn(s string, start, end int) int { return strings.Count(s[start:end], "\n") }

// startsLine says whether only blanks precede the offset on its line.
func startsLine(s string, at int) bool {
	from := skipBlankBack(s, at)
	return from == 0 || breaksIn(s, from, at) > 0
}

// endsLine says whether only blanks follow the offset on its line.
func endsLine(s string, at int) bool {
	to := skipBlank(s, at)
	return to == len(s) || breaksIn(s, at, to) > 0
}
