package workspace

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/internal/road/undo"
	"github.com/darn/darn/journal"
)

// An UndoRequest picks the transaction to undo or redo. With nothing set, it is the last one.
type UndoRequest struct {
	// Txn is a transaction's id.
	Txn string `json:"txn,omitempty"`
	// Path picks the last transaction that touched this file. All its other files are taken back too.
	Path string `json:"path,omitempty"`
	// Session, which may be "last", and Since, an id, pick many transactions for one undo, as in a [DiffRequest].
	Session string `json:"session,omitempty"`
	Since   string `json:"since,omitempty"`
	// Own limits a request without Txn or Path to what was written through this Workspace.
	Own bool `json:"own,omitempty"`
	WriteOptions
}

// Undo takes a whole transaction back, in a transaction of its own. It keeps
// later changes to other lines, and refuses with [edit.Conflict] if they overlap.
func (w *Workspace) Undo(ctx context.Context, req UndoRequest) (*Result, error) {
	return w.revert(ctx, req, "undo")
}

// Redo takes an undo back. Txn may name the undo, or what it undid.
func (w *Workspace) Redo(ctx context.Context, req UndoRequest) (*Result, error) {
	return w.revert(ctx, req, "redo")
}

func (w *Workspace) revert(ctx context.Context, req UndoRequest, verb string) (*Result, error) {
	meta := &writeMeta{WriteOptions: req.WriteOptions, verb: verb, request: req}
	return w.write(ctx, meta, func(d *draft.Draft) error {
		if req.Session != "" || req.Since != "" {
			return w.revertSpan(ctx, meta, d, req)
		}
		meta.reverts = 0
		target, err := w.revertible(ctx, d, req, verb)
		if target == nil {
			return err
		}
		// The ledger's verbs alternate along a chain, however each link was asked for.
		if meta.verb, meta.reverts, meta.group = "undo", target.ID, target.Group; target.Verb == "undo" {
			meta.verb = "redo"
		}
		return undo.Revert(ctx, d, w.store(), target)
	})
}

// revertible returns the entry to take back, or nil if that has been done.
func (w *Workspace) revertible(ctx context.Context, d *draft.Draft, req UndoRequest, verb string) (target *journal.Entry, err error) {
	filter := journal.Filter{Status: string(journal.Applied), Root: w.root, Standing: true, NoUndo: verb == "undo", Limit: 1}
	none := edit.Refuse(edit.NotFound, "there is nothing to %s", verb)
	switch {
	case req.Txn != "" && req.Path != "":
		return nil, edit.Refuse(edit.Malformed, "give a transaction or a path, not both")
	case req.Path != "":
		if filter.Path, err = w.ledgerPath(ctx, d, req.Path); err != nil {
			return nil, err
		}
		none.Path = filter.Path
	case req.Own:
		filter.Session = w.newEntry("", "").Session
		none.Message += " among this client's own transactions"
		none.Next = "To take back another, name it or its file."
	}
	if verb == "redo" {
		filter.Verb = "undo"
	}
	if req.Txn != "" {
		err = w.journal.View(ctx, func(tx *journal.Tx) (err error) { target, err = followReverts(tx, req.Txn, verb); return err })
	} else if target, err = w.lastInForce(ctx, filter); target == nil && err == nil {
		err = none
	}
	switch {
	case err != nil:
		return nil, err
	case target == nil:
		d.Warn("there is nothing to %s of transaction %s", verb, req.Txn)
		return nil, nil
	case target.Status != journal.Applied:
		return nil, edit.Refuse(edit.NotFound, "entry %d changed no file (it is %s), so there is nothing to %s", target.ID, target.Status, verb)
	case target.Expired:
		return nil, edit.Refuse(edit.NotFound, "transaction %d has expired: only the last %d of each file are kept", target.ID, journal.KeptVersions)
	}
	return target, nil
}

// lastInForce returns the last transaction that the filter picks, or nil. It passes
// one that an earlier undo found missing from the files, unless it is back in them.
func (w *Workspace) lastInForce(ctx context.Context, filter journal.Filter) (*journal.Entry, error) {
	for {
		var last, idle []*journal.Entry
		err := w.journal.View(ctx, func(tx *journal.Tx) (err error) {
			if last, err = tx.Entries(filter); len(last) > 0 {
				idle, err = tx.Entries(journal.Filter{Status: string(StatusAlreadyApplied), After: last[0].ID})
			}
			return err
		})
		if err != nil || len(last) == 0 {
			return nil, err
		}
		if !slices.ContainsFunc(idle, func(e *journal.Entry) bool { return e.Reverts == last[0].ID }) {
			return last[0], nil
		}
		trial := w.quietDraft()
		if plan, err := trial.Finish(undo.Revert(ctx, trial, w.store(), last[0])); err == nil && !plan.Empty() {
			return last[0], nil
		}
		filter.Before = last[0].ID
	}
}

// followReverts goes from the named entry through its undos and redos to the
// last of them. It returns nil if that leaves things as the verb wants them.
func followReverts(tx *journal.Tx, name, verb string) (*journal.Entry, error) {
	id, err := parseTxn(name)
	if err != nil {
		return nil, err
	}
	named, err := tx.Entry(id)
	last, inForce := named, true
	for err == nil && last.RevertedBy > last.ID {
		last, err = tx.Entry(last.RevertedBy)
		inForce = !inForce
	}
	switch {
	case err != nil:
		return nil, err
	case named.Status != journal.Applied:
		return named, nil
	case verb == "undo" && !inForce, verb == "redo" && last.Verb != "undo":
		return nil, nil
	}
	return last, nil
}

func parseTxn(name string) (int64, error) {
	id, err := strconv.ParseInt(strings.TrimPrefix(name, "#"), 10, 64)
	if err != nil || id <= 0 {
		r := edit.Refuse(edit.Malformed, "%.40q is not a transaction's id, which is a number such as 12", name)
		r.Next = "`darn log PATH` lists the transactions of a file, and `darn undo --path PATH` takes back its last."
		return 0, r
	}
	return id, nil
}

// ledgerPath spells path as the ledger does. That is where it leads, unless a
// link of that name was itself moved or deleted.
func (w *Workspace) ledgerPath(ctx context.Context, d *draft.Draft, path string) (string, error) {
	abs, err := d.Resolve(path)
	named := w.tree.Rel(w.tree.Abs(path))
	if err != nil || w.tree.Rel(abs) == named {
		return named, err
	}
	var newest [2][]*journal.Entry
	err = w.journal.View(ctx, func(tx *journal.Tx) (err error) {
		for i, path := range [...]string{named, w.tree.Rel(abs)} {
			if newest[i], err = tx.Entries(journal.Filter{Path: path, Status: string(journal.Applied), Limit: 1}); err != nil {
				break
			}
		}
		return err
	})
	if len(newest[0]) > 0 && (len(newest[1]) == 0 || newest[0][0].ID > newest[1][0].ID) {
		return named, err
	}
	return w.tree.Rel(abs), err
}
