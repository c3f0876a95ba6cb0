package commit

import (
	"context"
	"errors"
	"slices"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/road/tree"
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

// ErrForeign is in the error of unfinished work whose state was moved or copied
// here. It may be a stranger's, so only [Store.Admit] rolls it back.
var ErrForeign = errors.New("the state was moved or copied here")

// Recover rolls back each transaction whose process died. One that is still
// being committed is left alone.
func (s Store) Recover(ctx context.Context) (recovered []Recovery, err error) {
	if _, err := s.Tree.Refresh(); err != nil {
		return nil, err
	}
	records, mine, err := s.unfinished(ctx)
	for _, r := range records {
		var held lock
		dead, err := held.try(s.keys(r))
		switch {
		case err != nil:
			return recovered, err
		case dead && r.work.Home == mine:
			recovered = append(recovered, s.recoverOne(ctx, r)...)
		case dead:
			recovered = append(recovered, Recovery{r.entry, refuse.Because(edit.Refuse(edit.Conflict, "transaction %d is unfinished, and %v: "+
				"if it is your own, `darn recover` rolls it back; if not, `darn recover --dismiss` drops it", r.entry.ID, ErrForeign), ErrForeign)})
		}
		held.release()
	}
	return recovered, err
}

// Admit rolls back a transaction that [Store.Recover] reported with [ErrForeign].
func (s Store) Admit(ctx context.Context, e *journal.Entry) Recovery {
	var held lock
	defer held.release()
	r, err := s.decode(e, s.home())
	if err == nil {
		err = held.take(ctx, s.keys(r), describe(r.changes[0].Path, len(r.changes)))
	}
	if err != nil {
		return Recovery{e, err}
	}
	return append(s.recoverOne(ctx, r), Recovery{Entry: e})[0]
}

// recoverHeld recovers the unfinished transactions that share a file with held.
// Their process is dead, or it would have that lock. To take all of their locks
// it lets go of held, which the caller must then take again.
func (s Store) recoverHeld(ctx context.Context, held *lock) ([]Recovery, error) {
	records, mine, err := s.unfinished(ctx)
	i := slices.IndexFunc(records, func(r *record) bool { return r.work.Home == mine && slices.ContainsFunc(s.keys(r), held.holds) })
	if i < 0 {
		return nil, err
	}
	r := records[i]
	defer held.release()
	if err := held.take(ctx, s.keys(r), describe(r.changes[0].Path, len(r.changes))); err != nil {
		return nil, err
	}
	recovered := s.recoverOne(ctx, r)
	if len(recovered) > 0 && recovered[0].Entry.Status == journal.Pending {
		return nil, recovered[0].Err
	}
	return recovered, nil
}

// unfinished returns this workspace's pending transactions, newest first.
func (s Store) unfinished(ctx context.Context) (records []*record, mine home, err error) {
	if !s.Journal.Exists() {
		return nil, mine, nil
	}
	err = s.Journal.View(ctx, func(tx *journal.Tx) error {
		entries, err := tx.Unfinished()
		if len(entries) > 0 {
			mine = s.home()
		}
		for _, e := range entries {
			r, err := s.decode(e, mine)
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
func (s Store) recoverOne(ctx context.Context, r *record) []Recovery {
	ctx = context.WithoutCancel(ctx)
	mine := s.home()
	var ended bool
	superseded := map[string]bool{}
	err := s.Journal.View(ctx, func(tx *journal.Tx) error {
		entry, err := tx.Entry(r.entry.ID)
		if ended = err == nil && entry.Status != journal.Pending; ended || err != nil {
			return err
		}
		fresh, err := s.decode(entry, mine)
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
		return errors.Join(err, LoadImages(tx, entry.ID, r.changes))
	})
	if ended {
		return nil
	}
	if err == nil {
		err = s.authorize(r)
	}
	if err != nil {
		return []Recovery{{r.entry, err}}
	}
	b := s.newBatch(r.changes, r.folders, r.work.Tag)
	for i, c := range r.changes {
		// A foreign transaction may have waited while acknowledged ones wrote its files.
		b.touched[i] = !superseded[c.Path]
	}
	if r.work.Deriving && len(superseded) == 0 && b.isWritten() {
		if err := b.adopt(ctx, r, awaitsCommand); err != nil && len(edit.Refusals(err)) == 0 {
			return []Recovery{{r.entry, err}}
		}
	}
	if r.entry.Code == "" {
		r.entry.Message = "interrupted, and rolled back by a later command"
	}
	return []Recovery{{r.entry, b.rollBack(ctx, r)}}
}

// isWritten reports whether every change has been made, which is when a command may start to derive files.
func (b *batch) isWritten() bool {
	return !slices.ContainsFunc(b.changes, func(c tree.Change) bool {
		if !c.Changed() {
			return false
		}
		found, same, err := b.Tree.Place(c.Abs).Shows(c.After.Data)
		return err != nil || !same || found.Exists != c.After.Exists()
	})
}

// Unsettled returns the transactions that ended in a conflict, and those whose process died. It changes nothing.
func (s Store) Unsettled(ctx context.Context) ([]*journal.Entry, error) {
	return s.eachUnsettled(ctx, s.Journal.View, func(*journal.Tx, *journal.Entry) error { return nil })
}

// Dismiss gives up on the transactions that ended in a conflict or could not be
// recovered, and returns them. It changes no file, and their images may then be collected.
func (s Store) Dismiss(ctx context.Context) ([]*journal.Entry, error) {
	return s.eachUnsettled(ctx, s.Journal.Update, func(tx *journal.Tx, e *journal.Entry) error {
		e.Status = journal.Dismissed
		return tx.Amend(e)
	})
}

// eachUnsettled visits the unsettled transactions in one call of transact, holding the locks of the dead ones.
func (s Store) eachUnsettled(ctx context.Context,
	transact func(context.Context, func(*journal.Tx) error) error, visit func(*journal.Tx, *journal.Entry) error,
) (visited []*journal.Entry, err error) {
	records, _, err := s.unfinished(ctx)
	if err != nil || !s.Journal.Exists() {
		return nil, err
	}
	dead := map[int64]bool{}
	for _, r := range records {
		var held lock
		if dead[r.entry.ID], err = held.try(s.keys(r)); err != nil {
			return nil, err
		}
		defer held.release()
	}
	err = transact(ctx, func(tx *journal.Tx) error {
		conflicted, errConflicted := tx.Entries(journal.Filter{Status: string(journal.Conflicted), Root: s.Tree.Main()})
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
