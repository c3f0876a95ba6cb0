package workspace

import (
	"context"
	"slices"
	"time"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/commit"
	"github.com/darn/darn/journal"
)

// succeeded does the upkeep of the ledger and the images. Its failing does not make res untrue.
func (run *writeRun) succeeded(ctx context.Context, res *Result) *Result {
	var err error
	if run.Entry == nil {
		entry := run.w.entryOf(run.meta)
		entry.Status, entry.Files = journal.Status(res.Status), commit.Files(run.plan.Changes)
		// The change may only be out of sight, as in a stash.
		if res.Reverts != "" && len(run.plan.Changes) > 0 {
			res.Warnings = append(res.Warnings, "the change of transaction "+res.Reverts+" is not in the files; if it returns, as from a stash, it can still be taken back")
		}
		err = run.w.note(ctx, &entry)
	} else {
		err = run.w.journal.CollectIfDue(context.WithoutCancel(ctx))
	}
	if res.Warnings = append(res.Warnings, slices.Concat(recoveryWarnings(run.Recovered), run.forgetAgain(ctx))...); err != nil {
		res.Warnings = append(res.Warnings, err.Error())
	}
	return res
}

// briefPatience is how long upkeep waits for the database: several ordinary writes.
const briefPatience = 500 * time.Millisecond

// failed records a write that failed, as far as the state allows, and adds to err what [Failure] is to report.
func (run *writeRun) failed(ctx context.Context, err error) error {
	w, meta := run.w, run.meta
	failure := &writeError{error: err, review: meta.review, warnings: recoveryWarnings(run.Recovered)}
	defer run.forgetAgain(ctx)
	if entry := run.Entry; entry != nil {
		failure.txn, failure.rolledBack = txnID(entry.ID), entry.Status == journal.RolledBack && entry.Code != edit.Stale
		if entry.Detail = meta.detail(); entry.Detail != nil && entry.Status != journal.Pending {
			_ = w.journal.Jot(context.WithoutCancel(ctx), func(tx *journal.Tx) error { return tx.Amend(entry) })
		}
		return failure
	}
	if run.draft != nil {
		w.explain(ctx, run.draft, false)
	}
	if _, gone := w.tree.Refresh(); gone != nil {
		return failure // the ledger would make the root again
	}
	res := Failure(err)
	if res.Code == edit.Locked {
		// If it is the database that is locked, asking it again must not double the wait.
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, briefPatience)
		defer cancel()
	} else {
		ctx = context.WithoutCancel(ctx)
	}
	entry := w.entryOf(meta)
	entry.Status, entry.Code, entry.Message, entry.Reverts = journal.Status(res.Status), res.Code, res.Message, 0
	if run.draft != nil {
		entry.Files = commit.Attempted(run.plan, run.draft.Targets())
	}
	listed := map[string]bool{"": true}
	for _, f := range entry.Files {
		listed[f.Path] = true
	}
	for _, r := range res.Refusals {
		if !listed[r.Path] {
			listed[r.Path], entry.Files = true, append(entry.Files, journal.File{Path: clipNote(r.Path)})
		}
	}
	entry.Message = clipNote(entry.Message)
	_ = w.journal.Jot(ctx, func(tx *journal.Tx) error { return tx.Append(&entry) })
	return failure
}
