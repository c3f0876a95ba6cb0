package draft

import (
	"bytes"
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/road/tree"
)

// Finish returns the plan, given what the operations returned. Its error has every
// refusal: theirs, and those of the parse check in the other files.
func (d *Draft) Finish(err error) (*tree.Plan, error) {
	if err == nil {
		return d.finish()
	}
	refused := map[string]bool{}
	for _, r := range edit.Refusals(err) {
		refused[r.Path] = true
	}
	errs := []error{err}
	onlySomeFiles := len(refused) > 0 && !refused[""]
	for _, e := range d.order {
		if onlySomeFiles && !refused[e.path] && e.now != nil && e.now.unvouched {
			errs = append(errs, d.checkSyntax(e))
		}
	}
	return nil, errors.Join(errs...)
}

// finish checks each changed file's syntax, once, and returns the plan. The
// draft takes no operation afterwards.
func (d *Draft) finish() (*tree.Plan, error) {
	plan := &tree.Plan{}
	var errs []error
	written := map[*node]bool{}
	for _, e := range d.order {
		// A file that was reached through two hard links is written through one.
		if e.now == e.origin && (e.now == nil || written[e.now]) {
			continue
		}
		if n := e.now; n != nil {
			written[n] = written[n] || n == e.origin
			n.hashAhead()
			e.was.hashAhead()
			errs = append(errs, d.checkSyntax(e), d.checkFolders(e))
			if n != e.origin && n.home != nil && n.home.Linked && !bytes.Equal(n.home.Data, n.data) {
				d.Warn("%s was both moved and changed, so it is no longer a hard link to its other names", e.path)
			}
		}
		plan.Changes = append(plan.Changes, e.change())
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	plan.Warnings, plan.Folders = d.warnings, d.folderChanges()
	return plan, nil
}

func (e *entry) change() tree.Change {
	c := tree.Change{Path: e.path, Abs: e.abs, Named: e.named, Before: e.before(), Derived: e.derived}
	n := e.now
	if n == nil {
		return c
	}
	c.Encoding, c.Placed, c.InPlace = n.encoding, n.placed, e.Linked && n == e.origin
	c.After, c.Replacements = n.image(), n.replacements
	if n != e.origin && n.home != nil {
		c.From = n.home.path
	}
	return c
}

// checkFolders refuses a file that lies below another file of the draft.
func (d *Draft) checkFolders(e *entry) error {
	for dir := filepath.Dir(e.abs); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if above := d.entries[dir]; above != nil && above.now != nil {
			return refuse.File(edit.NotAFile, e.path, "%s would be a file, where the path needs a folder", above.path)
		}
	}
	return nil
}

// folderChanges returns the folders that new files need, and those that undoing restores or prunes.
func (d *Draft) folderChanges() []tree.Folder {
	changes := map[string]tree.Folder{}
	for abs, mode := range d.pruned {
		changes[abs] = tree.Folder{Abs: abs, Mode: mode}
	}
	need := func(dir string) {
		for ; !d.folders[dir]; dir = filepath.Dir(dir) {
			changes[dir] = tree.Folder{Abs: dir, Made: true, Mode: d.restored[dir]}
		}
	}
	for abs := range d.restored {
		need(abs)
	}
	for _, e := range d.order {
		if e.now != nil {
			need(filepath.Dir(e.abs))
		}
	}
	var folders []tree.Folder
	for _, abs := range slices.Sorted(maps.Keys(changes)) {
		folders = append(folders, changes[abs])
	}
	return folders
}

// Derive adds to the draft's plan the files that a command will rewrite.
func (d *Draft) Derive(plan *tree.Plan, paths []string) error {
	for _, path := range paths {
		e, err := d.open(path, tree.Derive, true)
		if err != nil {
			return err
		}
		if e.Folder {
			return e.missing()
		}
		if !slices.ContainsFunc(plan.Changes, func(c tree.Change) bool { return c.Abs == e.abs }) {
			image := e.before()
			plan.Changes = append(plan.Changes, tree.Change{Path: e.path, Abs: e.abs, Before: image, After: image, Derived: true, InPlace: e.Linked})
		}
	}
	return nil
}

// Targets returns the paths that the operations set out to write, refused or not.
func (d *Draft) Targets() []tree.Target {
	targets := make([]tree.Target, len(d.order))
	for i, e := range d.order {
		targets[i] = tree.Target{Path: e.path, Abs: e.abs, Sighting: e.Sighting}
	}
	return targets
}
