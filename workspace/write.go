package workspace

import (
	"context"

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

	reviewMeta
}

// write is the one path by which any verb changes files. It calls build again,
// on a fresh draft, if a file changes before the plan is committed.
func (w *Workspace) write(ctx context.Context, meta *writeMeta, build func(*txn.Draft) error) (res *Result, err error) {
	defer func() { w.audit(ctx, meta, res, err) }()
	plan, err := w.plan(ctx, meta, build)
	if err != nil {
		return nil, err
	}
	if meta.DryRun || plan.Empty() {
		return w.result(meta, plan, StatusWouldApply), nil
	}
	if err := w.approve(ctx, meta, plan); err != nil {
		return nil, err
	}
	if _, err := w.checks(ctx, meta, plan); err != nil {
		return nil, err
	}
	if err := plan.Commit(); err != nil {
		return nil, err
	}
	return w.result(meta, plan, StatusApplied), nil
}

// plan recovers, then drafts and finishes a plan without committing it.
func (w *Workspace) plan(ctx context.Context, meta *writeMeta, build func(*txn.Draft) error) (*txn.Plan, error) {
	d := w.newDraft(ctx, meta.strict)
	if err := build(d); err != nil {
		return nil, err
	}
	return d.Finish()
}
