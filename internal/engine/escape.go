package engine

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/darn/darn/internal/text/source"
)

// An escaping is one way of escaping a text once too often.
type escaping struct {
	letters string // what follows the backslashes
	// sparesStrings says that \n and \t are source text inside a string whose own quotes are bare.
	sparesStrings bool
}

// unescaped reads an old text that was escaped once too often. The new
// text is decoded only if it shows the same damage.
func unescaped(old, updated string, escapes escaping) *reading {
	r := &reading{old: unescape(old, escapes), updated: updated, forgave: forgaveEscapes}
	if r.old == old {
		return nil
	}
	// Damage is complete: a text that has it holds none of these characters bare.
	damaged := true
	for _, c := range []struct{ escape, bare string }{{`\n`, "\n"}, {`\t`, "\t"}, {`\"`, `"`}, {`\'`, "'"}} {
		if !strings.Contains(escapes.letters, c.escape[1:]) || !strings.Contains(old, c.escape) {
			continue
		}
		if hasBare(old, c.bare) && c.bare == `"` {
			return nil
		}
		damaged = damaged && (!hasBare(updated, c.bare) || hasBare(old, c.bare))
	}
	if damaged {
		r.updated = unescape(updated, escapes.shownBy(old, updated))
		return r
	}
	for line := range strings.SplitSeq(old, "\n") {
		if line != unescape(line, escapes) && strings.Contains(updated, line) {
			return nil // damaged in part, and there is no telling which
		}
	}
	return r
}

