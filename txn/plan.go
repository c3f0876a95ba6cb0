package txn

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/darn/darn/edit"
)

// A Plan is what a finished draft would change.
type Plan struct {
	// Changes has each file that an operation named, in that order, also those that stay as they are.
	Changes  []Change
	Warnings []string

	draft   *Draft
	folders []folder // each before those inside it
}

// A Change is what becomes of one real path. A move is two: the deletion of its
// source, and a change whose From names that source.
type Change struct {
	// Path is where the path led, spelled as [Tree.Rel] does; Abs is its absolute form.
	Path, Abs string
	// Named lists the other spellings by which operations reached the file.
	Named []string
	// From is the Path that the file had, if it was moved here.
	From          string
	Before, After Image
	// Encoding is the one that was stated for the file, if any.
	Encoding string
	Placed   []Placed
	// Derived says that a command writes the file. Until it has, After equals Before.
	Derived bool

	// inPlace says that the file has other names, and so is overwritten, not replaced.
	inPlace bool
}

// Changed reports whether the content or the mode changes.
func (c Change) Changed() bool { return !c.Before.equal(c.After) }

// A folder is made or removed along with the files.
type folder struct {
	abs  string
	made bool
	mode fs.FileMode // zero leaves it to the umask
}

// Empty reports whether the plan changes no file.
func (p *Plan) Empty() bool { return !slices.ContainsFunc(p.Changes, Change.Changed) }

// Run makes the operations of build and finishes the draft. Its error has every
// refusal: those of build, and those of the parse check in the other files.
func (d *Draft) Run(build func(*Draft) error) (*Plan, error) {
	err := build(d)
	if err == nil {
		return d.finish()
	}
	refused := map[string]bool{}
	for _, r := range edit.Refusals(err) {
		refused[r.Path] = true
	}
	errs := []error{err}
	for _, e := range d.order {
		if len(refused) > 0 && !refused[""] && !refused[e.path] && e.now != nil && e.now.healed {
			errs = append(errs, d.checkSyntax(e))
		}
	}
	return nil, errors.Join(errs...)
}

// finish checks each changed file's syntax, once, and returns the plan. The
// draft takes no operation afterwards.
func (d *Draft) finish() (*Plan, error) {
	plan := &Plan{draft: d}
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
			if n != e.origin && n.home != nil && n.home.linked && !bytes.Equal(n.home.data, n.data) {
				d.Warn("%s was both moved and changed, so it is no longer a hard link to its other names", e.path)
			}
		}
		plan.Changes = append(plan.Changes, e.change())
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	plan.Warnings, plan.folders = d.warnings, d.folderChanges()
	return plan, nil
}

func (e *entry) change() Change {
	c := Change{Path: e.path, Abs: e.abs, Named: e.named, Before: e.before(), Derived: e.derived}
	n := e.now
	if n == nil {
		return c
	}
	c.Encoding, c.Placed, c.inPlace = n.encoding, n.placed, e.linked && n == e.origin
	c.After = n.image()
	if n != e.origin && n.home != nil {
		c.From = n.home.path
	}
	return c
}

// checkFolders refuses a file that lies below another file of the draft.
func (d *Draft) checkFolders(e *entry) error {
	for p := e.parent(); p.name != "."; p = p.parent() {
		if above := d.entries[p.abs]; above != nil && above.now != nil {
			return refuse(edit.NotAFile, e.path, "%s would be a file, where the path needs a folder", above.path)
		}
	}
	return nil
}

// folderChanges returns the folders that new files need, and those that undoing restores or prunes.
func (d *Draft) folderChanges() []folder {
	changes := map[string]folder{}
	for abs, mode := range d.pruned {
		changes[abs] = folder{abs, false, mode}
	}
	need := func(dir string) {
		for ; !d.folders[dir]; dir = filepath.Dir(dir) {
			changes[dir] = folder{dir, true, d.restored[dir]}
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
	var folders []folder
	for _, abs := range slices.Sorted(maps.Keys(changes)) {
		folders = append(folders, changes[abs])
	}
	return folders
}
