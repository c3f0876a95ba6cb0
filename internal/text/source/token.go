package source

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Decode reads one character. A byte that is not UTF-8 is read as Latin-1, the
// commonest legacy encoding, so that context with accents still matches.
func Decode(s string) (rune, int) {
	r, size := utf8.DecodeRuneInString(s)
	if r == utf8.RuneError && size == 1 {
		return rune(s[0]), 1
	}
	return r, size
}

// IsWordByte says whether b is an ASCII letter, digit or underscore.
func IsWordByte(b byte) bool {
	return b == '_' || b-'0' < 10 || (b|0x20)-'a' < 26
}

// IsSpaceByte says whether b is ASCII white space.
func IsSpaceByte(b byte) bool { return b == ' ' || b-'\t' < 5 }

// IsInvisible says whether a reader of the text does not see r.
func IsInvisible(r rune) bool {
	return r == '\u00ad' || r == '\u2060' || r == '\ufeff' || r == '\ufe0e' || r == '\ufe0f' || r >= '\u200b' && r <= '\u200f' || IsPrivate(r)
}

// IsBlank says whether r is white space or invisible.
func IsBlank(r rune) bool { return unicode.IsSpace(r) || IsInvisible(r) }

// IsWord says whether r continues a word. Ideographs are written without
// spaces, so each is a token of its own.
func IsWord(r rune) bool {
	if r < utf8.RuneSelf {
		return IsWordByte(byte(r))
	}
	return r != '\u02bc' && (unicode.IsLetter(r) || unicode.IsDigit(r)) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

// PlainOf returns the ASCII that a typographic character stands for, or "".
func PlainOf(r rune) string {
	switch {
	case r >= '\u2018' && r <= '\u201b', r == '\u2032', r == '\u02bc':
		return "'"
	case r >= '\u201c' && r <= '\u201f', r == '\u2033':
		return `"`
	case r >= '\u2010' && r <= '\u2015', r == '\u2212':
		return "-"
	case r >= '\uff01' && r <= '\uff5e' && !IsWordByte(byte(r-fullWidth)):
		return string(r - fullWidth)
	case r == '\u3001':
		return ","
	case r == '\u3002':
		return "."
	case r == '\u2026':
		return "..."
	case r >= utf8.RuneSelf && unicode.IsSpace(r):
		return " "
	}
	return ""
}

// IsASCII says whether s is all ASCII.
func IsASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// Canon returns s with plain punctuation and spaces, without invisible
// characters, and decomposed.
func Canon(s string) string {
	if IsASCII(s) {
		return s
	}
	var out strings.Builder
	for s != "" {
		r, size := Decode(s)
		s = s[size:]
		if plain := PlainOf(r); plain != "" {
			out.WriteString(plain)
		} else if !IsInvisible(r) {
			out.WriteRune(r)
		}
	}
	return norm.NFD.String(out.String())
}

// SkipBlank returns the offset of the first character from at that is not blank.
func SkipBlank(s string, at int) int {
	for at < len(s) {
		if s[at] < utf8.RuneSelf {
			if !IsSpaceByte(s[at]) {
				break
			}
			at++
			continue
		}
		r, size := Decode(s[at:])
		if !IsBlank(r) {
			break
		}
		at += size
	}
	return at
}

// SkipBlankBack returns the offset just after the last character before at that is not blank.
func SkipBlankBack(s string, at int) int {
	return len(strings.TrimRightFunc(s[:at], IsBlank))
}

// A Token is the bytes of a text from Start up to End.
type Token struct{ Start, End int }

// Of returns the token's bytes.
func (t Token) Of(text string) string { return text[t.Start:t.End] }

// NextToken returns the first token from at: a word, an ellipsis, or any other
// character with its combining marks. It is empty at the end of s.
func NextToken(s string, at int) Token {
	start := SkipBlank(s, at)
	if start == len(s) {
		return Token{start, start}
	}
	if strings.HasPrefix(s[start:], "...") {
		return Token{start, start + 3}
	}
	first, size := Decode(s[start:])
	word, end := IsWord(first), start+size
	for end < len(s) {
		if s[end] < utf8.RuneSelf {
			if !word || !IsWordByte(s[end]) {
				break
			}
			end++
			continue
		}
		r, size := Decode(s[end:])
		if !unicode.IsMark(r) && (!word || !IsWord(r) && !IsInvisible(r)) {
			break
		}
		end += size
	}
	return Token{start, end}
}

// PreviousToken returns the last word or other character before at. It is empty at the start of s.
func PreviousToken(s string, at int) Token {
	end := SkipBlankBack(s, at)
	start := len(strings.TrimRightFunc(s[:end], IsWord))
	if start == end {
		_, size := utf8.DecodeLastRuneInString(s[:end])
		start -= size
	}
	return Token{start, end}
}

// FirstToken returns the first token of s, or "".
func FirstToken(s string) string { return NextToken(s, 0).Of(s) }

// Tokens returns the tokens of s after [Canon].
func Tokens(s string) []string {
	s = Canon(s)
	tokens := make([]string, 0, len(s)/4)
	for tok := NextToken(s, 0); tok.End > tok.Start; tok = NextToken(s, tok.End) {
		tokens = append(tokens, tok.Of(s))
	}
	return tokens
}

// Words returns the runs of letters, digits and underscores in s.
func Words(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// Squeezed returns s after [Canon] and without blanks: the key by which lines are compared.
func Squeezed(s string) string { return strings.Join(strings.Fields(Canon(s)), "") }

// Spaced returns s after [Canon], with one space for each run of blanks inside it.
func Spaced(s string) string { return strings.Join(strings.Fields(Canon(s)), " ") }

// IsEmpty says whether s has nothing but blanks.
func IsEmpty(s string) bool { return SkipBlank(s, 0) == len(s) }

// StartsWord says whether s starts with a letter, digit or underscore.
func StartsWord(s string) bool {
	r, size := Decode(s)
	return size > 0 && IsWord(r)
}

// SplitsWord says whether the offset lies between two characters of one word.
func SplitsWord(s string, at int) bool {
	before, size := utf8.DecodeLastRuneInString(s[:at])
	return size > 0 && IsWord(before) && StartsWord(s[at:])
}

// OneOf says whether word is in a list that is separated by spaces.
func OneOf(word, list string) bool {
	for member := range strings.SplitSeq(list, " ") {
		if member == word {
			return true
		}
	}
	return false
}

// Trim returns s without the blanks at its ends.
func Trim(s string) string { return strings.TrimFunc(s, IsBlank) }

// IndentOf returns the spaces and tabs that start the line.
func IndentOf(line string) string {
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// LineBefore returns the text that precedes the offset on its line, as far as it takes to judge that line.
func LineBefore(s string, at int) string {
	const reach = 400
	return Trim(LastLine(s[max(0, at-reach):at]))
}

// BreaksIn counts the line breaks between two offsets.
func BreaksIn(s string, start, end int) int { return strings.Count(s[start:end], "\n") }

// StartsLine says whether only blanks precede the offset on its line.
func StartsLine(s string, at int) bool {
	from := SkipBlankBack(s, at)
	return from == 0 || BreaksIn(s, from, at) > 0
}

// EndsLine says whether only blanks follow the offset on its line.
func EndsLine(s string, at int) bool {
	to := SkipBlank(s, at)
	return to == len(s) || BreaksIn(s, at, to) > 0
}

// TabWidth is what a tab counts for in comparing indents.
const TabWidth = 4

// Width returns how deep an indent is.
func Width(indent string) int { return len(indent) + (TabWidth-1)*strings.Count(indent, "\t") }

// LastLine returns what follows the last newline of s.
func LastLine(s string) string { return s[strings.LastIndexByte(s, '\n')+1:] }

// OpensProseBlock says whether a line that starts so is a heading, list item, quote, table row or rule.
func OpensProseBlock(line string) bool {
	marker, _, _ := strings.Cut(line[:min(len(line), 12)], " ")
	marker, _, _ = strings.Cut(marker, "\n")
	if number := strings.TrimRight(marker, ".)"); number != marker && number != "" && strings.Trim(number, "0123456789") == "" {
		return len(number) <= 2
	}
	return strings.Trim(marker, "#-*+=>|`~") == ""
}

// fullWidth is how far the full-width forms lie from their ASCII.
const fullWidth = '\uff01' - '!'

// IsPrivate says whether r is for private use, as the icons of patched fonts are. Models do not see them.
func IsPrivate(r rune) bool { return r >= '\ue000' && unicode.Is(unicode.Co, r) }

// IsIdeographic says whether r is of a script that is written without spaces, or is its punctuation.
func IsIdeographic(r rune) bool {
	return r >= '\u2e80' && (unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) || r <= '\u30ff' || r >= '\uff01' && r <= '\uff5e')
}

// Depth returns the width of the indent of a line.
func Depth(line string) int { return Width(IndentOf(line)) }
