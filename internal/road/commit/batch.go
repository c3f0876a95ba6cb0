package commit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/road/tree"
)

// A batch is the filesystem's side of a commit, or of its rollback: stage, then publish.
type batch struct {
	Store
	changes []tree.Change
	folders []tree.Folder
	// tag names the temporary files. The journal has it before any of them exists.
	tag string
	// touched marks the changes that may have reached their file.
	touched []bool
	// donors gives, by Path, the content of a file that is moved away.
	donors map[string]tree.Image
	// passing holds the folders that come or go, in which no temporary file can wait.
	passing map[string]bool
}

// parallelSyncs lets the filesystem flush several files in one go.
const parallelSyncs = 16

// errOutrun says that somebody else changed a file before it could be written.
var errOutrun = errors.New("the file was changed by another program")

func (s Store) newBatch(changes []tree.Change, folders []tree.Folder, tag string) *batch {
	b := &batch{s, changes, folders, tag, make([]bool, len(changes)), map[string]tree.Image{}, map[string]bool{}}
	for _, c := range changes {
		b.donors[c.Path] = c.Before
	}
	for _, f := range folders {
		b.passing[f.Abs] = true
	}
	return b
}

// do makes one filesystem step.
func (b *batch) do(name string, step func() error) error {
	if b.Step != nil {
		if err := b.Step(name); err != nil {
			return err
		}
	}
	return step()
}

// temp returns where the new content of the ith change waits.
func (b *batch) temp(i int) tree.Place {
	dir := b.Tree.Place(b.changes[i].Abs).Parent()
	for b.passing[dir.Abs] && dir.Name != "." {
		dir = dir.Parent()
	}
	return dir.Child(fmt.Sprintf(".darn-%s-%d.tmp", b.tag, i))
}

func replaced(c tree.Change) bool { return c.Changed() && c.After.Exists() && !c.InPlace }

func deleted(c tree.Change) bool { return c.Changed() && !c.After.Exists() }

func overwritten(c tree.Change) bool { return c.Changed() && c.InPlace }

