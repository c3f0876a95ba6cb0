package engine

import (
	"fmt"
	"strings"
)

// This file is about a place that fits, while a line number or the order of a patch points somewhere else.
// If the quote nearly stands there, someone has changed the place that is meant, and the one that fits is its twin.

// LineSlack is how many lines from its number a change is expected.
const LineSlack = 10

// NearMisses returns the places in the scope that have all of the lines but one, or have them with others in between.
func NearMisses(t *Text, lines string, scope Scope) (found []Match) {
	// Only selectors are refused, and none is given.
	s, _ := newSearch(t, Change{Scope: scope}, nil)
	size := len(withText(strings.Split(lines, "\n")))
	for _, like := range s.resemble(t.spell(lines)) {
		isWhole := len(like.equal) == size && like.paired.len() == like.pairs[size-1].a-like.pairs[0].a+1
		if like.score >= akin && len(like.equal) >= size-1 && !isWhole {
			found = append(found, Match{StartLine: like.paired.start + 1, EndLine: like.paired.end})
		}
	}
	return found
}

// rivalAtNear returns a near miss of either text that is clearly closer to the Near line than a place of the old one is, or nil.
func (s *search) rivalAtNear(p place) *rival {
	if s.edit.Near == 0 || s.edit.Force || s.edit.ReplaceAll || s.edit.Occurrence > 0 || s.distance(p) <= nearMargin {
		return nil
	}
	r := s.readingAt(p)
	for _, text := range []string{r.old, r.updated} {
		for _, m := range NearMisses(s.t, text, Scope{FirstLine: s.edit.Near - LineSlack, LastLine: s.edit.Near + strings.Count(text, "\n") + LineSlack}) {
			lines := span{m.StartLine - 1, m.EndLine}
			if miss := (place{span: s.t.bytesOf(lines)}); s.scope.overlaps(miss.span) && !miss.overlaps(p.span) && s.clearlyCloser(miss, p) {
				return &rival{lines, objection(fmt.Sprintf("it nearly fits at %s, where it is expected, so this may be only a twin", describeLines(lines)))}
			}
		}
	}
	return nil
}
