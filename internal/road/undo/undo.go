// Package undo drafts the change that takes a transaction back.
package undo

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
	"github.com/darn/darn/internal/road/commit"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/journal"
)

// Revert makes in d the operations that take an applied transaction back: content,
// modes, moves, deletions and folders. It keeps later changes to other lines,
// and refuses with [edit.Conflict] those that it would have to overwrite.
func Revert(ctx context.Context, d *draft.Draft, store commit.Store, e *journal.Entry) error {
	done, err := store.Revertible(e)
	if err != nil {
		return err
	}
	v := &reversal{ctx: ctx, journal: store.Journal, found: map[string]tree.Image{}, ids: map[string]int64{}}
	for _, c := range done.Changes {
		if IsForgotten(c) {
			d.Warn("%s stays as it is: darn has forgotten its content", c.Path)
		} else {
			v.done, v.ids[c.Path] = append(v.done, c), e.ID
		}
	}
	if err := v.look(d); err != nil {
		return err
	}
	if err := v.journal.View(ctx, func(tx *journal.Tx) error { return commit.LoadImages(tx, e.ID, v.done) }); err != nil {
		return err
	}
	changes, err := v.changes()
	if err != nil {
		return err
	}
	for _, f := range done.Folders {
		d.RevertFolder(f)
	}
	return d.Overlay(changes)
}

// A reversal works out what each path of a transaction is to hold again. Its maps go by Path.
type reversal struct {
	ctx context.Context
	// journal, if set, is asked who got in the way.
	journal *journal.Journal
	done    []tree.Change
	ids     map[string]int64
	found   map[string]tree.Image
	forward map[string]tree.Change
	wanted  map[string]tree.Change
}

func (v *reversal) look(d *draft.Draft) error {
	var errs []error
	links := map[string]bool{}
	for _, c := range v.done {
		links[c.Abs] = c.After.Mode == tree.LinkMode
	}
	for i, c := range v.done {
		if !c.After.Exists() && liesUnder(c.Abs, links) {
			continue // a link has taken its folder's place. If it stays, Overlay says so.
		}
		if c.After.Exists() && c.After.Mode&0o200 == 0 {
			d.Unprotect(c.Abs) // it is the transaction that made it read-only
		}
		found, abs, err := d.Lstat(c.Path, c.Access())
		switch {
		case refuse.Has(err, edit.NotAFile) && !c.After.Exists():
			// A file of this transaction may stand where the path needs a folder. If it stays, Overlay says so.
		case err != nil:
			errs = append(errs, err)
		case abs != c.Abs:
			errs = append(errs, v.conflict(c, 0, "the path now leads elsewhere, through a symbolic link"))
		default:
			if v.found[c.Path] = found; found.SHA256 == c.After.SHA256 {
				v.done[i].After.Data = found.Data
			}
		}
	}
	return errors.Join(errs...)
}

func liesUnder(abs string, paths map[string]bool) bool {
	dir := filepath.Dir(abs)
	return dir != abs && (paths[dir] || liesUnder(dir, paths))
}

func (v *reversal) changes() ([]tree.Change, error) {
	movedAway := map[string]bool{}
	v.forward, v.wanted = map[string]tree.Change{}, map[string]tree.Change{}
	for _, c := range v.done {
		v.forward[c.Path], movedAway[c.From] = c, true
	}
	var errs []error
	for _, c := range v.done {
		// The file that the transaction left at c.Path came from origin, or from nowhere.
		origin, moved := v.forward[c.From]
		if !moved && !movedAway[c.Path] {
			origin = c
		}
		if c.After.Exists() {
			errs = append(errs, v.takeBack(c, origin))
		}
		if c.Before.Exists() && !movedAway[c.Path] && (moved || !c.After.Exists()) {
			v.wanted[c.Path] = tree.Change{After: c.Before}
		}
	}
	var changes []tree.Change
	for _, c := range v.done {
		found, wanted := v.found[c.Path], v.wanted[c.Path]
		if !c.After.Exists() && found.Exists() && found.SHA256 != wanted.After.SHA256 {
			errs = append(errs, v.conflict(c, 0, "another file has been put where the transaction removed one"))
		}
		changes = append(changes, tree.Change{
			Path: c.Path, From: wanted.From, Before: found, After: wanted.After, Encoding: c.Encoding, Derived: c.Derived,
		})
	}
	return changes, errors.Join(errs...)
}

