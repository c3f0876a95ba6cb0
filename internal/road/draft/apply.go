package draft

import (
	"errors"
	"slices"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/refuse"
)

// Apply makes one operation, and returns every refusal that it meets.
func (d *Draft) Apply(op edit.Op) error {
	switch op.Kind {
	case edit.OpEdit, "":
		return d.edit(op)
	case edit.OpCreate, edit.OpWrite:
		return d.write(op)
	case edit.OpReplace:
		return d.replace(op)
	case edit.OpMove:
		if err := d.expect(op); err != nil {
			return err
		}
		return d.Move(op.Path, op.To)
	case edit.OpDelete:
		if err := d.expect(op); err != nil {
			return err
		}
		return d.Delete(op.Path)
	}
	return refuse.File(edit.Malformed, op.Path, "%q is not an op; the ops are edit, create, write, move, delete and replace", op.Kind)
}

// ApplyAll makes the operations in order, and returns every refusal that they meet.
func (d *Draft) ApplyAll(ops []edit.Op) error {
	count, size, paths := 0, 0, make([]string, len(ops))
	for i, op := range ops {
		count, size, paths[i] = count+max(1, len(op.Edits)), size+len(op.Content)+len(op.Pattern)+len(op.Replacement), op.Path
		for _, e := range op.Edits {
			size += len(e.Old) + len(e.New)
			d.byLines = d.byLines || e.StartLine > 0 || e.From != nil && e.From.StartLine > 0
		}
	}
	switch {
	case count > edit.MaxOperations:
		return refuse.Next(edit.Refuse(edit.TooLarge, "the request has %d operations; the limit is %d", count, edit.MaxOperations),
			"Split it into several transactions.")
	case size > edit.MaxRequestBytes:
		return edit.Refuse(edit.TooLarge, "the request holds %d bytes of text; the limit is %d MiB", size, edit.MaxRequestBytes>>20)
	}
	if err := d.CheckSize(paths); err != nil {
		return err
	}
	for _, op := range slices.Backward(ops) {
		if op.ExpectedSHA256 == "" {
			continue
		}
		if abs, err := d.walk(d.respell(op.Path), true); err == nil {
			d.versions[abs] = op.ExpectedSHA256
		}
	}
	errs := make([]error, len(ops))
	for i, op := range ops {
		d.op = i
		errs[i] = d.Apply(op)
		for _, r := range edit.Refusals(errs[i]) {
			r.Op = i
		}
	}
	return errors.Join(errs...)
}

// CheckSize refuses files that are too large together, before any is read.
func (d *Draft) CheckSize(paths []string) error {
	if len(paths) <= maxHeldBytes/edit.MaxFileBytes {
		return nil
	}
	size, counted := int64(0), map[string]bool{}
	for _, path := range paths {
		abs := d.Abs(path)
		if root, _ := d.Find(abs); root >= 0 && !counted[abs] {
			found, _ := d.source.Peek(abs)
			size, counted[abs] = size+min(found.Size, edit.MaxFileBytes), true
		}
	}
	if size > maxHeldBytes {
		return tooMuchHeld("")
	}
	return nil
}
