// Package tree is the ground that the road runs on: the roots, the rules for
// paths, files as they are found, and the [Plan] that a draft hands to a commit.
//
// Every file is opened through [os.Root], so a link that appears after its path
// was resolved cannot lead outside the roots.
package tree

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/road/umask"
)

// A Tree is the folders on disk that may be read and written. It is safe for concurrent use.
type Tree struct {
	Roots
	opened      []atomic.Pointer[os.Root]
	lastWritten atomic.Pointer[Image]
}

// Open opens dir, against which relative paths are resolved, and any further roots.
func Open(dir string, further ...string) (*Tree, error) {
	t := &Tree{opened: make([]atomic.Pointer[os.Root], 1+len(further))}
	for i, name := range append([]string{dir}, further...) {
		root, err := openRoot(name)
		if err != nil {
			return nil, errors.Join(err, t.Close())
		}
		t.Roots = append(t.Roots, root.Name())
		t.opened[i].Store(root)
	}
	return t, nil
}

func openRoot(name string) (*os.Root, error) {
	dir, err := filepath.Abs(name)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(dir); IsAbsent(err) || (err == nil && !info.IsDir()) {
		return nil, edit.Refuse(edit.Malformed, "the root %q is not a folder", name)
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return nil, err
	}
	return os.OpenRoot(dir)
}

// Refresh makes each root the folder that now has its name, and reports whether
// one had been replaced. An open folder follows a move, and paths do not.
func (t *Tree) Refresh() (replaced bool, err error) {
	for i, dir := range t.Roots {
		held, err := t.opened[i].Load().Stat(".")
		if err != nil {
			return false, err
		}
		named, err := os.Stat(dir)
		if err == nil && os.SameFile(held, named) {
			continue
		}
		root, err := os.OpenRoot(dir)
		if err != nil {
			return true, refuse.Because(edit.Refuse(edit.NotFound, "the root %s has been moved or deleted: start darn again where it is now", dir), err)
		}
		t.opened[i].Store(root) // the old one may still be in use, and closes when it is collected
		replaced = true
	}
	return replaced, nil
}

// Close releases the roots.
func (t *Tree) Close() error {
	var errs []error
	for i := range t.Roots {
		errs = append(errs, t.opened[i].Load().Close())
	}
	return errors.Join(errs...)
}

// lastWrittenBytes bounds what a tree keeps in memory between calls.
const lastWrittenBytes = 4 << 20

// Wrote saves [Tree.Look] from hashing the image. An agent mostly edits the file
// that it edited last, and comparing that is many times cheaper.
func (t *Tree) Wrote(image Image) {
	if image.Exists() && len(image.Data) <= lastWrittenBytes {
		t.lastWritten.Store(&image)
	}
}

// Look reads what is at a real path inside the roots, and does not follow a link there.
func (t *Tree) Look(abs string) (Sighting, error) {
	s, err := t.Place(abs).Look()
	if last := t.lastWritten.Load(); last != nil && bytes.Equal(last.Data, s.Data) {
		s.SHA256 = last.SHA256
	}
	return s, err
}

// Peek describes what is at any absolute path, without a file's content.
func (*Tree) Peek(abs string) (Sighting, error) {
	info, err := os.Lstat(abs)
	switch {
	case IsAbsent(err):
		return Sighting{}, nil
	case err != nil:
		return Sighting{}, err
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(abs)
		return Sighting{Exists: true, Data: []byte(target), Mode: LinkMode}, err
	}
	return Sighting{Exists: !info.IsDir(), Folder: info.IsDir(), Size: info.Size(), Mode: info.Mode() & Permissions}, nil
}

// List returns the names in a folder.
func (*Tree) List(abs string) (names []string, err error) {
	entries, err := os.ReadDir(abs)
	for _, e := range entries {
		names = append(names, e.Name())
	}
	return names, err
}

// NewFileMode is 0666 less the umask.
func (*Tree) NewFileMode() fs.FileMode { return 0o666 &^ umask.Get() }

// A Place is a real path, with the root through which it is opened.
type Place struct {
	Root *os.Root
	Name string // relative to Root
	Abs  string
}

// Place returns the place of a path that is known to be inside the roots.
func (t *Tree) Place(abs string) Place {
	root, name := t.Find(abs)
	return Place{t.opened[root].Load(), name, abs}
}

// Parent returns the folder that holds p.
func (p Place) Parent() Place { return Place{p.Root, filepath.Dir(p.Name), filepath.Dir(p.Abs)} }

// Child returns the place of a name in the folder p.
func (p Place) Child(name string) Place {
	return Place{p.Root, filepath.Join(p.Name, name), filepath.Join(p.Abs, name)}
}
