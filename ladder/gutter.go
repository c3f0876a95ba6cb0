package ladder

import (
	"strconv"
	"strings"
)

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
