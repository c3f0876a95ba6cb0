// Package workspace is darn as a library: [Open] a root, then call one method per verb.
//
// Requests and results carry the same JSON names as the command line and the
// MCP server. An error is, or joins, an [*edit.Refusal] whose code says what
// went wrong; [Failure] turns it into a result. A refused write changes no file.
package workspace

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/journal"
	"github.com/darn/darn/ladder"
	"github.com/darn/darn/txn"
)

// A Workspace is a root folder and darn's state for it. It is safe for
// concurrent use, also beside other processes.
type Workspace struct {
	root, stateDir string // real and absolute once Open has returned
	further        []string
	tree           *txn.Tree
	journal        *journal.Journal
	// session marks this workspace's entries in the ledger.
	session string

	policyState
	serverState
}

// An Option changes how [Open] sets a workspace up.
type Option func(*Workspace)

// WithRoots allows paths in further folders.
func WithRoots(dirs ...string) Option {
	return func(w *Workspace) { w.further = append(w.further, dirs...) }
}

// WithStateDir keeps the state in dir, whatever DARN_STATE_DIR says. The empty
// dir is ".darn" at the root.
func WithStateDir(dir string) Option { return func(w *Workspace) { w.stateDir = dir } }

// Open returns the workspace at root. It creates nothing.
func Open(root string, opts ...Option) (*Workspace, error) {
	w := &Workspace{stateDir: os.Getenv("DARN_STATE_DIR"), session: rand.Text()[:12]}
	for _, opt := range opts {
		opt(w)
	}
	var err error
	if w.tree, err = txn.OpenTree(root, w.further...); err != nil {
		return nil, err
	}
	w.root = w.tree.Roots()[0]
	if w.stateDir == "" {
		w.stateDir = filepath.Join(w.root, ".darn")
	} else {
		w.stateDir, err = realPath(w.stateDir)
	}
	if w.journal = journal.At(w.stateDir); err == nil {
		err = w.loadPolicy()
	}
	if err != nil {
		return nil, errors.Join(err, w.tree.Close())
	}
	return w, nil
}

// realPath makes path absolute, and resolves the links in the part of it that exists.
func realPath(path string) (string, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	if resolved, err := filepath.EvalSymlinks(abs); err == nil || filepath.Dir(abs) == abs {
		return resolved, err
	}
	parent, err := realPath(filepath.Dir(abs))
	return filepath.Join(parent, filepath.Base(abs)), err
}

// Root returns the real, absolute path of the root.
func (w *Workspace) Root() string { return w.root }

// Close stops the language servers and releases the state.
func (w *Workspace) Close() error {
	return errors.Join(w.closeServers(), w.journal.Close(), w.tree.Close())
}

// view returns a draft to read from: the workspace after recovery or, given a
// plan's id, as that stored plan would leave it.
func (w *Workspace) view(ctx context.Context, plan string) (*txn.Draft, error) {
	d := w.newDraft(ctx)
	if plan == "" {
		return d, nil
	}
	return d, w.overlay(ctx, d, plan)
}

// viewFile reads one file through [Workspace.view].
func (w *Workspace) viewFile(ctx context.Context, plan, path, encoding string) (*txn.Draft, *txn.File, error) {
	d, err := w.view(ctx, plan)
	if err != nil {
		return nil, nil, err
	}
	f, err := d.Read(path, encoding)
	return d, f, err
}

func (w *Workspace) newDraft(ctx context.Context) *txn.Draft {
	return w.recoveredDraft(ctx, w.draftOptions(ctx, false))
}

// recoveredDraft returns a draft of the workspace after recovery. Only a write
// needs the state, so trouble with it is a warning.
func (w *Workspace) recoveredDraft(ctx context.Context, opts txn.Options) *txn.Draft {
	recovered, err := w.tree.Recover(ctx, w.journal, opts, nil)
	d := w.tree.Draft(opts)
	for _, warning := range recoveryWarnings(recovered) {
		d.Warn("%s", warning)
	}
	if err != nil {
		d.Warn("%v", err)
	}
	return d
}

func (w *Workspace) draftOptions(ctx context.Context, strict bool) txn.Options {
	return txn.Options{
		Strict:   strict,
		StateDir: w.stateDir,
		Guard:    w.newGuard(),
		Scope:    func(f *txn.File, e edit.Edit) (ladder.Scope, error) { return w.scope(ctx, f, e) },
		Explain: func(f *txn.File, e edit.Edit, r *edit.Refusal) {
			w.nameCandidates(f, r)
			if r.Code == edit.NoMatch {
				w.blame(ctx, f, e, r)
				w.lookElsewhere(ctx, f, e, r)
				suspectEncoding(f, e, r)
			}
		},
	}
}
