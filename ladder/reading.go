package ladder

import (
	"strconv"
	"strings"
	"unicode/utf16"
)

// A reading is the edit's two strings with one kind of damage undone in both.
type reading struct {
	old, updated string
	forgave      forgiven
	// opensLine demands that the old text start a line of the file.
	opensLine bool
	// doubt says why this reading is only to be suggested.
	doubt objection

	block   *block
	changed *change
}

func (r *reading) change() *change {
	if r.changed == nil {
		r.changed = newChange(r.old, r.updated)
	}
	return r.changed
}

// readings returns the edit as it was given, and then as it may have been meant.
func (s *search) readings() []*reading {
	if s.read != nil {
		return s.read
	}
	s.read = []*reading{{old: s.old, updated: s.updated}}
	if r := withoutGutter(s.old, s.updated); r != nil {
		s.read = append(s.read, r)
	}
	if !strings.Contains(s.old, `\`) {
		return s.read
	}
	seen := map[string]bool{s.old: true}
	for _, escapes := range []string{`ntr"'` + "`u\\", "ntr", `"'` + "`", "u", `\`} {
		if r := unescaped(s.old, s.updated, escapes); r != nil && !seen[r.old] {
			seen[r.old] = true
			r.old, r.updated = s.t.spell(r.old), s.t.spell(r.updated)
			s.read = append(s.read, r)
		}
	}
	return s.read
}

// cutGutter splits a line that was copied with its number.
func cutGutter(line string) (number int, mark, text string, ok bool) {
	rest := strings.TrimLeft(line, " ")
	after := strings.TrimLeft(rest, "0123456789")
	number, err := strconv.Atoi(rest[:len(rest)-len(after)])
	if err != nil {
		return 0, "", line, false
	}
	for _, mark := range []string{"\t", "→", " | ", "| ", "|", ": ", " │ ", "│", ":"} {
		if text, ok := strings.CutPrefix(after, mark); ok {
			return number, mark, text, true
		}
	}
	// An empty line may have lost the end of its gutter to trimming.
	return number, "", "", strings.Trim(after, " |:│") == ""
}

// maxRenumbered is how many kept lines may have a new number in the new text.
// An author who renumbers more takes the numbers for content, and so may have
// seen another file than this one.
const maxRenumbered = 20

// withoutGutter reads an old text whose lines carry consecutive numbers. The
// first may lack one, as copying may start after it.
func withoutGutter(old, updated string) *reading {
	lines := strings.Split(old, "\n")
	r := &reading{forgave: forgaveGutter, opensLine: true}
	first, numbered, style := 0, 0, ""
	for i, line := range lines {
		number, mark, _, ok := cutGutter(line)
		switch {
		case !ok && i == 0:
			r.opensLine = false
			continue
		case !ok && i == len(lines)-1 && line == "":
			continue
		case !ok, numbered > 0 && number != first+i:
			return nil
		}
		if first, numbered = number-i, numbered+1; style == "" || mark != "" && len(mark) < len(style) && strings.HasPrefix(style, mark) && !strings.HasSuffix(line, mark) {
			style = mark
		}
	}
	// One number before a colon is as likely a key or a label.
	if style == "" || numbered == 1 && style[0] == ':' {
		return nil
	}
	strip := func(line string) string {
		_, mark, text, ok := cutGutter(line)
		switch {
		case !ok:
			return line
		case strings.HasPrefix(mark, style):
			return mark[len(style):] + text
		case text == "":
			return ""
		}
		return line
	}
	r.old = strings.Join(mapped(lines, strip), "\n")
	r.updated = updated
	for line := range strings.Lines(updated) {
		if _, mark, _, _ := cutGutter(line); strings.HasPrefix(mark, style) {
			r.updated = strings.Join(mapped(strings.Split(updated, "\n"), strip), "\n")
			break
		}
	}
	numberedLines, renumbered := strings.Split(updated, "\n"), 0
	for _, l := range r.change().context() {
		if lines[l.a] != numberedLines[l.b] && numberedLines[l.b] != r.change().newLines[l.b] {
			renumbered++
		}
	}
	if renumbered > maxRenumbered {
		r.doubt = "new_string renumbers its lines as if the numbers were in the file"
	}
	return r
}

// unescaped reads an old text in which the given characters were escaped once
// too often. The new text is decoded only if it shows the same damage.
func unescaped(old, updated, escapes string) *reading {
	r := &reading{old: unescape(old, escapes), updated: updated, forgave: forgaveEscapes}
	if r.old == old {
		return nil
	}
	// Damage is complete: a text that has it holds none of these characters bare.
	damaged := true
	for _, c := range []struct{ escape, bare string }{{`\n`, "\n"}, {`\"`, `"`}} {
		if !strings.Contains(escapes, c.escape[1:]) || !strings.Contains(old, c.escape) {
			continue
		}
		if hasBare(old, c.bare) && c.bare == `"` {
			return nil
		}
		damaged = damaged && (!hasBare(updated, c.bare) || hasBare(old, c.bare))
	}
	if damaged {
		r.updated = unescape(updated, escapes)
		return r
	}
	for line := range strings.SplitSeq(old, "\n") {
		if line != unescape(line, escapes) && strings.Contains(updated, line) {
			return nil // damaged in part, and there is no telling which
		}
	}
	return r
}

// hasBare says whether s holds the character without a backslash before it, other than at its end.
func hasBare(s, char string) bool {
	s = strings.TrimSuffix(strings.ReplaceAll(s, `\\`, ""), "\n")
	return strings.Count(s, char) > strings.Count(s, `\`+char)
}

// unescape undoes one level of the given escapes. Inside a string whose own
// quotes are bare, \n and \t are source text and stay.
func unescape(s, escapes string) string {
	var out strings.Builder
	var quote byte
	for i := 0; i < len(s); i++ {
		c := s[i]
		switch {
		case c == '\n', c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\'' && (i == 0 || !isWordByte(s[i-1]))) && strings.IndexByte(s[i+1:], c) >= 0:
			quote = c
		case c == '\\' && i+1 < len(s):
			text, size := decodeEscape(s[i:], escapes, quote != 0)
			out.WriteString(text)
			i += size - 1
			continue
		}
		out.WriteByte(c)
	}
	return out.String()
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
