package engine

import (
	"strconv"
	"strings"

	"github.com/darn/darn/internal/text/source"
)

// cutGutter splits a line that was copied with its number.
func cutGutter(line string) (number int, mark, text string, ok bool) {
	rest := strings.TrimPrefix(strings.TrimLeft(line, " "), "L")
	after := strings.TrimLeft(rest, "0123456789")
	number, err := strconv.Atoi(rest[:len(rest)-len(after)])
	if err != nil {
		return 0, "", line, false
	}
	for _, mark := range []string{"\t", "→", " | ", "| ", "|", ": ", " │ ", "│ ", "│", ":"} {
		if text, ok := strings.CutPrefix(after, mark); ok {
			return number, mark, text, true
		}
	}
	// An empty line may have lost the end of its gutter to trimming.
	return number, "", "", strings.Trim(after, " |:│") == ""
}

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
	g := gutter{mark: tightened(style, lines, updated), numbers: span{first, first + len(lines)}}
	r.old, r.updated = g.strip(old), g.strip(updated)
	return r
}

// tightened returns the mark without its last space if that belongs to the
// lines, as the indents of a new text without numbers show.
func tightened(mark string, lines []string, updated string) string {
	indents := map[string]int{}
	for line := range strings.Lines(updated) {
		if _, _, _, numbered := cutGutter(line); !numbered && !source.IsEmpty(line) {
			indents[source.IndentOf(line)] = 1
		}
	}
	lead := 0
	for _, line := range lines {
		if _, _, text, ok := cutGutter(line); ok && !source.IsEmpty(text) {
			lead += indents[" "+source.IndentOf(text)] - indents[source.IndentOf(text)]
		}
	}
	if lead > 0 {
		return strings.TrimSuffix(mark, " ")
	}
	return mark
}

// A gutter is the numbers of the old text's lines, and the mark that follows each.
type gutter struct {
	mark    string
	numbers span
}

// strip returns the text without the gutter. A number that could not be that of
// its line is content, and so is a bare one that does not follow the one before.
func (g gutter) strip(text string) string {
	lines, last := strings.Split(text, "\n"), g.numbers.start-1
	for i, line := range lines {
		number, mark, rest, ok := cutGutter(line)
		switch {
		case !ok, number < g.numbers.start-len(lines), number > g.numbers.end+len(lines):
		case strings.HasPrefix(mark, g.mark):
			lines[i], last = mark[len(g.mark):]+rest, number
		case rest == "" && (number == last+1 || number == g.numbers.start+i || number > last && number < g.numbers.end) && strings.Contains(text, g.mark):
			lines[i], last = "", number
		}
	}
	return strings.Join(lines, "\n")
}
