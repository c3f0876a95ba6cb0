package workspace

import (
	"context"
	"errors"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/ladder"
)

// A refusedEdit is the error of an edit, with the content that its candidates are places in.
type refusedEdit struct {
	error
	base edit.Digest
}

func (e *refusedEdit) Unwrap() error { return e.error }

// A RetryRequest finishes a refused edit at one of the refusal's candidates.
type RetryRequest struct {
	// EditRequest is the request that was refused, and Refused the error that [Workspace.Edit] returned for it.
	EditRequest
	Refused error `json:"-"`
	// Candidate counts from 1.
	Candidate int `json:"candidate"`
	// Replacement, if set, is new text for the whole lines of a candidate that the old text does not fit.
	Replacement *string `json:"replacement,omitempty"`
}

// Retry makes the edit at the chosen candidate, if the file is still as it was
// when the edit was refused. The choice settles the place and nothing else: where
// the lines to change differ from the file's, it takes a Replacement.
func (w *Workspace) Retry(ctx context.Context, req RetryRequest) (*Result, error) {
	refused, fromEdit := errors.AsType[*refusedEdit](req.Refused)
	refusal, ok := errors.AsType[*edit.Refusal](req.Refused)
	switch {
	case !fromEdit || !ok || len(refusal.Candidates) == 0:
		return nil, edit.Refuse(edit.Malformed, "that refusal has no candidates")
	case req.Candidate < 1 || req.Candidate > len(refusal.Candidates):
		return nil, edit.Refuse(edit.Malformed, "candidate must be from 1 to %d", len(refusal.Candidates))
	}
	return w.write(ctx, req.meta(req), func(d *draft.Draft) error {
		f, err := d.Read(req.Path, req.Encoding)
		if err != nil {
			return err
		}
		if f.SHA256() != refused.base {
			return &edit.Refusal{
				Code: edit.Stale, Path: f.Path, Message: "the file has changed since that refusal, so its candidates may have moved",
				Next: "Retry without a candidate to see them as they are now.",
			}
		}
		return req.build(d, f, refusal)
	})
}

func (req RetryRequest) build(d *draft.Draft, f *draft.File, refusal *edit.Refusal) error {
	chosen := refusal.Candidates[req.Candidate-1]
	scope := ladder.Scope{FirstLine: chosen.StartLine, LastLine: chosen.EndLine}
	e := edit.Edit{Old: req.Old, New: req.New, MaxRung: req.MaxRung, Force: req.Force}
	// A choice that the ladder would not have made is a heal, and so gets the parse check.
	var forgave string
	switch {
	case chosen.Occurrence > 0 && req.Replacement == nil:
		req.Occurrence, req.Near, req.ReplaceAll = chosen.Occurrence, 0, false
		return d.Apply(req.op())
	case refusal.Code != edit.NoMatch && req.Replacement == nil:
		// The candidate is what Within was to name, and the other selectors still hold inside it.
		e = req.Edit
	case req.Replacement != nil && chosen.Clipped:
		return &edit.Refusal{
			Code: edit.Unread, Path: f.Path, Message: "only a part of that candidate was shown, so it is not replaced whole",
			Next: "Send old_string and new_string for the part to change.",
		}
	case req.Replacement != nil:
		start, end := textfile.LineSpan(f.Text, chosen.StartLine, chosen.EndLine)
		e.Old, e.New = textfile.ToLF(f.Text[start:end]), *req.Replacement
		forgave = "the chosen candidate was replaced"
		if strings.HasSuffix(e.Old, "\n") && e.New != "" && !strings.HasSuffix(e.New, "\n") {
			e.New += "\n"
		}
	case req.Candidate == 1 && refusal.Suggestion != nil && !req.Strict:
		e.Old, e.New, scope = refusal.Suggestion.Old, refusal.Suggestion.New, ladder.Scope{} // the pair is unique in the whole file
		forgave = "the suggestion was accepted"
	}
	if req.Strict {
		e.MaxRung = edit.Exact
	}
	resolved, err := ladder.Resolve(f.Ladder(), e, scope)
	if r, ok := errors.AsType[*edit.Refusal](err); ok && r.Code == edit.NoMatch {
		return &edit.Refusal{
			Code: edit.NoMatch, Path: f.Path, Difference: r.Difference,
			Message: "the change cannot be merged there: old_string differs too much from the candidate",
			Next:    "Retry with the candidate and a new_string that replaces its whole lines.",
		}
	} else if ok {
		r.Path, r.Candidates = f.Path, nil // candidate numbers go on meaning those of the first refusal
	}
	if err != nil {
		return err
	}
	for i := 0; forgave != "" && i < len(resolved.Matches); i++ {
		resolved.Matches[i].Rung, resolved.Matches[i].Forgave = edit.Fuzzy, []string{forgave}
	}
	return d.Splice(req.Path, resolved.Splices, d.Report(f, 0, resolved, e.Force)...)
}
