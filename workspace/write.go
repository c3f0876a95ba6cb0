package workspace

import (
	"context"
	"encoding/json"
	"strconv"
	"time"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/journal"
	"github.com/darn/darn/txn"
)

// WriteOptions are the fields that every request to write has.
type WriteOptions struct {
	// Intent is free text for the ledger.
	Intent string `json:"intent,omitempty"`
	// IdempotencyKey makes the request safe to send again: once it has been
	// written, the same key and request return the recorded result.
	IdempotencyKey string `json:"idempotency_key,omitempty"`
	// DryRun returns the result without writing or creating anything.
	DryRun bool `json:"dry_run,omitempty"`
}

// A writeMeta is what the pipeline knows of a write besides its operations.
type writeMeta struct {
	WriteOptions
	verb string
	// request is the whole request. Its JSON tells it from another under the same idempotency key.
	request any
	strict  bool
	// finish, if set, adds the verb's own part to a result before it is recorded.
	finish func(*txn.Plan, *Result)
	// reverts is the transaction that an undo or redo takes back.
	reverts int64
	// patch names the patch of a patch verb, so that a resend is known.
	patch edit.Digest

	reviewMeta
}

// write is the one path by which any verb changes files. It calls build again,
// on a fresh draft, if a file changes before the plan is committed.
func (w *Workspace) write(ctx context.Context, meta *writeMeta, build func(*txn.Draft) error) (res *Result, err error) {
	defer func() { w.audit(ctx, meta, res, err) }()
	claim, res, err := w.claimKey(ctx, meta)
	defer claim.release()
	switch {
	case res != nil:
		return res, nil
	case meta.DryRun && err == nil:
		return w.rehearse(ctx, meta, build)
	case meta.DryRun:
		return nil, err
	case err != nil:
		return nil, w.failed(ctx, meta, txn.Outcome{}, err)
	}
	out, err := w.tree.Run(ctx, txn.Job{
		Journal: w.journal, Options: w.draftOptions(ctx, meta.strict), Build: build,
		Review: func(ctx context.Context, plan *txn.Plan) (txn.Checks, error) {
			if err := w.approve(ctx, meta, plan); err != nil {
				return txn.Checks{}, err
			}
			return w.checks(ctx, meta, plan)
		},
		Slow:  func() bool { return len(meta.review.Asks) > 0 },
		Entry: func() journal.Entry { return w.entryOf(meta) },
		Conclude: func(plan *txn.Plan, entry *journal.Entry) *journal.Receipt {
			res = w.result(meta, plan, StatusApplied)
			res.Txn, entry.Detail = txnID(entry.ID), meta.detail()
			return claim.receipt(res)
		},
	})
	if err != nil {
		return nil, w.failed(ctx, meta, out, err)
	}
	// The ledger and the collection are upkeep: neither failing makes the result untrue.
	if out.Entry == nil {
		res = w.result(meta, out.Plan, StatusAlreadyApplied)
		entry := w.entryOf(meta)
		entry.Status, entry.Files = journal.Status(res.Status), out.Files()
		err = w.note(ctx, &entry)
	} else {
		err = w.journal.CollectIfDue(context.WithoutCancel(ctx))
	}
	if res.Warnings = append(res.Warnings, recoveryWarnings(out.Recovered)...); err != nil {
		res.Warnings = append(res.Warnings, err.Error())
	}
	return res, nil
}

func (w *Workspace) rehearse(ctx context.Context, meta *writeMeta, build func(*txn.Draft) error) (*Result, error) {
	plan, err := w.plan(ctx, meta, build)
	if err == nil && !plan.Empty() {
		err = w.approve(ctx, meta, plan)
	}
	if err != nil {
		return nil, err
	}
	return w.result(meta, plan, StatusWouldApply), nil
}

// plan recovers, then drafts and finishes a plan without committing it.
func (w *Workspace) plan(ctx context.Context, meta *writeMeta, build func(*txn.Draft) error) (*txn.Plan, error) {
	opts := w.draftOptions(ctx, meta.strict)
	opts.Hypothetical = meta.verb == "heal"
	return w.recoveredDraft(ctx, opts).Run(build)
}

func txnID(id int64) string {
	if id == 0 {
		return ""
	}
	return strconv.FormatInt(id, 10)
}

func (w *Workspace) entryOf(meta *writeMeta) journal.Entry {
	e := w.newEntry(meta.verb, meta.Intent)
	e.Reverts, e.Detail = meta.reverts, meta.detail()
	return e
}

// detail returns the write's review and patch for the ledger, or nil if it has neither.
func (meta *writeMeta) detail() []byte {
	detail, err := json.Marshal(struct {
		Review
		Patch edit.Digest `json:"patch_sha256,omitempty"`
	}{meta.review, meta.patch})
	if err != nil || string(detail) == "{}" {
		return nil
	}
	return detail
}

// briefPatience is how long upkeep waits for the database: several ordinary writes.
const briefPatience = 500 * time.Millisecond

// failed records a write that failed, as far as the state allows, and adds to err what [Failure] is to report.
func (w *Workspace) failed(ctx context.Context, meta *writeMeta, out txn.Outcome, err error) error {
	failure := &writeError{error: err, review: meta.review, warnings: recoveryWarnings(out.Recovered)}
	if entry := out.Entry; entry != nil {
		failure.txn, failure.rolledBack = txnID(entry.ID), entry.Status == journal.RolledBack && entry.Code != edit.Stale
		if entry.Detail = meta.detail(); entry.Detail != nil && entry.Status != journal.Pending {
			_ = w.journal.Jot(context.WithoutCancel(ctx), func(tx *journal.Tx) error { return tx.Amend(entry) })
		}
		return failure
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
	entry.Files = out.Files()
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
