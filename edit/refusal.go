package edit

import (
	"fmt"
	"strings"
)

// A Refusal is an error that says why darn did not act, with what the caller
// needs to try again. Find it with errors.As, or all of them with [Refusals].
type Refusal struct {
	Code Code `json:"code"`
	// Path is the file concerned, relative to the root where it is inside it.
	Path string `json:"path,omitempty"`
	// Edit is the index of the refused edit or hunk among those of its operation.
	Edit int `json:"edit"`
	// Op is the index of that operation among those of its request.
	Op int `json:"op_index,omitempty"`
	// Line is the line that Message is about: of the patch, of the
	// configuration, or of the file as it would have been.
	Line int `json:"line,omitempty"`
	// Message is one line.
	Message string `json:"message"`
	// Next is the step to take.
	Next string `json:"next,omitempty"`
	// Candidates are the places that might have been meant, best first.
	Candidates []Candidate `json:"candidates,omitempty"`
	// Difference shows how the old text ("-") differs from the best candidate
	// ("+"), with invisible characters made visible.
	Difference string `json:"difference,omitempty"`
	// Suggestion is a merge whose place was too weakly identified to be written unchecked.
	Suggestion *Pair `json:"suggestion,omitempty"`
	// OtherFile is another file that holds the old text.
	OtherFile string `json:"other_file,omitempty"`
	// Gate is the gate that failed or could not run.
	Gate string `json:"gate,omitempty"`
}

// A Candidate is a place in a file, with its real text.
type Candidate struct {
	// Path is set when the candidates of one refusal may lie in several files.
	Path      string `json:"path,omitempty"`
	StartLine int    `json:"start_line"`
	EndLine   int    `json:"end_line"`
	// Column, in code points from 1, is set for a name.
	Column int `json:"column,omitempty"`
	// Symbol is the enclosing function, type, heading or key.
	Symbol string `json:"symbol,omitempty"`
	// Text is the lines as they stand in the file, spelled with "\n".
	Text string `json:"text"`
	// Clipped says that Text is only a part of the lines: a long candidate is never echoed whole.
	Clipped bool `json:"clipped,omitempty"`
	// NearbyLine and NearbyText are the nearest line that tells the candidate from others with the same text.
	NearbyLine int    `json:"nearby_line,omitempty"`
	NearbyText string `json:"nearby_text,omitempty"`
	// Occurrence is the [Edit.Occurrence] that picks this candidate of an [Ambiguous] refusal.
	Occurrence int `json:"occurrence,omitempty"`
}

// A Pair is an edit that an exact, unique-match editor accepts.
type Pair struct {
	Old string `json:"old_string"`
	New string `json:"new_string"`
}

// Refuse returns a refusal with a formatted message.
func Refuse(code Code, format string, args ...any) *Refusal {
	return &Refusal{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Error returns one line that starts with the code.
func (r *Refusal) Error() string {
	parts := []string{string(r.Code)}
	if r.Path != "" {
		parts = append(parts, r.Path)
	}
	return strings.Join(append(parts, r.Message), ": ")
}

// Refusals returns every refusal that err wraps or joins, in order.
func Refusals(err error) []*Refusal {
	switch e := err.(type) { //nolint:errorlint // walks the whole tree, where errors.As stops at the first
	case *Refusal:
		return []*Refusal{e}
	case interface{ Unwrap() error }:
		return Refusals(e.Unwrap())
	case interface{ Unwrap() []error }:
		var all []*Refusal
		for _, inner := range e.Unwrap() {
			all = append(all, Refusals(inner)...)
		}
		return all
	}
	return nil
}
