package checkpoint

import (
	"cmp"
	"maps"
	"math"
	"path/filepath"
	"slices"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/repo"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/journal"
)

// A part is one of a checkpoint's transactions. Mostly there is only the zero one.
type part struct {
	// precedes is darn's own transaction that found the changes made.
	precedes int64
	// withGit says that some of the changes may be git's.
	withGit bool
}

// rank puts the parts in the order in which they happened.
func (p part) rank() int64 {
	rank := 2 * cmp.Or(p.precedes, math.MaxInt64/2)
	if p.withGit {
		rank--
	}
	return rank
}

// A finding is what has changed.
type finding struct {
	parts map[part][]tree.Change
	byGit []journal.File
}

// A write is what one of darn's own transactions did to a file.
type write struct {
	id int64
	journal.File
}

func (s *scan) changes(tx *journal.Tx) (*finding, error) {
	found := &finding{parts: map[part][]tree.Change{}}
	for _, f := range append(s.suspects, s.passedThrough()...) {
		if err := s.ctx.Err(); err != nil {
			return nil, err
		}
		switch {
		case f.reason != "":
			s.leaveOut(f.path, f.reason)
		case f.was.kind == skipped:
			s.leaveOut(f.path, "has changed, and no copy of it was kept")
		case f.quiet, f.was.kind.leftOut(), f.now != nil && f.now.kind.leftOut():
		default:
			if err := s.examine(tx, f, found); err != nil {
				return nil, err
			}
		}
	}
	for _, changes := range found.parts {
		pairMoves(changes)
	}
	return found, nil
}

// passedThrough returns the files that darn wrote, and that neither checkpoint saw.
func (s *scan) passedThrough() (unseen []*suspect) {
	names := maps.Clone(s.own)
	for _, f := range s.suspects {
		delete(names, f.path)
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		abs := s.Tree.Abs(name)
		there, err := s.Tree.Peek(abs)
		if err == nil && !there.Exists && filepath.IsLocal(name) && !s.isShut(name) && !repo.Ignored(s.Tree.Main(), abs) && !s.withholds(name) {
			unseen = append(unseen, &suspect{path: name, quiet: s.baseline})
		}
	}
	return unseen
}

// examine follows a file from the last checkpoint, through darn's own writes, to this one.
func (s *scan) examine(tx *journal.Tx, f *suspect, found *finding) error {
	writes := s.own[f.path]
	if same, err := s.same(tx, f); len(writes) == 0 && (same || err != nil) {
		return err
	}
	steps := s.steps(f.path)
	if len(writes) == 0 && s.onlyGit(f, steps) {
		found.byGit = append(found.byGit, journal.File{Path: f.path})
		return nil
	}
	at, err := s.version(tx, f.path, f.was, s.state.Git.Head)
	if err != nil {
		return err
	}
	p := splitter{run: s.run, path: f.path, modified: f.modified, partial: len(writes) > 0}
	for _, w := range writes {
		if err := s.record(tx, found, p, at, tree.Image{SHA256: w.Before, Mode: w.BeforeMode}, steps, w.id); err != nil {
			return err
		}
		at = tree.Image{SHA256: w.After, Mode: w.AfterMode}
	}
	now := f.image
	if f.now != nil && f.now.kind != copied {
		if now, err = s.version(tx, f.path, *f.now, s.position.Head); err != nil {
			return err
		}
	}
	return s.record(tx, found, p, at, now, steps, 0)
}

// same reports, without loading any content, whether a file is as it was.
func (s *scan) same(tx *journal.Tx, f *suspect) (bool, error) {
	switch {
	case f.now == nil || f.was.kind == absent || f.now.mode != f.was.mode:
		return f.now == nil && f.was.kind == absent, nil
	case f.was.change != 0 && f.was.stamp == f.now.stamp:
		return true, nil
	case f.was.kind != f.now.kind:
		return false, nil
	case f.was.kind == copied:
		digest, err := tx.Copy(s.root, f.path)
		return digest == f.image.SHA256, err
	}
	return s.blob(s.state.Git.Head, f.path).ID == s.blob(s.position.Head, f.path).ID, nil
}

// unknown stands for content that is no longer anywhere.
const unknown edit.Digest = "?"

// version returns the file that an item stood for while HEAD was head. A copy comes without its data.
func (s *scan) version(tx *journal.Tx, name string, it item, head string) (image tree.Image, err error) {
	if it.kind == absent {
		return image, nil
	}
	if image.Mode = it.mode; it.kind == copied {
		image.SHA256, err = tx.Copy(s.root, name)
	} else if data, ok := s.git.Content(s.blob(head, name)); ok {
		if it.kind == inGitCRLF {
			data = toCRLF(data)
		}
		image.Data, image.SHA256 = data, edit.Sum(data)
	}
	if !image.Exists() {
		image.SHA256 = unknown
	}
	return image, err
}

// record adds to found the change between two versions of a file, less what git did.
func (s *scan) record(tx *journal.Tx, found *finding, p splitter, before, after tree.Image, steps []step, precedes int64) (err error) {
	if before.Equal(after) {
		return nil
	}
	for _, image := range []*tree.Image{&before, &after} {
		if image.Exists() && image.Data == nil {
			var kept bool
			if image.Data, kept, err = tx.Image(image.SHA256); !kept {
				s.leaveOut(p.path, "has changed, and its earlier content is no longer kept")
				return err
			}
		}
	}
	p.before, p.after = before, after
	mid, told := p.split(steps)
	if !told {
		mid = before
	}
	if !mid.Equal(before) && (len(found.byGit) == 0 || found.byGit[len(found.byGit)-1].Path != p.path) {
		found.byGit = append(found.byGit, journal.File{Path: p.path})
	}
	if mid.Equal(after) {
		return nil
	}
	if !s.budget.take(len(mid.Data)) {
		s.leaveOut(p.path, beyondTotal)
		return nil
	}
	c := tree.Change{Path: p.path, Abs: s.Tree.Abs(p.path), Before: mid, After: after}
	// A file that only its command may write can be restored as that command's work.
	c.Derived = s.Rules.Check(s.Tree.Roots, c.Abs, tree.Write) != nil && s.Rules.Check(s.Tree.Roots, c.Abs, tree.Derive) == nil
	key := part{precedes, !told}
	found.parts[key] = append(found.parts[key], c)
	return nil
}

// foldersOf returns the folders that came or went with the changes. An empty one
// is among them only if nothing else has happened, which may have been its cause.
func (s *scan) foldersOf(changes []tree.Change, alone bool) []tree.Folder {
	above := map[string]bool{}
	for _, c := range changes {
		for dir := filepath.Dir(c.Abs); !above[dir]; dir = filepath.Dir(dir) {
			above[dir] = true
		}
	}
	folders := slices.DeleteFunc(slices.Clone(s.folders), func(f tree.Folder) bool { return !alone && !above[f.Abs] })
	slices.SortFunc(folders, func(a, b tree.Folder) int { return cmp.Compare(a.Abs, b.Abs) })
	return folders
}
