package engine

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/text/source"
)

const (
	// excerptLines is how many distinctive lines in a row must match for the
	// rest of a long old text not to matter.
	excerptLines = 20
	// excerptMargin is how many of them must lie between a change and what does not match.
	excerptMargin = 3
	// excerptScore is how much of the whole old text the place must resemble.
	excerptScore = 0.85
)

// excerpt reads a long old text, whose far end was quoted from memory, as the
// run of lines around its changes that the file does have.
func (d *drifter) excerpt() *reading {
	c, equal := d.c, d.like.equal
	if d.like.score < excerptScore || len(c.hunks) == 0 {
		return nil
	}
	changed := span{c.hunks[0].a.start, c.hunks[len(c.hunks)-1].a.end}
	from, _ := slices.BinarySearchFunc(equal, changed.start, func(l link, line int) int { return l.a - line })
	if from == len(equal) {
		return nil
	}
	to := from
	for from > 0 && d.adjacent(equal[from-1], equal[from]) {
		from--
	}
	for to+1 < len(equal) && d.adjacent(equal[to], equal[to+1]) {
		to++
	}
	run := span{equal[from].a, equal[to].a + 1}
	if !run.contains(changed) || d.distinctive(run) < excerptLines ||
		!d.isMargin(span{run.start, changed.start}, span{0, run.start}) || !d.isMargin(span{changed.end, run.end}, span{run.end, len(c.oldLines)}) {
		return nil
	}
	for n, line := range c.oldLines {
		if source.Trim(line) == "" || slices.ContainsFunc(equal, func(l link) bool { return l.a == n }) {
			continue
		}
		if d.encloses(n) || d.staleName(d.ourCode(n), "") != "" {
			return nil
		}
	}
	d.covered = d.like.lines
	updated := c.newLines[run.start : len(c.newLines)-(len(c.oldLines)-run.end)]
	return &reading{old: strings.Join(c.oldLines[run.start:run.end], "\n") + "\n", updated: strings.Join(updated, "\n") + "\n", forgave: forgaveDrift}
}

// adjacent says whether only blank lines lie between two pairs of lines, in both texts.
func (d *drifter) adjacent(p, q link) bool {
	return source.Trim(strings.Join(d.c.oldLines[p.a+1:q.a], "")) == "" && source.Trim(d.t.lf[d.t.line(p.b).end:d.t.line(q.b).start]) == ""
}

func (d *drifter) distinctive(lines span) int {
	n := 0
	for _, line := range d.c.oldLines[lines.start:lines.end] {
		if says(line, distinctLine) {
			n++
		}
	}
	return n
}

// isMargin says whether enough lines match between a change and the lines that are left out, if any are.
func (d *drifter) isMargin(margin, omitted span) bool {
	return source.Trim(strings.Join(d.c.oldLines[omitted.start:omitted.end], "")) == "" || d.distinctive(margin) >= excerptMargin
}
