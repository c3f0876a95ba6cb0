package draft

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/road/tree"
)

// maxLinks is Linux's own limit on the links that one path may lead through.
const maxLinks = 40

// Resolve returns the real, absolute path that path leads to, if the path rules
// allow it to be read. Nothing needs to be there.
func (d *Draft) Resolve(path string) (string, error) {
	return d.locate(d.respell(path), tree.Read, true)
}

// respell returns path with each name that is not there replaced by the one name
// that is, in another normal form of Unicode. A keyboard types "é" as one
// character, and macOS has saved it as two.
func (d *Draft) respell(path string) string {
	if norm.NFC.IsNormalString(path) && norm.NFD.IsNormalString(path) {
		return path
	}
	isThere := func(path string) bool {
		abs, err := d.walk(path, false)
		found, _ := d.peek(abs)
		return err == nil && (found.Exists || found.Folder)
	}
	dir, name := filepath.Split(path)
	if parent := strings.TrimRight(filepath.ToSlash(dir), "/"); parent != "" {
		dir = d.respell(parent) + dir[len(parent):]
	}
	folder, err := d.walk(dir, true)
	if err != nil || isThere(dir+name) {
		return dir + name
	}
	names, _ := d.source.List(folder)
	twins := slices.DeleteFunc(slices.Clone(names), func(other string) bool {
		return norm.NFC.String(other) != norm.NFC.String(name) || !isThere(dir+other)
	})
	if len(twins) == 1 {
		name = twins[0]
	}
	return dir + name
}

// locate applies the path rules to path as it is spelled and to where it leads.
// Unless follow is set, a symbolic link at its end is itself the place.
func (d *Draft) locate(path string, access tree.Access, follow bool) (string, error) {
	if path == "" || strings.ContainsRune(path, 0) {
		return "", edit.Refuse(edit.Malformed, "%q is not a path", path)
	}
	named := d.Abs(path)
	if root, _ := d.Find(named); root >= 0 {
		if err := d.allow(named, access); err != nil {
			return "", err
		}
	}
	abs, err := d.walk(path, follow)
	switch root, _ := d.Find(abs); {
	case root < 0:
		return "", refuse.Next(refuse.File(edit.OutsideRoot, path, "the path leads outside the root %s", d.Main()),
			"Use a path inside the root, or start darn with --allow-root for that folder.")
	case err != nil:
		return "", refuse.At(d.Rel(named), err)
	case abs != named:
		err = d.allow(abs, access)
	}
	return abs, err
}

// walk follows path as the operating system would if the draft were committed.
// On an error it returns how far it got.
func (d *Draft) walk(path string, follow bool) (string, error) {
	here, rest := d.Main(), filepath.FromSlash(path)
	for links := 0; rest != ""; {
		if tree.IsRooted(rest) {
			volume := filepath.VolumeName(rest)
			here, rest = cmp.Or(volume, filepath.VolumeName(here))+string(filepath.Separator), rest[len(volume):]
		}
		name, tail, more := strings.Cut(strings.TrimLeft(rest, string(filepath.Separator)), string(filepath.Separator))
		next := filepath.Join(here, name)
		if !more && !follow {
			return next, nil
		}
		found, err := d.peek(next)
		switch {
		case err != nil:
			return next, err
		case found.Mode == tree.LinkMode && links == maxLinks:
			return next, edit.Refuse(edit.NotAFile, "the path leads through too many symbolic links")
		case found.Mode == tree.LinkMode:
			links++
			if rest = filepath.FromSlash(string(found.Data)); more {
				rest += string(filepath.Separator) + tail
			}
		case more && found.Exists:
			return next, edit.Refuse(edit.NotAFile, "%s is a file, where the path needs a folder", d.Rel(next))
		case more && tail == "" && !found.Folder:
			return next, edit.Refuse(edit.NotAFile, "the path ends with a slash, so it names a folder")
		default:
			here, rest = next, tail
		}
	}
	return here, nil
}

// underNoFolder reports whether abs lies below something that is no folder on
// disk. Asking the disk about it could follow a link that the draft has deleted.
func (d *Draft) underNoFolder(abs string) bool {
	parent := filepath.Dir(abs)
	return parent != abs && !d.folders[parent]
}

func (d *Draft) allow(abs string, access tree.Access) error {
	if d.opts.Hypothetical {
		access = tree.Read
	}
	return d.opts.Rules.Check(d.Roots, abs, access)
}

// peek says what stands at a real path in the draft.
func (d *Draft) peek(abs string) (tree.Sighting, error) {
	switch e := d.entries[abs]; {
	case e != nil && e.now != nil:
		return tree.Sighting{Exists: true, Data: e.now.data, Mode: e.now.mode}, nil
	case d.folders[abs]:
		return tree.Sighting{Folder: true}, nil
	case e != nil && !e.Folder, d.underNoFolder(abs):
		return tree.Sighting{}, nil
	}
	found, err := d.source.Peek(abs)
	d.folders[abs] = found.Folder
	return found, err
}
