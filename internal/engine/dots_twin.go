package engine

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/text/source"
)

// An ellipsis may hide the very line that tells a place from its twin, or the place itself, changed since.

// objectToPlace says why the one place of a part may not be the one that the quote, of which these are all the parts, means.
func (s *part) objectToPlace(p place, parts []*part) objection {
	if miss, ok := s.hiddenVersion(p); ok {
		return objection("it nearly fits at " + describeLines(miss) + " too, so this may be only a twin")
	}
	if !s.namesPlace(p, parts) {
		return "too little of the quote tells that place from a twin"
	}
	return ""
}

// namesPlace says whether the quote tells the place of one of its parts from the twin of a place that is gone. That takes
// two lines that stand only there, and more where the lines around it repeat. Where none does, one changed line is enough.
// So is the first line of a definition that the part lies in or beside.
func (s *part) namesPlace(p place, parts []*part) bool {
	here := s.t.linesOf(p.span)
	near := span{here.start - 2*pushReach, here.end + 2*pushReach}
	repeats, unique := s.t.repeatedTenths(s.t.linesAround(here, pushReach)), 0
	for _, part := range parts {
		for n, line := range part.asChange().oldLines {
			found := s.t.copiesOf(line)
			switch {
			case found.count != 1 || s.t.isImport(found.last):
			case s.t.isHead(line) && (near.holds(found.last) || s.t.blockOf(found.last).holds(here.start)):
				unique += 3
			case part == s && !s.asChange().untouched()[n] && repeats == 0 && hasWords(s.old, distinctText):
				unique += 2
			case near.holds(found.last):
				unique++
			}
		}
	}
	return unique >= 2+repeats/3
}

// isHead says whether a line starts a function, type, test or section.
func (t *Text) isHead(line string) bool {
	return source.Defines(line) || isSignature(line) || t.lang.OwnName(source.Trim(line)) != "" || t.lang.SectionLevel(line) > 0
}

// isSignature says whether a line starts a method in a language that has no keyword for that.
func isSignature(line string) bool {
	head, _, _ := strings.Cut(line, "(")
	return strings.HasSuffix(source.Squeezed(line), "){") && !source.IsCondition(line) && !strings.ContainsAny(head, "=.") && hasName(head)
}

// blockOf returns the lines of the block that line n opens.
func (t *Text) blockOf(n int) span {
	end, _ := BlockEnd(t, n+1)
	return span{n, end - 1}
}

// hiddenVersion returns a near miss of the part among the lines that an ellipsis may stand for. Context that stands once rules it out.
func (s *part) hiddenVersion(p place) (span, bool) {
	c := s.asChange()
	if !hasWords(s.old, 1) || slices.ContainsFunc(c.context(), func(k link) bool { return s.t.copiesOf(c.oldLines[k.a]).count == 1 }) {
		return span{}, false
	}
	quote, here, within := strings.Split(strings.TrimSuffix(s.old, "\n"), "\n"), s.t.linesOf(p.span), s.t.linesOf(s.scope)
	for _, first := range s.t.linesAround(here, closerReach) {
		if m, ok := s.t.oneLineOff(quote, first); ok && within.contains(m.span) && !m.overlaps(here) && planOf(m.indents) == asQuoted {
			return m.span, true
		}
	}
	return span{}, false
}
