// Package draft turns operations into a [tree.Plan], in memory. Edits, hunks and
// renames all end as splices in one step, after which each file's syntax is checked once.
//
// Every path is resolved to a real one inside the roots before it is opened,
// and a file has one content in a draft, whatever names it goes by.
package draft

import (
	"bytes"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/road/tree"
)

// Options say how a [Draft] works. Each may be left out.
type Options struct {
	// Strict allows only exact matches, and makes every expected hash binding.
	Strict bool
	// Hypothetical says that the plan will never be committed, so its files need only be readable.
	Hypothetical bool
	Rules        tree.Rules
	Past         Past
	// Scope, which only package txn sets, resolves an edit's Within and Anchor in the draft's place.
	Scope func(f *File, e edit.Edit) (engine.Scope, error)
}

// A store is where a draft finds files: a [tree.Tree] or a [tree.Memory].
type store interface {
	Look(abs string) (tree.Sighting, error)
	Peek(abs string) (tree.Sighting, error)
	List(abs string) ([]string, error)
	NewFileMode() fs.FileMode
}

// A Draft is the tree as it would be after some operations. It reads each file
// once, writes nothing, and is not safe for concurrent use.
//
// A path is absolute or relative to the main root. An error is, or joins, an
// [*edit.Refusal].
type Draft struct {
	tree.Roots
	source store
	opts   Options

	entries map[string]*entry // by real, absolute path
	order   []*entry          // those opened for writing
	nodes   map[tree.Inode]*node
	folders map[string]bool // the paths that are known to be folders in the source
	// pruned are folders to remove if they end up empty, and restored are
	// folders to make even if they do.
	pruned, restored map[string]fs.FileMode
	unprotected      map[string]bool

	// op is the index of the operation that is being made.
	op int
	// versions has, by real path, the hash that the request gave for a file.
	versions map[string]edit.Digest
	// byLines says that the request has line numbers, which must be followed through each of its splices.
	byLines bool
	choices map[[2]int]Choice

	held     int // the bytes of all entries
	warnings []string
	misses   []Miss
}

// New returns a draft of the files on disk that so far changes nothing.
func New(t *tree.Tree, opts Options) *Draft { return newDraft(t.Roots, t, opts) }

// InMemory returns a draft of the given files, by path, that never asks the disk.
// The Abs of a change is [Draft.Abs] of its file's path.
func InMemory(files map[string]string, opts Options) *Draft {
	memory := tree.InMemory(files)
	opts.Hypothetical = true
	return newDraft(memory.Roots, memory, opts)
}

func newDraft(roots tree.Roots, from store, opts Options) *Draft {
	d := &Draft{
		Roots: roots, source: from, opts: opts,
		entries: map[string]*entry{}, nodes: map[tree.Inode]*node{}, folders: map[string]bool{},
		pruned: map[string]fs.FileMode{}, restored: map[string]fs.FileMode{}, unprotected: map[string]bool{},
		versions: map[string]edit.Digest{}, choices: map[[2]int]Choice{},
	}
	for _, dir := range roots {
		for ; !d.folders[dir]; dir = filepath.Dir(dir) {
			d.folders[dir] = true
		}
	}
	return d
}

// Read returns the text file at path. An empty encoding is the one last stated
// for that file, or is detected.
func (d *Draft) Read(path, encoding string) (*File, error) {
	e, err := d.existing(path, tree.Read, true)
	if err != nil {
		return nil, err
	}
	return e.text(encoding)
}

// Stat returns the file at path whether or not it is text, and the zero Image if there is none.
func (d *Draft) Stat(path string) (tree.Image, error) {
	e, err := d.open(path, tree.Read, true)
	switch {
	case err != nil || (e.now == nil && !e.Folder):
		return tree.Image{}, err
	case e.now == nil:
		return tree.Image{}, e.missing()
	}
	return e.now.image(), nil
}

