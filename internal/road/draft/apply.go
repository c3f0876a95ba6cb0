package draft

import (
	"errors"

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
	return refuse.File(edit.Malformed, op.Path, "%q is not an op; the ops are edit, create, write, move and delete", op.Kind)
}

// ApplyAll makes the operations in order, and returns every refusal that they meet.
func (d *Draft) ApplyAll(ops []edit.Op) error {
	count, size := 0, 0
	for _, op := range ops {
		count, size = count+max(1, len(op.Edits)), size+len(op.Content)
		for _, e := range op.Edits {
			size += len(e.Old) + len(e.New)
		}
	}
	switch {
	case count > edit.MaxOperations:
		return refuse.Next(edit.Refuse(edit.TooLarge, "the request has %d operations; the limit is %d", count, edit.MaxOperations),
			"Split it into several transactions.")
	case size > edit.MaxRequestBytes:
		return edit.Refuse(edit.TooLarge, "the request holds %d bytes of text; the limit is %d MiB", size, edit.MaxRequestBytes>>20)
	case len(ops) > maxHeldBytes/edit.MaxFileBytes && d.sizeOf(ops) > maxHeldBytes:
		return tooMuchHeld("")
	}
	errs := make([]error, len(ops))
	for i, op := range ops {
		errs[i] = d.Apply(op)
	}
	return errors.Join(errs...)
}

// sizeOf adds up the files that the operations name, without reading them.
func (d *Draft) sizeOf(ops []edit.Op) (size int64) {
	counted := map[string]bool{}
	for _, op := range ops {
		abs := d.Abs(op.Path)
		if root, _ := d.Find(abs); root >= 0 && !counted[abs] {
			found, _ := d.source.Peek(abs)
			size, counted[abs] = size+min(found.Size, edit.MaxFileBytes), true
		}
	}
	return size
}
