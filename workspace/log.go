package workspace

import (
	"context"
	"time"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/commit"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/internal/road/undo"
	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/journal"
)

// A LogRequest picks entries of the ledger. A zero field picks all.
type LogRequest struct {
	// Path is a file, or a folder above it.
	Path string `json:"path,omitempty"`
	Verb string `json:"verb,omitempty"`
	// Status is a status, such as "refused", or a code, such as "no_match".
	Status string    `json:"status,omitempty"`
	Since  time.Time `json:"since,omitzero"`
	// Before is an id: only older entries are picked.
	Before string `json:"before,omitempty"`
	// SinceTxn is an id: only newer entries are picked.
	SinceTxn string `json:"since_txn,omitempty"`
	// Session is a session's id, or "last". Own picks what was written through this Workspace.
	Session string `json:"session,omitempty"`
	Own     bool   `json:"own,omitempty"`
	// Limit keeps only the newest.
	Limit int `json:"limit,omitempty"`
	// Patch adds each transaction's diffs.
	Patch bool `json:"patch,omitempty"`
}

// A LogResult is entries of the ledger, newest first.
type LogResult struct {
	Status  Status           `json:"status"`
	Entries []*journal.Entry `json:"entries"`
	// Diffs holds, by id, the files of each transaction, if Patch asked for them.
	Diffs map[string][]FileResult `json:"diffs,omitempty"`
	// More says that the limit left older entries out.
	More     bool     `json:"more,omitempty"`
	Warnings []string `json:"warnings"`
}

// Log lists attempted writes, refused ones too.
func (w *Workspace) Log(ctx context.Context, req LogRequest) (res *LogResult, err error) {
	if req.Limit < 0 {
		return nil, edit.Refuse(edit.Malformed, "limit cannot be negative")
	}
	d := w.recovered(ctx, draft.Options{})
	defer d.tell(&err)
	filter := journal.Filter{Below: true, Verb: req.Verb, Status: req.Status, Since: req.Since, Root: w.root}
	if req.Limit > 0 {
		filter.Limit = req.Limit + 1
	}
	if req.Before != "" {
		filter.Before, err = parseTxn(req.Before)
	}
	if req.Path != "" && err == nil {
		if filter.Path, err = w.ledgerPath(ctx, d.Draft, req.Path); filter.Path == "." {
			filter.Path = ""
		}
	}
	if err != nil {
		return nil, err
	}
	res = &LogResult{Status: StatusOK, Entries: []*journal.Entry{}, Warnings: d.Warnings()}
	if err := w.journal.View(ctx, func(tx *journal.Tx) error { return w.list(tx, req, filter, res) }); err != nil {
		return nil, err
	}
	return res, nil
}

func (w *Workspace) list(tx *journal.Tx, req LogRequest, filter journal.Filter, res *LogResult) (err error) {
	if filter.Session, err = w.sessionNamed(tx, req.Session); req.Own && req.Session == "" {
		filter.Session = w.newEntry("", "").Session
	}
	if req.SinceTxn != "" && err == nil {
		filter.After, err = parseSince(tx, req.SinceTxn)
	}
	if err != nil {
		return err
	}
	entries, err := tx.Entries(filter)
	if res.More = req.Limit > 0 && len(entries) > req.Limit; res.More {
		entries = entries[:req.Limit]
	}
	res.Entries, res.Diffs = append(res.Entries, entries...), map[string][]FileResult{}
	for _, e := range entries {
		if req.Patch && e.Status == journal.Applied && !e.Expired {
			change, err := w.netChange(tx, commit.Store{Tree: w.tree, Journal: w.journal}, []*journal.Entry{e})
			if err != nil {
				return err
			}
			res.Diffs[txnID(e.ID)] = change.Files
		}
		w.redact(e)
	}
	return err
}

// redact takes out of e what it tells of the content of files that may not be read.
func (w *Workspace) redact(e *journal.Entry) (hidden map[string]bool) {
	hidden = map[string]bool{}
	for _, f := range e.Files {
		hidden[f.Path] = w.guard(w.tree.Abs(f.Path), tree.Read) != nil
	}
	for i, f := range e.Files {
		if hidden[f.Path] = hidden[f.Path] || hidden[f.From]; !hidden[f.Path] {
			continue
		}
		e.Files[i].Before, e.Files[i].After, e.Detail = "", "", nil
		if e.Code != edit.Denied {
			e.Message = ""
		}
	}
	return hidden
}

// A ShowRequest asks for one entry of the ledger.
type ShowRequest struct {
	Txn string `json:"txn"`
	// Before or After names a file of the transaction, to get its whole content at that time.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
}

// A ShowResult is an entry with its diffs.
type ShowResult struct {
	Status Status         `json:"status"`
	Txn    string         `json:"txn"`
	Entry  *journal.Entry `json:"entry"`
	// Files is empty unless the entry is a transaction whose images are kept.
	Files []FileResult `json:"files"`
	// Data is the content that Before or After asked for, and Text is that decoded, if it is text.
	Data     []byte   `json:"-"`
	Text     *string  `json:"text,omitempty"`
	Warnings []string `json:"warnings"`
}

// Show returns an entry of the ledger and, for a transaction, what it changed.
func (w *Workspace) Show(ctx context.Context, req ShowRequest) (_ *ShowResult, err error) {
	id, err := parseTxn(req.Txn)
	if err != nil {
		return nil, err
	}
	if req.Before != "" && req.After != "" {
		return nil, edit.Refuse(edit.Malformed, "give before or after, not both")
	}
	d := w.recovered(ctx, draft.Options{})
	defer d.tell(&err)
	res := &ShowResult{Status: StatusOK, Txn: txnID(id), Files: []FileResult{}, Warnings: d.Warnings()}
	var changes []tree.Change
	err = w.journal.View(ctx, func(tx *journal.Tx) (err error) {
		if res.Entry, err = tx.Entry(id); err != nil || len(res.Entry.Work) == 0 {
			return err
		}
		if changes, err = (commit.Store{Tree: w.tree}).Recorded(tx, res.Entry); err != nil && !keepsImages(res.Entry) {
			changes, res.Warnings = nil, append(res.Warnings, "its images are no longer kept")
			return nil
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	hidden := w.redact(res.Entry)
	var shown []tree.Change
	for _, c := range changes {
		switch {
		case hidden[c.Path]:
			res.Warnings = append(res.Warnings, c.Path+" may not be read, and is left out")
		case undo.IsForgotten(c):
			res.Warnings = append(res.Warnings, c.Path+" is left out: darn has forgotten its content")
		default:
			shown = append(shown, c)
		}
	}
	res.Files = append(res.Files, fileResults(shown, edit.MaxRequestBytes)...)
	if path := req.Before + req.After; path != "" {
		return res.withContent(shown, w.tree.Rel(w.tree.Abs(path)), req.After != "")
	}
	return res, nil
}

func keepsImages(e *journal.Entry) bool {
	return e.Status == journal.Pending || e.Status == journal.Conflicted || (e.Status == journal.Applied && !e.Expired)
}

func (res *ShowResult) withContent(changes []tree.Change, path string, after bool) (*ShowResult, error) {
	for _, c := range changes {
		image := c.Before
		if after {
			image = c.After
		}
		if c.Path == path && image.Exists() {
			if decoded, err := textfile.Decode(image.Data, c.Encoding); err == nil {
				res.Text = &decoded.Text
			}
			res.Data = image.Data
			return res, nil
		}
	}
	return nil, &edit.Refusal{Code: edit.NotFound, Path: path, Message: "transaction " + res.Txn + " keeps no such image"}
}
