package workspace

import (
	"context"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine/hunks"
	"github.com/darn/darn/patchfmt"
	"github.com/darn/darn/txn"
)

// A HealPatchRequest is a patch to correct for another applier.
type HealPatchRequest struct {
	PatchInput
	// TheseFilesOnly keeps a refusal from looking at, or naming, a file that the patch does not.
	TheseFilesOnly bool `json:"these_files_only,omitempty"`
}

// A HealPatchResult is a corrected patch.
type HealPatchResult struct {
	// Status is [StatusOK], or [StatusAlreadyApplied] with no Patch.
	Status Status          `json:"status"`
	Format patchfmt.Format `json:"format"`
	// Patch is in the format of the request. Codex's applier or git apply accepts
	// it, and gives the files that [Workspace.Patch] would write.
	Patch string `json:"patch,omitempty"`
	// Approximate says that Codex's applier cannot give exactly those files,
	// because of how it ends lines. A warning names each.
	Approximate bool `json:"approximate,omitempty"`
	// CodexAgrees says that Codex's applier, if it parses the V4A patch as it was
	// sent, makes the same files of it as of the corrected one.
	CodexAgrees bool `json:"codex_agrees,omitempty"`
	// MatchQuality is the lowest rung that any hunk needed.
	MatchQuality edit.Rung    `json:"match_quality,omitempty"`
	Warnings     []string     `json:"warnings"`
	Files        []FileResult `json:"files,omitempty"`
}

// HealPatch returns the patch that a strict applier accepts and that makes the
// change that was meant. It refuses as [Workspace.Patch] does, and writes nothing.
func (w *Workspace) HealPatch(ctx context.Context, req HealPatchRequest) (*HealPatchResult, error) {
	if req.TheseFilesOnly {
		ctx = context.WithValue(ctx, thisFileOnly{}, true)
	}
	patch, err := patchfmt.Parse(req.Patch, req.Path)
	if err != nil {
		return nil, err
	}
	var p *patcher
	meta := &writeMeta{verb: "heal", strict: req.Strict}
	plan, err := w.plan(ctx, meta, func(d *txn.Draft) error {
		p = w.newPatcher(d, req.PatchInput, patch)
		return w.runPatcher(ctx, p, req.PatchInput)
	})
	if err != nil {
		return nil, err
	}
	planned := w.result(meta, plan, StatusOK)
	res := &HealPatchResult{Status: planned.Status, Format: patch.Format, MatchQuality: planned.MatchQuality, Warnings: planned.Warnings, Files: planned.Files}
	if plan.Empty() {
		return res, nil
	}
	effects, err := p.effects(plan, patch)
	if err == nil {
		res.Patch, err = hunks.Write(patch.Format, effects)
	}
	if err != nil {
		return nil, err
	}
	if !utf8.ValidString(res.Patch) {
		res.Warnings = append(res.Warnings, "the patch holds bytes that are not UTF-8, which JSON cannot carry")
	}
	if patch.Format == patchfmt.V4A {
		p.compareWithCodex(plan, patch, res)
	}
	return res, nil
}

// effects restates the plan for a patch. Deletions come first, as they may clear the way.
func (p *patcher) effects(plan *txn.Plan, patch *patchfmt.Patch) ([]hunks.Effect, error) {
	byPath := map[string]txn.Change{}
	for _, c := range plan.Changes {
		byPath[c.Path] = c
	}
	spell := p.speller(patch)
	movedAway := map[string]bool{}
	var deletions, others []hunks.Effect
	for _, c := range plan.Changes {
		if source := byPath[c.From]; c.From != "" && !c.Before.Exists() && !source.After.Exists() {
			c.Before, movedAway[c.From] = source.Before, true
		} else if c.From = ""; !c.Changed() || !c.After.Exists() {
			continue
		}
		if (c.Before.Mode|c.After.Mode)&fs.ModeSymlink != 0 {
			return nil, &edit.Refusal{Code: edit.Unsupported, Path: c.Path, Message: "a corrected patch cannot move a symbolic link", Next: "Let darn apply it."}
		}
		e := effectOf(c, patchfmt.Update, spell(c))
		if c.From != "" {
			e.Action, e.Path, e.To = patchfmt.Move, spell(byPath[c.From]), e.Path
		} else if !c.Before.Exists() {
			e.Action = patchfmt.Add
		}
		others = append(others, e)
	}
	for _, c := range plan.Changes {
		if c.Changed() && !c.After.Exists() && !movedAway[c.Path] {
			deletions = append(deletions, effectOf(c, patchfmt.Delete, spell(c)))
		}
	}
	return append(deletions, others...), nil
}

func effectOf(c txn.Change, action patchfmt.Action, path string) hunks.Effect {
	return hunks.Effect{
		Action: action, Path: path, Before: string(c.Before.Data), After: string(c.After.Data),
		OldMode: gitMode(c.Before), NewMode: gitMode(c.After),
	}
}

// speller names a file as the patch did. A git diff names it from the root, and never through a link.
func (p *patcher) speller(patch *patchfmt.Patch) func(txn.Change) string {
	spelled := map[string]string{}
	for _, op := range patch.Files {
		spelled[p.key(p.inDir(op.Path))], spelled[p.key(p.inDir(op.To))] = op.Path, op.To
	}
	return func(c txn.Change) string {
		for _, name := range append([]string{c.Path}, c.Named...) {
			if spelled[name] != "" && patch.Format != patchfmt.Unified && (patch.Format == patchfmt.V4A || !filepath.IsAbs(spelled[name])) {
				return spelled[name]
			}
		}
		return filepath.ToSlash(c.Path)
	}
}

// compareWithCodex runs the model of Codex's applier on the patch as sent and as corrected.
func (p *patcher) compareWithCodex(plan *txn.Plan, sent *patchfmt.Patch, res *HealPatchResult) {
	before, leadsTo := map[string]string{}, map[string]string{}
	for _, c := range plan.Changes {
		if c.Before.Exists() {
			before[c.Path] = string(c.Before.Data)
		}
		for _, name := range c.Named {
			leadsTo[name] = c.Path
		}
	}
	asCodex := func(patch *patchfmt.Patch) (map[string]string, bool) {
		ops := slices.Clone(patch.Files)
		for i := range ops {
			for _, path := range []*string{&ops[i].Path, &ops[i].To} {
				if key := p.key(p.inDir(*path)); leadsTo[key] != "" {
					*path = leadsTo[key]
				} else if *path != "" {
					*path = key
				}
			}
		}
		return hunks.AllAsCodex(before, ops)
	}
	var corrected map[string]string
	if patch, err := patchfmt.Parse(res.Patch, ""); err == nil {
		corrected, _ = asCodex(patch)
	}
	uncorrected, ok := asCodex(sent)
	res.CodexAgrees = ok && maps.Equal(uncorrected, corrected)
	for _, c := range plan.Changes {
		if after := string(c.After.Data); corrected[c.Path] != after {
			why := "end some lines differently"
			if strings.TrimRight(corrected[c.Path], "\r\n") == after {
				why = "add a final newline"
			}
			res.Approximate = true
			res.Warnings = append(res.Warnings, c.Path+": Codex's applier will "+why+", which no V4A patch can prevent")
		}
	}
}
