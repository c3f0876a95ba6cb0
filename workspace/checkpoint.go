package workspace

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/checkpoint"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/internal/road/repo"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/journal"
)

// WithSession says which agent the workspace serves. It is asked for each entry
// of the ledger. An empty session leaves the workspace its own, random one.
func WithSession(agent func() (harness, session string)) Option {
	return func(w *Workspace) { w.agent = agent }
}

// A CheckpointRequest asks for the changes of other programs to be recorded.
type CheckpointRequest struct {
	// Session is the agent's that made them. Without one they are the owner's.
	Session string `json:"session,omitempty"`
	Intent  string `json:"intent,omitempty"`
}

// A CheckpointResult says what was recorded. Its status is [StatusApplied] if that is a transaction, and else [StatusOK].
type CheckpointResult struct {
	Result
	// Baseline says that this was the first checkpoint, which records no change.
	Baseline bool `json:"baseline,omitempty"`
	// Author is that of the transaction: "agent", "owner" or "unknown".
	Author  string `json:"author,omitempty"`
	Session string `json:"session,omitempty"`
	// ByGit are the files that a switch, pull, stash or the like changed. That is in no transaction.
	ByGit []string `json:"by_git,omitempty"`
}

// Checkpoint records, as a transaction, what other programs have changed since the last
// checkpoint. The first sets the baseline. It writes nothing but darn's state.
func (w *Workspace) Checkpoint(ctx context.Context, req CheckpointRequest) (_ *CheckpointResult, err error) {
	d := w.recovered(ctx, draft.Options{})
	defer d.tell(&err)
	entry := w.newEntry("checkpoint", req.Intent)
	if entry.Session = req.Session; req.Session == "" {
		entry.Harness = ""
	} else if req.Session == lastSession {
		err = w.journal.View(ctx, func(tx *journal.Tx) (err error) { entry.Session, err = w.sessionNamed(tx, req.Session); return err })
	}
	if err != nil {
		return nil, err
	}
	out, err := w.checkpoint(ctx, checkpoint.Request{Event: checkpoint.Asked, Entry: entry})
	if err != nil {
		return nil, err
	}
	res := &CheckpointResult{Result: Result{Status: StatusOK, Warnings: d.Warnings(), Files: fileResults(out.Changes, resultDiffBytes)}, Baseline: out.Baseline}
	res.Additions, res.Removals = linesOf(res.Files)
	for _, e := range out.Entries {
		if e.Author == checkpoint.Git {
			for _, f := range e.Files {
				res.ByGit = append(res.ByGit, f.Path)
			}
			continue
		}
		if res.Status, res.Txn, res.Author, res.Session = StatusApplied, txnID(e.ID), e.Author, e.Session; e.Author == checkpoint.Unknown {
			res.Warnings = append(res.Warnings, doubtAbout(e))
		} else if e.Precedes != 0 {
			res.Warnings = append(res.Warnings, fmt.Sprintf("what had changed before transaction %d is a transaction of its own, %d", e.Precedes, e.ID))
		}
	}
	res.Warnings = append(res.Warnings, out.LeftOut...)
	return res, nil
}

// Turn is for darn's own hooks. It takes the checkpoint at the start or the end of a turn of the
// workspace's session. id is the harness's for the turn, if it has one.
func (w *Workspace) Turn(ctx context.Context, event checkpoint.Event, id string) error {
	// An agent that is installed for the user may be started anywhere.
	home, _ := os.UserHomeDir()
	home, _ = realPath(home)
	if _, inGit := repo.Root(w.root); !inGit && (w.root == home || w.root == filepath.Dir(w.root)) {
		return nil
	}
	w.recovered(ctx, draft.Options{})
	_, err := w.checkpoint(ctx, checkpoint.Request{Event: event, TurnID: id, Entry: w.newEntry("checkpoint", "")})
	return err
}

// maxSessionBytes is room for any harness's id.
const maxSessionBytes = 256

func (w *Workspace) checkpoint(ctx context.Context, req checkpoint.Request) (*checkpoint.Outcome, error) {
	if len(req.Entry.Session) > maxSessionBytes {
		return nil, edit.Refuse(edit.Malformed, "a session's id is longer than %d bytes", maxSessionBytes)
	}
	req.Store = w.store()
	if err := w.policy().Err; err != nil {
		return nil, err
	}
	// Passing a denied file by is no attempt to read it, and is not logged.
	req.Rules.Guard = func(abs string, access tree.Access) error {
		if abs == w.audit.Path {
			return edit.Refuse(edit.Denied, "it is the audit log")
		}
		return w.guard(abs, access)
	}
	out, err := checkpoint.Take(ctx, req)
	if err == nil && len(out.Entries) > 0 {
		_ = w.journal.CollectIfDue(ctx) // the checkpoint stands either way
	}
	return out, err
}

func doubtAbout(e *journal.Entry) string {
	return fmt.Sprintf("the author of transaction %d is unknown: %s", e.ID, cmp.Or(e.Message, "no turn ran alone"))
}

func linesOf(files []FileResult) (additions, removals int) {
	for _, f := range files {
		additions, removals = additions+f.Additions, removals+f.Removals
	}
	return additions, removals
}
