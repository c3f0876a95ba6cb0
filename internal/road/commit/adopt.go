package commit

import (
	"context"
	"errors"
	"os"

	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/journal"
)

// adoptDerived makes what a command left in the derived files part of the transaction.
func (b *batch) adoptDerived(ctx context.Context, r *record) error {
	var errs []error
	for i, c := range r.changes {
		p := b.Tree.Place(c.Abs)
		if !c.Derived || c.Changed() || !p.InRealFolder() {
			continue
		}
		found, err := p.Look()
		if err == nil {
			r.changes[i].After, r.changes[i].InPlace, b.touched[i] = found.Image(), c.InPlace && found.Linked, true
			err = b.do("sync", func() error { return syncDerived(p, found) })
		}
		errs = append(errs, refuse.At(c.Path, err))
	}
	r.work.Deriving = false
	return errors.Join(append(errs, b.do("record derived", func() error {
		return b.Journal.Update(ctx, func(tx *journal.Tx) error {
			return errors.Join(r.encode(tx, func(c tree.Change) bool { return c.Derived }), tx.PutFiles(r.entry), tx.Amend(r.entry))
		})
	}))...)
}

// syncDerived does what the command that wrote the file will not have done.
func syncDerived(p tree.Place, found tree.Sighting) error {
	if found.Exists && found.Mode != tree.LinkMode && found.Mode&0o200 != 0 {
		f, err := p.Root.OpenFile(p.Name, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		if err := errors.Join(f.Sync(), f.Close()); err != nil {
			return err
		}
	}
	return syncFolder(p.Parent())
}
