package commit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/journal"
)

// rollBack restores each touched file that still holds what the transaction
// wrote, and records the outcome. It can be repeated after any interruption.
// A file that somebody has changed since is left alone, and is a conflict.
func (b *batch) rollBack(ctx context.Context, r *record) error {
	conflicts, err := b.restore()
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		b.freeSpace()
		conflicts, err = b.restore()
	}
	if err != nil {
		return edit.Refuse(edit.IOFailed, "transaction %d could not be rolled back (%s): mend that, and the next darn command or `darn recover` restores its files",
			r.entry.ID, strings.ReplaceAll(err.Error(), "\n", "; "))
	}
	settled := *r.entry
	if settled.Status = journal.RolledBack; len(conflicts) > 0 {
		settled.Status, settled.Code = journal.Conflicted, edit.Conflict
		settled.Message = "rolled back, but for what was changed since: " + strings.Join(conflicts, ", ")
	}
	err = b.do("mark rolled back", func() error {
		return b.Journal.Update(ctx, func(tx *journal.Tx) error { return tx.Amend(&settled) })
	})
	if err != nil {
		return err
	}
	*r.entry = settled
	errs := make([]error, len(conflicts))
	for i, path := range conflicts {
		errs[i] = refuse.Next(refuse.File(edit.Conflict, path, "transaction %d was rolled back, but this file has been changed since and is left as it is", settled.ID),
			ConflictAdvice(settled.ID))
	}
	return errors.Join(errs...)
}

// ConflictAdvice is the next step for a transaction whose rollback left a conflict.
func ConflictAdvice(id int64) string {
	return fmt.Sprintf("`darn show %d` prints its change, and with `--before PATH` the earlier content. `darn recover --dismiss` lets go of both.", id)
}

// freeSpace restores the files that grew, one at a time: on a full disk they
// hold the space that the others need. What it cannot do is left to restore.
func (b *batch) freeSpace() {
	var grown []int
	for i, c := range b.changes {
		if b.touched[i] && c.From == "" && len(c.After.Data) > len(c.Before.Data) {
			grown = append(grown, i)
		}
	}
	// The room that a file needs to come back is that of its earlier content, or none if it is overwritten.
	needs := func(i int) int {
		if b.changes[i].InPlace {
			return 0
		}
		return len(b.changes[i].Before.Data)
	}
	slices.SortFunc(grown, func(i, j int) int { return needs(i) - needs(j) })
	for _, i := range grown {
		one := *b
		one.touched, one.folders = make([]bool, len(b.changes)), nil
		one.touched[i] = true
		_, _ = one.restore()
	}
}

func (b *batch) restore() (conflicts []string, err error) {
	inverse := make([]tree.Change, len(b.changes))
	movedTo := map[string]string{}
	for _, c := range b.changes {
		movedTo[c.From] = c.Path
	}
	for i, c := range b.changes {
		inverse[i] = tree.Change{Path: c.Path, Abs: c.Abs}
		if !b.touched[i] {
			continue
		}
		undo, clean, err := b.invert(c)
		switch {
		case err != nil:
			return nil, refuse.At(c.Path, err)
		case clean:
			inverse[i], inverse[i].From = undo, movedTo[c.Path]
		default:
			conflicts = append(conflicts, c.Path)
		}
	}
	folders := slices.Clone(b.folders)
	for i := range folders {
		folders[i].Made = !folders[i].Made
	}
	back := b.newBatch(inverse, folders, b.tag+"-back")
	// Sweeping first frees the space that a full disk needs.
	if err := errors.Join(b.sweep(), back.sweep()); err != nil {
		return nil, err
	}
	if err := back.write(); err != nil {
		return nil, errors.Join(err, back.sweep())
	}
	return conflicts, b.syncFolders()
}

// invert returns the change that takes c's file back from where it is now, and
// false if the file is not in any state that the transaction could have left.
func (b *batch) invert(c tree.Change) (undo tree.Change, clean bool, err error) {
	p := b.Tree.Place(c.Abs)
	undo = tree.Change{Path: c.Path, Abs: c.Abs}
	var found tree.Sighting
	if p.InRealFolder() {
		found, err = p.Look()
	} else if c.Before.Exists() && !b.passing[p.Parent().Abs] {
		return undo, false, nil
	}
	if len(edit.Refusals(err)) > 0 || (found.Folder && c.Before.Exists() && !b.passing[c.Abs]) {
		return undo, false, nil
	}
	holds := func(image tree.Image) bool {
		return found.Exists == image.Exists() && (found.Mode == tree.LinkMode) == (image.Mode == tree.LinkMode) && bytes.Equal(found.Data, image.Data)
	}
	halfWritten := c.InPlace && found.Exists && isTorn(found.Data, c.Before.Data, c.After.Data)
	modeChanged := c.Before.Mode != c.After.Mode && found.Mode == c.After.Mode && c.After.Exists()
	switch {
	case err != nil || (holds(c.Before) && !modeChanged):
		return undo, true, err
	case !holds(c.After) && !holds(c.Before) && !halfWritten:
		return undo, false, nil
	}
	undo.Before, undo.After, undo.InPlace = found.Image(), c.Before, c.InPlace && found.Exists && c.Before.Exists()
	// A mode that is neither of the transaction's was set by somebody since.
	if found.Exists && c.Before.Exists() && found.Mode != c.After.Mode && c.Before.Mode != tree.LinkMode {
		undo.After.Mode = found.Mode
	}
	return undo, true, nil
}

// isTorn reports whether found can be the result of writing one image over the
// other and stopping, any number of times.
func isTorn(found, a, b []byte) bool {
	if len(found) < min(len(a), len(b)) {
		return false
	}
	for i, c := range found {
		if (i >= len(a) || c != a[i]) && (i >= len(b) || c != b[i]) {
			return false
		}
	}
	return true
}
