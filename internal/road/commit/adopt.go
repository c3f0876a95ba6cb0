package commit

import (
	"context"
	"errors"
	"os"

	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/journal"
)

// Adopt makes what their commands left in the derived files part of the transaction and its plan.
func (t *Txn) Adopt(ctx context.Context) error {
	if !t.record.work.Deriving {
		return nil
	}
	return t.adopt(ctx, awaitsCommand)
}

func awaitsCommand(c tree.Change) bool { return c.Derived && !c.Changed() }

// AdoptRewrites does the same for written files that have changed again, as
// they do under a gate that formats them, and warns of each.
func (t *Txn) AdoptRewrites(ctx context.Context) error {
	rewritten := map[string]bool{}
	for _, c := range t.record.changes {
		found, same, err := t.store.Tree.Place(c.Abs).Shows(c.After.Data)
		if err == nil && !same && found.Exists && c.After.Exists() {
			rewritten[c.Abs] = true
			t.plan.Warnings = append(t.plan.Warnings, c.Path+" was rewritten while the gates ran; this result and its undo include that")
		}
	}
	if len(rewritten) == 0 {
		return nil
	}
	return t.adopt(ctx, func(c tree.Change) bool { return rewritten[c.Abs] })
}

func (t *Txn) adopt(ctx context.Context, pick func(tree.Change) bool) error {
	err := t.batch.adopt(context.WithoutCancel(ctx), t.record, pick)
	now := map[string]tree.Image{}
	for _, c := range t.record.changes {
		now[c.Abs] = c.After
	}
	for i, c := range t.plan.Changes {
		if after, recorded := now[c.Abs]; recorded {
			t.plan.Changes[i].After = after
		}
	}
	return err
}

// adopt records what the picked files now hold as their outcome.
func (b *batch) adopt(ctx context.Context, r *record, pick func(tree.Change) bool) error {
	var errs []error
	for i, c := range r.changes {
		p := b.Tree.Place(c.Abs)
		if !pick(c) || !p.InRealFolder() {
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
			return errors.Join(r.encode(tx), tx.PutFiles(r.entry), tx.Amend(r.entry))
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
