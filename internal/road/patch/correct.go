package patch

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/strict"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/patchfmt"
)

// A Drafted is a patch whose operations have been made.
type Drafted struct {
	patcher *patcher
	sent    *patchfmt.Patch
}

// A Correction is a patch that a strict applier accepts. Its fields are those of workspace.HealPatchResult.
type Correction struct {
	Format                   patchfmt.Format
	Patch                    string
	Approximate, CodexAgrees bool
	Warnings                 []string
}

// Correct spells the plan of the draft in the format that was sent. An empty plan has no Patch.
func (d *Drafted) Correct(plan *tree.Plan) (Correction, error) {
	res := Correction{Format: d.sent.Format}
	if plan.Empty() {
		return res, nil
	}
	effects, err := d.patcher.effects(plan, d.sent)
	if err == nil {
		res.Patch, err = strict.Write(res.Format, effects)
	}
	if err != nil {
		return res, err
	}
	if !utf8.ValidString(res.Patch) {
		res.Warnings = append(res.Warnings, "the patch holds bytes that are not UTF-8, which JSON cannot carry")
	}
	if res.Format == patchfmt.V4A {
		d.patcher.compareWithCodex(plan, d.sent, &res)
	}
	return res, nil
}

// effects restates the plan for a patch. Deletions come first, as they may clear the way.
func (p *patcher) effects(plan *tree.Plan, patch *patchfmt.Patch) ([]strict.Effect, error) {
	byPath := map[string]tree.Change{}
	for _, c := range plan.Changes {
		byPath[c.Path] = c
	}
	spell := p.speller(patch)
	movedAway := map[string]bool{}
	var deletions, others []strict.Effect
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

func effectOf(c tree.Change, action patchfmt.Action, path string) strict.Effect {
	return strict.Effect{
		Action: action, Path: path, Before: string(c.Before.Data), After: string(c.After.Data),
		OldMode: gitMode(c.Before), NewMode: gitMode(c.After),
	}
}

// speller names a file as the patch did. A git diff names it from the root, and never through a link.
func (p *patcher) speller(patch *patchfmt.Patch) func(tree.Change) string {
	spelled := map[string]string{}
	for _, op := range patch.Files {
		spelled[p.key(p.inDir(op.Path))], spelled[p.key(p.inDir(op.To))] = op.Path, op.To
	}
	return func(c tree.Change) string {
		for _, name := range append([]string{c.Path}, c.Named...) {
			formatTakesIt := patch.Format == patchfmt.V4A || (patch.Format != patchfmt.Unified && !filepath.IsAbs(spelled[name]))
			if spelled[name] != "" && formatTakesIt {
				return spelled[name]
			}
		}
		return filepath.ToSlash(c.Path)
	}
}

// compareWithCodex runs the model of Codex's applier on the patch as sent and as corrected.
func (p *patcher) compareWithCodex(plan *tree.Plan, sent *patchfmt.Patch, res *Correction) {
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
		return strict.AllAsCodex(before, ops)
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
