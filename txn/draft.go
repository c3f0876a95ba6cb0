package txn

import (
	"bytes"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/ladder"
)

// Options are the caller's part in a [Draft]. Each may be left out.
type Options struct {
	// Strict allows only exact matches, and makes every expected hash binding.
	Strict bool
	// Hypothetical says that the plan will never be committed, so its files need only be readable.
	Hypothetical bool
	// StateDir is the real, absolute path of a folder that no request may touch.
	StateDir string
	// Guard may refuse an absolute path. It sees each path as it was spelled,
	// before the disk is asked about it, and again where it led.
	Guard func(abs string, access Access) error
	// Scope turns an edit's Within and Anchor into lines of f.
	Scope func(f *File, e edit.Edit) (ladder.Scope, error)
	// Explain may add to the refusal of e, whose candidates are lines of f.
	Explain func(f *File, e edit.Edit, r *edit.Refusal)
}

// A Draft is the tree as it would be after some operations. It reads each file
// once, writes nothing, and is not safe for concurrent use.
//
// A path is absolute or relative to the main root. An error is, or joins, an
// [*edit.Refusal].
type Draft struct {
	tree *Tree
	opts Options

	entries map[string]*entry // by real, absolute path
	order   []*entry          // those opened for writing
	nodes   map[inode]*node
	folders map[string]bool // the paths that are known to be folders on disk
	// pruned are folders to remove if they end up empty, and restored are
	// folders to make even if they do.
	pruned, restored map[string]fs.FileMode

	warnings  []string
	explained int
}

// An entry is one real path.
type entry struct {
	place
	sighting
	path        string
	named       []string
	was         *content // what the sighting held
	origin, now *node    // nil for no file
	targeted    bool
	derived     bool
}

// A node is one file's content, shared by all its names.
type node struct {
	home *entry // where it was first read; nil for a new file
	*content
	mode     fs.FileMode
	owner    *owner
	encoding string
	file     *File // data, decoded; nil until needed

	placed []Placed
	steps  []step
	// healed says that some edit was not exact and not forced.
	healed bool
}

// A File is a text file as a draft holds it at one moment. Its fields are not to be changed.
type File struct {
	// Path is where the path led, spelled as [Tree.Rel] does; Abs is its absolute form.
	Path, Abs string
	// From is the Path that the file had, if this draft has moved it.
	From string
	Data []byte
	Mode fs.FileMode
	// Text is Data decoded: it has no byte order mark and keeps its line endings.
	Text     string
	Encoding string

	decoded *textfile.File
	content *content
	ladder  *ladder.Text
}

// SHA256 returns the digest of f.Data.
func (f *File) SHA256() edit.Digest { return f.content.digest() }

// Ladder returns f.Text prepared for searching.
func (f *File) Ladder() *ladder.Text {
	if f.ladder == nil {
		f.ladder = ladder.NewText(f.Path, f.Text)
	}
	return f.ladder
}

// Draft returns a draft that so far changes nothing.
func (t *Tree) Draft(opts Options) *Draft {
	d := &Draft{
		tree: t, opts: opts,
		entries: map[string]*entry{}, nodes: map[inode]*node{}, folders: map[string]bool{},
		pruned: map[string]fs.FileMode{}, restored: map[string]fs.FileMode{},
	}
	for _, r := range t.roots {
		for dir := r.dir; !d.folders[dir]; dir = filepath.Dir(dir) {
			d.folders[dir] = true
		}
	}
	return d
}

// Read returns the text file at path. An empty encoding is the one last stated
// for that file, or is detected.
func (d *Draft) Read(path, encoding string) (*File, error) {
	e, err := d.existing(path, Read, true)
	if err != nil {
		return nil, err
	}
	return e.text(encoding)
}

// Stat returns the file at path whether or not it is text, and the zero Image if there is none.
func (d *Draft) Stat(path string) (Image, error) {
	e, err := d.open(path, Read, true)
	switch {
	case err != nil || (e.now == nil && !e.folder):
		return Image{}, err
	case e.now == nil:
		return Image{}, e.missing()
	}
	return e.now.image(), nil
}

