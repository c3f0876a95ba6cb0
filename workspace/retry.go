package workspace

import (
	"context"
	"errors"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/draft"
)

// refusedEdits is the error of a request, with the text that each refusal's candidates are places in.
type refusedEdits struct {
	error
	met map[*edit.Refusal]string
}

func (e *refusedEdits) Unwrap() error { return e.error }

// HeldBytes returns the size of the texts that the error keeps.
func (e *refusedEdits) HeldBytes() (size int) {
	for _, text := range e.met {
		size += len(text)
	}
	return size
}

// A Choice settles the place of a refused edit by one of the refusal's candidates, and nothing
// else: where the lines to change differ from the file's, it takes a Replacement. The
// candidate is followed through changes to other lines, and is [edit.Stale] if its own have changed.
type Choice struct {
	// Op and Edit are the indexes of the edit in the request that has the choice.
	Op, Edit int
	// Refused is the error that [Workspace.Apply] returned, and Refusal the one among its refusals that has the candidate.
	Refused error
	Refusal *edit.Refusal
	// Candidate counts from 1.
	Candidate int
	// Replacement, if set, is new text for the whole lines of a candidate that the old text does not fit.
	Replacement *string
}

func (c Choice) inDraft() (draft.Choice, error) {
	refused, ok := errors.AsType[*refusedEdits](c.Refused)
	if !ok || c.Refusal == nil || len(c.Refusal.Candidates) == 0 || refused.met[c.Refusal] == "" {
		return draft.Choice{}, edit.Refuse(edit.Malformed, "that refusal has no candidates to choose from")
	}
	if c.Candidate < 1 || c.Candidate > len(c.Refusal.Candidates) {
		return draft.Choice{}, edit.Refuse(edit.Malformed, "candidate must be from 1 to %d", len(c.Refusal.Candidates))
	}
	return draft.Choice{Refusal: c.Refusal, Met: refused.met[c.Refusal], Candidate: c.Candidate, Replacement: c.Replacement}, nil
}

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

// Retry makes the edit at the chosen candidate, as a [Choice] does.
func (w *Workspace) Retry(ctx context.Context, req RetryRequest) (*Result, error) {
	refusal, _ := errors.AsType[*edit.Refusal](req.Refused)
	choice := Choice{Refused: req.Refused, Refusal: refusal, Candidate: req.Candidate, Replacement: req.Replacement}
	return w.writeOps(ctx, req.meta(req), []edit.Op{req.op()}, choice)
}
