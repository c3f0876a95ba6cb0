package txn

import (
	"cmp"
	"context"
	"errors"

	"github.com/darn/darn/internal/road/commit"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/journal"
)

// Checks run inside a commit, while only the plan's own files are locked. Each may be nil.
type Checks struct {
	// Before runs when the files are known to be as the plan found them, and nothing is written.
	Before func(context.Context) error
	// Derived are the files that Derive rewrites. They join the transaction, its rollback and its undo.
	Derived []string
	// Derive runs once the plan's files are written.
	Derive func(context.Context) error
	// After runs last, when the plan holds what Derive wrote. The transaction counts only if it returns nil.
	After func(context.Context) error
}

// A Job is one request to write. Only Journal and Build are required.
type Job struct {
	Journal *journal.Journal
	Options Options
	// Build makes the operations. It is called again, on a fresh draft, when a
	// file changes before the plan is committed.
	Build func(*Draft) error
	// Review may refuse each plan that is not empty, and returns its checks.
	Review func(context.Context, *Plan) (Checks, error)
	// Slow reports whether Review may wait for a person. No lock is then held across it.
	Slow func() bool
	// Entry returns the ledger's entry for the plan, but for its status and files.
	Entry func() journal.Entry
	// Conclude is called when only the mark of success is missing. What it sets
	// in the entry, and the receipt if it returns one, are recorded with that mark.
	Conclude func(*Plan, *journal.Entry) *journal.Receipt
}

// An Outcome is how far a [Job] got, whether or not it failed.
type Outcome struct {
	// Plan is the last one that was made, if any.
	Plan *Plan
	// Entry is the transaction, if its intent was recorded.
	Entry *journal.Entry
	// Recovered is the unfinished work of others that was met on the way.
	Recovered []Recovery

	draft *draft.Draft
}

// Files describes for the ledger what the plan would do or, if there is none, the files that the job met.
func (o Outcome) Files() []journal.File {
	if o.draft == nil {
		return commit.Attempted(o.Plan, nil)
	}
	return commit.Attempted(o.Plan, o.draft.Targets())
}

// Run recovers what was interrupted, drafts the job and commits its plan. When
// it returns nil, the files and the journal are durable. Otherwise no file is
// changed, unless the error says that restoring them failed.
func (t *Tree) Run(ctx context.Context, job Job) (out Outcome, err error) {
	job.Options.Hypothetical = false
	c, err := t.store(job.Journal, job.Options).Begin(ctx)
	defer c.Release()
	for again := err == nil; again; again = c.Again(err) {
		if job.Slow != nil && job.Slow() {
			c.Release()
		}
		d := t.Draft(job.Options)
		out.draft = d.inner
		if out.Plan, err = d.Run(job.Build); err != nil || out.Plan.Empty() {
			err = cmp.Or(c.Secure(ctx, d.inner.Targets()), err)
		} else {
			err = c.RollBack(ctx, job.commit(ctx, c, d.inner, out.Plan))
		}
	}
	out.Entry, out.Recovered = c.Entry, c.Recovered
	return out, err
}

func (job Job) commit(ctx context.Context, c *commit.Txn, d *draft.Draft, plan *Plan) (err error) {
	var checks Checks
	if job.Review != nil {
		checks, err = job.Review(ctx, plan)
	}
	if err == nil {
		err = d.Derive(plan, checks.Derived)
	}
	if err == nil {
		err = c.Secure(ctx, d.Targets())
	}
	if err == nil {
		err = call(ctx, checks.Before)
	}
	var entry journal.Entry
	if err == nil && job.Entry != nil {
		entry = job.Entry()
	}
	if err == nil {
		err = c.Write(ctx, plan, entry)
	}
	if err == nil {
		err = errors.Join(call(ctx, checks.Derive), c.Adopt(ctx))
	}
	if err == nil {
		err = call(ctx, checks.After)
	}
	if err != nil {
		return err
	}
	if c.Entry.Status = journal.Applied; job.Conclude == nil {
		return c.Mark(ctx, nil)
	}
	return c.Mark(ctx, job.Conclude(plan, c.Entry))
}

func call(ctx context.Context, check func(context.Context) error) error {
	if check == nil {
		return nil
	}
	return check(ctx)
}
