// Package commit writes a plan, all or none. It knows nothing of matching or syntax.
//
// The invariants:
//
//   - No byte is written before the journal durably holds the intent and the
//     images, and nothing is acknowledged before the files are durable.
//   - Whoever commits holds the lock of each file from before the intent until
//     after the outcome is recorded. An unfinished transaction whose locks are
//     free therefore has no living owner, and may be rolled back.
//   - A transaction counts only if it is still pending when it is marked.
package commit

import (
	"context"
	"errors"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/journal"
)

// A Store is a tree with its journal, and the path rules that recovery obeys.
type Store struct {
	Tree    *tree.Tree
	Journal *journal.Journal
	Rules   tree.Rules
	// Step, which tests set, is called before each filesystem step, and its error is taken for the step's.
	Step func(name string) error
}

// A Txn is one request's way to the disk. Its steps are [Txn.Secure], [Txn.Write],
// [Txn.Adopt] and [Txn.AdoptRewrites] if commands have run, and [Txn.Mark]. If one fails, or a check
// between them, [Txn.RollBack] follows and [Txn.Again] says whether to start over.
type Txn struct {
	// Entry is the transaction, once its intent is recorded.
	Entry *journal.Entry
	// Recovered is the unfinished work of others that was met on the way.
	Recovered []Recovery

	store      Store
	held, life lock
	attempts   int
	targets    []tree.Target
	plan       *tree.Plan
	record     *record
	batch      *batch
}

// MaxAttempts bounds the drafts of one request. Only a program that takes no lock can outrun the second.
const MaxAttempts = 6

// Begin recovers what was interrupted. The Txn is never nil, and must be released.
func (s Store) Begin(ctx context.Context) (*Txn, error) {
	recovered, err := s.Recover(ctx)
	return &Txn{store: s, Recovered: recovered}, err
}

// Release lets go of the locks.
func (t *Txn) Release() {
	t.life.release()
	t.held.release()
}

// Secure locks the targets of a draft, and makes sure that they are whole and as
// it read them. A refusal and an empty plan need that too: they may have been
// drawn from a commit that was half done.
func (t *Txn) Secure(ctx context.Context, targets []tree.Target) error {
	if t.targets = targets; len(targets) == 0 {
		return nil
	}
	var paths []string
	var inodes []int64
	for _, target := range targets {
		if paths = append(paths, target.Abs); target.Linked {
			inodes = append(inodes, inodeNumber(target.Inode))
		}
	}
	keys := t.store.keysOf(paths, inodes)
	for locked := false; !locked; locked = t.held.unlock != nil {
		if err := t.held.take(ctx, keys, describe(targets[0].Path, len(targets))); err != nil {
			return err
		}
		recovered, err := t.store.recoverHeld(ctx, &t.held)
		if t.Recovered = append(t.Recovered, recovered...); err != nil {
			return err
		}
	}
	if _, err := t.store.Tree.Refresh(); err != nil {
		return err
	}
	for _, was := range targets {
		now, same, err := t.store.Tree.Place(was.Abs).Shows(was.Data)
		sameKind := now.Exists == was.Exists && now.Folder == was.Folder && now.Linked == was.Linked
		if err != nil || !same || !sameKind || now.Mode != was.Mode {
			return outrun(was.Path)
		}
	}
	return nil
}

// Write records the intent under entry, and then makes the changes durable.
func (t *Txn) Write(ctx context.Context, plan *tree.Plan, entry journal.Entry) error {
	r := t.store.newRecord(plan, t.targets, entry)
	b := t.store.newBatch(r.changes, r.folders, r.work.Tag)
	err := b.do("record intent", func() error {
		return b.Journal.Update(ctx, func(tx *journal.Tx) error {
			// Only now is the state's folder sure to exist.
			r.work.Home = b.home()
			if _, err := t.life.try([]key{b.lifeKey(r.work.Tag)}); err != nil {
				return err
			}
			if err := r.encode(tx); err != nil {
				return err
			}
			return tx.Append(r.entry)
		})
	})
	if err != nil {
		return err
	}
	t.Entry, t.plan, t.record, t.batch = r.entry, plan, r, b
	return b.write()
}

// Mark makes the transaction count. It records t.Entry as it now is, and the receipt if there is one.
func (t *Txn) Mark(ctx context.Context, receipt *journal.Receipt) error {
	t.Entry.Status = journal.Applied
	err := t.batch.do("mark committed", func() error {
		return t.store.Journal.Update(context.WithoutCancel(ctx), func(tx *journal.Tx) error {
			if now, err := tx.Entry(t.Entry.ID); err == nil && now.Status != journal.Pending {
				return refuse.Next(edit.Refuse(edit.Conflict, "another darn took transaction %d for interrupted, and ended it", now.ID), "Send the request again.")
			}
			if receipt != nil {
				if err := tx.PutReceipt(*receipt); err != nil {
					return err
				}
			}
			return errors.Join(tx.Amend(t.Entry), tx.MarkReverted(t.Entry))
		})
	})
	if err == nil {
		t.store.Tree.Wrote(t.record.changes[0].After)
	}
	return err
}

// RollBack restores what has been written, unless cause is nil. It returns
// cause, joined with any failure to restore.
func (t *Txn) RollBack(ctx context.Context, cause error) error {
	if cause == nil || t.Entry == nil {
		return cause
	}
	first := refuse.All(cause)[0]
	t.Entry.Status, t.Entry.Code, t.Entry.Message = journal.Pending, first.Code, first.Message
	return errors.Join(cause, t.batch.rollBack(context.WithoutCancel(ctx), t.record))
}

// Again reports whether err says only that a file changed under the plan, so that a fresh draft may succeed.
func (t *Txn) Again(err error) bool {
	restored := t.Entry == nil || t.Entry.Status == journal.RolledBack
	if t.attempts++; t.attempts == MaxAttempts || !restored || !errors.Is(err, errOutrun) {
		return false
	}
	t.Entry = nil
	return true
}
