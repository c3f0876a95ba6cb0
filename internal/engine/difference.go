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

// difference shows how the old text differs from the file's lines: each quoted line
// that the file has in another way with that line, and the lines that only one has.
// Where only indents or line ends differ, a few lines stand for all.
func (s *search) difference(old string, lines span) string {
	ours := strings.Split(strings.TrimSuffix(old, "\n"), "\n")
	like := compareLines(printsOfLines(ours), printsOf(lines, s.t.lineText))
	var worded, spaced []string
	from := link{0, lines.start}
	for _, l := range append(like.pairs, link{len(ours), lines.end}) {
		gone, come := ours[from.a:l.a], make([]string, 0, l.b-from.b)
		for n := from.b; n < l.b; n++ {
			come = append(come, s.t.lineText(n))
		}
		// Beyond the first and the last pair, the file's lines have nothing to do with the quote's.
		inner := from.a > 0 && l.a < len(ours)
		if !inner && len(like.pairs) > 0 {
			come = nil
		}
		if text := showSide("-", withText(gone)) + showSide("+", withText(come)); text != "" {
			worded = append(worded, text)
		} else if inner && len(gone) != len(come) {
			spaced = append(spaced, showSide("-", gone)+showSide("+", come))
		}
		if from = (link{l.a + 1, l.b + 1}); l.a == len(ours) || ours[l.a] == s.t.lineText(l.b) {
			continue
		}
		if theirs := s.t.lineText(l.b); strings.Trim(ours[l.a], " \t") == strings.Trim(theirs, " \t") {
			spaced = append(spaced, showPair(ours[l.a], theirs))
		} else {
			worded = append(worded, showPair(ours[l.a], theirs))
		}
	}
	if len(worded) == 0 {
		worded = spaced[:min(len(spaced), linesPerSide)]
	}
	var out strings.Builder
	for i, text := range worded {
		if i > 0 && out.Len()+len(text) > differenceBudget {
			fmt.Fprintf(&out, "(and %d more)\n", len(worded)-i)
			break
		}
		out.WriteString(text)
	}
	return strings.TrimSuffix(out.String(), "\n")
}

func withText(lines []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), source.IsEmpty)
}

// showPair shows two versions of a line, whole unless they are very long. Blanks are spelled out where they differ.
func showPair(ours, theirs string) string {
	show := func(sign, line, other string) string {
		focus, _ := commonEnds(line, other)
		if len(line) > 2*len(other)+lineBudget {
			focus = rarestClue(line, other)
		}
		indent := ""
		if source.IndentOf(line) == source.IndentOf(other) && len(line) <= lineBudget {
			indent = source.IndentOf(line)
		}
		return sign + " " + indent + clip(visible(clip(line[len(indent):], focus, lineBudget), clip(other, focus, lineBudget)), 0, 2*lineBudget) + "\n"
	}
	return show("-", ours, theirs) + show("+", theirs, ours)
}

// showSide shows lines that only the quote has, or only the file.
func showSide(sign string, lines []string) string {
	var out strings.Builder
	for i, line := range lines {
		if i == linesPerSide || out.Len() > differenceBudget/3 {
			fmt.Fprintf(&out, "%s (%s more)\n", sign, count(len(lines)-i, "line"))
			break
		}
		indent := source.IndentOf(clip(line, 0, lineBudget))
		shown := clip(line[len(indent):], 0, lineBudget)
		fmt.Fprintf(&out, "%s %s%s\n", sign, indent, clip(visible(shown, shown), 0, 2*lineBudget))
	}
	return out.String()
}

// visible spells out what a reader could not see or could mistake: tabs, spaces
// at the ends or in a row, invisible characters, and those that look like ASCII, unless the other version of the line has them as often.
func visible(line, other string) string {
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
		case !unicode.IsPrint(r), (r != '…' && source.PlainOf(r) != "" || unicode.IsMark(r)) && strings.Count(line, string(r)) != strings.Count(other, string(r)):
			fmt.Fprintf(&out, "<U+%04X>", r)
		default:
			out.WriteRune(r)
		}
		i += size
	}
	return out.String()
}
