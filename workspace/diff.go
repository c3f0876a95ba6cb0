package workspace

import (
	"context"
	"slices"
	"time"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/commit"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/internal/road/undo"
	"github.com/darn/darn/journal"
)

// A DiffRequest picks transactions. With nothing set, they are those of the last session.
type DiffRequest struct {
	// Session is a session's id, or "last".
	Session string `json:"session,omitempty"`
	// Since is an id: only later transactions are picked.
	Since string `json:"since,omitempty"`
	// Turns adds the change of each turn.
	Turns bool `json:"turns,omitempty"`
}

// A DiffResult is a net change.
type DiffResult struct {
	Status  Status `json:"status"`
	Session string `json:"session,omitempty"`
	Harness string `json:"harness,omitempty"`
	// Author and Time are set for a turn.
	Author string    `json:"author,omitempty"`
	Time   time.Time `json:"time,omitzero"`
	// Txns are the transactions that it adds up, in order.
	Txns      []string `json:"txns"`
	Additions int      `json:"additions"`
	Removals  int      `json:"removals"`
	// Files has a file more than once if somebody else changed the very same lines between two of the transactions.
	Files    []FileResult  `json:"files"`
	Turns    []*DiffResult `json:"turns,omitempty"`
	Warnings []string      `json:"warnings"`
}

// Diff returns the net change of a session, or of all transactions since one. What others changed in between is not in it.
func (w *Workspace) Diff(ctx context.Context, req DiffRequest) (res *DiffResult, err error) {
	d := w.recovered(ctx, draft.Options{})
	defer d.tell(&err)
	if req.Session == "" && req.Since == "" {
		req.Session = lastSession
	}
	store := w.store()
	err = w.journal.View(ctx, func(tx *journal.Tx) error {
		s, err := w.span(tx, req.Session, req.Since)
		if err != nil {
			return err
		}
		if res, err = w.netChange(tx, store, s.entries); err != nil {
			return err
		}
		res.Session, res.Harness, res.Warnings = s.session, s.harness, slices.Concat([]string{}, d.Warnings(), s.warnings, res.Warnings)
		for rest := s.entries; req.Turns && len(rest) > 0; {
			first, n := rest[0], 1
			for n < len(rest) && first.Turn != 0 && rest[n].Turn == first.Turn {
				n++
			}
			turn, err := w.netChange(tx, store, rest[:n])
			if err != nil {
				return err
			}
			turn.Session, turn.Harness, turn.Author, turn.Time = first.Session, first.Harness, first.Author, rest[n-1].Time
			res.Turns, rest = append(res.Turns, turn), rest[n:]
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	res.Warnings = append([]string{}, res.Warnings...)
	return res, nil
}

func (w *Workspace) netChange(tx *journal.Tx, store commit.Store, entries []*journal.Entry) (*DiffResult, error) {
	res := &DiffResult{Status: StatusOK, Txns: []string{}, Files: []FileResult{}, Warnings: []string{}}
	denied := func(path string) bool { return path != "" && w.guard(w.tree.Abs(path), tree.Read) != nil }
	net, err := undo.Sum(tx, store, entries, func(c tree.Change) bool {
		hidden := denied(c.Path) || denied(c.From)
		if warning := c.Path + " may not be read, and is left out"; hidden && !slices.Contains(res.Warnings, warning) {
			res.Warnings = append(res.Warnings, warning)
		}
		return !hidden
	})
	if err != nil {
		return nil, err
	}
	for _, name := range net.Forgotten {
		res.Warnings = append(res.Warnings, name+" is left out: darn has forgotten its content")
	}
	for _, e := range entries {
		res.Txns = append(res.Txns, txnID(e.ID))
	}
	for _, changes := range net.Changes() {
		res.Files = append(res.Files, fileResults(changes, edit.MaxRequestBytes)...)
	}
	res.Additions, res.Removals = linesOf(res.Files)
	return res, nil
}
