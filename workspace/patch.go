package workspace

import (
	"context"
	"errors"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/internal/road/patch"
	"github.com/darn/darn/patchfmt"
)

// A PatchInput is a patch, and how strictly to take it.
type PatchInput struct {
	// Patch is in any format that [patchfmt.Parse] reads.
	Patch string `json:"patch"`
	// Path is the file of a fenced pair, or of hunks and blocks that name none.
	Path string `json:"path,omitempty"`
	// Dir is the folder at which relative paths start. It defaults to the root.
	Dir string `json:"dir,omitempty"`
	// Encoding names the encoding of legacy files, such as "shift_jis".
	Encoding string `json:"encoding,omitempty"`
	// MaxRung is the lowest rung to descend to, and Strict makes that the exact one.
	MaxRung edit.Rung `json:"max_rung,omitempty"`
	Strict  bool      `json:"strict,omitempty"`
	// Force lifts the guards against resent hunks and elision comments, and the parse check.
	Force bool `json:"force,omitempty"`
}

// A PatchRequest is one transaction from a patch.
type PatchRequest struct {
	PatchInput
	WriteOptions
}

// Patch applies all of a patch or none of it. Hunks that are in the files
// already are skipped. Its error joins every refusal.
func (w *Workspace) Patch(ctx context.Context, req PatchRequest) (*Result, error) {
	return w.patch(ctx, req, func() (*patchfmt.Patch, error) { return patchfmt.Parse(req.Patch, req.Path) })
}

// A refusedPatch is the error of a patch, with what was parsed of it.
type refusedPatch struct {
	error
	parsed *patchfmt.Patch
}

func (e *refusedPatch) Unwrap() error { return e.error }

func (w *Workspace) patch(ctx context.Context, req PatchRequest, parse func() (*patchfmt.Patch, error)) (*Result, error) {
	in := patch.Input(req.PatchInput)
	meta := &writeMeta{WriteOptions: req.WriteOptions, verb: "patch", request: req, strict: req.Strict, patch: in.Digest(w.tree.Roots)}
	var parsed *patchfmt.Patch
	res, err := w.write(ctx, meta, func(d *draft.Draft) (err error) {
		if parsed, err = parse(); err == nil {
			_, err = patch.ApplyParsed(ctx, d, in, parsed, w.history.At(ctx))
		}
		return err
	})
	if err != nil {
		return nil, &refusedPatch{err, parsed}
	}
	return res, nil
}

// RetryPatch finishes a patch, given the error with which [Workspace.Patch] or RetryPatch refused it.
// The patch of req has only the corrections: for each file, one hunk for each that was refused.
// Without any, the refused patch is tried as it was.
func (w *Workspace) RetryPatch(ctx context.Context, req PatchRequest, refused error) (*Result, error) {
	earlier, ok := errors.AsType[*refusedPatch](refused)
	if !ok || earlier.parsed == nil {
		return nil, edit.Refuse(edit.Malformed, "that error is not the refusal of a patch that could be read: send the patch in full")
	}
	return w.patch(ctx, req, func() (*patchfmt.Patch, error) {
		if req.Patch == "" {
			return earlier.parsed, nil
		}
		return patch.Amend(w.tree.Roots, earlier.parsed, edit.Refusals(refused), patch.Input(req.PatchInput))
	})
}

// A HealPatchRequest is a patch to correct for another applier.
type HealPatchRequest struct {
	PatchInput
	// TheseFilesOnly keeps a refusal from looking at, or naming, a file that the patch does not.
	TheseFilesOnly bool `json:"these_files_only,omitempty"`
}

// A HealPatchResult is a corrected patch.
type HealPatchResult struct {
	// Status is [StatusOK], or [StatusAlreadyApplied] with no Patch.
	Status Status          `json:"status"`
	Format patchfmt.Format `json:"format"`
	// Patch is in the format of the request. Codex's applier or git apply accepts
	// it, and gives the files that [Workspace.Patch] would write.
	Patch string `json:"patch,omitempty"`
	// Approximate says that Codex's applier cannot give exactly those files,
	// because of how it ends lines. A warning names each.
	Approximate bool `json:"approximate,omitempty"`
	// CodexAgrees says that Codex's applier, if it parses the V4A patch as it was
	// sent, makes the same files of it as of the corrected one.
	CodexAgrees bool `json:"codex_agrees,omitempty"`
	// MatchQuality is the lowest rung that any hunk needed.
	MatchQuality edit.Rung    `json:"match_quality,omitempty"`
	Warnings     []string     `json:"warnings"`
	Files        []FileResult `json:"files,omitempty"`
}

// HealPatch returns the patch that a strict applier accepts and that makes the
// change that was meant. It refuses as [Workspace.Patch] does, and writes nothing.
func (w *Workspace) HealPatch(ctx context.Context, req HealPatchRequest) (*HealPatchResult, error) {
	var drafted *patch.Drafted
	meta := &writeMeta{verb: "heal", strict: req.Strict, theseFilesOnly: req.TheseFilesOnly}
	plan, err := w.plan(ctx, meta, func(d *draft.Draft) (err error) {
		drafted, err = patch.Apply(ctx, d, patch.Input(req.PatchInput), w.history.At(ctx))
		return err
	})
	if err != nil {
		return nil, err
	}
	c, err := drafted.Correct(plan)
	if err != nil {
		return nil, err
	}
	planned := w.result(meta, plan, StatusOK)
	return &HealPatchResult{
		Status: planned.Status, Format: c.Format, Patch: c.Patch, Approximate: c.Approximate, CodexAgrees: c.CodexAgrees,
		MatchQuality: planned.MatchQuality, Warnings: append(planned.Warnings, c.Warnings...), Files: planned.Files,
	}, nil
}
