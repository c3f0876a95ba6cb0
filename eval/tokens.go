package eval

import (
	"maps"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// tokens returns the matches of `\w+|\S`, after NFC and with curly quotes and
// dashes made plain. It shares no code with the ladder, which it judges.
func tokens(text string) []string {
	text = strings.Map(plain, norm.NFC.String(text))
	var all []string
	word := -1
	for i, r := range text {
		if unicode.IsLetter(r) || unicode.IsNumber(r) || r == '_' {
			if word < 0 {
				word = i
			}
			continue
		}
		if word >= 0 {
			all, word = append(all, text[word:i]), -1
		}
		if !unicode.IsSpace(r) {
			all = append(all, string(r))
		}
	}
	if word >= 0 {
		all = append(all, text[word:])
	}
	return all
}

func plain(r rune) rune {
	switch {
	case '‘' <= r && r <= '‛':
		return '\''
	case '“' <= r && r <= '‟':
		return '"'
	case '‐' <= r && r <= '―', r == '−':
		return '-'
	}
	return r
}

// A balance counts the tokens that a change gains (above zero) and loses (below).
type balance map[string]int

func balanceOf(before, after string) balance {
	b := balance{}
	b.add(before, after)
	return b
}

func (b balance) add(before, after string) {
	for _, token := range tokens(after) {
		b[token]++
	}
	for _, token := range tokens(before) {
		b[token]--
	}
	maps.DeleteFunc(b, func(_ string, n int) bool { return n == 0 })
}

// repeats reports whether b is once's balance a whole number of times.
func (b balance) repeats(once balance) bool {
	times := 1
	for token, n := range once {
		times = max(1, b[token]/n)
		break
	}
	return maps.EqualFunc(b, once, func(got, n int) bool { return got == n*times })
}

// SameChange reports whether two edits gain and lose the same tokens.
func SameChange(oldText, newText, otherOld, otherNew string) bool {
	return maps.Equal(balanceOf(oldText, newText), balanceOf(otherOld, otherNew))
}
