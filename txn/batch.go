package txn

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/darn/darn/edit"
)

// A batch is the filesystem's side of a commit, or of its rollback: stage, then publish.
type batch struct {
	tree    *Tree
	changes []Change
	folders []folder
	// tag names the temporary files. The journal has it before any of them exists.
	tag string
	// touched marks the changes that may have reached their file.
	touched []bool
	// donors gives, by Path, the content of a file that is moved away.
	donors map[string]Image
	// passing holds the folders that come or go, in which no temporary file can wait.
	passing map[string]bool
}

// parallelSyncs lets the filesystem flush several files in one go.
const parallelSyncs = 16

// errOutrun says that somebody else changed a file before it could be written.
var errOutrun = errors.New("the file was changed by another program")

func (t *Tree) newBatch(changes []Change, folders []folder, tag string) *batch {
	b := &batch{t, changes, folders, tag, make([]bool, len(changes)), map[string]Image{}, map[string]bool{}}
	for _, c := range changes {
		b.donors[c.Path] = c.Before
	}
	for _, f := range folders {
		b.passing[f.abs] = true
	}
	return b
}

// do makes one filesystem step.
func (b *batch) do(name string, step func() error) error {
	if b.tree.step != nil {
		if err := b.tree.step(name); err != nil {
			return err
		}
	}
	return step()
}

// at returns the place of a path that is known to be inside the roots.
func (b *batch) at(abs string) place {
	p, _ := b.tree.place(abs)
	return p
}

// temp returns where the new content of the ith change waits.
func (b *batch) temp(i int) place {
	dir := b.at(b.changes[i].Abs).parent()
	for b.passing[dir.abs] && dir.name != "." {
		dir = dir.parent()
	}
	return dir.child(fmt.Sprintf(".darn-%s-%d.tmp", b.tag, i))
}

func (c Change) replaced() bool { return c.Changed() && c.After.Exists() && !c.inPlace }

func (c Change) deleted() bool { return c.Changed() && !c.After.Exists() }

func (c Change) overwritten() bool { return c.Changed() && c.inPlace }

// write makes the changes and makes them durable. On an error, some may have been made.
func (b *batch) write() error {
	if err := inParallel(len(b.changes), b.stage); err != nil {
		return err
	}
	// A moved file keeps its old name until it has the new one, unless a folder needs that name or the reverse.
	// What is overwritten goes last: that changes the file's other names too, which may be among the rest.
	remove, add := []func() error{b.each(Change.deleted, b.remove), b.removeFolders}, []func() error{b.makeFolders, b.each(Change.replaced, b.rename)}
	if !slices.ContainsFunc(b.changes, func(c Change) bool { return b.passing[c.Abs] }) {
		remove, add = add, remove
	}
	for _, phase := range slices.Concat(remove, add, []func() error{b.each(Change.overwritten, b.overwrite), b.syncFolders}) {
		if err := phase(); err != nil {
			return err
		}
	}
	return nil
}

func inParallel(count int, do func(int) error) error {
	if count == 1 {
		return do(0)
	}
	var group errgroup.Group
	group.SetLimit(parallelSyncs)
	for i := range count {
		group.Go(func() error { return do(i) })
	}
	return group.Wait()
}

func (b *batch) stage(i int) error {
	c := b.changes[i]
	if !c.replaced() {
		return nil
	}
	temp := b.temp(i)
	if !temp.inRealFolder() {
		return c.outrun()
	}
	if b.link(c, temp) {
		return nil
	}
	if c.After.Mode == linkMode {
		return at(c.Path, b.do("symlink", func() error { return temp.root.Symlink(string(c.After.Data), temp.name) }))
	}
	err := b.fill(temp, os.O_CREATE|os.O_EXCL, c.After, b.predecessor(c))
	if errors.Is(err, fs.ErrPermission) {
		return refuse(edit.ReadOnly, c.Path, "the folder %s may not be written", b.tree.Rel(temp.parent().abs))
	}
	return at(c.Path, err)
}

