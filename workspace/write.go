package workspace

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/commit"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/journal"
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
	// theseFilesOnly keeps a refusal from looking at, or naming, any other file.
	theseFilesOnly bool
	// reverts is the transaction that an undo or redo takes back.
	reverts int64
	// group is all that it takes back, if that is a session.
	group []int64
	// patch names the patch of a patch verb, so that a resend is known.
	patch edit.Digest
	// fingerprint does so for edits by reference.
	fingerprint edit.Digest

	reviewMeta
}

// A builder makes the operations of a verb.
type builder func(*draft.Draft) error

// write is the one path by which any verb changes files. It calls build again,
// on a fresh draft, if a file changes before the plan is committed.
func (w *Workspace) write(ctx context.Context, meta *writeMeta, build builder) (res *Result, err error) {
	defer func() { w.auditWrite(meta, res, err) }()
	claim, res, err := w.claimKey(ctx, meta)
	defer claim.release()
	run := &writeRun{w: w, meta: meta, claim: claim, Txn: &commit.Txn{}}
	switch {
	case res != nil, meta.DryRun && err != nil:
		return res, err
	case meta.DryRun:
		return w.rehearse(ctx, meta, build)
	case err != nil:
		return nil, run.failed(ctx, err)
	}
	store := w.store()
	run.Txn, err = store.Begin(ctx)
	for again := err == nil; again; again = run.Again(err) {
		run.draft = draft.New(w.tree, draft.Options{Strict: meta.strict, Rules: store.Rules, Past: w.history.At(ctx)})
		res, err = run.attempt(ctx, build)
		err = run.RollBack(ctx, err)
	}
	if run.Release(); err != nil {
		return nil, run.failed(ctx, err)
	}
	return run.succeeded(ctx, res), nil
}

// A writeRun is a write on its way.
type writeRun struct {
	w     *Workspace
	meta  *writeMeta
	claim keyClaim
	// draft and plan are the latest, if it came that far.
	draft *draft.Draft
	plan  *tree.Plan
	*commit.Txn
}

// attempt goes down the road once: draft, review, commit.
func (run *writeRun) attempt(ctx context.Context, build builder) (_ *Result, err error) {
	w, meta, d := run.w, run.meta, run.draft
	if len(meta.review.Asks) > 0 {
		run.Release() // no lock is held while a person is asked
	}
	if run.plan, err = d.Finish(build(d)); err != nil || run.plan.Empty() {
		if unsound := run.Secure(ctx, d.Targets()); unsound != nil {
			return nil, unsound
		}
		if err != nil {
			return nil, err
		}
		return w.result(meta, run.plan, StatusAlreadyApplied), nil
	}
	r, err := w.review(ctx, meta, run.plan)
	if err != nil {
		return nil, err
	}
	if err := d.Derive(run.plan, r.DerivedFiles()); err != nil {
		return nil, err
	}
	if err := run.Secure(ctx, d.Targets()); err != nil {
		return nil, err
	}
	if err := r.Before(ctx); err != nil {
		return nil, err
	}
	if err := run.Write(ctx, run.plan, w.entryOf(meta)); err != nil {
		return nil, err
	}
	if err := errors.Join(r.Derive(ctx), run.Adopt(ctx)); err != nil {
		return nil, err
	}
	if err := r.After(ctx); err != nil {
		return nil, err
	}
	if len(r.Gates) > 0 {
		if err := run.AdoptRewrites(ctx); err != nil {
			return nil, err
		}
	}
	res := w.result(meta, run.plan, StatusApplied)
	res.Txn, run.Entry.Detail = txnID(run.Entry.ID), meta.detail()
	return res, run.Mark(ctx, run.claim.receipt(res))
}

func (w *Workspace) rehearse(ctx context.Context, meta *writeMeta, build builder) (*Result, error) {
	plan, err := w.plan(ctx, meta, build)
	if err == nil && !plan.Empty() {
		_, err = w.review(ctx, meta, plan)
	}
	if err != nil {
		return nil, err
	}
	return w.result(meta, plan, StatusWouldApply), nil
}

// plan recovers, then drafts and finishes a plan without committing it.
func (w *Workspace) plan(ctx context.Context, meta *writeMeta, build builder) (_ *tree.Plan, err error) {
	d := w.recovered(ctx, draft.Options{Strict: meta.strict, Hypothetical: meta.verb == "heal"})
	defer d.tell(&err)
	plan, err := d.Finish(build(d.Draft))
	if err != nil {
		w.explain(ctx, d.Draft, meta.theseFilesOnly)
	}
	return plan, err
}

func txnID(id int64) string {
	if id == 0 {
		return ""
	}
	return strconv.FormatInt(id, 10)
}

func (w *Workspace) entryOf(meta *writeMeta) journal.Entry {
	e := w.newEntry(meta.verb, meta.Intent)
	e.Reverts, e.Group, e.Detail = meta.reverts, meta.group, meta.detail()
	return e
}

// detail returns the write's review and what names its request for the ledger, or nil if it has none.
func (meta *writeMeta) detail() []byte {
	detail, err := json.Marshal(struct {
		Review
		Patch       edit.Digest `json:"patch_sha256,omitempty"`
		Fingerprint edit.Digest `json:"request_sha256,omitempty"`
	}{meta.review, meta.patch, meta.fingerprint})
	if err != nil || string(detail) == "{}" {
		return nil
	}
	return detail
}
