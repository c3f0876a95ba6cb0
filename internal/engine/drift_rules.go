package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/internal/text/source"
)

// evidenceLines and evidenceWeight are the distinctive lines that must match, and their weight together.
const evidenceLines, evidenceWeight = 2, 40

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
		case squeezed(ours) == squeezed(theirs) && d.t.layout().At(d.t.line(l.b).end-1).Class.IsComment():
		case !similar(ours, theirs, lineSimilarity) && (d.adjoins(l.a) || d.encloses(l.a) || !similar(ours, theirs, farSimilarity)):
			return objection(fmt.Sprintf("line %d is not the line that old_string has there", l.b+1))
		case declared(d.t.lang, ours) != declared(d.t.lang, theirs), d.t.isUnderlined(l.b):
			return objection(fmt.Sprintf("line %d has another name", l.b+1))
		case d.staleName(ours, theirs) != "":
			return objection(fmt.Sprintf("new_string uses %s, which line %d no longer has", d.staleName(ours, theirs), l.b+1))
		}
	}
	return d.alreadyThere()
}

// isUnderlined says whether line n is a heading of prose by the rule under it.
func (t *Text) isUnderlined(n int) bool {
	if t.lang.Wrap != source.WrapProse || n+1 == len(t.lineStarts()) {
		return false
	}
	rule := source.Trim(t.lineText(n + 1))
	return len(rule) >= 3 && source.OneOf(rule[:1], "= - ~ ^") && strings.Trim(rule, rule[:1]) == ""
}

// staleName returns a name that only the old text's line has, and that the added lines rely on.
func (d *drifter) staleName(ours, theirs string) string {
	here := tokenTexts(theirs + "\n" + d.t.bytesOf(d.like.lines).of(d.t.lf))
	for _, name := range tokenTexts(ours) {
		if !source.StartsWord(name) || name[0] <= '9' || slices.Contains(here, name) {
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
	here := d.t.bytesOf(d.like.lines)
	for _, n := range d.missing {
		line := source.Trim(d.c.oldLines[n])
		if !says(line, distinctLine) {
			continue
		}
		for at := range d.t.plain.all(line, span{0, len(d.t.lf)}, commonClue, d.t.busy()) {
			if !here.contains(span{at, at}) && source.StartsLine(d.t.lf, at) && source.EndsLine(d.t.lf, at+len(line)) {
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
			if d.ourCode(between) != "" {
				return false
			}
		}
		return true
	})
}

// encloses says whether old line n opens a block that holds a change.
func (d *drifter) encloses(n int) bool {
	depth := func(line string) int { return source.Width(source.IndentOf(line)) }
	outer, end := depth(d.c.oldLines[n]), n+1
	for end < len(d.c.oldLines) && (d.ourCode(end) == "" || depth(d.c.oldLines[end]) > outer) {
		end++
	}
	return slices.ContainsFunc(d.c.hunks, func(h hunk) bool {
		deeper := slices.ContainsFunc(d.c.added(h), func(line string) bool { return source.Trim(line) != "" && depth(line) > outer })
		return h.a.start > n && (h.a.start < end && h.a.len() > 0 || h.a.start <= end && deeper)
	})
}
