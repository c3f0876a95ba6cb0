package checkpoint

import (
	"bytes"
	"io/fs"
	"slices"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/repo"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/internal/road/undo"
)

// A step is what a move of git's does to one file.
type step struct {
	from, to repo.File
	kind     repo.MoveKind
}

func (r *run) steps(name string) (steps []step) {
	for _, m := range r.moves() {
		if s := (step{r.blob(m.From, name), r.blob(m.To, name), m.Kind}); s.from != s.to {
			steps = append(steps, s)
		}
	}
	return steps
}

func (r *run) blob(commit, name string) repo.File {
	if f := r.git.File(commit, name); f.IsBlob() {
		return f
	}
	return repo.File{}
}

// onlyGit spares a switch of branch the reading of every file: the file was clean before and is after, and git's steps lead from one to the other.
func (r *run) onlyGit(f *suspect, steps []step) bool {
	if f.was.kind == copied || f.now != nil && f.now.kind == copied {
		return false
	}
	var at, end repo.File
	if f.was.kind != absent {
		at = r.blob(r.state.Git.Head, f.path)
	}
	if f.now != nil {
		end = r.blob(r.position.Head, f.path)
	}
	for _, s := range steps {
		if s.from != at || s.kind != repo.Made {
			return false
		}
		at = s.to
	}
	return len(steps) > 0 && at == end
}

// A splitter separates what git did to a file from what was edited.
type splitter struct {
	*run
	path          string
	before, after tree.Image
	// modified is the file's time.
	modified int64
	// partial says that this is one of several changes of the file, of which any may hold a step.
	partial bool
}

// split returns the file as git alone would have left it, and false if that cannot be told.
func (p splitter) split(steps []step) (mid tree.Image, ok bool) {
	if len(steps) > 0 && p.git.Filtered(p.path) {
		return p.splitFiltered(steps)
	}
	mid, moved := p.before, false
	for _, s := range steps {
		from, hasFrom := p.image(s.from)
		to, hasTo := p.image(s.to)
		reached, sure := p.reached(s.kind, from, to)
		switch {
		case (!hasFrom || !hasTo) && s.kind == repo.Possible:
			continue
		case !hasFrom || !hasTo || !sure:
			return mid, false
		case !reached:
			continue
		case s.kind == repo.Stashed:
			mid, moved = to, true
			continue
		}
		merged, ok := p.merge(from, mid, to)
		switch {
		case ok:
			mid, moved = merged, true
		case s.kind == repo.Possible:
		case to.SHA256 == p.after.SHA256:
			mid, moved = to, true
		default:
			return mid, false
		}
	}
	if !moved {
		return mid, true
	}
	// Git writes a file anew, with the mode that the umask gives.
	if mid.Exists() && p.after.Exists() && gitMode(mid.Mode) == gitMode(p.after.Mode) {
		mid.Mode = p.after.Mode
	}
	return mid, true
}

// splitFiltered is split for a file whose blobs are not its content, as under Git LFS. Nothing can be merged, so it is all git's or not known.
func (p splitter) splitFiltered(steps []step) (mid tree.Image, ok bool) {
	for _, s := range slices.Backward(steps) {
		if s.kind != repo.Possible {
			return p.after, p.isCheckout(s.to)
		}
	}
	return p.before, true
}

// isCheckout reports whether the file is just as git wrote it from f.
func (p splitter) isCheckout(f repo.File) bool {
	if !p.after.Exists() {
		return !f.IsBlob()
	}
	size, modified, ok := p.git.CheckedOut(p.path, f)
	return ok && !p.partial && size == len(p.after.Data) && modified.UnixNano() == p.modified
}

// reached reports whether a step was made in the file, and whether that is sure.
func (p splitter) reached(kind repo.MoveKind, from, to tree.Image) (reached, sure bool) {
	if kind == repo.Made && !p.partial {
		return true, true
	}
	has, lacks := p.has(from, to), p.has(to, from)
	switch {
	case kind == repo.Stashed && !p.partial:
		return !lacks || has, true
	case kind == repo.Possible:
		return has, true
	case kind == repo.Unlogged:
		return false, lacks
	}
	return has, has || lacks
}

// has reports whether the file now holds the change that leads from one image to the other.
func (p splitter) has(from, to tree.Image) bool {
	merged, ok := p.merge(from, p.after, to)
	return ok && merged.Equal(p.after)
}

// merge makes in ours the change that leads from base to theirs.
func (p splitter) merge(base, ours, theirs tree.Image) (tree.Image, bool) {
	merged := ours
	switch {
	case ours.SHA256 == theirs.SHA256:
	case ours.SHA256 == base.SHA256:
		merged.Data, merged.SHA256 = theirs.Data, theirs.SHA256
	case !base.Exists() || !ours.Exists() || !theirs.Exists():
		return ours, false
	default:
		data, ok := undo.Merge(p.path, base, ours, theirs)
		if !ok {
			return ours, false
		}
		merged.Data, merged.SHA256 = data, edit.Sum(data)
	}
	if !merged.Exists() {
		return tree.Image{}, true
	}
	if !ours.Exists() || base.Mode != theirs.Mode && gitMode(ours.Mode) != gitMode(theirs.Mode) {
		merged.Mode = theirs.Mode
	}
	return merged, true
}

// image returns a blob as it would stand in the work tree, and false if that is not known.
func (p splitter) image(f repo.File) (tree.Image, bool) {
	data, ok := p.git.Content(f)
	if !ok {
		return tree.Image{}, f == repo.File{}
	}
	sample := p.before
	if !sample.Exists() {
		sample = p.after
	}
	if isCRLF(sample.Data) && !bytes.Contains(data, []byte("\r")) {
		data = toCRLF(data)
	}
	// Other attributes, such as ident, show in the size that git's index has for the file.
	if size, _, ok := p.git.CheckedOut(p.path, f); ok && size != len(data) && p.after.Exists() {
		if data = p.after.Data; !p.isCheckout(f) {
			return tree.Image{}, false
		}
	}
	mode := p.Tree.NewFileMode()
	switch f.Mode {
	case filemode.Symlink:
		mode = tree.LinkMode
	case filemode.Executable:
		mode |= mode & 0o444 >> 2
	}
	return tree.Image{Data: data, SHA256: edit.Sum(data), Mode: mode}, true
}

// gitMode returns all that git knows of a mode.
func gitMode(mode fs.FileMode) fs.FileMode { return mode & (fs.ModeSymlink | 0o100) }
