package engine

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/text/source"
)

// A borrowing puts lines of the file in the place of lines of the edit's context.
type borrowing struct {
	ours  span
	lines []string
}

// rebase returns the edit as it would have been written from the file: its
// context is the file's and its change is its own. Such an edit differs from
// the file in layout at most, and merges as any other does.
func (d *drifter) rebase() (*reading, objection) {
	r := &reading{forgave: forgaveComments}
	var borrowings []borrowing
	for _, l := range d.drifted {
		borrowings = append(borrowings, borrowing{span{l.a, l.a + 1}, []string{source.IndentOf(d.c.oldLines[l.a]) + source.Trim(d.t.lineText(l.b))}})
		if d.missing = append(d.missing, l.a); d.ourCode(l.a) != d.theirCode(l.b) {
			r.forgave = forgaveDrift
		}
	}
	runs := d.commentRuns()
	d.covered = span{runs[0].b.start, runs[len(runs)-1].b.end}
	for i, run := range runs {
		borrowings = append(borrowings, d.borrowComments(run, i == 0, i == len(runs)-1)...)
	}
	slices.SortStableFunc(borrowings, func(p, q borrowing) int { return p.ours.start + p.ours.end - q.ours.start - q.ours.end })

	// twin[n] is the new line that old line n is, or that follows the seam above it.
	twin := make([]int, len(d.c.oldLines)+1)
	for _, l := range d.c.context() {
		twin[l.a] = l.b
	}
	for _, h := range d.c.hunks {
		if h.a.len() > 0 {
			twin[h.a.start] = h.b.start
		}
	}
	twin[len(d.c.oldLines)] = len(d.c.newLines)
	var old, updated []string
	from := link{}
	for _, b := range borrowings {
		if why := d.objectToBorrowing(b); why != "" {
			return nil, why
		}
		old = append(append(old, d.c.oldLines[from.a:b.ours.start]...), b.lines...)
		updated = append(append(updated, d.c.newLines[from.b:twin[b.ours.start]]...), b.lines...)
		from = link{b.ours.end, twin[b.ours.start] + b.ours.len()}
	}
	r.old = strings.Join(append(old, d.c.oldLines[from.a:]...), "\n")
	r.updated = strings.Join(append(updated, d.c.newLines[from.b:]...), "\n")
	return r, ""
}

func (d *drifter) objectToBorrowing(b borrowing) objection {
	if slices.Contains(d.untouched[b.ours.start:b.ours.end], false) {
		return "a comment that the edit changes is not in the file as quoted"
	}
	for _, h := range d.c.hunks {
		inside := b.ours.start < h.a.start && h.a.start < b.ours.end || h.a.start < b.ours.start && b.ours.start < h.a.end
		// Lines that only the file has may stand beside a change that goes line for line.
		beside := b.ours.len() == 0 && (h.a.start == b.ours.start || h.a.end == b.ours.start) && h.a.len() != h.b.len()
		if inside || beside {
			return "the file has other comments among the lines that the edit changes"
		}
	}
	return ""
}

// commentRuns returns the stretches without code before, between and after the lines of code, in both texts.
func (d *drifter) commentRuns() []hunk {
	end := len(d.c.oldLines)
	if d.c.oldLines[end-1] == "" {
		end--
	}
	first, last := d.like.paired.start, d.like.paired.end-1
	if len(d.code) > 0 {
		first, last = d.code[0].b, d.code[len(d.code)-1].b
	}
	from, to := link{0, d.nextCode(first-1, -1) + 1}, link{end, d.nextCode(last+1, 1)}
	if to.b < 0 {
		to.b = len(d.t.lineStarts())
	}
	var runs []hunk
	for _, l := range append(slices.Clip(d.code), to) {
		runs = append(runs, hunk{span{from.a, l.a}, span{from.b, l.b}})
		from = link{l.a + 1, l.b + 1}
	}
	return runs
}

// borrowComments returns what makes the old text's run the file's. At the ends
// of the old text, the file's run goes on beyond it.
func (d *drifter) borrowComments(run hunk, top, bottom bool) []borrowing {
	theirs := make([]string, run.b.len())
	for i := range theirs {
		theirs[i] = d.t.lineText(run.b.start + i)
	}
	ours := d.c.oldLines[run.a.start:run.a.end]
	// Only as many lines of the file as the old text has, and the rest of their comment, are under it.
	if top && !bottom {
		keep := max(0, len(theirs)-len(ours))
		for len(ours) > 0 && source.Trim(ours[0]) != "" && keep > 0 && source.Trim(theirs[keep-1]) != "" && squeezed(theirs[keep]) != squeezed(ours[0]) {
			keep--
		}
		theirs = theirs[keep:]
	}
	var borrowings []borrowing
	for _, h := range differences(mapped(ours, squeezed), mapped(theirs, squeezed)) {
		gone, come := ours[h.a.start:h.a.end], theirs[h.b.start:h.b.end]
		if outer := top && h.a.end == 0 || bottom && h.a.start == len(ours); outer || source.Trim(strings.Join(slices.Concat(gone, come), "")) == "" {
			continue
		}
		for n := h.a.start; n < h.a.end; n++ {
			d.missing = append(d.missing, run.a.start+n)
		}
		borrowings = append(borrowings, borrowing{span{run.a.start + h.a.start, run.a.start + h.a.end}, mapped(come, d.inOurIndent(run))})
	}
	return borrowings
}

// inOurIndent returns a function that shifts a line of the file as the old text is shifted beside the run.
func (d *drifter) inOurIndent(run hunk) func(string) string {
	var ours, theirs string
	for _, l := range d.like.equal {
		ours, theirs = source.IndentOf(d.c.oldLines[l.a]), source.IndentOf(d.t.lineText(l.b))
		if l.a >= run.a.start {
			break
		}
	}
	return func(line string) string {
		if rest, ok := strings.CutPrefix(line, theirs); ok && source.Trim(line) != "" {
			return ours + rest
		}
		return line
	}
}
