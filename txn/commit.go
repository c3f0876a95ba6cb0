package txn

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/darn/darn/edit"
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

	draft *Draft
}

// Files describes for the ledger what the plan would do or, if there is none, the files that the job met.
func (o Outcome) Files() (files []journal.File) {
	switch {
	case o.Plan != nil:
		return Files(o.Plan.Changes)
	case o.draft != nil:
		for _, e := range o.draft.order {
			files = append(files, journal.File{Path: e.path, Before: e.before().SHA256})
		}
	}
	return files
}

// maxAttempts bounds the drafts of one job. Only a program that takes no lock can outrun the second.
const maxAttempts = 6

// Run recovers what was interrupted, drafts the job and commits its plan. When
// it returns nil, the files and the journal are durable. Otherwise no file is
// changed, unless the error says that restoring them failed.
//
// A refusal, and a plan that is empty, are also checked under the locks: they
// may have been drawn from a commit that was half done.
func (t *Tree) Run(ctx context.Context, job Job) (out Outcome, err error) {
	job.Options.Hypothetical = false
	var held lock
	defer held.release()
	if out.Recovered, err = t.Recover(ctx, job.Journal, job.Options, nil); err != nil {
		return out, err
	}
	for range maxAttempts {
		if job.Slow != nil && job.Slow() {
			held.release()
		}
		if err = t.attempt(ctx, job, &held, &out); !errors.Is(err, errOutrun) || (out.Entry != nil && out.Entry.Status != journal.RolledBack) {
			break
		}
	}
	return out, err
}

func (t *Tree) attempt(ctx context.Context, job Job, held *lock, out *Outcome) (err error) {
	d := t.Draft(job.Options)
	var refused error
	out.Entry, out.draft = nil, d
	out.Plan, refused = d.Run(job.Build)
	writes := refused == nil && !out.Plan.Empty()
	var checks Checks
	if writes && job.Review != nil {
		if checks, err = job.Review(ctx, out.Plan); err == nil {
			err = out.Plan.derive(checks.Derived)
		}
		if err != nil {
			return err
		}
	}
	if err := d.secure(ctx, job, held, out); err != nil {
		return err
	}
	if !writes {
		return refused
	}
	if err := call(ctx, checks.Before); err != nil {
		return err
	}
	return t.commit(ctx, job, checks, out)
}

func call(ctx context.Context, check func(context.Context) error) error {
	if check == nil {
		return nil
	}
	return check(ctx)
}

// secure locks the draft's files, and makes sure that they are whole and as it read them.
func (d *Draft) secure(ctx context.Context, job Job, held *lock, out *Outcome) error {
	if len(d.order) == 0 {
		return nil
	}
	var keys []key
	for _, e := range d.order {
		if keys = append(keys, pathKey(e.abs)); e.linked {
			keys = append(keys, e.inode.key())
		}
	}
	for {
		if err := held.take(ctx, keys, describe(d.order[0].path, len(d.order))); err != nil {
			return err
		}
		recovered, err := d.tree.recoverHeld(ctx, job, held)
		if out.Recovered = append(out.Recovered, recovered...); err != nil {
			return err
		}
		if held.unlock != nil {
			break
		}
	}
	for _, e := range d.order {
		now, same, err := e.shows(e.data)
		if err != nil || !same || now.exists != e.exists || now.folder != e.folder || now.mode != e.mode || now.linked != e.linked {
			return Change{Path: e.path}.outrun()
		}
	}
	return nil
}

func describe(first string, count int) string {
	if count == 1 {
		return first
	}
	return fmt.Sprintf("%s or another of these %d files", first, count)
}

// derive adds to p the files that a command will rewrite.
func (p *Plan) derive(paths []string) error {
	for _, path := range paths {
		e, err := p.draft.open(path, Derive, true)
		if err != nil {
			return err
		}
		if e.folder {
			return e.missing()
		}
		if !slices.ContainsFunc(p.Changes, func(c Change) bool { return c.Abs == e.abs }) {
			image := e.before()
			p.Changes = append(p.Changes, Change{Path: e.path, Abs: e.abs, Before: image, After: image, Derived: true, inPlace: e.linked})
		}
	}
	return nil
}