// write makes the changes and makes them durable. On an error, some may have been made.
func (b *batch) write() error {
	if err := inParallel(len(b.changes), b.stage); err != nil {
		return err
	}
	// A moved file keeps its old name until it has the new one, unless a folder needs that name or the reverse.
	// What is overwritten goes last: that changes the file's other names too, which may be among the rest.
	remove, add := []func() error{b.each(deleted, b.remove), b.removeFolders}, []func() error{b.makeFolders, b.each(replaced, b.rename)}
	if !slices.ContainsFunc(b.changes, func(c tree.Change) bool { return b.passing[c.Abs] }) {
		remove, add = add, remove
	}
	for _, phase := range slices.Concat(remove, add, []func() error{b.each(overwritten, b.overwrite), b.syncFolders}) {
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
	if !replaced(c) {
		return nil
	}
	temp := b.temp(i)
	if !temp.InRealFolder() {
		return outrun(c.Path)
	}
	if b.link(c, temp) {
		return nil
	}
	if c.After.Mode == tree.LinkMode {
		return refuse.At(c.Path, b.do("symlink", func() error { return temp.Root.Symlink(string(c.After.Data), temp.Name) }))
	}
	err := b.fill(temp, os.O_CREATE|os.O_EXCL, c.After, b.predecessor(c))
	if errors.Is(err, fs.ErrPermission) {
		return refuse.File(edit.ReadOnly, c.Path, "the folder %s may not be written", b.Tree.Rel(temp.Parent().Abs))
	}
	return refuse.At(c.Path, err)
}

// link stages a file that is only moved as itself, so that it keeps its other
// names, times and attributes. Where that cannot be done, it is copied instead.
func (b *batch) link(c tree.Change, temp tree.Place) bool {
	if c.From == "" || c.After.Mode == tree.LinkMode || !b.donors[c.From].Equal(c.After) {
		return false
	}
	source := b.Tree.Place(b.Tree.Abs(c.From))
	return source.Root == temp.Root && b.do("link", func() error { return temp.Root.Link(source.Name, temp.Name) }) == nil
}

// each returns the phase that makes the picked changes, each just after a last look at its file.
func (b *batch) each(pick func(tree.Change) bool, change func(i int, target tree.Place) error) func() error {
	return func() error {
		for i, c := range b.changes {
			if !pick(c) {
				continue
			}
			target := b.Tree.Place(c.Abs)
			err := b.do("check", func() error { return check(c, target) })
			if err == nil {
				b.touched[i] = true
				err = change(i, target)
			}
			if err != nil {
				return refuse.At(c.Path, err)
			}
		}
		return nil
	}
}

func check(c tree.Change, target tree.Place) error {
	found, same, err := target.Shows(c.Before.Data)
	if err != nil && len(edit.Refusals(err)) == 0 {
		return err
	}
	asDrafted := same && found.Exists == c.Before.Exists() && found.Mode == c.Before.Mode
	if err != nil || !asDrafted || !target.InRealFolder() {
		return outrun(c.Path)
	}
	return nil
}

func outrun(path string) error {
	return refuse.Because(refuse.Next(refuse.File(edit.Stale, path, "%v while it was being written", errOutrun), "Send the request again."), errOutrun)
}

func (b *batch) rename(i int, target tree.Place) error {
	return b.do("rename", onceClosed(func() error { return target.Root.Rename(b.temp(i).Name, target.Name) }))
}

func (b *batch) remove(_ int, target tree.Place) error {
	return b.do("remove", onceClosed(func() error { return target.Root.Remove(target.Name) }))
}

func (b *batch) overwrite(i int, target tree.Place) error {
	return b.fill(target, 0, b.changes[i].After, "")
}

func (b *batch) makeFolders() error {
	for _, f := range b.folders {
		p := b.Tree.Place(f.Abs)
		if !f.Made || !p.InRealFolder() {
			continue
		}
		err := b.do("mkdir", func() error { return p.Root.Mkdir(p.Name, 0o777) })
		if (err == nil || errors.Is(err, fs.ErrExist)) && f.Mode != 0 && p.IsRealFolder() {
			err = b.do("chmod", func() error { return p.Root.Chmod(p.Name, f.Mode) })
		}
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return refuse.At(b.Tree.Rel(f.Abs), err)
		}
	}
	return nil
}

// removeFolders leaves a folder that somebody has put something in.
func (b *batch) removeFolders() error {
	for _, f := range slices.Backward(b.folders) {
		p := b.Tree.Place(f.Abs)
		if f.Made || !p.IsRealFolder() {
			continue
		}
		err := b.do("rmdir", func() error { return p.Root.Remove(p.Name) })
		if err != nil && !errors.Is(err, fs.ErrExist) && !tree.IsAbsent(err) {
			return refuse.At(b.Tree.Rel(f.Abs), err)
		}
	}
	return nil
}

// syncFolders makes every rename, creation and removal durable.
func (b *batch) syncFolders() error {
	var dirs []string
	for _, c := range b.changes {
		if c.Changed() && !c.InPlace {
			dirs = append(dirs, b.Tree.Place(c.Abs).Parent().Abs)
		}
	}
	for _, f := range b.folders {
		dirs = append(dirs, b.Tree.Place(f.Abs).Parent().Abs)
	}
	slices.Sort(dirs)
	// A link may have taken the place of a folder that is gone.
	dirs = slices.DeleteFunc(slices.Compact(dirs), func(dir string) bool { return b.passing[dir] && !b.Tree.Place(dir).IsRealFolder() })
	return inParallel(len(dirs), func(i int) error {
		err := b.do("sync folder", func() error { return syncFolder(b.Tree.Place(dirs[i])) })
		if tree.IsAbsent(err) {
			return nil
		}
		return refuse.At(b.Tree.Rel(dirs[i]), err)
	})
}

// sweep removes the temporary files that are left.
func (b *batch) sweep() error {
	var errs []error
	for i, c := range b.changes {
		if temp := b.temp(i); temp.InRealFolder() {
			if _, err := temp.Root.Lstat(temp.Name); err == nil {
				errs = append(errs, refuse.At(c.Path, b.do("remove", func() error { return temp.Root.Remove(temp.Name) })))
			}
		}
	}
	return errors.Join(errs...)
}
