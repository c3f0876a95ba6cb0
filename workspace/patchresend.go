package workspace

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/journal"
	"github.com/darn/darn/patchfmt"
)

// patchDigest names a patch in the ledger.
func (w *Workspace) patchDigest(in PatchInput) edit.Digest {
	fromRoot := func(path string) string { return w.tree.Rel(w.tree.Abs(cmp.Or(path, "."))) }
	return edit.Sum([]byte(strings.Join([]string{fromRoot(in.Dir), fromRoot(in.Path), strings.TrimRight(in.Patch, "\r\n")}, "\x00")))
}

// runPatcher makes the operations of a patch, unless the ledger shows that the
// files are as this very patch left them. The files alone cannot always show
// that: two renames may swap names, and a removed line may have had a twin.
func (w *Workspace) runPatcher(ctx context.Context, p *patcher, in PatchInput) error {
	entry := w.lastWrite(ctx, p)
	var detail struct {
		Patch edit.Digest `json:"patch_sha256"`
	}
	if in.Force || entry == nil || json.Unmarshal(entry.Detail, &detail) != nil || detail.Patch != w.patchDigest(in) || !p.isAsLeftBy(entry) {
		return p.run(ctx)
	}
	p.d.Warn("transaction %d applied this patch, and the files have not changed since", entry.ID)
	var errs []error
	for _, f := range entry.Files {
		if f.After != "" && !f.Derived {
			errs = append(errs, p.d.Splice(f.Path, nil))
		}
	}
	return errors.Join(errs...)
}

// lastWrite returns the last transaction that named the patch's first file, or nil.
func (w *Workspace) lastWrite(ctx context.Context, p *patcher) *journal.Entry {
	abs, err := p.d.Resolve(destination(p.ops[0]))
	if err != nil {
		return nil
	}
	return w.lastWriteOf(ctx, w.tree.Rel(abs))
}

// isAsLeftBy reports whether every file of the patch is one that the transaction wrote, and is unchanged since.
func (p *patcher) isAsLeftBy(entry *journal.Entry) bool {
	written := map[string]bool{}
	for _, f := range entry.Files {
		now, err := p.d.Stat(f.Path)
		if written[f.Path] = true; (err != nil && f.After != "") || now.SHA256 != f.After || (now.Exists() && now.Mode != f.AfterMode) {
			return false
		}
	}
	return !slices.ContainsFunc(p.ops, func(op patchfmt.File) bool {
		abs, err := p.d.Resolve(destination(op))
		return op.Action != patchfmt.Delete && (err != nil || !written[p.tree.Rel(abs)])
	})
}
