package engine

import (
	"fmt"
	"slices"

	"github.com/darn/darn/edit"
)

// nearMargin is how many lines beyond twice the winner's distance the runner-up
// must be for Near to choose: line numbers that agents give are often a little off.
const nearMargin = 3

// narrow sets the bytes to search from the scope and the edit's markers.
func (s *search) narrow(scope Scope) *edit.Refusal {
	e := s.edit
	switch {
	case e.Near < 0 || e.Occurrence < 0:
		return edit.Refuse(edit.Malformed, "near and occurrence count from 1")
	case e.ReplaceAll && e.Occurrence > 0:
		return edit.Refuse(edit.Malformed, "give replace_all or occurrence, not both")
	}
	s.scope = span{0, len(s.t.lf)}
	if scope.FirstLine > 1 {
		s.scope.start = len(s.t.lf)
		if scope.FirstLine <= len(s.t.lineStarts()) {
			s.scope.start = s.t.line(scope.FirstLine - 1).start
		}
	}
	if scope.LastLine > 0 && scope.LastLine < len(s.t.lineStarts()) {
		s.scope.end = max(s.scope.start, s.t.line(scope.LastLine).start)
	}
	// A marker that stands in several places gives the widest scope that it could mean.
	if e.After != "" {
		found, err := s.marker("after", e.After)
		if err != nil {
			return err
		}
		s.scope.start = min(found[0].end, s.scope.end)
	}
	if e.Before != "" {
		found, err := s.marker("before", e.Before)
		if err != nil {
			return err
		}
		s.scope.end = max(found[len(found)-1].start, s.scope.start)
	}
	return nil
}

// marker finds the text of a before or after selector.
func (s *search) marker(name, text string) ([]place, *edit.Refusal) {
	m := &search{t: s.t, old: s.t.spell(text), scope: s.scope, maxRung: s.maxRung}
	found := m.places()
	switch {
	case len(found) == 0:
		refusal := edit.Refuse(edit.NoMatch, "the `%s` text is not in the file%s", name, s.whereSearched())
		refusal.Candidates = s.t.candidates(linesOfLikes(m.resemble(m.old)), m.old)
		refusal.Next = fmt.Sprintf("Quote `%s` from the file, or leave it out.", name)
		return nil, refusal
	case len(found) > 1 && (s.edit.ReplaceAll || s.edit.Occurrence > 0):
		refusal := m.ambiguous(found)
		refusal.Message = fmt.Sprintf("the `%s` text stands in %d places", name, len(found))
		refusal.Next = fmt.Sprintf("Give an `%s` text that stands once.", name)
		return nil, refusal
	}
	return found, nil
}

// choose returns the places to change.
func (s *search) choose(places []place) ([]place, *edit.Refusal) {
	e := s.edit
	switch {
	case s.crowded && e.ReplaceAll:
		return nil, edit.Refuse(edit.TooLarge, "old_string fits too many places to change them all at once")
	case s.crowded:
	case e.ReplaceAll:
		return apart(places), nil
	case e.Occurrence > len(places):
		refusal := s.ambiguous(places)
		refusal.Code, refusal.Message = edit.NoMatch, fmt.Sprintf("there is no occurrence %d: old_string fits %s", e.Occurrence, count(len(places), "place"))
		return nil, refusal
	case e.Occurrence > 0:
		return places[e.Occurrence-1 : e.Occurrence], nil
	case len(places) == 1:
		return places, nil
	case e.Near > 0:
		if closest := s.byDistance(places); s.clearlyCloser(places[closest[0]], places[closest[1]]) {
			return places[closest[0] : closest[0]+1], nil
		}
	}
	return nil, s.ambiguous(places)
}

// byDistance returns the indexes of the few places closest to the Near line, or else of the first few.
func (s *search) byDistance(places []place) []int {
	around := 0
	if s.edit.Near > 0 {
		around, _ = slices.BinarySearchFunc(places, s.edit.Near-1, func(p place, line int) int { return s.t.lineAt(p.start) - line })
	}
	var order []int
	for i := max(0, around-maxCandidates); i < min(len(places), around+maxCandidates); i++ {
		order = append(order, i)
	}
	if s.edit.Near > 0 {
		slices.SortStableFunc(order, func(i, j int) int { return s.distance(places[i]) - s.distance(places[j]) })
	}
	return order[:min(len(order), maxCandidates)]
}

// distance returns the lines from the Near line to the place: 0 inside it, and -1 if it starts there.
func (s *search) distance(p place) int {
	near, lines := s.edit.Near-1, s.t.linesOf(p.span)
	if lines.start == near {
		return -1
	}
	return max(lines.start-near, near-(lines.end-1), 0)
}

func (s *search) clearlyCloser(p, q place) bool {
	first, second := s.distance(p), s.distance(q)
	return first <= 0 && second > first || second >= 2*max(0, first)+nearMargin
}
