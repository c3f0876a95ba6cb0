package engine

import (
	"strings"

	"github.com/darn/darn/edit"
)

// withoutSearch settles the two kinds of edit that have no site.
func (s *search) withoutSearch() (Verdict, bool) {
	if s.old == "" {
		return s.fill(), true
	}
	return s.convertLineEndings()
}

// fill resolves an edit with an empty old text, which fits only an empty file.
func (s *search) fill() Verdict {
	result := Result{Matches: []Match{{Rung: edit.Exact, StartLine: 1, EndLine: 1}}}
	switch s.t.raw {
	case s.edit.New:
		result.AlreadyApplied = true
	case "":
		result.Splices = []edit.Splice{{Text: s.edit.New}}
	default:
		return Verdict{Refusal: emptyOld()}
	}
	return Verdict{Result: result}
}

// convertLineEndings resolves an edit that changes line endings and nothing
// else. They are transparent to every other edit.
func (s *search) convertLineEndings() (Verdict, bool) {
	old, raw := s.edit.Old, s.t.raw
	at := -1
	if s.old == s.updated && old != s.edit.New && s.scope.len() == len(s.t.lf) {
		at = strings.Index(raw, old)
	}
	if at < 0 || at != strings.LastIndex(raw, old) || old[0] == '\n' && strings.HasSuffix(raw[:at], "\r") {
		return Verdict{}, false
	}
	start := len(s.t.spell(raw[:at]))
	splice, _ := trimmedSplice(raw, span{at, at + len(old)}, s.edit.New)
	return Verdict{Result: Result{Splices: []edit.Splice{splice}, Matches: s.matches([]place{{span: span{start, start + len(s.old)}}})}}, true
}

// written completes a verdict that has splices for the places.
func (s *search) written(v Verdict, places []place) Verdict {
	if refusal := s.placeholder(places[0]); refusal != nil {
		return Verdict{Refusal: refusal}
	}
	v.Matches, v.Warnings, v.places = s.matches(places), s.warnings, places
	v.Splices, v.MayMisalign = s.t.rawSplices(v.Splices), s.mayMisalign(places[0])
	return v
}

func (s *search) alreadyApplied(p place, warnings []string) Verdict {
	if s.old == s.updated {
		warnings = []string{s.say("old_string and new_string are the same")}
	}
	return Verdict{Result: Result{AlreadyApplied: true, Matches: []Match{s.match(p)}, Warnings: warnings}, places: []place{p}}
}

const (
	useForce = "; to make it again, send it with force"
	// MadeThis completes the name of a recorded write, in the warning for a change that is done.
	MadeThis = " made this change" + useForce
	// MadeThisBefore completes it in a refusal.
	MadeThisBefore = " has made this change before"
)

// howToRepeat returns the warning for a change that is done, and could be made once more.
func (at *site) howToRepeat() []string {
	switch {
	case at.history.madeBy != "":
		return []string{at.history.madeBy + MadeThis}
	case at.old.stands == byteForByte:
		return []string{"the file has this change" + useForce}
	}
	return nil
}

// mayBeDone returns where the new text stands at a site that was not ruled done, unless something speaks against it.
func (s *search) mayBeDone(site *site) *Match {
	if site.new.stands < inLayout || site.removed.echoed() {
		return nil
	}
	// Around an old text that stands, only a longer new one that fits as well says anything.
	if !site.showsResult && (len(s.updated) <= len(s.old) || site.new.rung() > site.old.rung() || s.asChange().growth() <= 0 && site.new.stands < byteForByte) {
		return nil
	}
	return new(s.match(site.new.place))
}

func (s *search) matches(places []place) []Match {
	matches := make([]Match, len(places))
	for i, p := range places {
		if i >= maxCandidates {
			p.reading = nil // how the indents differ is told of the first few only
		}
		matches[i] = s.match(p)
	}
	return matches
}

func (s *search) match(p place) Match {
	indent, lines := "", s.t.linesOf(p.span)
	if p.forgave&forgaveIndent != 0 && p.reading != nil && p.reading.block != nil {
		indent = describeIndents(s.fitAt(p).indents)
	}
	return Match{Rung: p.forgave.rung(), Forgave: p.forgave.words(indent), StartLine: lines.start + 1, EndLine: lines.end}
}
