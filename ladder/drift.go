package ladder

import (
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
)

const (
	// driftScore is the resemblance below which a place is not tried with drift.
	driftScore = 0.5
	// driftLead is by how much the place must resemble the old text more than any other does.
	driftLead = 0.15
	// evidenceLines and evidenceWeight are the distinctive lines that must match, and their weight together.
	evidenceLines, evidenceWeight = 2, 40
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
	likes := s.resemble(s.old)
	if len(likes) == 0 || likes[0].score < driftScore {
		return driftResult{}
	}
	d := newDrifter(s.t, s.asChange(), likes[0])
	r, why := d.read()
	if r == nil {
		return driftResult{why: why}
	}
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
	if weak := d.weakness(); weak != "" {
		return driftResult{why: weak, weak: &places[0]}
	}
	return driftResult{places: places}
}

// A drifter holds an edit against one place that resembles it.
type drifter struct {
	t    *Text
	c    *change
	like likeness

	lexed     *layout // of the old text, which starts at lexedFrom in it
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
	if len(like.equal) > 0 && trim(strings.Join(c.oldLines[:like.equal[0].a], "")) == "" {
		start := t.line(like.equal[0].b).start
		before = t.lf[t.restart(start):start]
	}
	d.lexed, d.lexedFrom = lex(t.lang, before+c.old), len(before)
	at := 0
	for _, line := range c.oldLines {
		d.starts, at = append(d.starts, at), at+len(line)+1
	}
	return d
}

// codeOf returns a line, which starts at the offset, without the comment that ends it.
func codeOf(line string, offset int, lexed *layout) string {
	end := skipBlankBack(line, len(line))
	if r := lexed.at(offset + end - 1); end > 0 && r.class.isComment() {
		end = max(0, int(r.start)-offset)
	}
	return trim(line[:end])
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
	a := aligner{t: d.t, block: newBlock(trim(ours))}
	start := skipBlank(d.t.lf, d.t.line(l.b).start)
	if l.a == 0 && indentOf(ours) == "" && strings.HasSuffix(trim(theirs), trim(ours)) {
		start += len(trim(theirs)) - len(trim(ours))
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

// examine applies the rules for lines of code that differ.
func (d *drifter) examine() objection {
	for _, l := range d.code {
		if !d.equal(l) {
			d.drifted = append(d.drifted, l)
		}
	}
	for _, l := range d.drifted {
		if !d.untouched[l.a] {
			return "a line that the edit changes is not in the file as quoted"
		}
	}
	for _, l := range d.drifted {
		ours, theirs := d.ourCode(l.a), d.theirCode(l.b)
		switch {
		case squeezed(ours) == squeezed(theirs) && d.t.layout().at(d.t.line(l.b).end-1).class.isComment():
		case !similar(ours, theirs, lineSimilarity) && (d.adjoins(l.a) || d.encloses(l.a) || !similar(ours, theirs, farSimilarity)):
			return objection(fmt.Sprintf("line %d is not the line that old_string has there", l.b+1))
		case d.t.lang.declared(ours) != d.t.lang.declared(theirs):
			return objection(fmt.Sprintf("line %d has another name", l.b+1))
		case d.staleName(ours, theirs) != "":
			return objection(fmt.Sprintf("new_string uses %s, which line %d no longer has", d.staleName(ours, theirs), l.b+1))
		}
	}
	return d.alreadyThere()
}

// staleName returns a name that only the old text's line has, and that the added lines rely on.
func (d *drifter) staleName(ours, theirs string) string {
	here := tokenTexts(theirs + "\n" + d.t.bytesOf(d.like.lines).of(d.t.lf))
	for _, name := range tokenTexts(ours) {
		if !startsWord(name) || name[0] <= '9' || slices.Contains(here, name) {
			continue
		}
		for _, h := range d.c.hunks {
			if slices.Contains(tokenTexts(strings.Join(d.c.added(h), "\n")), name) {
				return name
			}
		}
	}
	return ""
}

// alreadyThere objects if a line that the edit adds stands at the place, and not because the old text has it.
func (d *drifter) alreadyThere() objection {
	reach := len(d.c.newLines) - min(len(d.c.newLines), len(d.c.oldLines)) + 1
	surplus := map[string]int{}
	for n := max(0, d.like.lines.start-reach); n < min(len(d.t.lineStarts()), d.like.lines.end+reach); n++ {
		surplus[squeezed(d.t.lineText(n))]++
	}
	for _, line := range d.c.oldLines {
		surplus[squeezed(line)]--
	}
	for _, h := range d.c.hunks {
		if slices.ContainsFunc(d.c.added(h), func(line string) bool { return says(line, distinctLine) && surplus[squeezed(line)] > 0 }) {
			return "a line that the edit adds already stands there"
		}
	}
	return ""
}

// twin returns a line elsewhere in the file that holds what the old text has and this place lacks.
func (d *drifter) twin() (int, bool) {
	here := d.t.bytesOf(d.covered)
	for _, n := range d.missing {
		line := trim(d.c.oldLines[n])
		if !says(line, distinctLine) {
			continue
		}
		for at := range d.t.plain.all(line, span{0, len(d.t.lf)}, commonClue, d.t.busy()) {
			if !here.contains(span{at, at}) && startsLine(d.t.lf, at) && endsLine(d.t.lf, at+len(line)) {
				return d.t.lineAt(at), true
			}
		}
	}
	return 0, false
}

// weakness says why the context is too little to write on, although the edit merges.
func (d *drifter) weakness() objection {
	lines, evidence, doubt, context := 0, 0, 0, false
	for n, line := range d.c.oldLines {
		if says(line, distinctLine) && !slices.Contains(d.missing, n) {
			lines, evidence, context = lines+1, evidence+weight(line), context || d.untouched[n]
		}
	}
	for _, l := range d.drifted {
		ours, theirs := d.ourCode(l.a), d.theirCode(l.b)
		if ours == theirs {
			lines, evidence = lines+1, evidence+weight(ours)
			continue
		}
		other := meansOther(ours, theirs)
		if other {
			doubt += weight(ours)
		}
		if d.encloses(l.a) || d.adjoins(l.a) && other {
			return objection(fmt.Sprintf("line %d, which bears on the change, differs", l.b+1))
		}
	}
	if lines < evidenceLines || evidence < max(evidenceWeight, doubt) || !context {
		return "too little of the context matches to be sure of the place"
	}
	return ""
}

// adjoins says whether no line of code lies between old line n and a change.
func (d *drifter) adjoins(n int) bool {
	return slices.ContainsFunc(d.c.hunks, func(h hunk) bool {
		for between := min(n+1, h.a.end); between < max(n, h.a.start); between++ {
			if says(d.ourCode(between), 1) {
				return false
			}
		}
		return true
	})
}

// encloses says whether old line n opens a block that holds a change.
func (d *drifter) encloses(n int) bool {
	depth := func(line string) int { return width(indentOf(line)) }
	outer, end := depth(d.c.oldLines[n]), n+1
	for end < len(d.c.oldLines) && (d.ourCode(end) == "" || depth(d.c.oldLines[end]) > outer) {
		end++
	}
	return slices.ContainsFunc(d.c.hunks, func(h hunk) bool {
		deeper := slices.ContainsFunc(d.c.added(h), func(line string) bool { return trim(line) != "" && depth(line) > outer })
		return h.a.start > n && (h.a.start < end && h.a.len() > 0 || h.a.start <= end && deeper)
	})
}
