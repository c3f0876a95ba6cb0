// Package txn changes many files at once, all or none.
//
// A [Draft] resolves operations in memory, each seeing the ones before it, and
// finishes as a [Plan]. Nothing is written until the plan is committed.
//
// The invariants:
//
//   - Every path is resolved to a real one inside the roots before it is
//     opened, and is then opened through [os.Root], so a link that appears
//     later cannot lead outside either.
//   - A file has one content in a draft, whatever names it goes by.
//   - No byte is written before the journal durably holds the intent and the
//     images, and nothing is acknowledged before the files are durable.
//   - Whoever commits holds the lock of each file from before the intent until
//     after the outcome is recorded. An unfinished transaction whose locks are
//     free therefore has no living owner, and may be rolled back.
package txn

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/darn/darn/edit"
)

// A Tree is the folders that may be read and written. It is safe for concurrent use.
type Tree struct {
	roots       []root
	lastWritten atomic.Pointer[content]

	// step, if set, is called before each filesystem step of a commit or
	// recovery, and its error is taken for the step's.
	step func(name string) error
}

type root struct {
	dir string // absolute, with no symbolic link in it
	*os.Root
}

// OpenTree opens dir, against which relative paths are resolved, and any further roots.
func OpenTree(dir string, further ...string) (*Tree, error) {
	t := &Tree{}
	for _, name := range append([]string{dir}, further...) {
		r, err := openRoot(name)
		if err != nil {
			return nil, errors.Join(err, t.Close())
		}
		t.roots = append(t.roots, r)
	}
	return t, nil
}

func openRoot(name string) (root, error) {
	dir, err := filepath.Abs(name)
	if err != nil {
		return root{}, err
	}
	if info, err := os.Stat(dir); isAbsent(err) || (err == nil && !info.IsDir()) {
		return root{}, edit.Refuse(edit.Malformed, "the root %q is not a folder", name)
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return root{}, err
	}
	opened, err := os.OpenRoot(dir)
	return root{dir, opened}, err
}

// Close releases the roots.
func (t *Tree) Close() error {
	var errs []error
	for _, r := range t.roots {
		errs = append(errs, r.Close())
	}
	return errors.Join(errs...)
}

// Roots returns the real, absolute path of each root, the main one first.
func (t *Tree) Roots() []string {
	dirs := make([]string, len(t.roots))
	for i, r := range t.roots {
		dirs[i] = r.dir
	}
	return dirs
}

// Abs returns the absolute form of a path that is absolute or relative to the main root.
func (t *Tree) Abs(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(t.roots[0].dir, path)
}

// Rel spells an absolute path as results do: with slashes, and relative to the
// main root if it is inside it.
func (t *Tree) Rel(abs string) string {
	if rel, ok := within(t.roots[0].dir, abs); ok {
		return filepath.ToSlash(rel)
	}
	return filepath.ToSlash(abs)
}

// A place is a real path, with the root through which it is opened.
type place struct {
	root *os.Root
	name string // relative to root
	abs  string
}

func (t *Tree) place(abs string) (place, bool) {
	for _, r := range t.roots {
		if rel, ok := within(r.dir, abs); ok {
			return place{r.Root, rel, abs}, true
		}
	}
	return place{}, false
}

func (p place) parent() place { return place{p.root, filepath.Dir(p.name), filepath.Dir(p.abs)} }

func (p place) child(name string) place {
	return place{p.root, filepath.Join(p.name, name), filepath.Join(p.abs, name)}
}

// within returns abs relative to dir, if it is dir or lies below it.
func within(dir, abs string) (string, bool) {
	rel, err := filepath.Rel(dir, abs)
	return rel, err == nil && rel != ".." && !strings.HasPrefix(rel, ".."+string(filepath.Separator))
}

func refuse(code edit.Code, path, format string, args ...any) *edit.Refusal {
	r := edit.Refuse(code, format, args...)
	r.Path = path
	return r
}

func withNext(r *edit.Refusal, next string) *edit.Refusal {
	r.Next = next
	return r
}

// at names the path in each refusal of err that names none, and turns an error
// of the system into a refusal.
func at(path string, err error) error {
	if err == nil {
		return nil
	}
	refusals := edit.Refusals(err)
	for _, r := range refusals {
		if r.Path == "" {
			r.Path = path
		}
	}
	if len(refusals) > 0 {
		return err
	}
	var pathErr *fs.PathError
	if errors.As(err, &pathErr) {
		return refuse(edit.IOFailed, path, "%v", pathErr.Err)
	}
	return refuse(edit.IOFailed, path, "%v", err)
}
