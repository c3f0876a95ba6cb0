package txn

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/journal"
)

// Revert makes the operations that take an applied transaction back: content,
// modes, moves, deletions and folders. It keeps later changes to other lines,
// and refuses with [edit.Conflict] those that it would have to overwrite.
func (d *Draft) Revert(ctx context.Context, j *journal.Journal, e *journal.Entry) error {
	mine := d.tree.home(j)
	r, err := d.tree.decode(e, mine)
	if err != nil {
		return err
	}
	if r.work.Home.isNeighbour(mine) {
		return edit.Refuse(edit.NotFound, "transaction %d belongs to the root %s, which shares this state", e.ID, r.work.Home.Root)
	}
	if err := d.authorize(r); err != nil {
		return err
	}
	v := &reversal{ctx: ctx, journal: j, record: r, found: map[string]Image{}, forward: map[string]Change{}, wanted: map[string]Change{}}
	if err := v.look(d); err != nil {
		return err
	}
	if err := j.View(ctx, r.loadImages); err != nil {
		return err
	}
	changes, err := v.changes()
	if err != nil {
		return err
	}
	for _, f := range r.folders {
		d.revertFolder(f)
	}
	return d.Overlay(changes)
}

// A reversal works out what each path of a transaction is to hold again. Its maps go by Path.
type reversal struct {
	ctx     context.Context
	journal *journal.Journal
	record  *record
	found   map[string]Image
	forward map[string]Change
	wanted  map[string]Change
}

func (v *reversal) look(d *Draft) error {
	var errs []error
	for i, c := range v.record.changes {
		e, err := d.open(c.Path, c.access(), false)
		var r *edit.Refusal
		switch {
		case errors.As(err, &r) && r.Code == edit.NotAFile && !c.After.Exists():
			// A file of this transaction may stand where the path needs a folder. If it stays, Overlay says so.
		case err != nil:
			errs = append(errs, err)
		case e.abs != c.Abs:
			errs = append(errs, v.conflict(c, 0, "the path now leads elsewhere, through a symbolic link"))
		case e.now != nil:
			if v.found[c.Path] = e.now.image(); e.now.digest() == c.After.SHA256 {
				v.record.changes[i].After.Data = e.now.data
			}
		}
	}
	return errors.Join(errs...)
}

func (v *reversal) changes() ([]Change, error) {
	movedAway := map[string]bool{}
	for _, c := range v.record.changes {
		v.forward[c.Path], movedAway[c.From] = c, true
	}
	var errs []error
	for _, c := range v.record.changes {
		// The file that the transaction left at c.Path came from origin, or from nowhere.
		origin, moved := v.forward[c.From]
		if !moved && !movedAway[c.Path] {
			origin = c
		}
		if c.After.Exists() {
			errs = append(errs, v.takeBack(c, origin))
		}
		if c.Before.Exists() && !movedAway[c.Path] && (moved || !c.After.Exists()) {
			v.wanted[c.Path] = Change{After: c.Before}
		}
	}
	var changes []Change
	for _, c := range v.record.changes {
		found, wanted := v.found[c.Path], v.wanted[c.Path]
		if !c.After.Exists() && found.Exists() && found.SHA256 != wanted.After.SHA256 {
			errs = append(errs, v.conflict(c, 0, "another file has been put where the transaction removed one"))
		}
		changes = append(changes, Change{
			Path: c.Path, From: wanted.From, Before: found, After: wanted.After, Encoding: c.Encoding, Derived: c.Derived,
		})
	}
	return changes, errors.Join(errs...)
}

// takeBack sends the file that c wrote back to origin, without the transaction's change.
func (v *reversal) takeBack(c, origin Change) error {
	found := v.found[c.Path]
	switch {
	case !origin.Before.Exists() && found.Exists() && found.SHA256 != c.After.SHA256:
		return v.conflict(c, 0, "the file that the transaction created has been changed since")
	case !origin.Before.Exists():
		return nil
	case !found.Exists() && v.found[origin.Path].SHA256 == origin.Before.SHA256:
		v.wanted[origin.Path] = Change{After: v.found[origin.Path]}
		return nil
	case !found.Exists():
		return v.conflict(c, 0, "the file has been moved or deleted since")
	}
	data, line, ok := merge(c.After, found, origin.Before, c.Encoding)
	if !ok {
		return v.conflict(c, line, "the lines that the transaction changed have been changed again")
	}
	back := Change{After: origin.Before}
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

func (v *reversal) conflict(c Change, line int, what string) error {
	id := v.record.entry.ID
	r := refuse(edit.Conflict, c.Path, "cannot take back transaction %d: %s", id, what)
	if r.Line = line; line > 0 {
		r.Message += fmt.Sprintf(" at line %d", line)
	}
	culprit := v.culprit(c, line > 0)
	if culprit == 0 {
		return withNext(r, fmt.Sprintf("`darn show %d` prints the change, to take back by hand.", id))
	}
	r.Message += fmt.Sprintf(", by transaction %d", culprit)
	return withNext(r, fmt.Sprintf("Undo transaction %d first, or take the change back by hand.", culprit))
}

// culprit returns the newest standing transaction that got in the way of taking c back, or 0.
func (v *reversal) culprit(c Change, byLines bool) (id int64) {
	// Finding none only costs the refusal a detail.
	_ = v.journal.View(v.ctx, func(tx *journal.Tx) error {
		later, err := tx.Entries(journal.Filter{
			Path: c.Path, After: v.record.entry.ID, Status: string(journal.Applied), Standing: true, NoUndo: true, Limit: journal.KeptVersions,
		})
		clashes := func(digest edit.Digest) bool {
			data, found, _ := tx.Image(digest)
			_, _, ok := merge(c.After, Image{Data: data, SHA256: digest}, c.Before, c.Encoding)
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

func (d *Draft) revertFolder(f folder) {
	p, _ := d.tree.place(f.abs)
	info, err := os.Lstat(f.abs)
	switch isFolder := err == nil && info.IsDir() && p.inRealFolder(); {
	case f.made && isFolder:
		d.pruned[f.abs] = info.Mode() & permissions
	case !f.made && !isFolder:
		d.restored[f.abs] = f.mode
	}
}
