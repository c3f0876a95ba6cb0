package draft

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/darn/darn/edit"
)

// Fingerprint names a request whose operations refer to text, together with the versions that its
// author last saw. A quote is gone once its edit is made, but a name or a pattern may go on
// fitting, so only the ledger knows such a request again. It is empty for any other, and for a forced one.
func (d *Draft) Fingerprint(ops []edit.Op) edit.Digest {
	refers, paths := false, map[string]edit.Digest{}
	for _, op := range ops {
		if refers = refers || op.Kind == edit.OpReplace; op.Force {
			return ""
		}
		for _, e := range op.Edits {
			if e.Force {
				return ""
			} else if ByReference(e) {
				refers, paths[op.Path] = true, ""
			}
			if e.From != nil {
				paths[cmp.Or(e.From.Path, op.Path)] = ""
			}
		}
	}
	if !refers {
		return ""
	}
	for path := range paths {
		abs, _ := d.Resolve(path) // a path that is refused has been shown to nobody
		f := &File{Path: d.Rel(abs)}
		paths[path] = d.past().LastRead(f)
		for _, e := range d.shown(f) {
			if e.Before == "" && !e.Authored {
				paths[path] = e.Version
			}
		}
	}
	request, _ := json.Marshal([]any{ops, paths}) // plain data cannot fail
	return edit.Sum(request)
}

// Reaches reports whether a pattern of the operations has a match in a file other than the given ones.
func (d *Draft) Reaches(ops []edit.Op, beyond map[string]bool) bool {
	return slices.ContainsFunc(ops, func(op edit.Op) bool {
		if op.Kind != edit.OpReplace {
			return false
		}
		s, err := d.sweep(op)
		return err != nil || slices.ContainsFunc(s.hits, func(h hit) bool { return !beyond[h.entry.path] })
	})
}
