package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
)

// This file is about a place that fits, while a line number, the order of a patch or an earlier read points
// somewhere else. Someone may have changed the place that is meant, and then the one that fits is its twin.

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
	if s.edit.Near == 0 || s.edit.Force || s.edit.ReplaceAll || s.edit.Occurrence > 0 || s.distance(p) <= 0 {
		return nil
	}
	r := s.readingAt(p)
	if n := s.edit.Near - 1; n < len(s.t.lineStarts()) && r.change().gained() > 0 && strings.HasPrefix(s.t.lf[s.t.line(n).start:], r.updated) && !r.survives() {
		return &rival{span{n, n + 1}, objection(fmt.Sprintf("the result stands at line %d, where it is expected, so this may be only a twin", n+1))}
	}
	if s.distance(p) <= nearMargin {
		return nil
	}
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

// wasAnotherTwin says whether the old text had several places in the version that its author saw last, and p may
// not be the one that was meant: the edit's selector chose another there, or it has none, and only p is left.
func (s *search) wasAnotherTwin(p place, hasTwins bool) bool {
	e := s.edit
	if e.Force || e.ReplaceAll || s.named {
		return false
	}
	v := s.lastSeen()
	if v == nil {
		return false
	}
	then := s.in(v)
	then.edit = edit.Edit{Near: e.Near, Occurrence: e.Occurrence}
	found := then.exact()
	if len(found) == 0 && p.reading != nil {
		found = then.places()
	}
	if found = s.stillInScope(v, found); len(found) == 0 || len(found) == 1 && e.Occurrence != 1 {
		return false
	}
	chosen, refusal := then.choose(found)
	if refusal != nil {
		return !hasTwins && e.Near == 0
	}
	return !(&trail{lineMap: v.mapTo(s.t), s: s, lines: v.text.linesOf(chosen[0].span)}).leadsTo(p)
}

// stillInScope returns those of a version's places that would now lie in the scope.
func (s *search) stillInScope(v *known, places []place) []place {
	if s.scope.len() == len(s.t.lf) {
		return places
	}
	within := s.t.linesOf(s.scope)
	return slices.DeleteFunc(places, func(p place) bool {
		// A window ends with its landmarks, which may be the first line of the next block.
		window := v.mapTo(s.t).window(v.text.linesOf(p.span))
		return !within.overlaps(span{window.start + 1, window.end - 1})
	})
}
