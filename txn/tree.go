// Package txn changes many files at once, all or none.
//
// A [Draft] resolves operations in memory, each seeing the ones before it, and
// finishes as a [Plan]. [Tree.Run] commits it: no byte is written before the
// journal durably holds the intent, and nothing is acknowledged before the files are durable.
//
// It applies no policy and runs no gate. Programs should use package workspace,
// and need only [Placed] from here; the rest is kept for those that were written against it.
package txn

import (
	"context"
	"errors"
	"slices"

	"github.com/darn/darn/internal/road/commit"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/journal"
)

// The values that a draft and a commit exchange.
type (
	// Placed says where an edit or hunk went: the index of the Edit in its operation, the
	// match in the text that it met, and whether it was AlreadyApplied or Forced.
	Placed = tree.Placed
	// A Plan is what a finished draft would change: its Changes and Warnings.
	Plan = tree.Plan
	// A Change is what becomes of one real Path, from the image Before to the image After.
	Change = tree.Change
	// An Image is a file at one moment: its Data, SHA256 and Mode. The zero Image is no file.
	Image = tree.Image
	// A File is a text file as a draft holds it at one moment.
	File = draft.File
	// A Recovery is the Entry of a transaction whose process died, and in Err why it was not rolled back whole.
	Recovery = commit.Recovery
	// An Access is what is about to be done with a path.
	Access = tree.Access
)

// The kinds of access. Derive is a write that no request spells out.
const (
	Read   = tree.Read
	Write  = tree.Write
	Derive = tree.Derive
)

// A Tree is the folders that may be read and written. It is safe for concurrent use.
type Tree struct {
	disk *tree.Tree
	step func(name string) error // see [commit.Store]
}

// OpenTree opens dir, against which relative paths are resolved, and any further roots.
//
// Deprecated: use workspace.Open.
func OpenTree(dir string, further ...string) (*Tree, error) {
	disk, err := tree.Open(dir, further...)
	if err != nil {
		return nil, err
	}
	return &Tree{disk: disk}, nil
}

// Close releases the roots.
func (t *Tree) Close() error { return t.disk.Close() }

// Roots returns the real, absolute path of each root, the main one first.
func (t *Tree) Roots() []string { return slices.Clone(t.disk.Roots) }

// Abs returns the absolute form of a path that is absolute or relative to the main root.
func (t *Tree) Abs(path string) string { return t.disk.Abs(path) }

// Rel spells an absolute path as results do.
func (t *Tree) Rel(abs string) string { return t.disk.Rel(abs) }

func (t *Tree) store(j *journal.Journal, opts Options) commit.Store {
	return commit.Store{Tree: t.disk, Journal: j, Rules: tree.Rules{StateDir: opts.StateDir, Guard: opts.Guard}, Step: t.step}
}

// Recover rolls back each transaction whose process died. The unfinished work of a journal
// that was moved or copied here is only reported, unless admit is given and returns nil for it.
func (t *Tree) Recover(ctx context.Context, j *journal.Journal, opts Options, admit func(*journal.Entry) error) ([]Recovery, error) {
	store := t.store(j, opts)
	recovered, err := store.Recover(ctx)
	for i, r := range recovered {
		if admit != nil && errors.Is(r.Err, commit.ErrForeign) {
			if recovered[i].Err = admit(r.Entry); recovered[i].Err == nil {
				recovered[i] = store.Admit(ctx, r.Entry)
			}
		}
	}
	return recovered, err
}

// Unsettled returns the transactions that ended in a conflict, and those whose process died.
func (t *Tree) Unsettled(ctx context.Context, j *journal.Journal) ([]*journal.Entry, error) {
	return t.store(j, Options{}).Unsettled(ctx)
}

// Dismiss gives up on the unsettled transactions, and returns them. It changes no file.
func (t *Tree) Dismiss(ctx context.Context, j *journal.Journal) ([]*journal.Entry, error) {
	return t.store(j, Options{}).Dismiss(ctx)
}

// Recorded returns the changes of a transaction that reached the disk, with their images.
func (t *Tree) Recorded(tx *journal.Tx, e *journal.Entry) ([]Change, error) {
	return t.store(nil, Options{}).Recorded(tx, e)
}

// Files describes changes for the ledger.
//
// Deprecated: workspace keeps the ledger.
func Files(changes []Change) []journal.File { return commit.Files(changes) }

// ConflictAdvice is the next step for a transaction whose rollback left a conflict.
//
// Deprecated: the refusal has it as its Next.
func ConflictAdvice(id int64) string { return commit.ConflictAdvice(id) }

// Exclusive waits until no other caller, in any process, holds name, and holds it until release is called.
//
// Deprecated: use an idempotency key of package workspace.
func Exclusive(ctx context.Context, name string) (release func(), err error) {
	return commit.Exclusive(ctx, "/", name)
}