// commit writes a plan whose files are locked.
func (t *Tree) commit(ctx context.Context, job Job, checks Checks, out *Outcome) error {
	var entry journal.Entry
	if job.Entry != nil {
		entry = job.Entry()
	}
	r := t.newRecord(out.Plan, entry)
	b := t.newBatch(r.changes, r.folders, r.work.Tag)
	err := b.do("record intent", func() error {
		return job.Journal.Update(ctx, func(tx *journal.Tx) error {
			r.work.Home = t.home(job.Journal)
			if err := r.encode(tx, func(Change) bool { return true }); err != nil {
				return err
			}
			return tx.Append(r.entry)
		})
	})
	if err != nil {
		return err
	}
	out.Entry = r.entry
	// From here on only a check may give up: the journal must learn the outcome.
	steady := context.WithoutCancel(ctx)
	if err = b.write(); err == nil {
		err = call(ctx, checks.Derive)
		if r.work.Deriving {
			err = errors.Join(err, b.adoptDerived(steady, job.Journal, r))
			out.Plan.adopt(r.changes)
		}
	}
	if err == nil {
		err = call(ctx, checks.After)
	}
	if err == nil {
		err = b.do("mark committed", func() error { return job.mark(steady, out.Plan, r.entry) })
	}
	if err == nil {
		t.wrote(r.changes[0].After)
		return nil
	}
	r.entry.Status = journal.Pending
	r.blame(err)
	return errors.Join(err, b.rollBack(steady, job.Journal, r))
}

func (job Job) mark(ctx context.Context, plan *Plan, entry *journal.Entry) error {
	var receipt *journal.Receipt
	if entry.Status = journal.Applied; job.Conclude != nil {
		receipt = job.Conclude(plan, entry)
	}
	return job.Journal.Update(ctx, func(tx *journal.Tx) error {
		if receipt != nil {
			if err := tx.PutReceipt(*receipt); err != nil {
				return err
			}
		}
		return errors.Join(tx.Amend(entry), tx.MarkReverted(entry))
	})
}

// blame notes in the entry why it is rolled back.
func (r *record) blame(err error) {
	r.entry.Code, r.entry.Message = edit.IOFailed, err.Error()
	if refusals := edit.Refusals(err); len(refusals) > 0 {
		r.entry.Code, r.entry.Message = refusals[0].Code, refusals[0].Message
	} else if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		r.entry.Code = edit.Canceled
	}
}

// adoptDerived makes what a command left in the derived files part of the transaction.
func (b *batch) adoptDerived(ctx context.Context, j *journal.Journal, r *record) error {
	var errs []error
	for i, c := range r.changes {
		p := b.at(c.Abs)
		if !c.Derived || c.Changed() || !p.inRealFolder() {
			continue
		}
		found, err := p.look()
		if err == nil {
			r.changes[i].After, r.changes[i].inPlace, b.touched[i] = found.image(), c.inPlace && found.linked, true
			err = b.do("sync", func() error { return syncDerived(p, found) })
		}
		errs = append(errs, at(c.Path, err))
	}
	r.work.Deriving = false
	return errors.Join(append(errs, b.do("record derived", func() error {
		return j.Update(ctx, func(tx *journal.Tx) error {
			return errors.Join(r.encode(tx, func(c Change) bool { return c.Derived }), tx.PutFiles(r.entry), tx.Amend(r.entry))
		})
	}))...)
}

// syncDerived does what the command that wrote the file will not have done.
func syncDerived(p place, found sighting) error {
	if found.exists && found.mode != linkMode && found.mode&0o200 != 0 {
		f, err := p.root.OpenFile(p.name, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		if err := errors.Join(f.Sync(), f.Close()); err != nil {
			return err
		}
	}
	return syncFolder(p.parent())
}

func (p *Plan) adopt(changes []Change) {
	for _, c := range changes {
		if c.Derived {
			p.Changes[slices.IndexFunc(p.Changes, func(own Change) bool { return own.Abs == c.Abs })] = c
		}
	}
}
