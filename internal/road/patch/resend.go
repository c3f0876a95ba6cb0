package patch

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/history"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/journal"
	"github.com/darn/darn/patchfmt"
)

// Digest names a patch in the ledger.
func (in Input) Digest(roots tree.Roots) edit.Digest {
	fromRoot := func(path string) string { return roots.Rel(roots.Abs(cmp.Or(path, "."))) }
	return edit.Sum([]byte(strings.Join([]string{fromRoot(in.Dir), fromRoot(in.Path), strings.TrimRight(in.Patch, "\r\n")}, "\x00")))
}

// madeBy returns the transaction that applied this very patch, if the files are
// as it left them. Their text cannot always show that: two renames may swap names.
func (p *patcher) madeBy(past *history.Past, in Input) *journal.Entry {
	abs, err := p.d.Resolve(destination(p.ops[0]))
	if in.Force || err != nil {
		return nil
	}
	var detail struct {
		Patch edit.Digest `json:"patch_sha256"`
	}
	entry := past.LastWrite(p.d.Rel(abs))
	samePatch := entry != nil && json.Unmarshal(entry.Detail, &detail) == nil && detail.Patch == in.Digest(p.d.Roots)
	if !samePatch || !p.isAsLeftBy(entry) {
		return nil
	}
	return entry
}

func (p *patcher) skipAll(entry *journal.Entry) error {
	p.d.Warn("transaction %d applied this patch, and the files have not changed since", entry.ID)
	var errs []error
	for _, f := range entry.Files {
		if f.After != "" && !f.Derived {
			errs = append(errs, p.d.Splice(f.Path, nil))
		}
	}
	return errors.Join(errs...)
}

// isAsLeftBy reports whether every file of the patch is one that the transaction wrote, and is unchanged since.
func (p *patcher) isAsLeftBy(entry *journal.Entry) bool {
	written := map[string]bool{}
	for _, f := range entry.Files {
		now, _ := p.d.Stat(f.Path) // what cannot be read is no file
		sameMode := !now.Exists() || now.Mode == f.AfterMode
		if written[f.Path] = true; now.SHA256 != f.After || !sameMode {
			return false
		}
	}
	return !slices.ContainsFunc(p.ops, func(op patchfmt.File) bool {
		abs, err := p.d.Resolve(destination(op))
		return op.Action != patchfmt.Delete && (err != nil || !written[p.d.Rel(abs)])
	})
}
