package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/source"
)

const (
	// driftScore is the resemblance below which a place is not tried with drift.
	driftScore = 0.5
	// driftLead is by how much the place must resemble the old text more than any other does.
	driftLead = 0.15
)

// A driftResult is what the last rung made of an edit.
type driftResult struct {
	places []place
	// why says what is wrong with the closest place, if there is one.
	why objection
	// weak is a place where the edit merges, and only its context is too little.
	weak *place
}

// drift looks for the one place where the lines that the edit changes stand as
// it says, and only their context differs.
func (s *search) drift() driftResult {
	if s.maxRung < edit.Fuzzy || s.edit.ReplaceAll || s.crowded {
		return driftResult{}
	}
	given := s.likeliest()
	likes := s.resemble(given.old)
	if len(likes) == 0 || likes[0].score < driftScore {
		return driftResult{}
	}
	d := newDrifter(s.t, given.change(), likes[0])
	r, why := d.read()
	if r == nil {
		return driftResult{why: why}
	}
	r.forgave |= given.forgave
	scope := s.t.bytesOf(d.covered)
	places := s.fits(r, span{max(scope.start, s.scope.start), min(scope.end, s.scope.end)})
	switch {
	case len(places) != 1:
		return driftResult{}
	case len(likes) > 1 && likes[1].score > likes[0].score-driftLead:
		return driftResult{why: objection(fmt.Sprintf("line %d is nearly as close", likes[1].lines.start+1))}
	}
	if line, ok := d.twin(); ok {
		return driftResult{why: objection(fmt.Sprintf("a line of old_string that is missing here stands at line %d", line+1))}
	}
	if weak := cmp.Or(d.weakness(), given.doubt); weak != "" {
		return driftResult{why: weak, weak: &places[0]}
	}
	return driftResult{places: places}
}

// A drifter holds an edit against one place that resembles it.
type drifter struct {
	t    *Text
	c    *change
	like likeness

	lexed     *source.Layout // of the old text, which starts at lexedFrom in it
	lexedFrom int
	starts    []int // of the old text's lines
	untouched []bool

	code    []link // the lines of code, one to one
	drifted []link // those that differ
	covered span   // the file's lines under the old text
	missing []int  // the old text's lines that the file does not have here
}

func newDrifter(t *Text, c *change, like likeness) *drifter {
	d := &drifter{t: t, c: c, like: like, untouched: c.untouched(), covered: like.lines}
	before := ""
	if len(like.equal) > 0 && source.Trim(strings.Join(c.oldLines[:like.equal[0].a], "")) == "" {
		before = t.preceding(t.line(like.equal[0].b).start)
	}
	d.lexed, d.lexedFrom = source.Lex(t.lang, before+c.old), len(before)
	at := 0
	for _, line := range c.oldLines {
		d.starts, at = append(d.starts, at), at+len(line)+1
	}
	return d
}

// codeOf returns a line, which starts at the offset, without the comment that ends it.
func codeOf(line string, offset int, lexed *source.Layout) string {
	end := source.SkipBlankBack(line, len(line))
	if r := lexed.At(offset + end - 1); end > 0 && r.Class.IsComment() {
		end = max(0, int(r.Start)-offset)
	}
	return source.Trim(line[:end])
}

func (d *drifter) ourCode(n int) string {
	return codeOf(d.c.oldLines[n], d.lexedFrom+d.starts[n], d.lexed)
}

func (d *drifter) theirCode(n int) string {
	return codeOf(d.t.lineText(n), d.t.line(n).start, d.t.layout())
}

// nextCode returns the file's next line of code from line n on in the given direction, or -1.
func (d *drifter) nextCode(n, step int) int {
	for ; n >= 0 && n < len(d.t.lineStarts()); n += step {
		if d.theirCode(n) != "" {
			return n
		}
	}
	return -1
}

// pairCode pairs the lines of code in order, from the weightiest one that is equal.
func (d *drifter) pairCode() bool {
	var ours []int
	for n := range d.c.oldLines {
		if d.ourCode(n) != "" {
			ours = append(ours, n)
		}
	}
	if len(ours) == 0 {
		return true
	}
	if len(d.like.equal) == 0 {
		return false
	}
	anchor := slices.MaxFunc(d.like.equal, func(p, q link) int { return len(d.ourCode(p.a)) - len(d.ourCode(q.a)) })
	above, found := slices.BinarySearch(ours, anchor.a)
	line := anchor.b
	for range above {
		line = d.nextCode(line-1, -1)
	}
	for _, n := range ours {
		if line < 0 {
			return false
		}
		d.code = append(d.code, link{n, line})
		line = d.nextCode(line+1, 1)
	}
	return found
}

// equal says whether the paired lines are the same but for layout. The old text may start and end in mid-line.
func (d *drifter) equal(l link) bool {
	ours, theirs := d.c.oldLines[l.a], d.t.lineText(l.b)
	a := aligner{t: d.t, block: newBlock(source.Trim(ours))}
	start := source.SkipBlank(d.t.lf, d.t.line(l.b).start)
	if l.a == 0 && source.IndentOf(ours) == "" && strings.HasSuffix(source.Trim(theirs), source.Trim(ours)) {
		start += len(source.Trim(theirs)) - len(source.Trim(ours))
	}
	if !a.alignFrom(start) || a.core().end > d.t.line(l.b).end {
		return false
	}
	return a.closesLine || l.a == len(d.c.oldLines)-1 && !d.t.goesOn(a.core().end)
}

// read returns the edit as it fits the place in layout, or nil and perhaps the reason.
func (d *drifter) read() (*reading, objection) {
	var why objection
	if d.pairCode() {
		if why = d.examine(); why == "" {
			return d.rebase()
		}
	}
	if d.drifted = nil; d.alreadyThere() != "" {
		return nil, why
	}
	return d.excerpt(), why
}
