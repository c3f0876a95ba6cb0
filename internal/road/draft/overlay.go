package draft

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/road/tree"
)

// Overlay makes the changes of an earlier plan again, exactly. Of each change it
// uses Path, From, Encoding, Placed, Derived, Before.SHA256 and After, and it
// refuses with [edit.Stale] each file that no longer has that hash.
func (d *Draft) Overlay(changes []tree.Change) error {
	// Deletions go first: a file may take a folder's place, or the reverse.
	changes = slices.Concat(
		slices.DeleteFunc(slices.Clone(changes), func(c tree.Change) bool { return c.After.Exists() }),
		slices.DeleteFunc(slices.Clone(changes), func(c tree.Change) bool { return !c.After.Exists() }))
	entries := make([]*entry, len(changes))
	was := map[string]*node{}
	errs := make([]error, len(changes))
	for i, c := range changes {
		if entries[i], errs[i] = d.base(c); errs[i] == nil {
			was[c.Path], entries[i].now, entries[i].derived = entries[i].now, nil, c.Derived
		}
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	moved := map[string]*node{}
	for _, c := range changes {
		if n := was[c.From]; n != nil {
			moved[c.Path] = n
			delete(was, c.From)
		}
	}
	for i, c := range changes {
		if !c.After.Exists() {
			continue
		}
		e := entries[i]
		if errs[i] = d.clear(e); errs[i] != nil {
			continue
		}
		if e.now = moved[c.Path]; e.now == nil {
			e.now = was[c.Path]
		}
		if e.now == nil || (e.now.mode == tree.LinkMode) != (c.After.Mode == tree.LinkMode) {
			e.now = &node{owner: c.After.Owner}
		}
		e.now.replace(c.After.Data)
		e.now.mode, e.now.encoding, e.now.placed = c.After.Mode&(tree.Permissions|fs.ModeSymlink), c.Encoding, slices.Clone(c.Placed)
	}
	return errors.Join(errs...)
}

// base opens the file of a change, which must still be the one that the change was made to.
func (d *Draft) base(c tree.Change) (*entry, error) {
	e, err := d.openExactly(c.Path, c.Access(), false)
	if err != nil {
		return nil, err
	}
	var found edit.Digest
	if e.now != nil {
		found = e.now.digest()
	}
	if found != c.Before.SHA256 || e.abs != d.Abs(c.Path) {
		return nil, refuse.Next(refuse.File(edit.Stale, c.Path, "the file has changed since the plan was made"), "Preview the change again.")
	}
	return e, nil
}
