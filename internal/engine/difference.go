package engine

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/darn/darn/internal/text/source"
)

// linesPerSide is how many lines of one stretch that differs are shown. The candidate has the rest.
const linesPerSide = 3

// difference shows how the old text differs from the file's lines. Differences
// of indent and line end are shown only where there is nothing else, or once.
func (t *Text) difference(old string, lines span) string {
	ours := strings.Split(strings.Trim(old, "\n"), "\n")
	theirs := strings.Split(strings.Trim(t.bytesOf(lines).of(t.lf), "\n"), "\n")
	plain := func(line string) string { return strings.Trim(line, " \t") }
	links := common(mapped(ours, plain), mapped(theirs, plain))
	hunks := hunksBetween(links, len(ours), len(theirs))
	spaced := 0
	for _, l := range links {
		if ours[l.a] != theirs[l.b] && (spaced == 0 && plain(ours[l.a]) != "" || len(hunks) == spaced && spaced < linesPerSide) {
			hunks, spaced = append(hunks, hunk{span{l.a, l.a + 1}, span{l.b, l.b + 1}}), spaced+1
		}
	}
	slices.SortStableFunc(hunks, func(p, q hunk) int { return p.a.start - q.a.start })
	var out strings.Builder
	for i, h := range hunks {
		gone, come := ours[h.a.start:h.a.end], theirs[h.b.start:h.b.end]
		text := showSide("-", gone, come) + showSide("+", come, gone)
		if i > 0 && out.Len()+len(text) > differenceBudget {
			fmt.Fprintf(&out, "(and %d more)\n", len(hunks)-i)
			break
		}
		out.WriteString(text)
	}
	return strings.TrimSuffix(out.String(), "\n")
}

// showSide shows one side of a difference, each line against the other side's line of that number.
func showSide(sign string, lines, others []string) string {
	var out strings.Builder
	for i, line := range lines {
		if i == linesPerSide || out.Len() > differenceBudget/3 {
			fmt.Fprintf(&out, "%s (%s more)\n", sign, count(len(lines)-i, "line"))
			break
		}
		other := line
		if i < len(others) {
			other = others[i]
		}
		focus, _ := commonEnds(line, other)
		if len(line) > 2*len(other)+lineBudget {
			focus = rarestClue(line, other)
		}
		if source.IndentOf(line) == source.IndentOf(other) || len(lines) != len(others) {
			focus, line = focus-len(source.IndentOf(line)), line[len(source.IndentOf(line)):]
		}
		fmt.Fprintf(&out, "%s %s\n", sign, clip(visible(clip(line, focus, lineBudget)), 0, 2*lineBudget))
	}
	return out.String()
}

// visible spells out what a reader could not see or could mistake: tabs, spaces
// at the ends or in a row, and characters that are invisible or look like ASCII.
func visible(line string) string {
	if line == "" {
		return "(blank line)"
	}
	var out strings.Builder
	for i := 0; i < len(line); {
		r, size := source.Decode(line[i:])
		switch {
		case r == '\t':
			out.WriteString("→")
		case r == ' ' && (i == 0 || i == len(line)-1 || source.IsSpaceByte(line[i-1]) || source.IsSpaceByte(line[i+1])):
			out.WriteString("·")
		case r != '…' && source.PlainOf(r) != "", unicode.IsMark(r), !unicode.IsPrint(r):
			fmt.Fprintf(&out, "<U+%04X>", r)
		default:
			out.WriteRune(r)
		}
		i += size
	}
	return out.String()
}