// takeBack sends the file that c wrote back to origin, without the transaction's change.
func (v *reversal) takeBack(c, origin tree.Change) error {
	found := v.found[c.Path]
	switch {
	case !origin.Before.Exists() && found.Exists() && found.SHA256 != c.After.SHA256:
		return v.conflict(c, 0, "the file that the transaction created has been changed since")
	case !origin.Before.Exists():
		return nil
	case !found.Exists() && v.found[origin.Path].SHA256 == origin.Before.SHA256:
		v.wanted[origin.Path] = tree.Change{After: v.found[origin.Path]}
		return nil
	case !found.Exists():
		return v.conflict(c, 0, "the file has been moved or deleted since")
	}
	data, line, ok := merge(c, found, origin.Before)
	if !ok {
		return v.conflict(c, line, "the lines that the transaction changed have been changed again")
	}
	back := tree.Change{After: origin.Before}
	if back.After.Data = data; found.SHA256 != c.After.SHA256 {
		back.After.SHA256 = edit.Sum(data)
	}
	if found.Mode != c.After.Mode {
		back.After.Mode = found.Mode
	}
	if origin.Path != c.Path {
		back.From = c.Path
	}
	v.wanted[origin.Path] = back
	return nil
}

// merge makes in found the change that leads from c.After back to before. If found has
// other changes of those lines, it returns the first of them and false. What is not
// text has no lines, and merges only if one side left it alone.
func merge(c tree.Change, found, before tree.Image) (merged []byte, line int, ok bool) {
	switch {
	case found.SHA256 == c.After.SHA256:
		return before.Data, 0, true
	case before.SHA256 == c.After.SHA256 || before.SHA256 == found.SHA256:
		return found.Data, 0, true
	}
	var files [3]*textfile.File
	for i, image := range [...]tree.Image{found, c.After, before} {
		var err error
		if files[i], err = textfile.Decode(image.Data, c.Encoding); err != nil || image.Mode == tree.LinkMode {
			return nil, 0, false
		}
	}
	splices, err := engine.Rebase(engine.NewText(c.Path, files[0].Text), files[1].Text, files[2].Text)
	if err != nil {
		return nil, edit.Refusals(err)[0].Line, false
	}
	merged, err = files[0].Apply(splices)
	return merged, 0, err == nil
}

func (v *reversal) conflict(c tree.Change, line int, what string) error {
	id := v.ids[c.Path]
	r := refuse.File(edit.Conflict, c.Path, "cannot take back transaction %d: %s", id, what)
	if r.Line = line; line > 0 {
		r.Message += fmt.Sprintf(" at line %d", line)
	}
	culprit := v.culprit(c, line > 0)
	if culprit == 0 {
		return refuse.Next(r, fmt.Sprintf("`darn show %d` prints the change, to take back by hand.", id))
	}
	r.Message += fmt.Sprintf(", by transaction %d", culprit)
	return refuse.Next(r, fmt.Sprintf("Undo transaction %d first, or take the change back by hand.", culprit))
}

// culprit returns the newest standing transaction that got in the way of taking c back, or 0.
func (v *reversal) culprit(c tree.Change, byLines bool) (id int64) {
	if v.journal == nil {
		return 0
	}
	// Finding none only costs the refusal a detail.
	_ = v.journal.View(v.ctx, func(tx *journal.Tx) error {
		later, err := tx.Entries(journal.Filter{
			Path: c.Path, After: v.ids[c.Path], Status: string(journal.Applied), Standing: true, NoUndo: true, Limit: journal.KeptVersions,
		})
		clashes := func(digest edit.Digest) bool {
			data, found, _ := tx.Image(digest)
			_, _, ok := merge(c, tree.Image{Data: data, SHA256: digest}, c.Before)
			return found && !ok
		}
		for _, e := range later {
			f := e.Files[slices.IndexFunc(e.Files, func(f journal.File) bool { return f.Path == c.Path })]
			if !byLines || (clashes(f.After) && !clashes(f.Before)) {
				id = e.ID
				break
			}
		}
		return err
	})
	return id
}
