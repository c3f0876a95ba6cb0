// Package engine finds where a drifted edit belongs in a text and merges it there.
//
// [FindBlock] descends five rungs, each forgiving more than the last, and stops
// at the first that has a candidate. [Resolve] then applies the change and not
// the block: what the edit leaves alone keeps the file's bytes, a line that it
// changes must be in the file token for token, and added lines take the file's
// indent and line ending. Where it cannot be sure, it refuses with the file's
// real text. The package does no I/O.
package engine

import (
	"strings"

	"github.com/darn/darn/edit"
)

// A Scope limits a search. The zero Scope is the whole text.
type Scope struct {
	// FirstLine and LastLine bound the search, both included. Zero leaves that end open.
	FirstLine, LastLine int
	// WholeLines makes the old text start and end with a line, as a patch's hunk does.
	WholeLines bool
}

// A Change is an edit, or a hunk, with the lines that may be searched for it.
type Change struct {
	edit.Edit
	Scope Scope
}

// A Match is a place where the old text fits.
type Match struct {
	Rung edit.Rung `json:"rung"`
	// Forgave lists the differences that were overlooked, in words.
	Forgave   []string `json:"forgave,omitempty"`
	StartLine int      `json:"start_line"`
	EndLine   int      `json:"end_line"`
}

// A Result is a resolved edit.
type Result struct {
	// Splices turn the content given to [NewText] into the edited content.
	Splices []edit.Splice
	// Matches are the places changed: one, or several under ReplaceAll. For an
	// edit that was already applied, it is the place where the new text stands.
	Matches []Match
	// AlreadyApplied says that the text holds the change, and there are no splices.
	AlreadyApplied bool
	Warnings       []string
}

// FindBlock returns every place where e.Old fits on the first rung that has
// any, in the order of the text. It honors e.Before, e.After and e.MaxRung.
// Drift is forgiven only in lines that e.New keeps, or in any if it is empty.
func FindBlock(t *Text, e edit.Edit, scope Scope) ([]Match, error) {
	s, err := newSearch(t, e, scope)
	if err != nil {
		return nil, err
	}
	if s.old == "" {
		return nil, emptyOld()
	}
	places := s.exact()
	if len(places) == 0 {
		places = s.inLayout(s.readings())
	}
	if len(places) == 0 {
		if s.updated == "" {
			s.updated, s.read = s.old, nil
		}
		places = s.drift().places
	}
	return s.matches(places), nil
}

// Resolve locates c in t and merges it. The error is always an [*edit.Refusal].
// The caller turns c.Within and c.Anchor into the scope.
func Resolve(t *Text, c Change, _ History) (Result, error) {
	e := c.Edit
	s, err := newSearch(t, e, c.Scope)
	if err != nil {
		return Result{}, err
	}
	if s.old == "" {
		return s.fill()
	}
	s.listsFew = !e.ReplaceAll && e.Occurrence == 0 && e.Near == 0
	if result, converts := s.convertLineEndings(); converts {
		return result, nil
	}
	if places := s.exact(); len(places) > 0 {
		return s.change(places)
	}
	places := s.inLayout(s.readings())
	switch applied, sure := s.standing(places); {
	case sure:
		return s.alreadyApplied(applied), nil
	case applied != nil:
		return Result{}, s.appliedOrTwin(applied, places)
	case len(places) == 1 && places[0].reading.doubt != "":
		return Result{}, s.noMatch(driftResult{why: places[0].reading.doubt, weak: &places[0]})
	case len(places) > 0:
		return s.change(places)
	}
	d := s.drift()
	if len(d.places) > 0 {
		return s.change(d.places)
	}
	if applied := s.standingInDrift(); applied != nil {
		return s.alreadyApplied(applied), nil
	}
	return Result{}, s.noMatch(d)
}

// fill resolves an edit with an empty old text, which fits only an empty file.
func (s *search) fill() (Result, error) {
	result := Result{Matches: []Match{{Rung: edit.Exact, StartLine: 1, EndLine: 1}}}
	switch s.t.raw {
	case s.edit.New:
		result.AlreadyApplied = true
	case "":
		result.Splices = []edit.Splice{{Text: s.edit.New}}
	default:
		return Result{}, emptyOld()
	}
	return result, nil
}

// convertLineEndings resolves an edit that changes line endings and nothing
// else. They are transparent to every other edit.
func (s *search) convertLineEndings() (Result, bool) {
	old, raw := s.edit.Old, s.t.raw
	at := -1
	if s.old == s.updated && old != s.edit.New && s.scope.len() == len(s.t.lf) {
		at = strings.Index(raw, old)
	}
	if at < 0 || at != strings.LastIndex(raw, old) || old[0] == '\n' && strings.HasSuffix(raw[:at], "\r") {
		return Result{}, false
	}
	start := len(s.t.spell(raw[:at]))
	splice, _ := trimmedSplice(raw, span{at, at + len(old)}, s.edit.New)
	return Result{Splices: []edit.Splice{splice}, Matches: s.matches([]place{{span: span{start, start + len(s.old)}}})}, true
}

// change makes the edit at the places that its selectors choose.
func (s *search) change(places []place) (Result, error) {
	if applied := s.resent(places); applied != nil {
		return s.alreadyApplied(applied), nil
	}
	places, err := s.choose(places)
	if err != nil {
		return Result{}, err
	}
	var result Result
	var changed, done []place
	for _, p := range places {
		if standing, ok := s.standsOver(p); ok {
			done = append(done, standing)
			continue
		}
		splices, err := s.splicesAt(p)
		if err != nil {
			return Result{}, err
		}
		if len(splices) == 0 {
			done = append(done, p)
			continue
		}
		result.Splices, changed = append(result.Splices, splices...), append(changed, p)
	}
	if len(changed) == 0 {
		return s.alreadyApplied(done), nil
	}
	if refusal := s.placeholder(changed[0]); refusal != nil {
		return Result{}, refusal
	}
	result.Splices, result.Matches = s.t.rawSplices(result.Splices), s.matches(changed)
	result.Warnings = s.shallowWarning(changed[0])
	return result, nil
}

func (s *search) splicesAt(p place) ([]edit.Splice, error) {
	if p.reading == nil {
		return s.replace(p), nil
	}
	f, c := s.fitAt(p), p.reading.change()
	if s.t.partlyThere(f, c) {
		return nil, s.objected(p, partlyThere)
	}
	if !s.edit.Force && s.t.goesOnWithAddition(f, c) {
		return nil, s.objected(p, appended)
	}
	splices, why := s.t.merge(f, p.reading.block, c)
	if why != "" {
		return nil, s.objected(p, why)
	}
	return splices, nil
}

func (s *search) alreadyApplied(places []place) Result {
	result := Result{AlreadyApplied: true, Matches: s.matches(places[:1])}
	if s.old == s.updated {
		result.Warnings = []string{"old_string and new_string are the same"}
	}
	return result
}
