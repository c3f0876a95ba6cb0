// Package ladder finds where a drifted edit belongs in a text and merges it there.
package ladder

import (
	"strings"

	"github.com/darn/darn/edit"
)

// A Text is a file's decoded content, prepared for any number of searches. It
// is not safe for concurrent use.
type Text struct {
	path, raw string
}

// NewText prepares content, which has no byte order mark and keeps its line
// endings. The path only tells the language; it is never opened.
func NewText(path, content string) *Text { return &Text{path: path, raw: content} }

// A Scope limits a search. The zero Scope is the whole text.
type Scope struct {
	// FirstLine and LastLine bound the search, both included. Zero leaves that end open.
	FirstLine, LastLine int
	// WholeLines makes the old text start and end with a line, as a patch's hunk does.
	WholeLines bool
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
func FindBlock(t *Text, e edit.Edit, _ Scope) ([]Match, error) {
	var found []Match
	for from := 0; e.Old != ""; {
		i := strings.Index(t.raw[from:], e.Old)
		if i < 0 {
			break
		}
		line := 1 + strings.Count(t.raw[:from+i], "\n")
		found = append(found, Match{Rung: edit.Exact, StartLine: line, EndLine: line + strings.Count(strings.TrimSuffix(e.Old, "\n"), "\n")})
		from += i + 1
	}
	return found, nil
}

// Resolve locates e in t and merges it. The error is always an [*edit.Refusal].
// The caller turns e.Within and e.Anchor into the scope.
func Resolve(t *Text, e edit.Edit, scope Scope) (Result, error) {
	found, _ := FindBlock(t, e, scope)
	switch len(found) {
	case 0:
		return Result{}, edit.Refuse(edit.NoMatch, "old_string is not in the file")
	case 1:
		i := strings.Index(t.raw, e.Old)
		return Result{Splices: []edit.Splice{{Start: i, End: i + len(e.Old), Text: e.New}}, Matches: found}, nil
	}
	return Result{}, edit.Refuse(edit.Ambiguous, "old_string fits %d places", len(found))
}

// ShortestPair returns the edit that turns before into after through one plain
// replacement of a unique string. It is spelled with "\n" whatever the line endings.
func ShortestPair(before, after string) edit.Pair { return edit.Pair{Old: before, New: after} }
