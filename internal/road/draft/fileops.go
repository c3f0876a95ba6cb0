package draft

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"runtime"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/road/tree"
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
