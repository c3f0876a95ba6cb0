package engine

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/text/source"
)

const (
	partlyThere objection = "some of the lines that it adds already stand there"
	appended    objection = "the file's line already goes on with what it appends"
)

// distinctBlock is the weight from which several lines are not meant twice in a row, as a short error check may be.
const distinctBlock = 4 * distinctText

// goesOnWithAddition says whether the edit only appends to a line that goes on so in the file.
// However short, that is more likely an earlier sending than meant twice.
func (t *Text) goesOnWithAddition(f *fit, c *change) bool {
	addition, appends := strings.CutPrefix(source.Trim(c.updated), source.Trim(c.old))
	return appends && says(addition, 1) && !strings.Contains(addition, "\n") && strings.HasPrefix(t.lf[f.core().end:], addition)
}

// partlyThere says whether lines that the edit adds at an end of its match are, for the most part, the file's next ones.
func (t *Text) partlyThere(f *fit, c *change) bool {
	if len(c.hunks) == 0 {
		return false
	}
	if t.fitsInsideAddition(f, c) {
		return true
	}
	lines := t.linesOf(f.core())
	first, last := c.hunks[0], c.hunks[len(c.hunks)-1]
	above := slices.Clone(c.added(first))
	slices.Reverse(above)
	added := 0
	for _, h := range c.hunks {
		added += weight(strings.Join(c.added(h), ""))
	}
	return last.a.len() == 0 && source.Trim(strings.Join(c.oldLines[last.a.end:], "")) == "" && t.follows(c.added(last), added, lines.end, 1) ||
		first.a.len() == 0 && source.Trim(strings.Join(c.oldLines[:first.a.start], "")) == "" && t.follows(above, added, lines.start-1, -1)
}

// fitsInsideAddition says whether several lines that the edit inserts stand in the file, and the old text fits partly on them.
func (t *Text) fitsInsideAddition(f *fit, c *change) bool {
	core := f.core()
	for _, h := range slices.Compact([]hunk{c.hunks[0], c.hunks[len(c.hunks)-1]}) {
		added := source.Trim(strings.Join(c.added(h), "\n"))
		if h.a.len() > 0 || !strings.Contains(added, "\n") || !says(added, distinctBlock) || strings.Contains(squeezed(c.old), squeezed(added)) {
			continue
		}
		if slices.ContainsFunc(t.fitsAround(added, core), func(p place) bool { return p.overlaps(core) }) {
			return true
		}
	}
	return false
}

// follows says whether the added lines are the file's, from the given line on in the given
// direction: most of several lines, or a good part of the total weight that the edit adds.
func (t *Text) follows(added []string, total, line, step int) bool {
	if t.doubles(added, line) {
		return true
	}
	there, lines := 0, 0
	for _, text := range added {
		if source.Trim(text) == "" {
			continue
		}
		for line >= 0 && line < len(t.lineStarts()) && source.Trim(t.lineText(line)) == "" {
			line += step
		}
		if line < 0 || line >= len(t.lineStarts()) || squeezed(t.lineText(line)) != squeezed(text) {
			break
		}
		there, lines, line = there+weight(text), lines+1, line+step
	}
	return there >= distinctLine && 2*there > weight(strings.Join(added, "")) && (lines > 1 || 3*there > total)
}

// doubles says whether one run of added statements holds the file's line beside
// it. A line that opens or continues something is often the same in its siblings.
func (t *Text) doubles(added []string, line int) bool {
	if line < 0 || line >= len(t.lineStarts()) {
		return false
	}
	text := source.Trim(t.lineText(line))
	level := !slices.ContainsFunc(added, func(a string) bool { return source.Trim(a) == "" || source.IndentOf(a) != source.IndentOf(added[0]) })
	return level && says(text, 2*distinctLine) && !opensBlock(text) && text[0] != '@' && slices.Contains(mapped(added, source.Trim), text)
}
