package patch

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
	"github.com/darn/darn/internal/engine/hunks"
	"github.com/darn/darn/internal/road/history"
	"github.com/darn/darn/internal/road/strict"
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
	if in.Force || in.Patch == "" || err != nil {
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

// isLastWrite reports whether the hunks of one update, taken together, are the recorded write that made the file
// what it is. One by one they may not show it: a block that has moved looks new where it now stands.
func (p *patcher) isLastWrite(chain []patchfmt.File) bool {
	if len(chain) > 1 || chain[0].Action != patchfmt.Update {
		return false
	}
	op := chain[0]
	f, err := p.d.Read(op.Path, p.opts.Encoding)
	if err != nil || !mayBeMade(f.Text, op.Hunks) {
		return false
	}
	past := p.d.History(f, "")
	if past == nil {
		return false
	}
	for w := range past.Writes() {
		if w.After != f.Text || !p.leadsTo(w, op, f.Path) {
			return false
		}
		p.d.Warn("%s: %s made this change, and the file has not changed since", f.Path, w.Name)
		p.skipped = append(p.skipped, "every change to "+f.Path)
		return p.d.Splice(op.Path, nil) == nil
	}
	return false
}

// leadsTo reports whether op makes the write, as darn would apply it or as Codex, which may have made it, does.
func (p *patcher) leadsTo(w engine.Write, op patchfmt.File, path string) bool {
	if p.opts.Format == patchfmt.V4A {
		if after, failed := strict.AsCodex(w.Before, op.Hunks); failed < 0 && after == w.After {
			return true
		}
	}
	then, err := hunks.Apply([]byte(w.Before), op, hunks.Options{Path: path, Format: p.opts.Format, MaxRung: edit.Indent})
	return err == nil && string(then.Data) == w.After
}

// maxProbes bounds the passes over a text that [mayBeMade] takes.
const maxProbes = 8

// mayBeMade spares most patches a look at the ledger: they add a line that the text lacks.
func mayBeMade(text string, all []patchfmt.Hunk) bool {
	probes := 0
	for _, h := range all {
		for _, line := range h.Lines {
			if line.Op != patchfmt.Added {
				continue
			}
			if !strings.Contains(text, strings.TrimSpace(line.Text)) {
				return false
			}
			if probes++; probes == maxProbes {
				return true
			}
		}
	}
	return true
}
