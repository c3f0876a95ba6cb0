package workspace

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/checkpoint"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/journal"
)

// namesOf spells path as the ledger may: as it is given, and as where it leads. No path rule applies, since a secret is likely denied.
func (w *Workspace) namesOf(path string) ([]string, error) {
	abs, err := draft.New(w.tree, draft.Options{}).Resolve(path)
	names := []string{w.tree.Rel(w.tree.Abs(path))}
	if root, _ := w.tree.Find(w.tree.Abs(path)); root < 0 {
		names = nil
	}
	if err == nil {
		names = slices.Compact(append(names, w.tree.Rel(abs)))
	}
	if slices.Contains(names, ".") {
		return nil, refuse.Next(edit.Refuse(edit.Malformed, "give a file or a folder, not the root"), "To forget everything, delete "+w.stateDir+".")
	} else if len(names) == 0 {
		return nil, err
	}
	return names, nil
}

func (w *Workspace) forget(ctx context.Context, req GCRequest, res *GCResult) error {
	names, err := w.namesOf(req.Forget)
	if err != nil {
		return err
	}
	release, err := checkpoint.Lock(ctx, w.root)
	defer release()
	if err != nil {
		return err
	}
	var twins []string
	if res.Collection, res.Forgotten, twins, err = w.journal.Forget(ctx, req.DryRun, names...); err != nil {
		return err
	}
	if len(res.Forgotten) == 0 {
		res.Warnings = append(res.Warnings, "the state had no content of "+names[0]+"; none will be kept")
	}
	for _, twin := range twins {
		res.Warnings = append(res.Warnings, twin+" had the same content, and loses that version; if it holds the secret, forget it too")
	}
	return nil
}

func (w *Workspace) unforget(ctx context.Context, req GCRequest) error {
	names, err := w.namesOf(req.Remember)
	if err != nil {
		return err
	}
	var all []string
	if err := w.journal.View(ctx, func(tx *journal.Tx) (err error) { all, err = tx.Forgotten(); return err }); err != nil {
		return err
	}
	if !slices.ContainsFunc(names, func(name string) bool { return slices.Contains(all, name) }) {
		return refuse.File(edit.NotFound, names[0], "it is not among what is forgotten (%s)", strings.Join(all, ", "))
	} else if req.DryRun {
		return nil
	}
	return w.journal.Update(ctx, func(tx *journal.Tx) (err error) {
		for i := 0; i < len(names) && err == nil; i++ {
			_, err = tx.SetForgotten(names[i], false)
		}
		return err
	})
}

// forgetAgain removes what a write has left of forgotten files. It needed their images until it ended, in case it was killed.
func (run *writeRun) forgetAgain(ctx context.Context) (warnings []string) {
	if run.draft == nil {
		return nil
	}
	ctx = context.WithoutCancel(ctx)
	var paths []string
	err := run.w.journal.View(ctx, func(tx *journal.Tx) error {
		if all, err := tx.Forgotten(); len(all) == 0 {
			return err
		}
		for _, target := range run.draft.Targets() {
			if forgotten, err := tx.IsForgotten(target.Path); err != nil {
				return err
			} else if forgotten {
				paths = append(paths, target.Path)
			}
		}
		return nil
	})
	if err != nil || len(paths) == 0 {
		return nil
	}
	if _, _, _, err := run.w.journal.Forget(ctx, false, paths...); err != nil {
		return []string{fmt.Sprintf("the state may have %s again, so run `darn gc --forget` once more: %v", strings.Join(paths, ", "), err)}
	}
	return []string{"darn has been told to forget " + strings.Join(paths, ", ") + ", so no change of that can be undone"}
}
