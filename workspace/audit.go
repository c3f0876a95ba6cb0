package workspace

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"
	"unicode"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/journal"
)

// A decision is one line of the audit log. It never holds a file's content.
type decision struct {
	Time time.Time `json:"time"`
	Root string    `json:"root"`
	// Event is what was decided on: policy, preview, approval, gate, write, read, trust or drop.
	Event    string    `json:"event"`
	Decision string    `json:"decision"`
	Verb     string    `json:"verb,omitempty"`
	Intent   string    `json:"intent,omitempty"`
	Plan     string    `json:"plan,omitempty"`
	Txn      string    `json:"txn,omitempty"`
	Paths    []string  `json:"paths,omitempty"`
	Gate     string    `json:"gate,omitempty"`
	Code     edit.Code `json:"code,omitempty"`
	Message  string    `json:"message,omitempty"`
}

func refusalDecision(event string, err error) *decision {
	res := Failure(err)
	d := &decision{Event: event, Decision: string(res.Status), Txn: res.Txn, Code: res.Code, Message: res.Message}
	for _, r := range res.Refusals {
		if r.Path != "" && (len(d.Paths) == 0 || d.Paths[len(d.Paths)-1] != r.Path) {
			d.Paths = append(d.Paths, r.Path)
		}
	}
	return d
}

// about adds what d is a decision on.
func (d *decision) about(meta *writeMeta) *decision {
	d.Verb, d.Intent, d.Plan = meta.verb, clipNote(meta.Intent), meta.review.Plan
	return d
}

// audit is told how each write ended: with a result or with an error.
func (w *Workspace) audit(_ context.Context, meta *writeMeta, res *Result, err error) {
	if w.policyOptions.AuditLog == "" || (meta.DryRun && err == nil) {
		return
	}
	var d *decision
	if err != nil {
		d = refusalDecision("write", err)
	} else {
		d = &decision{Event: "write", Decision: string(res.Status), Txn: res.Txn, Paths: pathsOf(res.Files)}
	}
	if failed := w.appendAudit(d.about(meta)); failed != nil && res != nil {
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
func (w *Workspace) record(ctx context.Context, d *decision) error {
	e := w.newEntry(d.Verb, d.Intent)
	e.Status, e.Code, e.Message = journal.Status(d.Decision), d.Code, d.Message
	if d.Plan != "" {
		e.Detail, _ = json.Marshal(Review{Plan: d.Plan}) // a string cannot fail
	}
	for _, path := range d.Paths {
		e.Files = append(e.Files, journal.File{Path: path})
	}
	return errors.Join(w.note(ctx, &e), w.appendAudit(d))
}

// appendAudit writes d to the audit log, if there is one; nil only tests that
// it can be written. A line is one write, so the lines of two processes do not mix.
func (w *Workspace) appendAudit(d *decision) error {
	path := w.policyOptions.AuditLog
	if path == "" {
		return nil
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err == nil {
		if d != nil {
			d.Time, d.Root = w.now().UTC(), w.root
			_, err = f.Write(d.line())
		}
		err = errors.Join(err, f.Close())
	}
	if err != nil {
		return edit.Refuse(edit.IOFailed, "the audit log cannot be written: %v", err)
	}
	return nil
}

// line spells d as JSON that is safe to print: the encoder escapes only ASCII's control characters.
func (d *decision) line() []byte {
	data, _ := json.Marshal(d) // strings and a time cannot fail
	var line bytes.Buffer
	for _, r := range string(data) {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			fmt.Fprintf(&line, `\u%04x`, r)
		} else {
			line.WriteRune(r)
		}
	}
	return append(line.Bytes(), '\n')
}
