package workspace

import (
	"context"
	"fmt"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/internal/road/gate"
	"github.com/darn/darn/internal/text/syntax"
	"github.com/darn/darn/lsp"
)

const (
	// maxUntouched files are named in the warning that the old name remains.
	maxUntouched = 5
	// maxRenameChecked files are checked for errors that the rename would bring; each takes a server up to a second.
	maxRenameChecked = 32
)

// A RenameRequest gives a symbol a new name.
type RenameRequest struct {
	lsp.Target
	NewName string `json:"new_name"`
	// Force makes the rename even if it breaks the syntax or brings new errors.
	Force bool `json:"force,omitempty"`
	WriteOptions
}

// Rename makes a language server's rename as one transaction. Without a server
// it refuses: it never replaces text by itself.
func (w *Workspace) Rename(ctx context.Context, req RenameRequest) (*Result, error) {
	return w.write(ctx, &writeMeta{WriteOptions: req.WriteOptions, verb: "rename", request: req}, func(d *draft.Draft) (err error) {
		target := req.Target
		if target.Path != "" {
			if target.Path, err = d.Resolve(target.Path); err != nil {
				return err
			}
		}
		renaming, err := w.pool().Rename(ctx, target, req.NewName)
		if err != nil {
			return w.explainUntrusted(err)
		}
		if use := renaming.Missed; use != nil && !req.Force {
			return &edit.Refusal{Code: edit.BreaksSyntax, Path: use.Path, Line: use.Line,
				Message: fmt.Sprintf("the server's rename misses the use on line %d, which is in another module or build", use.Line),
				Next:    "Use force, and change the remaining uses with edit."}
		}
		for _, step := range renaming.Steps {
			if err := renameStep(d, step, req.Force); err != nil {
				return err
			}
		}
		if renaming.NeedsCheck && !req.Force {
			if err := w.checkRename(ctx, d, renaming.Steps); err != nil {
				return err
			}
		}
		if files, more := listed(renaming.Untouched, maxUntouched); len(files) > 0 {
			if more > 0 {
				files = append(files, "…")
			}
			d.Warn("the old name also stands in %s, which the server left alone: another symbol, a string, a comment, or code outside this build",
				strings.Join(files, ", "))
		}
		return nil
	})
}

func renameStep(d *draft.Draft, step lsp.Step, force bool) error {
	if step.Kind != edit.OpEdit {
		return d.Apply(edit.Op{Kind: step.Kind, Path: step.Path, To: step.To})
	}
	before, err := d.Read(step.Path, "")
	if err != nil {
		return err
	}
	if before.Text != step.Before {
		return &edit.Refusal{Code: edit.Stale, Path: before.Path, Message: "the file is no longer the one that the server saw", Next: "Try again."}
	}
	after, err := edit.Apply(before.Text, step.Splices)
	if err != nil {
		return err
	}
	if problem := syntax.Breaks(before.Path, before.Text, after); problem != nil && !force {
		return &edit.Refusal{Code: edit.BreaksSyntax, Path: before.Path, Line: problem.Line,
			Message: "after the rename the file would not parse: " + problem.Message, Next: "Choose another name, or use force."}
	}
	return d.Splice(step.Path, step.Splices)
}

// checkRename shows the server the drafted texts, and refuses if it finds an
// error in them that was not there before. A rename that moves files cannot be
// shown in this way, and passes.
func (w *Workspace) checkRename(ctx context.Context, d *draft.Draft, steps []lsp.Step) error {
	check := lsp.Check{Overlay: map[string]string{}, WarmOnly: true}
	var changes []gate.Change
	for _, step := range steps {
		if step.Kind != edit.OpEdit {
			return nil
		}
		f, err := d.Read(step.Path, "")
		if err != nil {
			return err
		}
		check.Overlay[step.Path], changes = f.Text, append(changes, gate.Change{Path: f.Path, Before: step.Before, After: f.Text})
		if len(check.Paths) < maxRenameChecked {
			check.Paths = append(check.Paths, step.Path)
		}
	}
	after, errorsAfter, err := w.errorsByCode(ctx, check)
	if err != nil || len(after) == 0 {
		return err
	}
	check.Overlay = nil
	_, errorsBefore, err := w.errorsByCode(ctx, check)
	introduced, _ := gate.Compare(errorsBefore, errorsAfter, changes)
	if err != nil || len(introduced) == 0 {
		return err
	}
	first := w.presentable(after)[introduced[0]]
	return &edit.Refusal{Code: edit.BreaksSyntax, Path: first.Path, Line: first.Line, Next: "Choose another name, or use force.",
		Message: fmt.Sprintf("after the rename %s would find a new error on line %d: %s", first.Server, first.Line, first.Message)}
}

// errorsByCode also returns the errors as findings that bear their codes, since
// the message of an old error may hold the name that changes.
func (w *Workspace) errorsByCode(ctx context.Context, check lsp.Check) ([]lsp.Diagnostic, []gate.Finding, error) {
	report, err := w.pool().Diagnostics(ctx, check)
	if err != nil {
		return nil, nil, err
	}
	found := onlyErrors(report.Diagnostics)
	findings := findingsOf(found)
	for i, d := range found {
		findings[i].Message = d.Server + " " + d.Code
	}
	return found, findings, nil
}
