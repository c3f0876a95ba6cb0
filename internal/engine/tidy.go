package engine

import (
	"go/format"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/linediff"
	"github.com/darn/darn/internal/text/source"
)

const (
	// maxTidied bounds the declaration that is formatted, which costs about a tenth of a microsecond a byte.
	maxTidied = 64 << 10
	// tidyRounds bounds how often the bytes of a text are formatted, so that many edits do not cost edits times size.
	tidyRounds = 8
)

// tidied returns the verdict with the splices of a heal made tidy.
func (v Verdict) tidied(t *Text) Verdict {
	if v.MayMisalign {
		v.Splices = Tidy(t, v.Splices)
	}
	return v
}

// mayMisalign says whether a change was spaced by gofmt for other lines than the file has at the
// place. Any other heal keeps the spacing of the new text, tidy or not, as an exact edit does.
func (s *search) mayMisalign(p place) bool {
	if s.t.lang.Wrap != source.WrapGo || p.forgave&(forgaveSpacing|forgaveUneven|forgaveDrift) == 0 || s.asChange().leavesColumn() {
		return false
	}
	// Lines that the file has lined up, and the quote has not, show that gofmt never saw the quote.
	ours, lines := strings.Split(s.old, "\n"), s.t.linesOf(p.span)
	for n := 1; n < min(len(ours), lines.len()); n++ {
		above, here := s.t.lineText(lines.start+n-1), s.t.lineText(lines.start+n)
		same := source.Squeezed(above) == source.Squeezed(ours[n-1]) && source.Squeezed(here) == source.Squeezed(ours[n])
		if same && column(above) == column(here) && column(ours[n-1]) != column(ours[n]) {
			return false
		}
	}
	return true
}

// leavesColumn says whether a changed line is padded, and has left the column of the one above or below. Then gofmt never saw the new text.
func (c *change) leavesColumn() bool {
	return slices.ContainsFunc(c.hunks, func(h hunk) bool {
		if h.a.len() != 1 || h.b.len() != 1 || !strings.Contains(source.Trim(c.newLines[h.b.start]), "  ") {
			return false
		}
		was := column(c.oldLines[h.a.start])
		sharedIt := func(n int) bool { return n >= 0 && n < len(c.oldLines) && column(c.oldLines[n]) == was }
		return column(c.newLines[h.b.start]) != was && (sharedIt(h.a.start-1) || sharedIt(h.a.end))
	})
}

// column returns where the second field of a line starts, counted from its indent.
func column(line string) int {
	line = source.Trim(line)
	_, rest, _ := strings.Cut(line, " ")
	return len(line) - len(strings.TrimLeft(rest, " "))
}

// Tidy keeps Go that gofmt left alone that way. gofmt lines up the fields and
// comments of neighboring lines, so a healed line, which was spaced for other
// neighbors, may need other gaps or give them others. Only such blanks change.
func Tidy(t *Text, splices []edit.Splice) []edit.Splice {
	if t.lang.Wrap != source.WrapGo || len(t.raw) != len(t.lf) || t.loneCR || len(splices) == 0 {
		return splices
	}
	var tidy []edit.Splice
	for len(splices) > 0 && t.tidied <= tidyRounds*len(t.lf) {
		around, n := t.declarationsAround(span{splices[0].Start, splices[0].End}), 1
		for ; n < len(splices) && splices[n].Start <= around.end; n++ {
			if splices[n].End >= around.end {
				around.end = t.declarationsAround(span{splices[n].Start, splices[n].End}).end
			}
		}
		t.tidied += around.len()
		tidy, splices = append(tidy, t.tidyWithin(around, splices[:n])...), splices[n:]
	}
	return append(tidy, splices...)
}

// tidyWithin tidies the splices of some whole declarations.
func (t *Text) tidyWithin(around span, splices []edit.Splice) []edit.Splice {
	if around.len() > maxTidied {
		return splices
	}
	local := slices.Clone(splices)
	for i := range local {
		local[i].Start, local[i].End = local[i].Start-around.start, local[i].End-around.start
	}
	before := around.of(t.lf)
	after, err := edit.Apply(before, local)
	if err != nil {
		return splices
	}
	tidy, err := format.Source([]byte(after))
	// A change that gofmt would take back is untidy on purpose. Without it, the edit would be called made.
	if err != nil || string(tidy) == after || string(tidy) == before || !slices.Equal(strings.Fields(string(tidy)), strings.Fields(after)) {
		return splices
	}
	if was, err := format.Source([]byte(before)); err != nil || string(was) != before {
		return splices
	}
	splices = linediff.Diff(before, string(tidy))
	for i := range splices {
		splices[i].Start, splices[i].End = splices[i].Start+around.start, splices[i].End+around.start
	}
	return splices
}

// declarationsAround widens the bytes to whole top-level declarations, which start at the margin after a blank line.
func (t *Text) declarationsAround(bytes span) span {
	startsOne := func(n int) bool {
		line := t.lineText(n)
		return t.lineText(n-1) == "" && (source.StartsWord(line) || strings.HasPrefix(line, "/")) && t.layout().Between(t.line(n).start) == source.Code && !strings.HasSuffix(line, ":")
	}
	first, next := t.lineAt(max(0, bytes.start-1)), t.lineAt(bytes.end)+2
	for first > 0 && !startsOne(first) {
		first--
	}
	for next < len(t.lineStarts()) && !startsOne(next) {
		next++
	}
	if next >= len(t.lineStarts()) {
		return span{t.line(first).start, len(t.lf)}
	}
	return t.bytesOf(span{first, next - 1})
}
