package txn

import (
	"context"
	"errors"
	"slices"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/journal"
)

// A Recovery is what became of a transaction whose process died.
type Recovery struct {
	// Entry has the status [journal.RolledBack] or [journal.Conflicted], or is
	// still [journal.Pending] if it could not be recovered.
	Entry *journal.Entry
	// Err says why it was not rolled back whole.
	Err error
}

// Recover rolls back each transaction whose process died. One that is still
// being committed is left alone. The path rules of opts apply.
//
// A journal that was moved or copied here may be a stranger's, so its
// unfinished work is only reported, unless admit is given and returns nil for it.
func (t *Tree) Recover(ctx context.Context, j *journal.Journal, opts Options, admit func(*journal.Entry) error) ([]Recovery, error) {
	opts.Hypothetical = false
	records, mine, err := t.unfinished(ctx, j)
	var recovered []Recovery
	if admit == nil {
		admit = unasked
	}
	for _, r := range records {
		if r.work.Home != mine {
			if err := admit(r.entry); err != nil {
				recovered = append(recovered, Recovery{r.entry, err})
				continue
			}
		}
		var held lock
		free, err := held.try(r.keys())
		if err != nil {
			return recovered, err
		}
		if free {
			recovered = append(recovered, t.recoverOne(ctx, j, opts, r)...)
			held.release()
		}
	}
	return recovered, err
}

func unasked(e *journal.Entry) error {
	return edit.Refuse(edit.Conflict, "transaction %d is unfinished, and the state was moved or copied here: "+
		"if it is your own, `darn recover` rolls it back; if not, `darn recover --dismiss` drops it", e.ID)
}

// recoverHeld recovers the unfinished transactions that share a file with held.
// Their process is dead, or it would have that lock. To take all of their locks
// it lets go of held, which the caller must then take again.
func (t *Tree) recoverHeld(ctx context.Context, job Job, held *lock) ([]Recovery, error) {
	records, mine, err := t.unfinished(ctx, job.Journal)
	i := slices.IndexFunc(records, func(r *record) bool { return r.work.Home == mine && slices.ContainsFunc(r.keys(), held.holds) })
	if i < 0 {
		return nil, err
	}
	r := records[i]
	defer held.release()
	if err := held.take(ctx, r.keys(), describe(r.changes[0].Path, len(r.changes))); err != nil {
		return nil, err
	}
	recovered := t.recoverOne(ctx, job.Journal, job.Options, r)
	if len(recovered) > 0 && recovered[0].Entry.Status == journal.Pending {
		return nil, recovered[0].Err
	}
	return recovered, nil
}

// unfinished returns this workspace's pending transactions, newest first.
func (t *Tree) unfinished(ctx context.Context, j *journal.Journal) (records []*record, mine home, err error) {
	if !j.Exists() {
		return nil, mine, nil
	}
	err = j.View(ctx, func(tx *journal.Tx) error {
		entries, err := tx.Unfinished()
		if len(entries) > 0 {
			mine = t.home(j)
		}
		for _, e := range entries {
			r, err := t.decode(e, mine)
			if err != nil {
				return err
			}
			if len(r.changes) > 0 && !r.work.Home.isNeighbour(mine) {
				records = append(records, r)
			}
		}
		return err
	})
	return records, mine, err
}

// recoverOne rolls r back under its locks. It returns nothing if r ended before they were taken.
func (t *Tree) recoverOne(ctx context.Context, j *journal.Journal, opts Options, r *record) []Recovery {
	ctx = context.WithoutCancel(ctx)
	mine := t.home(j)
	var ended bool
	superseded := map[string]bool{}
	err := j.View(ctx, func(tx *journal.Tx) error {
		entry, err := tx.Entry(r.entry.ID)
		if ended = err == nil && entry.Status != journal.Pending; ended || err != nil {
			return err
		}
		fresh, err := t.decode(entry, mine)
		if err != nil {
			return err
		}
		r = fresh
		later, err := tx.Entries(journal.Filter{After: entry.ID, Status: string(journal.Applied), Root: mine.Root})
		for _, e := range later {
			for _, f := range e.Files {
				superseded[f.Path] = true
			}
		}
		return errors.Join(err, r.loadImages(tx))
	})
	if ended {
		return nil
	}
	if err == nil {
		err = t.Draft(opts).authorize(r)
	}
	if err != nil {
		return []Recovery{{r.entry, err}}
	}
	b := t.newBatch(r.changes, r.folders, r.work.Tag)
	for i, c := range r.changes {
		// A foreign transaction may have waited while acknowledged ones wrote its files.
		b.touched[i] = !superseded[c.Path]
	}
	if r.work.Deriving && len(superseded) == 0 && b.isWritten() {
		if err := b.adoptDerived(ctx, j, r); err != nil && len(edit.Refusals(err)) == 0 {
			return []Recovery{{r.entry, err}}
		}
	}
	if r.entry.Code == "" {
		r.entry.Message = "interrupted, and rolled back by a later command"
	}
	return []Recovery{{r.entry, b.rollBack(ctx, j, r)}}
}

// isWritten reports whether every change has been made, which is when a command may start to derive files.
func (b *batch) isWritten() bool {
	return !slices.ContainsFunc(b.changes, func(c Change) bool {
		if !c.Changed() {
			return false
		}
		found, same, err := b.at(c.Abs).shows(c.After.Data)
		return err != nil || !same || found.exists != c.After.Exists()
	})
}

// Unsettled returns the transactions that ended in a conflict, and those whose process died. It changes nothing.
func (t *Tree) Unsettled(ctx context.Context, j *journal.Journal) ([]*journal.Entry, error) {
	return t.eachUnsettled(ctx, j, j.View, func(*journal.Tx, *journal.Entry) error { return nil })
}

// Dismiss gives up on the transactions that ended in a conflict or could not be
// recovered, and returns them. It changes no file, and their images may then be collected.
func (t *Tree) Dismiss(ctx context.Context, j *journal.Journal) ([]*journal.Entry, error) {
	return t.eachUnsettled(ctx, j, j.Update, func(tx *journal.Tx, e *journal.Entry) error {
		e.Status = journal.Dismissed
		return tx.Amend(e)
	})
}

// eachUnsettled visits the unsettled transactions in one call of transact, holding the locks of the dead ones.
func (t *Tree) eachUnsettled(ctx context.Context, j *journal.Journal,
	transact func(context.Context, func(*journal.Tx) error) error, visit func(*journal.Tx, *journal.Entry) error,
) (visited []*journal.Entry, err error) {
	records, _, err := t.unfinished(ctx, j)
	if err != nil || !j.Exists() {
		return nil, err
	}
	dead := map[int64]bool{}
	for _, r := range records {
		var held lock
		if dead[r.entry.ID], err = held.try(r.keys()); err != nil {
			return nil, err
		}
		defer held.release()
	}
	err = transact(ctx, func(tx *journal.Tx) error {
		conflicted, errConflicted := tx.Entries(journal.Filter{Status: string(journal.Conflicted), Root: t.roots[0].dir})
		pending, errPending := tx.Unfinished()
		errs := []error{errConflicted, errPending}
		for _, e := range slices.Concat(conflicted, pending) {
			if e.Status == journal.Conflicted || dead[e.ID] {
				visited, errs = append(visited, e), append(errs, visit(tx, e))
			}
		}
		return errors.Join(errs...)
	})
	return visited, err
}
