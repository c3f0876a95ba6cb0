package workspace

import (
	"context"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/request"
)

// An ApplyRequest is one transaction over many files.
type ApplyRequest struct {
	WriteOptions
	// Strict allows only exact matches, and makes every expected hash binding.
	Strict bool `json:"strict,omitempty"`
	// Files are the operations, in order. Each sees the ones before it.
	Files []edit.Op `json:"files"`
}

// Apply makes all of the operations or none. Its error joins every refusal.
func (w *Workspace) Apply(ctx context.Context, req ApplyRequest) (*Result, error) {
	return w.RetryApply(ctx, req)
}

// RetryApply is [Workspace.Apply] for a request that was refused, with the places of some of its edits settled.
func (w *Workspace) RetryApply(ctx context.Context, req ApplyRequest, choices ...Choice) (*Result, error) {
	return w.writeOps(ctx, &writeMeta{WriteOptions: req.WriteOptions, verb: "apply", request: req, strict: req.Strict}, req.Files, choices...)
}

// ParseApplyRequest reads a request from JSON. Anything that would have to be
// guessed is [edit.Malformed], and the message names the place: bad syntax, an
// unknown or misplaced field, a missing new_string or content, text after the end.
func ParseApplyRequest(data []byte) (req ApplyRequest, err error) {
	if err = request.Decode(data, &req); err == nil && len(req.Files) == 0 {
		err = edit.Refuse(edit.Malformed, "files: expected a list of at least one object")
	}
	return req, err
}