// Warn adds a warning to the plan, unless it repeats the last one.
func (d *Draft) Warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); len(d.warnings) == 0 || d.warnings[len(d.warnings)-1] != warning {
		d.warnings = append(d.warnings, warning)
	}
}

// Warnings returns the warnings so far. It is never nil.
func (d *Draft) Warnings() []string { return append([]string{}, d.warnings...) }

// maxHeldBytes bounds the files that a draft reads. It holds each in memory, and its changed version beside it.
const maxHeldBytes = 256 << 20

func tooMuchHeld(path string) error {
	return refuse.Next(refuse.File(edit.TooLarge, path, "the files of one request may hold %d MiB together", maxHeldBytes>>20), "Split it into several transactions.")
}

// open returns the entry of a path that a request names.
func (d *Draft) open(path string, access tree.Access, follow bool) (e *entry, err error) {
	if d.held <= maxHeldBytes {
		e, err = d.openExactly(d.respell(path), access, follow)
	}
	if d.held > maxHeldBytes {
		return nil, tooMuchHeld(path)
	}
	return e, err
}

// openExactly is open for a path that darn recorded.
func (d *Draft) openExactly(path string, access tree.Access, follow bool) (*entry, error) {
	abs, err := d.locate(path, access, follow)
	if err != nil {
		return nil, err
	}
	e := d.entries[abs]
	if e == nil {
		if e, err = d.load(abs); err != nil {
			return nil, refuse.At(d.Rel(abs), err)
		}
	}
	if access == tree.Read {
		return e, nil
	}
	if named := d.Rel(d.Abs(path)); named != e.path && !slices.Contains(e.named, named) {
		e.named = append(e.named, named)
	}
	if !e.targeted {
		e.targeted, d.order = true, append(d.order, e)
	}
	const next = "If it is meant to change, make it writable first."
	switch {
	case d.opts.Hypothetical || !e.Exists || e.Mode == tree.LinkMode || d.unprotected[e.abs]:
	case e.Mode&0o200 == 0:
		return nil, refuse.Next(refuse.File(edit.ReadOnly, e.path, "the file is read-only (mode %04o)", e.Mode.Perm()), next)
	case !tree.MayWrite(e.abs):
		return nil, refuse.Next(refuse.File(edit.ReadOnly, e.path, "this user may not write the file: it is another's, or its filesystem is read-only"), next)
	}
	return e, nil
}

func (d *Draft) existing(path string, access tree.Access, follow bool) (*entry, error) {
	e, err := d.open(path, access, follow)
	if err == nil && e.now == nil {
		return nil, e.missing()
	}
	return e, err
}

func (d *Draft) load(abs string) (e *entry, err error) {
	e = &entry{abs: abs, path: d.Rel(abs)}
	if !d.underNoFolder(abs) {
		if e.Sighting, err = d.source.Look(abs); err != nil {
			return nil, err
		}
	}
	if e.Exists {
		e.was, e.origin = &content{data: e.Data, sum: e.SHA256}, d.nodes[e.Inode]
		// An inode number is given out again once its file is gone, so the content must agree too.
		if e.origin == nil || e.Inode == (tree.Inode{}) || !bytes.Equal(e.origin.home.Data, e.Data) {
			e.origin = &node{home: e, content: e.was, mode: e.Mode, owner: e.Owner}
			if e.Linked || foldsCase {
				d.nodes[e.Inode] = e.origin
			}
		}
		e.now = e.origin
	}
	d.entries[abs], d.held = e, d.held+len(e.Data)
	return e, nil
}

// Unprotect lets the draft replace the file at a real path even if it is read-only.
func (d *Draft) Unprotect(abs string) { d.unprotected[abs] = true }

// Lstat returns the file at path, or a link itself, as one to be written, and where the path led.
func (d *Draft) Lstat(path string, access tree.Access) (image tree.Image, abs string, err error) {
	e, err := d.openExactly(path, access, false)
	if err != nil {
		return image, "", err
	}
	if e.now != nil {
		image = e.now.image()
	}
	return image, e.abs, nil
}
