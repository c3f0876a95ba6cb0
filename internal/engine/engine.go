// Package engine decides where a change belongs in a text, and merges it there.
// It does no I/O.
//
// Start with verdict.go, which says how a verdict is reached and why. The other
// files find sites (site.go, loose.go, search.go, trail.go), measure them
// (evidence.go, enclosing.go, words.go, skipped.go, origin.go), fit a quote to the file's layout (align.go), merge
// (merge.go, piece.go, and depth.go for a quote that starts inside an indent), find the hazards
// of a merge (merge_depth.go, edge.go, names.go, duplicate.go) and word refusals (refusal.go).
package engine

import "github.com/darn/darn/edit"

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
	// Index is the edit's place in its request, from 1, by which the refusal of a later one names it.
	Index int
	// Hunk makes refusals speak of a hunk, where they would name an edit's fields.
	Hunk bool
	// Named says that something besides the text, such as a line number that fits, names Scope as the place.
	Named bool
	// Resent says that other changes of its request are applied already, so that even an exact match may have a version of the change beside it.
	Resent bool
	// Support is what the rest of its patch says for it.
	Support Support
}

// Support is the evidence that a hunk draws from the others. A patch is made whole or not at all, so they all fit.
type Support int

const (
	// OtherFiles fit, so the author knew the present state of the project.
	OtherFiles Support = iota + 1
	// OtherHunks fit this file, above and below as they should.
	OtherHunks
)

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

// A Verdict is a result or a refusal, and what is left in doubt.
type Verdict struct {
	Result
	Refusal *edit.Refusal
	// MayBeDone is where the new text stands, if that was too little to call the
	// change done. The other hunks of a patch may settle it.
	MayBeDone *Match

	// MayMisalign says that the splices need [Tidy].
	MayMisalign bool

	places []place // of the matches
}

// Resolve locates c in t and merges it. The error is always an [*edit.Refusal].
// The caller turns c.Within and c.Anchor into the scope.
func Resolve(t *Text, c Change, past History) (Result, error) {
	v := Decide(t, c, past).tidied(t)
	if v.Refusal != nil {
		return Result{}, v.Refusal
	}
	return v.Result, nil
}

// FindBlock returns every place where e.Old fits on the first rung that has
// any, in the order of the text. It honors e.Before, e.After and e.MaxRung.
// Drift is forgiven only in lines that e.New keeps, or in any if it is empty.
func FindBlock(t *Text, e edit.Edit, scope Scope) ([]Match, error) {
	if e.New == "" {
		e.New = e.Old
	}
	s, refusal := newSearch(t, Change{Edit: e, Scope: scope}, nil)
	if refusal != nil {
		return nil, refusal
	}
	if s.old == "" {
		return nil, emptyOld()
	}
	if places := s.places(); len(places) > 0 {
		return s.matches(places), nil
	}
	if best := s.bestLooseSite(); best != nil && best.old.stands == loosely && best.rival == nil && best.context.doubt() == "" {
		return []Match{s.match(best.old.place)}, nil
	}
	return nil, nil
}
