package workspace

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine/hunks"
	"github.com/darn/darn/internal/road/repo"
	"github.com/darn/darn/patchfmt"
	"github.com/darn/darn/txn"
)

// A PatchInput is a patch, and how strictly to take it.
type PatchInput struct {
	// Patch is in any format that [patchfmt.Parse] reads.
	Patch string `json:"patch"`
	// Path is the file of a fenced pair, or of hunks and blocks that name none.
	Path string `json:"path,omitempty"`
	// Dir is the folder at which relative paths start. It defaults to the root.
	Dir string `json:"dir,omitempty"`
	// Encoding names the encoding of legacy files, such as "shift_jis".
	Encoding string `json:"encoding,omitempty"`
	// MaxRung is the lowest rung to descend to, and Strict makes that the exact one.
	MaxRung edit.Rung `json:"max_rung,omitempty"`
	Strict  bool      `json:"strict,omitempty"`
	// Force lifts the guards against resent hunks and elision comments, and the parse check.
	Force bool `json:"force,omitempty"`
}

// A PatchRequest is one transaction from a patch.
type PatchRequest struct {
	PatchInput
	WriteOptions
}

// Patch applies all of a patch or none of it. Hunks that are in the files
// already are skipped. Its error joins every refusal.
func (w *Workspace) Patch(ctx context.Context, req PatchRequest) (*Result, error) {
	meta := &writeMeta{WriteOptions: req.WriteOptions, verb: "patch", request: req, strict: req.Strict, patch: w.patchDigest(req.PatchInput)}
	return w.write(ctx, meta, func(d *txn.Draft) error { return w.draftPatch(ctx, d, req.PatchInput) })
}

// draftPatch makes the operations of a patch in d.
func (w *Workspace) draftPatch(ctx context.Context, d *txn.Draft, in PatchInput) error {
	patch, err := patchfmt.Parse(in.Patch, in.Path)
	if err != nil {
		return err
	}
	return w.runPatcher(ctx, w.newPatcher(d, in, patch), in)
}

// A patcher makes the operations of one patch in a draft.
type patcher struct {
	d    *txn.Draft
	tree *txn.Tree
	dir  string
	// ops have paths as the draft takes them.
	ops  []patchfmt.File
	opts hunks.Options
	// skipped names the parts of the patch that were in the files already, and changed says that some other was not.
	skipped []string
	changed bool
}

func (w *Workspace) newPatcher(d *txn.Draft, in PatchInput, patch *patchfmt.Patch) *patcher {
	p := &patcher{d: d, tree: w.tree, dir: in.Dir, opts: hunks.Options{
		Encoding: in.Encoding, Format: patch.Format, MaxRung: in.MaxRung, Force: in.Force,
		Blob: func(id string) ([]byte, bool) { return repo.Blob(w.root, id) },
	}}
	if in.Strict {
		p.opts.MaxRung = edit.Exact
	}
	for _, op := range patch.Files {
		op.Path, op.To = p.inDir(p.meant(op)), p.inDir(op.To)
		p.ops = append(p.ops, op)
	}
	if last := patch.Files[len(patch.Files)-1].Hunks; len(last) > 0 && last[len(last)-1].Short && patch.Format == patchfmt.Unified {
		if lines := last[len(last)-1].Lines; strings.HasSuffix(in.Patch, "\n+"+strings.TrimSuffix(lines[len(lines)-1].Text, "\n")) {
			d.Warn("the last hunk is shorter than its header says, and its last line has no newline: check that the patch was not cut off")
		}
	}
	return p
}

func (p *patcher) inDir(path string) string {
	if p.dir == "" || path == "" || filepath.IsAbs(path) {
		return path
	}
	return p.dir + string(filepath.Separator) + path // not Join, which would drop "link/.." unseen
}

// meant returns the first alias that is a file or, for a file that need not be there, lies in a folder of the workspace.
func (p *patcher) meant(op patchfmt.File) string {
	for _, alias := range op.Aliases {
		if image, err := p.d.Stat(p.inDir(alias)); err == nil && image.Exists() {
			return alias
		}
	}
	for _, alias := range op.Aliases {
		top, _, nested := strings.Cut(alias, "/")
		if _, err := p.d.Stat(p.inDir(top)); nested && op.Action != patchfmt.Update && hasCode(err, edit.NotAFile) {
			return alias
		}
	}
	return op.Path
}

func hasCode(err error, code edit.Code) bool {
	return slices.ContainsFunc(edit.Refusals(err), func(r *edit.Refusal) bool { return r.Code == code })
}

// key returns one spelling for all the spellings of a path.
func (p *patcher) key(path string) string { return p.tree.Rel(p.tree.Abs(path)) }

func (p *patcher) run(ctx context.Context) error {
	ops := p.withoutFinishedChains()
	var errs []error
	for len(ops) > 0 {
		size := 1
		for size < len(ops) && ops[size].Commit == ops[0].Commit {
			size++
		}
		errs = append(errs, p.runCommit(ctx, ops[:size]))
		ops = ops[size:]
	}
	if p.changed && len(p.skipped) > 0 {
		p.d.Warn("skipped as already applied: %s", listSome(p.skipped))
	}
	return errors.Join(errs...)
}

func listSome(items []string) string {
	const most = 20
	if len(items) > most {
		return strings.Join(items[:most], ", ") + " and " + strconv.Itoa(len(items)-most) + " more"
	}
	return strings.Join(items, ", ")
}

// withoutFinishedChains leaves out the operations of each file that already is
// what several of them make of it. One by one they would not be recognized.
func (p *patcher) withoutFinishedChains() []patchfmt.File {
	chains, moved := map[string][]patchfmt.File{}, map[string]bool{}
	for _, op := range p.ops {
		key := p.key(op.Path)
		chains[key] = append(chains[key], op)
		if op.Action != patchfmt.Update && op.Action != patchfmt.Add || (op.Action == patchfmt.Update && op.Mode != "") {
			moved[key], moved[p.key(op.To)] = true, true
		}
	}
	finished := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(p.ops), func(op patchfmt.File) bool {
		key := p.key(op.Path)
		if _, known := finished[key]; !known {
			finished[key] = !moved[key] && !p.opts.Force && p.isFinished(chains[key])
		}
		return finished[key]
	})
}

func (p *patcher) isFinished(chain []patchfmt.File) bool {
	if len(chain) == 1 && len(chain[0].Hunks) < 2 {
		return false
	}
	f, err := p.d.Read(chain[0].Path, p.opts.Encoding)
	if err != nil || !hunks.IsResultOf(f.Data, chain, p.options(f)) {
		return false
	}
	p.skipped = append(p.skipped, "every change to "+f.Path)
	return p.d.Splice(chain[0].Path, nil) == nil
}

func (p *patcher) options(f *txn.File) hunks.Options {
	opts := p.opts
	opts.Path = f.Path
	opts.Explain = func(e edit.Edit, r *edit.Refusal) { p.d.Explain(f, e, r) }
	return opts
}
