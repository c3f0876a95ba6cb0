package draft

import (
	"io/fs"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/internal/text/notebook"
	"github.com/darn/darn/internal/text/passage"
	"github.com/darn/darn/internal/text/textfile"
)

// A File is a text file as a draft holds it at one moment. Its fields are not to be changed.
type File struct {
	// Path is where the path led, spelled as [tree.Roots.Rel] does; Abs is its absolute form.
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
	ladder  *engine.Text
	lines   *passage.Text
	cells   *notebook.Notebook
	// versions has the earlier texts that edits have referred to.
	versions map[string]*passage.Text
}

// SHA256 returns the digest of f.Data.
func (f *File) SHA256() edit.Digest { return f.content.digest() }

// Ladder returns f.Text prepared for searching.
func (f *File) Ladder() *engine.Text {
	if f.ladder == nil {
		f.ladder = engine.NewText(f.Path, f.Text)
	}
	return f.ladder
}

func (f *File) passages() *passage.Text {
	if f.lines == nil {
		f.lines = passage.New(f.Path, f.Text)
	}
	return f.lines
}

// earlier returns a version of f's text, prepared once for all the edits that refer to it.
func (f *File) earlier(text string) *passage.Text {
	if f.versions == nil {
		f.versions = map[string]*passage.Text{f.Text: f.passages()}
	}
	if f.versions[text] == nil {
		f.versions[text] = passage.New(f.Path, text)
	}
	return f.versions[text]
}

// Notebook returns f's cells, or nil if it is not a notebook.
func (f *File) Notebook() *notebook.Notebook {
	if f.cells == nil {
		f.cells = notebook.Parse(f.Path, f.Text)
	}
	return f.cells
}

// An entry is one real path.
type entry struct {
	tree.Sighting
	path, abs   string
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
	owner    *tree.Owner
	encoding string
	file     *File // data, decoded; nil until needed

	placed []tree.Placed
	steps  []step
	// unvouched says that some edit was not forced, and had no exact quote to vouch for it.
	unvouched bool
	// cellWas has, by the source that such an edit gave a notebook's cell, the source that it had.
	cellWas map[string]string
	// replacements counts the matches of patterns.
	replacements int
}

func (e *entry) missing() error {
	if e.Folder {
		return refuse.File(edit.NotAFile, e.path, "a folder, not a file")
	}
	if e.Exists {
		return refuse.File(edit.NotFound, e.path, "an earlier operation moved or deleted the file")
	}
	return refuse.File(edit.NotFound, e.path, "no such file")
}

func (e *entry) text(encoding string) (*File, error) {
	n := e.now
	if encoding == "" {
		encoding = n.encoding
	}
	if n.file == nil || n.file.Abs != e.abs || n.file.Mode != n.mode || encoding != n.encoding {
		decoded, err := textfile.Decode(n.data, encoding)
		if err != nil {
			return nil, refuse.At(e.path, err)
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
func (e *entry) before() tree.Image {
	if !e.Exists {
		return tree.Image{}
	}
	return tree.Image{Data: e.Data, SHA256: e.was.digest(), Mode: e.Mode, Owner: e.Owner}
}

func (n *node) image() tree.Image {
	return tree.Image{Data: n.data, SHA256: n.digest(), Mode: n.mode, Owner: n.owner}
}

func (n *node) set(data []byte) { n.content, n.file = &content{data: data}, nil }

// replace is set for content that no splice leads to.
func (n *node) replace(data []byte) {
	n.set(data)
	n.steps = nil
}
