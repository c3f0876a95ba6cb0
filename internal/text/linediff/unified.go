package linediff

import (
	"fmt"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/textfile"
)

// A Hunk is a splice of whole lines, with its place in both texts.
type Hunk struct {
	edit.Splice
	// OldLine and NewLine are its first line in each text, or the line that follows if it has none there.
	OldLine, NewLine int
	Removed, Added   int
}

// Hunks numbers the splices that [Diff] returned for a.
func Hunks(a string, splices []edit.Splice) []Hunk {
	hunks := make([]Hunk, len(splices))
	at, oldLine, newLine := 0, 1, 1
	for i, s := range splices {
		kept := textfile.CountLines(a[at:s.Start])
		h := Hunk{s, oldLine + kept, newLine + kept, textfile.CountLines(a[s.Start:s.End]), textfile.CountLines(s.Text)}
		hunks[i], at, oldLine, newLine = h, s.End, h.OldLine+h.Removed, h.NewLine+h.Added
	}
	return hunks
}

// contextLines is what git shows around a change.
const contextLines = 3

// Unified spells the hunks of a as a unified diff without file names. It stops
// at about limit bytes, says so in a last line, and reports that it did.
func Unified(a string, hunks []Hunk, limit int) (diff string, clipped bool) {
	out := printer{limit: limit}
	for len(hunks) > 0 && !out.clipped {
		n := 1
		for n < len(hunks) && hunks[n].OldLine-(hunks[n-1].OldLine+hunks[n-1].Removed) <= 2*contextLines {
			n++
		}
		out.group(a, hunks[:n])
		hunks = hunks[n:]
	}
	if out.clipped {
		out.WriteString("... (the rest of the diff is left out)\n")
	}
	return out.String(), out.clipped
}

type printer struct {
	strings.Builder
	limit   int
	clipped bool
}

// group prints hunks that share their context.
func (p *printer) group(a string, hunks []Hunk) {
	first, last := hunks[0], hunks[len(hunks)-1]
	start, above := first.Start, 0
	for ; above < contextLines && start > 0; above++ {
		for start--; !startsLine(a, start); {
			start--
		}
	}
	_, tail := textfile.LineSpan(a[last.End:], 1, contextLines)
	around := above + textfile.CountLines(a[last.End:last.End+tail])
	if p.Len() >= p.limit {
		p.clipped = true
		return
	}
	fmt.Fprintf(p, "@@ -%s +%s @@\n",
		span(first.OldLine-above, last.OldLine+last.Removed-first.OldLine+around),
		span(first.NewLine-above, last.NewLine+last.Added-first.NewLine+around))
	for _, h := range hunks {
		p.lines(' ', a[start:h.Start])
		p.lines('-', a[h.Start:h.End])
		p.lines('+', h.Text)
		start = h.End
	}
	p.lines(' ', a[start:start+tail])
}

func span(line, count int) string {
	switch count {
	case 0:
		return fmt.Sprintf("%d,0", line-1)
	case 1:
		return fmt.Sprint(line)
	}
	return fmt.Sprintf("%d,%d", line, count)
}

func (p *printer) lines(mark byte, text string) {
	for _, line := range textfile.Lines(text) {
		if p.clipped = p.clipped || p.Len()+len(line) > p.limit; p.clipped {
			return
		}
		p.WriteByte(mark)
		p.WriteString(line)
		switch line[len(line)-1] {
		case '\n':
		case '\r':
			p.WriteByte('\n')
		default:
			p.WriteString("\n\\ No newline at end of file\n")
		}
	}
}
