package draft

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/internal/text/textfile"
)

// foldsCase says that two spellings may name one file that has no hard link.
const foldsCase = runtime.GOOS == "darwin" || runtime.GOOS == "windows"

// Put makes data the whole content of the file at path. A file that is there
// keeps its mode; a new one gets 0666 less the umask, and the folders that it needs.
func (d *Draft) Put(path string, data []byte) error {
	e, err := d.open(path, tree.Write, true)
	if err != nil {
		return err
	}
	return d.put(e, data)
}

func (d *Draft) put(e *entry, data []byte) error {
	if err := tree.CheckSize(int64(len(data))); err != nil {
		return refuse.At(e.path, err)
	}
	if e.now == nil {
		if err := d.clear(e); err != nil {
			return err
		}
		e.now = &node{mode: d.source.NewFileMode()}
	}
	e.now.replace(data)
	return nil
}

// Move gives the file at from the path to. Like mv, it moves a symbolic link
// itself. It refuses to replace a different file, and a move onto itself keeps the file.
func (d *Draft) Move(from, to string) error {
	source, errFrom := d.existing(from, tree.Write, false)
	target, errTo := d.open(to, tree.Write, false)
	if errTo == nil && source == target {
		target, errTo = d.openExactly(to, tree.Write, false) // the move may be to another normal form of the name
	}
	if err := errors.Join(errFrom, errTo); err != nil || source == target {
		return err
	}
	switch {
	case target.now == nil:
		if err := d.clear(target); err != nil {
			return err
		}
	case target.now == source.now && !source.Linked:
		return refuse.Next(refuse.File(edit.Unsupported, target.path, "this filesystem takes %s for the same name", source.path),
			"Move the file to a third name first, in a transaction of its own.")
	case (target.now.mode == tree.LinkMode) != (source.now.mode == tree.LinkMode) || !bytes.Equal(target.now.data, source.now.data):
		return refuse.Next(refuse.File(edit.Exists, target.path, "a different file is in the way of the move from %s", source.path),
			"Choose another name, or delete that file earlier in the same transaction.")
	}
	source.now, target.now = nil, source.now
	return nil
}

// Delete removes the file at path. Like rm, it removes a symbolic link itself,
// and leaves the folder.
func (d *Draft) Delete(path string) error {
	e, err := d.existing(path, tree.Write, false)
	if err == nil {
		e.now = nil
	}
	return err
}

// Chmod sets the permission bits of the file at path.
func (d *Draft) Chmod(path string, mode fs.FileMode) error {
	e, err := d.existing(path, tree.Write, true)
	if err == nil {
		e.now.mode = tree.Storable(mode)
	}
	return err
}

// clear makes way for a file at e. A folder gives way only if the draft has emptied it.
func (d *Draft) clear(e *entry) error {
	if !e.Folder {
		return nil
	}
	folders := map[string]fs.FileMode{}
	_, emptied := d.pruned[e.abs]
	for queue := []string{e.abs}; len(queue) > 0; queue = queue[1:] {
		abs := queue[0]
		if inner := d.entries[abs]; inner != nil && inner.Exists && inner.now == nil {
			emptied = true
			continue
		}
		found, _ := d.source.Peek(abs)
		if !found.Folder {
			return e.missing()
		}
		names, err := d.source.List(abs)
		if folders[abs] = found.Mode; err != nil {
			return e.missing()
		}
		for _, name := range names {
			queue = append(queue, filepath.Join(abs, name))
		}
	}
	if !emptied {
		return e.missing()
	}
	maps.Copy(d.pruned, folders)
	return nil
}

// RevertFolder takes back the making or the removal of a folder. One that holds something stays.
func (d *Draft) RevertFolder(f tree.Folder) {
	abs, err := d.walk(f.Abs, false)
	found, _ := d.source.Peek(f.Abs)
	switch isFolder := err == nil && abs == f.Abs && found.Folder; {
	case f.Made && isFolder:
		d.pruned[f.Abs] = found.Mode
	case !f.Made && !isFolder:
		d.restored[f.Abs] = f.Mode
	}
}

// write makes a create or a write. The text takes the encoding and byte order
// mark of the file that it replaces.
func (d *Draft) write(op edit.Op) error {
	e, err := d.open(op.Path, tree.Write, true)
	if err != nil {
		return err
	}
	if err := d.expect(op); err != nil {
		return err
	}
	data, err := e.encode(op.Content, op.Encoding)
	if e.now != nil && err == nil && bytes.Equal(data, e.now.data) {
		return nil
	}
	if e.now != nil && op.Kind == edit.OpCreate {
		return refuse.Next(refuse.File(edit.Exists, e.path, "a different file is already there"), `Edit it, or replace it with "op": "write".`)
	}
	if err != nil {
		return refuse.At(e.path, err)
	}
	if err := e.checkElision(op); err != nil {
		return err
	}
	if err := d.put(e, data); err != nil {
		return err
	}
	if op.Encoding != "" {
		e.now.encoding = op.Encoding
	}
	return nil
}

// maxTypedBytes is more than a model writes in one call. Longer content is a program's, and leaves nothing out.
const maxTypedBytes = 1 << 20

// checkElision refuses content in which a comment stands for code of the file, as it would be refused in an edit of the whole file.
func (e *entry) checkElision(op edit.Op) error {
	if e.now == nil || op.Force || len(op.Content) > maxTypedBytes {
		return nil
	}
	f, err := e.text(op.Encoding)
	if err != nil {
		return err
	}
	_, err = engine.Resolve(f.Ladder(), engine.Change{Edit: edit.Edit{Old: f.Text, New: op.Content, MaxRung: edit.Exact}}, nil)
	r, ok := errors.AsType[*edit.Refusal](err)
	if !ok || r.Code != edit.Placeholder {
		return nil
	}
	return refuse.Next(refuse.File(r.Code, e.path, "%s", strings.Replace(r.Message, "new_string", "the content", 1)),
		"Write that code out, or change only a part of the file with an edit. If the code is meant to go, use force.")
}

func (e *entry) encode(text, encoding string) ([]byte, error) {
	if e.now == nil {
		blank, err := textfile.Decode(nil, encoding)
		if err != nil {
			return nil, err
		}
		return blank.Encode(text)
	}
	f, err := e.text(encoding)
	if err != nil {
		return nil, err
	}
	return f.decoded.Encode(text)
}

// expect refuses unless the file has op's expected hash, now or when the draft first read it.
func (d *Draft) expect(op edit.Op) error {
	if op.ExpectedSHA256 == "" {
		return nil
	}
	e, err := d.open(op.Path, tree.Read, true)
	if err != nil {
		return err
	}
	if e.now == nil {
		if op.Kind != edit.OpWrite {
			return e.missing()
		}
		return refuse.Next(refuse.File(edit.Stale, e.path, "the file with the hash %.12s is gone", op.ExpectedSHA256),
			"Leave out expected_sha256 to create it anew.")
	}
	found := e.now.digest()
	if found == op.ExpectedSHA256 || (e.now.home != nil && e.now.home.was.digest() == op.ExpectedSHA256) {
		return nil
	}
	return refuse.Next(refuse.File(edit.Stale, e.path, "the file has changed: its hash is %s, not the expected %.12s", found, op.ExpectedSHA256),
		"See what changed (delta, or read with since), then send the request with the new hash.")
}