// Warn adds a warning to the plan.
func (d *Draft) Warn(format string, args ...any) {
	d.warnings = append(d.warnings, fmt.Sprintf(format, args...))
}

// Warnings returns the warnings so far. It is never nil.
func (d *Draft) Warnings() []string { return append([]string{}, d.warnings...) }

func (d *Draft) open(path string, access Access, follow bool) (*entry, error) {
	p, err := d.locate(path, access, follow)
	if err != nil {
		return nil, err
	}
	e := d.entries[p.abs]
	if e == nil {
		if e, err = d.load(p); err != nil {
			return nil, at(d.tree.Rel(p.abs), err)
		}
	}
	if access == Read {
		return e, nil
	}
	if named := d.tree.Rel(d.tree.Abs(path)); named != e.path && !slices.Contains(e.named, named) {
		e.named = append(e.named, named)
	}
	if !e.targeted {
		e.targeted, d.order = true, append(d.order, e)
	}
	const next = "If it is meant to change, make it writable first."
	switch {
	case d.opts.Hypothetical || !e.exists || e.mode == linkMode:
	case e.mode&0o200 == 0:
		return nil, withNext(refuse(edit.ReadOnly, e.path, "the file is read-only (mode %04o)", e.mode.Perm()), next)
	case !mayWrite(e.abs):
		return nil, withNext(refuse(edit.ReadOnly, e.path, "this user may not write the file: it is another's, or its filesystem is read-only"), next)
	}
	return e, nil
}

func (d *Draft) existing(path string, access Access, follow bool) (*entry, error) {
	e, err := d.open(path, access, follow)
	if err == nil && e.now == nil {
		return nil, e.missing()
	}
	return e, err
}

func (d *Draft) load(p place) (e *entry, err error) {
	e = &entry{place: p, path: d.tree.Rel(p.abs)}
	if !d.underNoFolder(p.abs) {
		if e.sighting, err = p.look(); err != nil {
			return nil, err
		}
	}
	if e.exists {
		e.was, e.origin = d.tree.contentOf(e.data), d.nodes[e.inode]
		// An inode number is given out again once its file is gone, so the content must agree too.
		if e.origin == nil || e.inode == (inode{}) || !bytes.Equal(e.origin.home.data, e.data) {
			e.origin = &node{home: e, content: e.was, mode: e.mode, owner: e.owner}
			if e.linked || foldsCase {
				d.nodes[e.inode] = e.origin
			}
		}
		e.now = e.origin
	}
	d.entries[p.abs] = e
	return e, nil
}

func (e *entry) missing() error {
	if e.folder {
		return refuse(edit.NotAFile, e.path, "a folder, not a file")
	}
	if e.exists {
		return refuse(edit.NotFound, e.path, "an earlier operation moved or deleted the file")
	}
	return refuse(edit.NotFound, e.path, "no such file")
}

func (e *entry) text(encoding string) (*File, error) {
	n := e.now
	if encoding == "" {
		encoding = n.encoding
	}
	if n.file == nil || n.file.Abs != e.abs || n.file.Mode != n.mode || encoding != n.encoding {
		decoded, err := textfile.Decode(n.data, encoding)
		if err != nil {
			return nil, at(e.path, err)
		}
		n.encoding = encoding
		n.file = &File{Path: e.path, Abs: e.abs, Data: n.data, Mode: n.mode, Text: decoded.Text, Encoding: decoded.Encoding, decoded: decoded, content: n.content}
		if n != e.origin && n.home != nil {
			n.file.From = n.home.path
		}
	}
	return n.file, nil
}

// before returns the file as the draft first read it.
func (e *entry) before() Image {
	if !e.exists {
		return Image{}
	}
	return Image{Data: e.data, SHA256: e.was.digest(), Mode: e.mode, owner: e.owner}
}

func (n *node) image() Image {
	return Image{Data: n.data, SHA256: n.digest(), Mode: n.mode, owner: n.owner}
}

func (n *node) set(data []byte) { n.content, n.file = &content{data: data}, nil }

// replace is set for content that no splice leads to.
func (n *node) replace(data []byte) {
	n.set(data)
	n.steps = nil
}