// link stages a file that is only moved as itself, so that it keeps its other
// names, times and attributes. Where that cannot be done, it is copied instead.
func (b *batch) link(c Change, temp place) bool {
	if c.From == "" || c.After.Mode == linkMode || !b.donors[c.From].equal(c.After) {
		return false
	}
	source := b.at(b.tree.Abs(c.From))
	return source.root == temp.root && b.do("link", func() error { return temp.root.Link(source.name, temp.name) }) == nil
}

// each returns the phase that makes the picked changes, each just after a last look at its file.
func (b *batch) each(pick func(Change) bool, change func(i int, target place) error) func() error {
	return func() error {
		for i, c := range b.changes {
			if !pick(c) {
				continue
			}
			target := b.at(c.Abs)
			err := b.do("check", func() error { return c.check(target) })
			if err == nil {
				b.touched[i] = true
				err = change(i, target)
			}
			if err != nil {
				return at(c.Path, err)
			}
		}
		return nil
	}
}

func (c Change) check(target place) error {
	found, same, err := target.shows(c.Before.Data)
	if err != nil && len(edit.Refusals(err)) == 0 {
		return err
	}
	if err != nil || !same || found.exists != c.Before.Exists() || found.mode != c.Before.Mode || !target.inRealFolder() {
		return c.outrun()
	}
	return nil
}

func (c Change) outrun() error {
	return errors.Join(withNext(refuse(edit.Stale, c.Path, "%v while it was being written", errOutrun), "Send the request again."), errOutrun)
}

func (b *batch) rename(i int, target place) error {
	return b.do("rename", func() error { return target.root.Rename(b.temp(i).name, target.name) })
}

func (b *batch) remove(_ int, target place) error {
	return b.do("remove", func() error { return target.root.Remove(target.name) })
}

func (b *batch) overwrite(i int, target place) error {
	return b.fill(target, 0, b.changes[i].After, "")
}

func (b *batch) makeFolders() error {
	for _, f := range b.folders {
		p := b.at(f.abs)
		if !f.made || !p.inRealFolder() {
			continue
		}
		err := b.do("mkdir", func() error { return p.root.Mkdir(p.name, 0o777) })
		if (err == nil || errors.Is(err, fs.ErrExist)) && f.mode != 0 && p.child("_").inRealFolder() {
			err = b.do("chmod", func() error { return p.root.Chmod(p.name, f.mode) })
		}
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return at(b.tree.Rel(f.abs), err)
		}
	}
	return nil
}

// removeFolders leaves a folder that somebody has put something in.
func (b *batch) removeFolders() error {
	for _, f := range slices.Backward(b.folders) {
		p := b.at(f.abs)
		if f.made || !p.child("_").inRealFolder() {
			continue
		}
		err := b.do("rmdir", func() error { return p.root.Remove(p.name) })
		if err != nil && !errors.Is(err, fs.ErrExist) && !isAbsent(err) {
			return at(b.tree.Rel(f.abs), err)
		}
	}
	return nil
}

// syncFolders makes every rename, creation and removal durable.
func (b *batch) syncFolders() error {
	var dirs []string
	for _, c := range b.changes {
		if c.Changed() && !c.inPlace {
			dirs = append(dirs, b.at(c.Abs).parent().abs)
		}
	}
	for _, f := range b.folders {
		dirs = append(dirs, b.at(f.abs).parent().abs)
	}
	slices.Sort(dirs)
	dirs = slices.Compact(dirs)
	return inParallel(len(dirs), func(i int) error {
		err := b.do("sync folder", func() error { return syncFolder(b.at(dirs[i])) })
		if isAbsent(err) {
			return nil
		}
		return at(b.tree.Rel(dirs[i]), err)
	})
}

// sweep removes the temporary files that are left.
func (b *batch) sweep() error {
	var errs []error
	for i, c := range b.changes {
		if temp := b.temp(i); temp.inRealFolder() {
			if _, err := temp.root.Lstat(temp.name); err == nil {
				errs = append(errs, at(c.Path, b.do("remove", func() error { return temp.root.Remove(temp.name) })))
			}
		}
	}
	return errors.Join(errs...)
}
