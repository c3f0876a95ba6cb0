package workspace

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/darn/darn/internal/road/review"
	"github.com/darn/darn/journal"
)

// maxNoteBytes bounds an intent or a message in the ledger, which keeps them for years.
const maxNoteBytes = 4 << 10

// newEntry returns a ledger entry of this workspace.
func (w *Workspace) newEntry(verb, intent string) journal.Entry {
	e := journal.Entry{Verb: verb, Intent: clipNote(intent), Root: w.history.LedgerRoot()}
	if w.agent != nil {
		e.Harness, e.Session = w.agent()
	}
	e.Session = cmp.Or(e.Session, w.session)
	return e
}

func clipNote(text string) string {
	return strings.ToValidUTF8(text[:min(len(text), maxNoteBytes)], "")
}

// note adds to the ledger an entry that changes no file, even if ctx is done.
func (w *Workspace) note(ctx context.Context, e *journal.Entry) error {
	e.Message = clipNote(e.Message)
	return w.journal.Jot(context.WithoutCancel(ctx), func(tx *journal.Tx) error { return tx.Append(e) })
}

// auditWrite is told how each write ended: with a result or with an error.
func (w *Workspace) auditWrite(meta *writeMeta, res *Result, err error) {
	if w.audit.Path == "" || (meta.DryRun && err == nil) {
		return
	}
	var d *review.Decision
	if err != nil {
		failure := Failure(err)
		d = review.Refused("write", err)
		d.Decision, d.Txn, d.Message = string(failure.Status), failure.Txn, failure.Message
	} else {
		d = &review.Decision{Event: "write", Decision: string(res.Status), Txn: res.Txn, Paths: pathsOf(res.Files)}
	}
	if failed := w.audit.Append(meta.about(d)); failed != nil && res != nil {
		res.Warnings = append(res.Warnings, failed.Error())
	}
}

func pathsOf(files []FileResult) []string {
	var paths []string
	for _, f := range files {
		if f.From != "" {
			paths = append(paths, f.From)
		}
		paths = append(paths, f.Path)
	}
	return paths
}

// record writes d to the ledger and the audit log.
func (w *Workspace) record(ctx context.Context, d *review.Decision) error {
	e := w.newEntry(d.Verb, d.Intent)
	e.Status, e.Code, e.Message = journal.Status(d.Decision), d.Code, d.Message
	if d.Plan != "" {
		e.Detail, _ = json.Marshal(Review{Plan: d.Plan}) // a string cannot fail
	}
	for _, path := range d.Paths {
		e.Files = append(e.Files, journal.File{Path: path})
	}
	return errors.Join(w.note(ctx, &e), w.audit.Append(d))
}

// about adds what d is a decision on.
func (meta *writeMeta) about(d *review.Decision) *review.Decision {
	d.Verb, d.Intent, d.Plan = meta.verb, clipNote(meta.Intent), meta.review.Plan
	return d
}
