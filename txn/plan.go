package txn

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/syntax"
	"github.com/darn/darn/internal/textfile"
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
		return d.Finish()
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

// Finish checks each changed file's syntax, once, and returns the plan. The
// draft takes no operation afterwards.
func (d *Draft) Finish() (*Plan, error) {
	plan := &Plan{draft: d}
	var errs []error
	written := map[*node]bool{}
	for _, e := range d.order {
		// A file that was reached through two hard links is written through one.
		if e.now == e.origin && (e.now == nil || written[e.now]) {
			continue
		}
		c := e.change()
		if e.now != nil {
			written[e.now] = written[e.now] || e.now == e.origin
			errs = append(errs, d.checkSyntax(e), d.checkFolders(e))
			if c.From != "" && e.now.home.linked && !bytes.Equal(e.now.home.data, c.After.Data) {
				d.Warn("%s was both moved and changed, so it is no longer a hard link to its other names", c.Path)
			}
		}
		plan.Changes = append(plan.Changes, c)
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	plan.Warnings, plan.folders = d.warnings, d.folderChanges()
	return plan, nil
}

func (e *entry) change() Change {
	c := Change{Path: e.path, Abs: e.abs, Named: e.named, Before: e.image(), Derived: e.derived}
	n := e.now
	if n == nil {
		return c
	}
	c.Encoding, c.Placed, c.inPlace = n.encoding, n.placed, e.linked && n == e.origin
	if e.exists && bytes.Equal(n.data, e.data) {
		c.After = Image{Data: e.data, SHA256: c.Before.SHA256, Mode: n.mode, owner: n.owner}
	} else {
		c.After = n.image()
	}
	if n != e.origin && n.home != nil {
		c.From = n.home.path
	}
	return c
}

// checkSyntax refuses a heal, and warns of any other change, that breaks a file which parsed.
func (d *Draft) checkSyntax(e *entry) error {
	n := e.now
	if n.home == nil || n.mode == linkMode || bytes.Equal(n.home.data, n.data) {
		return nil
	}
	before, errBefore := textfile.Decode(n.home.data, n.encoding)
	after, errAfter := e.text("")
	if errBefore != nil || errAfter != nil {
		return nil //nolint:nilerr // what is not text has no syntax
	}
	verdict := syntax.Check(e.path, before.Text, after.Text)
	problem := verdict.Problem
	switch {
	case verdict.Skipped != "" && n.healed:
		d.Warn("%s: %s", e.path, verdict.Skipped)
	case problem == nil:
	case !n.healed:
		d.Warn("%s no longer parses: line %d: %s", e.path, problem.Line, problem.Message)
	default:
		r := refuse(edit.BreaksSyntax, e.path, "the healed file would no longer parse: line %d: %s", problem.Line, problem.Message)
		r.Line, r.Edit = problem.Line, n.healNearest(problem.Line)
		return withNext(r, "Check that new_string is complete and balanced. If the file is meant not to parse, use force.")
	}
	return nil
}

// healNearest returns the index of the healed edit that lies closest to line.
func (n *node) healNearest(line int) int {
	index, least := 0, -1
	for _, p := range n.placed {
		distance := max(p.StartLine-line, line-p.EndLine, 0)
		if p.Rung > edit.Exact && (least < 0 || distance < least) {
			index, least = p.Edit, distance
		}
	}
	return index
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

// Overlay makes the changes of an earlier plan again, exactly. Of each change it
// uses Path, From, Encoding, Placed, Derived, Before.SHA256 and After, and it
// refuses with [edit.Stale] each file that no longer has that hash.
func (d *Draft) Overlay(changes []Change) error {
	// Deletions go first: a file may take a folder's place, or the reverse.
	changes = slices.Concat(
		slices.DeleteFunc(slices.Clone(changes), func(c Change) bool { return c.After.Exists() }),
		slices.DeleteFunc(slices.Clone(changes), func(c Change) bool { return !c.After.Exists() }))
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
		if e.now == nil || (e.now.mode == linkMode) != (c.After.Mode == linkMode) {
			e.now = &node{owner: c.After.owner}
		}
		e.now.set(c.After.Data)
		e.now.mode, e.now.encoding, e.now.placed, e.now.steps = c.After.Mode&(permissions|fs.ModeSymlink), c.Encoding, c.Placed, nil
	}
	return errors.Join(errs...)
}

// base opens the file of a change, which must still be the one that the change was made to.
func (d *Draft) base(c Change) (*entry, error) {
	e, err := d.open(c.Path, c.access(), false)
	if err != nil {
		return nil, err
	}
	var found edit.Digest
	if e.now != nil {
		found = e.now.image().SHA256
	}
	if found != c.Before.SHA256 || e.abs != d.tree.Abs(c.Path) {
		return nil, withNext(refuse(edit.Stale, c.Path, "the file has changed since the plan was made"), "Preview the change again.")
	}
	return e, nil
}

func (c Change) access() Access {
	if c.Derived {
		return Derive
	}
	return Write
}
