// Package patch makes the operations of a patch in a draft. It decides their order
// and what they do to files; package hunks decides where each hunk belongs.
package patch

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
	"github.com/darn/darn/internal/engine/hunks"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/internal/road/history"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/patchfmt"
)

// An Input is a patch, and how strictly to take it. Its fields are those of workspace.PatchInput.
type Input struct {
	Patch, Path, Dir, Encoding string
	MaxRung                    edit.Rung
	Strict, Force              bool
}

// Apply makes the operations of a patch in d. Past may be nil.
func Apply(ctx context.Context, d *draft.Draft, in Input, past *history.Past) (*Drafted, error) {
	parsed, err := patchfmt.Parse(in.Patch, in.Path)
	if err != nil {
		return nil, err
	}
	return ApplyParsed(ctx, d, in, parsed, past)
}

// ApplyParsed is [Apply] for a patch that has been parsed, and perhaps amended.
func ApplyParsed(ctx context.Context, d *draft.Draft, in Input, parsed *patchfmt.Patch, past *history.Past) (*Drafted, error) {
	p := &patcher{d: d, dir: in.Dir, opts: hunks.Options{Encoding: in.Encoding, Format: parsed.Format, MaxRung: in.MaxRung, Force: in.Force}}
	if in.Strict {
		p.opts.MaxRung = edit.Exact
	}
	var paths []string
	quoted := map[string]bool{}
	for _, op := range parsed.Files {
		paths = append(paths, p.inDir(op.Path))
		if slices.ContainsFunc(op.Hunks, func(h patchfmt.Hunk) bool { return h.Count(patchfmt.Added) < len(h.Lines) }) {
			quoted[op.Path] = true
		}
	}
	if len(quoted) > 1 {
		p.opts.Support = engine.OtherFiles
	}
	if err := d.CheckSize(paths); err != nil {
		return nil, err
	}
	for _, op := range parsed.Files {
		op.Path, op.To = p.inDir(p.meant(op)), p.inDir(op.To)
		p.ops = append(p.ops, op)
	}
	if looksCutOff(in.Patch, parsed) {
		d.Warn("the last hunk is shorter than its header says, and its last line has no newline: check that the patch was not cut off")
	}
	if past != nil {
		if entry := p.madeBy(past, in); entry != nil {
			return &Drafted{p, parsed}, p.skipAll(entry)
		}
		p.opts.Blob = past.Blob
	}
	return &Drafted{p, parsed}, p.run(ctx)
}

func looksCutOff(text string, parsed *patchfmt.Patch) bool {
	all := parsed.Files[len(parsed.Files)-1].Hunks
	if parsed.Format != patchfmt.Unified || len(all) == 0 || !all[len(all)-1].Short {
		return false
	}
	lines := all[len(all)-1].Lines
	return strings.HasSuffix(text, "\n+"+strings.TrimSuffix(lines[len(lines)-1].Text, "\n"))
}

// A patcher makes the operations of one patch in a draft.
type patcher struct {
	d   *draft.Draft
	dir string
	// ops have paths as the draft takes them.
	ops  []patchfmt.File
	opts hunks.Options
	// skipped names the parts of the patch that were in the files already, and changed says that some other was not.
	skipped []string
	changed bool
}

func (p *patcher) inDir(path string) string {
	if p.dir == "" || path == "" || tree.IsRooted(path) {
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
		if _, err := p.d.Stat(p.inDir(top)); nested && op.Action != patchfmt.Update && refuse.Has(err, edit.NotAFile) {
			return alias
		}
	}
	return op.Path
}

// key returns one spelling for all the spellings of a path.
func (p *patcher) key(path string) string { return p.d.Rel(p.d.Abs(path)) }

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
		if onlyContent := op.Action == patchfmt.Add || (op.Action == patchfmt.Update && op.Mode == ""); !onlyContent {
			moved[key], moved[p.key(op.To)] = true, true
		}
	}
	finished := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(p.ops), func(op patchfmt.File) bool {
		key := p.key(op.Path)
		if _, known := finished[key]; !known {
			finished[key] = !moved[key] && !p.opts.Force && (p.isFinished(chains[key]) || p.isLastWrite(chains[key]))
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

func (p *patcher) options(f *draft.File) hunks.Options {
	opts := p.opts
	opts.Path, opts.History = f.Path, p.d.History(f, "")
	opts.Explain = func(e edit.Edit, r *edit.Refusal) { p.d.Explain(f, e, r) }
	return opts
}
