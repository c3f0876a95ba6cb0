package patch

import (
	"context"
	"errors"
	"path"
	"path/filepath"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/patchfmt"
)

// runCommit makes the operations of one commit. Those of a git diff all
// describe the tree before it, so a copy takes its source from there, and a file
// waits to be written until a later operation has vacated its place.
func (p *patcher) runCommit(ctx context.Context, ops []patchfmt.File) error {
	sources := make([]tree.Image, len(ops))
	leaving := vacancies{files: map[string]int{}, folders: map[string]int{}}
	for i, op := range ops {
		if op.Action == patchfmt.Copy {
			sources[i], _ = p.d.Stat(op.Path) // tried again in its turn
		}
		if p.opts.Format == patchfmt.Unified && (op.Action == patchfmt.Move || op.Action == patchfmt.Delete) {
			leaving.note(p.key(op.Path), i+1)
		}
	}
	var errs []error
	var waiting []func() error
	for i, op := range ops {
		if err := ctx.Err(); err != nil {
			return err
		}
		write, err := p.begin(op, sources[i], leaving.blocks(p.key(destination(op)), i+1, op.Action))
		if write != nil {
			waiting = append(waiting, write)
		}
		errs = append(errs, p.about(op.Path, err))
	}
	for _, write := range waiting {
		errs = append(errs, write())
	}
	return errors.Join(errs...)
}

// vacancies holds, by path, the last operation, from 1, that takes away that file or a file in that folder.
type vacancies struct{ files, folders map[string]int }

func (v vacancies) note(file string, op int) {
	v.files[file] = op
	for dir := path.Dir(file); dir != path.Dir(dir); dir = path.Dir(dir) {
		v.folders[dir] = op
	}
}

// blocks reports whether this operation or a later one takes away something in the way of a new file.
func (v vacancies) blocks(file string, op int, action patchfmt.Action) bool {
	blocked := v.folders[file] >= op || (v.files[file] > op && action != patchfmt.Add)
	for dir := path.Dir(file); dir != path.Dir(dir); dir = path.Dir(dir) {
		blocked = blocked || v.files[dir] >= op
	}
	return blocked
}

func destination(op patchfmt.File) string {
	if op.To != "" {
		return op.To
	}
	return op.Path
}

// about gives the refusals of err that name no file the given one.
func (p *patcher) about(path string, err error) error {
	for _, r := range edit.Refusals(err) {
		if r.Path == "" {
			r.Path = p.key(path)
		}
		if r.Code == edit.NotFound && r.Next == "" && p.dir == "" && !filepath.IsAbs(path) {
			r.Next = "Paths in a patch start at the root, unless dir (--dir) names another folder."
		}
	}
	return err
}

// begin makes op. If its destination is blocked, it returns the part that writes there.
func (p *patcher) begin(op patchfmt.File, source tree.Image, blocked bool) (write func() error, err error) {
	switch {
	case op.Action == patchfmt.Update:
		return nil, p.update(op.Path, op)
	case op.Action == patchfmt.Delete:
		return nil, p.delete(op)
	case op.Action == patchfmt.Add:
		write = func() error { return p.about(op.Path, p.add(op)) }
	case op.Action == patchfmt.Move && p.isMoved(op):
		p.skipped = append(p.skipped, "the move of "+p.key(op.Path))
		return nil, errors.Join(p.d.Splice(op.To, nil), p.update(op.To, op))
	case op.Action == patchfmt.Move && !blocked:
		return nil, p.move(op)
	default:
		if !source.Exists() {
			if source, err = p.existing(op.Path); err != nil {
				return nil, err
			}
		}
		if op.Action == patchfmt.Move {
			err = p.d.Delete(op.Path)
		}
		write = func() error { return p.about(op.To, p.copy(source, op)) }
	}
	if blocked || err != nil {
		return write, err
	}
	return nil, write()
}
