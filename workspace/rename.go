package workspace

import (
	"context"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/syntax"
	"github.com/darn/darn/lsp"
	"github.com/darn/darn/txn"
)

// maxUntouched files are named in the warning that the old name remains.
const maxUntouched = 5

// A RenameRequest gives a symbol a new name.
type RenameRequest struct {
	lsp.Target
	NewName string `json:"new_name"`
	WriteOptions
}

// Rename makes a language server's rename as one transaction. Without a server
// it refuses: it never replaces text by itself.
func (w *Workspace) Rename(ctx context.Context, req RenameRequest) (*Result, error) {
	return w.write(ctx, &writeMeta{WriteOptions: req.WriteOptions, verb: "rename", request: req}, func(d *txn.Draft) (err error) {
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
		for _, step := range renaming.Steps {
			if err := renameStep(d, step); err != nil {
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

func renameStep(d *txn.Draft, step lsp.Step) error {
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
	// Some servers take a keyword, or anything else, for a name.
	if problem := syntax.Breaks(before.Path, before.Text, after); problem != nil {
		return &edit.Refusal{Code: edit.BreaksSyntax, Path: before.Path, Line: problem.Line,
			Message: "after the rename the file would not parse: " + problem.Message, Next: "Choose another name."}
	}
	return d.Splice(step.Path, step.Splices)
}
