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

	"github.com/darn/darn/internal/road/commit"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/internal/road/history"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/journal"
)

// A Workspace is a root folder and darn's state for it. It is safe for
// concurrent use, also beside other processes.
type Workspace struct {
	root, stateDir string // real and absolute once Open has returned
	further        []string
	tree           *tree.Tree
	journal        *journal.Journal
	history        *history.Book
	// session marks this workspace's entries in the ledger.
	session string
	agent   func() (harness, session string)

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
	if w.tree, err = tree.Open(root, w.further...); err != nil {
		return nil, err
	}
	w.root = w.tree.Main()
	if w.stateDir == "" {
		w.stateDir = filepath.Join(w.root, ".darn")
	} else {
		w.stateDir, err = realPath(w.stateDir)
	}
	w.journal = journal.At(w.stateDir)
	if w.history = history.New(w.journal, w.root); err == nil {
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

// view returns the workspace to read from or, given a plan's id, that as the stored plan would leave it.
func (w *Workspace) view(ctx context.Context, plan string) (view, error) {
	v := w.recovered(ctx, draft.Options{})
	if plan == "" {
		return v, nil
	}
	return v, w.resume(ctx, &writeMeta{}, v.Draft, plan)
}

// viewFile reads one file through [Workspace.view].
func (w *Workspace) viewFile(ctx context.Context, plan, path, encoding string) (view, *draft.File, error) {
	v, err := w.view(ctx, plan)
	if err != nil {
		return v, nil, err
	}
	f, err := v.Read(path, encoding)
	return v, f, err
}

// store returns the way to the disk under the policy as it now is.
func (w *Workspace) store() commit.Store {
	return commit.Store{Tree: w.tree, Journal: w.journal, Rules: tree.Rules{StateDir: w.stateDir, Guard: w.audit.Guard(w.reloadPolicy())}}
}

// A view is a draft of the workspace after recovery. Its warnings start with what that did.
type view struct {
	*draft.Draft
	recovered []string
}

// tell adds what recovery did to the error of a verb, if it has one.
func (v view) tell(err *error) {
	if *err != nil && len(v.recovered) > 0 {
		*err = &writeError{error: *err, warnings: v.recovered}
	}
}

// recovered returns a view. Only a write needs the state, so trouble with it is a warning.
func (w *Workspace) recovered(ctx context.Context, opts draft.Options) view {
	store := w.store()
	recovered, err := store.Recover(ctx)
	opts.Rules, opts.Past = store.Rules, w.history.At(ctx)
	v := view{draft.New(w.tree, opts), recoveryWarnings(recovered)}
	for _, warning := range v.recovered {
		v.Warn("%s", warning)
	}
	if err != nil {
		v.Warn("%v", err)
	}
	return v
}
