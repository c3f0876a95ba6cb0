package txn

import (
	"context"
	"io/fs"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/internal/road/undo"
	"github.com/darn/darn/journal"
	"github.com/darn/darn/ladder"
)

// Options are the caller's part in a [Draft]. Each may be left out.
type Options struct {
	// Strict allows only exact matches, and makes every expected hash binding.
	Strict bool
	// Hypothetical says that the plan will never be committed, so its files need only be readable.
	Hypothetical bool
	// StateDir is the real, absolute path of a folder that no request may touch.
	StateDir string
	// Guard may refuse an absolute path. It sees each path as it was spelled,
	// before the disk is asked about it, and again where it led.
	Guard func(abs string, access Access) error
	// Scope turns an edit's Within and Anchor into lines of f.
	Scope func(f *File, e edit.Edit) (ladder.Scope, error)
	// Explain may add to the refusal of e, whose candidates are lines of f.
	Explain func(f *File, e edit.Edit, r *edit.Refusal)
}

// A Draft is the tree as it would be after some operations. It writes nothing,
// and is not safe for concurrent use. An error is, or joins, an [*edit.Refusal].
type Draft struct {
	inner     *draft.Draft
	tree      *Tree
	opts      Options
	explained int
}

// Draft returns a draft that so far changes nothing.
func (t *Tree) Draft(opts Options) *Draft {
	inner := draft.New(t.disk, draft.Options{Strict: opts.Strict, Hypothetical: opts.Hypothetical, Rules: t.store(nil, opts).Rules, Scope: opts.Scope})
	return &Draft{inner: inner, tree: t, opts: opts}
}

// explain passes the new refusals to [Options.Explain], and returns err.
func (d *Draft) explain(err error) error {
	for misses := d.inner.Misses(); d.opts.Explain != nil && d.explained < len(misses); d.explained++ {
		miss := misses[d.explained]
		d.opts.Explain(miss.File, miss.Edit, miss.Refusal)
	}
	return err
}

// Explain passes the refusals of err, which e met in f, to [Options.Explain].
func (d *Draft) Explain(f *File, e edit.Edit, err error) {
	d.inner.Explain(f, e, err)
	_ = d.explain(nil)
}

// Run makes the operations of build and finishes the draft. Its error has every refusal.
func (d *Draft) Run(build func(*Draft) error) (*Plan, error) { return d.inner.Finish(build(d)) }

// Apply makes one operation.
func (d *Draft) Apply(op edit.Op) error { return d.explain(d.inner.Apply(op)) }

// ApplyAll makes the operations in order.
func (d *Draft) ApplyAll(ops []edit.Op) error { return d.explain(d.inner.ApplyAll(ops)) }

// Revert makes the operations that take an applied transaction back.
func (d *Draft) Revert(ctx context.Context, j *journal.Journal, e *journal.Entry) error {
	return undo.Revert(ctx, d.inner, d.tree.store(j, d.opts), e)
}

// Read returns the text file at path. An empty encoding is detected.
func (d *Draft) Read(path, encoding string) (*File, error) { return d.inner.Read(path, encoding) }

// Stat returns the file at path whether or not it is text, and the zero Image if there is none.
func (d *Draft) Stat(path string) (Image, error) { return d.inner.Stat(path) }

// Resolve returns the real, absolute path that path leads to, if it may be read.
func (d *Draft) Resolve(path string) (string, error) { return d.inner.Resolve(path) }

// Scope returns the lines of f to which e's Within and Anchor limit the search.
func (d *Draft) Scope(f *File, e edit.Edit) (ladder.Scope, error) { return d.inner.Scope(f, e) }

// Splice changes the text that [Draft.Read] now returns for path, and reports placed in the plan.
func (d *Draft) Splice(path string, splices []edit.Splice, placed ...Placed) error {
	return d.inner.Splice(path, splices, placed...)
}

// Put makes data the whole content of the file at path.
func (d *Draft) Put(path string, data []byte) error { return d.inner.Put(path, data) }

// Move gives the file at from the path to.
func (d *Draft) Move(from, to string) error { return d.inner.Move(from, to) }

// Delete removes the file at path.
func (d *Draft) Delete(path string) error { return d.inner.Delete(path) }

// Chmod sets the permission bits of the file at path.
func (d *Draft) Chmod(path string, mode fs.FileMode) error { return d.inner.Chmod(path, mode) }

// Overlay makes the changes of an earlier plan again, and refuses each file that has changed since.
func (d *Draft) Overlay(changes []Change) error { return d.inner.Overlay(changes) }

// Warn adds a warning to the plan.
func (d *Draft) Warn(format string, args ...any) { d.inner.Warn(format, args...) }

// Warnings returns the warnings so far. It is never nil.
func (d *Draft) Warnings() []string { return d.inner.Warnings() }
