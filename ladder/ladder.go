// Package ladder finds where a drifted edit belongs in a text and merges it there.
//
// [FindBlock] descends five rungs, each forgiving more than the last, and stops
// at the first that has a candidate. [Resolve] then applies the change and not
// the block: what the edit leaves alone keeps the file's bytes, a line that it
// changes must be in the file token for token, and added lines take the file's
// indent and line ending. Where it cannot be sure, it refuses with the file's
// real text. The package does no I/O.
package ladder

import (
	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
)

// A Text is a file's decoded content, prepared for any number of searches. It
// is not safe for concurrent use.
type Text = engine.Text

// A Scope limits a search to the lines from FirstLine to LastLine, both
// included; zero leaves that end open. WholeLines makes the old text start and
// end with a line, as a patch's hunk does. The zero Scope is the whole text.
type Scope = engine.Scope

// A Match is a place where the old text fits: its StartLine and EndLine, its
// Rung, and in Forgave the differences that were overlooked, in words.
type Match = engine.Match

// A Result is a resolved edit. Its Splices turn the content given to [NewText]
// into the edited content, and its Matches are the places changed. With
// AlreadyApplied there are no splices, and the match is where the new text
// stands. Warnings are for the author of the edit.
type Result = engine.Result

// NewText prepares content, which has no byte order mark and keeps its line
// endings. The path only tells the language; it is never opened.
func NewText(path, content string) *Text { return engine.NewText(path, content) }

// FindBlock returns every place where e.Old fits on the first rung that has
// any, in the order of the text. It honors e.Before, e.After and e.MaxRung.
// Drift is forgiven only in lines that e.New keeps, or in any if it is empty.
func FindBlock(t *Text, e edit.Edit, scope Scope) ([]Match, error) {
	return engine.FindBlock(t, e, scope)
}

// Resolve locates e in t and merges it. The error is always an [*edit.Refusal].
// The caller turns e.Within and e.Anchor into the scope.
func Resolve(t *Text, e edit.Edit, scope Scope) (Result, error) {
	return engine.Resolve(t, engine.Change{Edit: e, Scope: scope}, nil)
}

// ShortestPair returns the edit that turns before into after through one plain
// replacement of a unique string. It is spelled with "\n" whatever the line
// endings, and is as short as uniqueness allows without cutting a word.
//
// Builtin editors trim the end of a line of the new string, and take an empty
// one to remove a newline too, so neither string ends in a space or is empty
// where that can be helped.
func ShortestPair(before, after string) edit.Pair { return engine.ShortestPair(before, after) }
