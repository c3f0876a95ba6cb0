package workspace

import (
	"context"
	"unicode/utf8"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/ladder"
	"github.com/darn/darn/txn"
)

// A HealRequest is an edit to correct for another editor.
type HealRequest struct {
	FileEdit
	// ThisFileOnly keeps a refusal from looking at, or naming, any other file.
	ThisFileOnly bool `json:"this_file_only,omitempty"`
}

// A HealResult is a corrected edit.
type HealResult struct {
	// Status is [StatusOK], or [StatusAlreadyApplied] with no Pair.
	Status Status `json:"status"`
	Path   string `json:"path"`
	// SHA256 is the content that Pair applies to.
	SHA256 edit.Digest `json:"sha256,omitempty"`
	// Pair, put through one plain replacement of a unique string, gives the
	// file that [Workspace.Edit] would write. It is spelled with "\n".
	*edit.Pair
	Rung edit.Rung `json:"rung,omitempty"`
	// Edits are the places that matched, with what was forgiven at each.
	Edits    []txn.Placed `json:"edits,omitempty"`
	Warnings []string     `json:"warnings"`
}

// Heal returns the edit that an exact, unique-match editor accepts and that makes
// the change that was meant. It refuses as [Workspace.Edit] does, and writes nothing.
func (w *Workspace) Heal(ctx context.Context, req HealRequest) (*HealResult, error) {
	plan, err := w.plan(ctx, &writeMeta{verb: "heal", strict: req.Strict, theseFilesOnly: req.ThisFileOnly}, func(d *draft.Draft) error {
		return d.ApplyAll([]edit.Op{req.op()})
	})
	if err != nil {
		return nil, err
	}
	if len(plan.Changes) > 1 {
		return nil, edit.Refuse(edit.Unsupported, "a move between files is no single pair: make it with edit")
	}
	change := plan.Changes[0]
	res := &HealResult{
		Status: StatusAlreadyApplied, Path: change.Path, SHA256: change.Before.SHA256,
		Edits: change.Placed, Warnings: append([]string{}, plan.Warnings...),
	}
	for _, placed := range change.Placed {
		res.Rung = max(res.Rung, placed.Rung)
	}
	if plan.Empty() {
		return res, nil
	}
	before, err := textfile.Decode(change.Before.Data, change.Encoding)
	if err != nil {
		return nil, err
	}
	after, err := textfile.Decode(change.After.Data, change.Encoding)
	if err != nil {
		return nil, err
	}
	res.Status, res.Pair = StatusOK, new(ladder.ShortestPair(before.Text, after.Text))
	if !utf8.ValidString(res.Old) || !utf8.ValidString(res.New) {
		res.Warnings = append(res.Warnings, "the pair holds bytes that are not UTF-8, which JSON cannot carry; state the encoding")
	}
	return res, nil
}