// shownBy returns the escaping of a new text, given that of its old one. Texts that are JSON
// strings were escaped as a whole. In any others, what the old text does not show may be source text.
func (e escaping) shownBy(old, updated string) escaping {
	isJSON := func(s string) bool {
		return json.Valid([]byte(`"` + strings.NewReplacer(`\\`, "", `\'`, "").Replace(strings.TrimSuffix(s, "\n")) + `"`))
	}
	whole := isJSON(old) && isJSON(updated)
	e.sparesStrings = e.sparesStrings && (!whole || !strings.Contains(updated, `\"`))
	e.letters = strings.Map(func(letter rune) rune {
		switch c := string(letter); {
		case strings.Contains(old, `\`+c),
			source.OneOf(c, "n t r") && !hasBare(old, "\n") && !hasBare(updated, "\n"),
			source.OneOf(c, "\" ' ` $") && !hasBare(updated, c),
			c == `\` && whole:
			return letter
		}
		return -1
	}, e.letters)
	return e
}

// hasBare says whether s holds the character without a backslash before it, other than at its end.
func hasBare(s, char string) bool {
	s = strings.TrimSuffix(strings.ReplaceAll(s, `\\`, ""), "\n")
	return strings.Count(s, char) > strings.Count(s, `\`+char)
}

// unescape undoes one level of escaping.
func unescape(s string, escapes escaping) string {
	var out strings.Builder
	var quote byte
	for i := 0; i < len(s); i++ {
		c := s[i]
		switch {
		case quote == 0 && (strings.HasPrefix(s[i:], `"""`) || strings.HasPrefix(s[i:], "'''")):
			// Such a string spans lines, so the breaks in it were escaped with the rest.
			out.WriteString(s[i : i+2])
			i += 2
		case c == '\\' && quote != 0 && escapes.sparesStrings && i+1 < len(s) && s[i+1] == quote:
			out.WriteByte(c)
			c, i = quote, i+1
		case c == '\n', c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\'' && !isApostrophe(s[:i])) && strings.IndexByte(s[i+1:], c) >= 0:
			quote = c
		case c == '\\' && i+1 < len(s):
			text, size := decodeEscape(s[i:], escapes.letters, escapes.sparesStrings && quote != 0)
			out.WriteString(text)
			i += size - 1
			continue
		}
		out.WriteByte(c)
	}
	return out.String()
}

// isApostrophe says whether a single quote after the text is a part of a word. After f, rb or an escaped line break it opens a string.
func isApostrophe(before string) bool {
	before = before[max(0, len(before)-4):]
	bare := strings.TrimRight(before, "bfru")
	return bare != "" && source.IsWordByte(bare[len(bare)-1]) && !strings.HasSuffix(bare, `\n`) || len(before)-len(bare) > 2
}

// keepsStrayEscape says whether the new text of a heal has an escape outside any string at the place: a \n where
// its other line breaks were escaped, or any in code that can have none. It was escaped in a way that the old text does not show.
func (s *search) keepsStrayEscape(p place) bool {
	r := p.reading
	if r == nil || !strings.Contains(r.updated, `\`) {
		return false
	}
	isJSON := strings.Contains(s.updated, `\"`) && !hasBare(s.updated, `"`) // which leaves no doubt
	hadBreaks := !isJSON && strings.Count(r.updated, "\n") > strings.Count(s.updated, "\n")
	canHaveNone := s.t.codeHasNoEscapes() && !strings.Contains(r.old, `\`)
	if !hadBreaks && !canHaveNone {
		return false
	}
	before := s.t.preceding(p.start)
	text := before + r.updated + s.t.following(p.end)
	lexed := source.Lex(s.t.lang, text)
	for at := len(before); at < len(before)+len(r.updated)-1; at++ {
		if escape := text[at : at+2]; escape == `\n` && hadBreaks && lexed.At(at+1).Class != source.Literal ||
			(escape == `\n` || escape == `\"`) && canHaveNone && isInCode(text, lexed, at) {
			return true
		}
	}
	return false
}

func (t *Text) codeHasNoEscapes() bool {
	return t.lang.Spacing == source.SpacingFree && !t.lang.Has(source.Preprocessor)
}

// isInCode says whether the offset is surely in code. A slash before it may have opened a regular expression that the lexer took for a division.
func isInCode(text string, lexed *source.Layout, at int) bool {
	return lexed.At(at).Class == source.Code && !lexed.InText(at) && !strings.Contains(source.LineBefore(text, at), "/")
}

// decodeEscape returns what the escape at the start of s stands for, and its length.
func decodeEscape(s, escapes string, quoted bool) (string, int) {
	control := strings.IndexByte("ntr", s[1])
	switch {
	case strings.IndexByte(escapes, s[1]) < 0, control >= 0 && quoted:
		return s[:2], 2
	case control >= 0:
		return "\n\t\r"[control : control+1], 2
	case s[1] != 'u':
		return s[1:2], 2
	}
	var units []uint16
	for rest := s; len(rest) >= 6 && strings.HasPrefix(rest, `\u`); rest = rest[6:] {
		unit, err := strconv.ParseUint(rest[2:6], 16, 16)
		if err != nil {
			break
		}
		units = append(units, uint16(unit))
	}
	if len(units) == 0 {
		return s[:2], 2
	}
	return string(utf16.Decode(units)), 6 * len(units)
}

// underEscaped reads an edit that has characters where the file spells escapes:
// a real tab or line break inside a string, or a dash for \u2013.
func underEscaped(old, updated string) []*reading {
	spellings := []func(string) string{escapeInStrings}
	if !source.IsASCII(old) {
		spellings = append(spellings, escapeRunes(old, `\u%04x`), escapeRunes(old, `\u%04X`))
	}
	var readings []*reading
	for _, spell := range spellings {
		if r := (&reading{old: spell(old), updated: spell(updated), forgave: forgaveUnescaped}); r.old != old {
			readings = append(readings, r)
		}
	}
	return readings
}

// escapeRunes returns a function that spells as escapes those characters beyond ASCII that the old text has.
func escapeRunes(old, format string) func(string) string {
	return func(s string) string {
		var out strings.Builder
		for _, r := range s {
			if r < utf8.RuneSelf || !strings.ContainsRune(old, r) {
				out.WriteRune(r)
				continue
			}
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&out, format, unit)
			}
		}
		return out.String()
	}
}

// escapeInStrings spells as escapes the tabs and line breaks between double quotes. It leaves a text whose quotes do not pair.
func escapeInStrings(s string) string {
	parts := strings.Split(strings.ReplaceAll(s, `\"`, "\x00"), `"`)
	if len(parts)%2 == 0 || strings.Contains(s, `"""`) || strings.Contains(s, "\x00") {
		return s
	}
	for i := 1; i < len(parts); i += 2 {
		parts[i] = strings.ReplaceAll(strings.ReplaceAll(parts[i], "\n", `\n`), "\t", `\t`)
	}
	return strings.ReplaceAll(strings.Join(parts, `"`), "\x00", `\"`)
}
