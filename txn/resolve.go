package txn

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/darn/darn/edit"
)

// An Access is what is about to be done with a path.
type Access int

// The kinds of access. Each includes reading.
const (
	// Read is seeing the content, or whether there is any.
	Read Access = iota
	// Write is creating, changing, moving or deleting.
	Write
	// Derive is a write that no request spells out: the refresh of a derived
	// file, or its restoration.
	Derive
)

// maxLinks is Linux's own limit on the links that one path may lead through.
const maxLinks = 40

// Resolve returns the real, absolute path that path leads to, if the path rules
// allow it to be read. Nothing needs to be there.
func (d *Draft) Resolve(path string) (string, error) {
	p, err := d.locate(path, Read, true)
	return p.abs, err
}

// locate applies the path rules to path as it is spelled and to where it leads.
// Unless follow is set, a symbolic link at its end is itself the place.
func (d *Draft) locate(path string, access Access, follow bool) (place, error) {
	if path == "" || strings.ContainsRune(path, 0) {
		return place{}, edit.Refuse(edit.Malformed, "%q is not a path", path)
	}
	named := d.tree.Abs(path)
	if _, inside := d.tree.place(named); inside {
		if err := d.allow(named, access); err != nil {
			return place{}, err
		}
	}
	abs, err := d.walk(path, follow)
	p, inside := d.tree.place(abs)
	switch {
	case !inside:
		return place{}, withNext(refuse(edit.OutsideRoot, path, "the path leads outside the root %s", d.tree.roots[0].dir),
			"Use a path inside the root, or start darn with --allow-root for that folder.")
	case err != nil:
		return place{}, at(d.tree.Rel(named), err)
	case abs != named:
		err = d.allow(abs, access)
	}
	return p, err
}

func (d *Draft) allow(abs string, access Access) error {
	if d.opts.Hypothetical {
		access = Read
	}
	path := d.tree.Rel(abs)
	if why := d.reserved(abs, access); why != "" {
		return refuse(edit.Denied, path, "%s", why)
	}
	if d.opts.Guard == nil {
		return nil
	}
	return at(path, d.opts.Guard(abs, access))
}

// reserved says why no request may touch abs. Names are compared as the most
// forgiving filesystem does, which ignores case and trailing dots and spaces.
func (d *Draft) reserved(abs string, access Access) string {
	const state = "darn's own state is not read or written as a file"
	p, _ := d.tree.place(abs)
	if name, inside := within(d.opts.StateDir, abs); inside && d.opts.StateDir != "" {
		// A state folder that holds the whole root has more in it than the state.
		if _, holdsRoot := within(d.opts.StateDir, d.tree.roots[0].dir); !holdsRoot || strings.HasPrefix(name, "darn.db") {
			return state
		}
	}
	for name := range strings.SplitSeq(p.name, string(filepath.Separator)) {
		switch name = strings.ToLower(strings.TrimRight(name, ". ")); {
		case name == ".darn":
			return state
		case access == Read:
		case name == ".git":
			return "git's own files are never written through an edit"
		case name == "darn.toml":
			return "darn's own configuration is never written through an edit"
		}
	}
	return ""
}

// walk follows path as the operating system would if the draft were committed.
// On an error it returns how far it got.
func (d *Draft) walk(path string, follow bool) (string, error) {
	here, rest := d.tree.roots[0].dir, filepath.FromSlash(path)
	for links := 0; rest != ""; {
		if filepath.IsAbs(rest) {
			volume := filepath.VolumeName(rest)
			here, rest = volume+string(filepath.Separator), rest[len(volume):]
		}
		name, tail, more := strings.Cut(strings.TrimLeft(rest, string(filepath.Separator)), string(filepath.Separator))
		next := filepath.Join(here, name)
		if !more && !follow {
			return next, nil
		}
		kind, target, err := d.peek(next)
		switch {
		case err != nil:
			return next, err
		case kind == isLink && links == maxLinks:
			return next, edit.Refuse(edit.NotAFile, "the path leads through too many symbolic links")
		case kind == isLink:
			links++
			if rest = filepath.FromSlash(target); more {
				rest += string(filepath.Separator) + tail
			}
		case more && kind == isFile:
			return next, edit.Refuse(edit.NotAFile, "%s is a file, where the path needs a folder", d.tree.Rel(next))
		case more && tail == "" && kind == isNothing:
			return next, edit.Refuse(edit.NotAFile, "the path ends with a slash, so it names a folder")
		default:
			here, rest = next, tail
		}
	}
	return here, nil
}

type kind int

const (
	isNothing kind = iota
	isFolder
	isLink
	isFile
)

// peek says what stands at a real path in the draft, and where it leads if it is a link.
func (d *Draft) peek(abs string) (kind, string, error) {
	if e := d.entries[abs]; e != nil && (e.now != nil || !e.folder) {
		switch {
		case e.now == nil:
			return isNothing, "", nil
		case e.now.mode&fs.ModeSymlink != 0:
			return isLink, string(e.now.data), nil
		}
		return isFile, "", nil
	}
	if d.folders[abs] {
		return isFolder, "", nil
	}
	if d.underNoFolder(abs) {
		return isNothing, "", nil
	}
	info, err := os.Lstat(abs)
	switch {
	case isAbsent(err):
		return isNothing, "", nil
	case err != nil:
		return isNothing, "", err
	case info.IsDir():
		d.folders[abs] = true
		return isFolder, "", nil
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(abs)
		return isLink, target, err
	}
	return isFile, "", nil
}

// underNoFolder reports whether abs lies below something that is no folder on
// disk. Asking the disk about it could follow a link that the draft has deleted.
func (d *Draft) underNoFolder(abs string) bool {
	parent := filepath.Dir(abs)
	return parent != abs && !d.folders[parent]
}
