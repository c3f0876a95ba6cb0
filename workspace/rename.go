package workspace

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/internal/road/gate"
	"github.com/darn/darn/internal/text/syntax"
	"github.com/darn/darn/lsp"
)

const (
	// maxPlaces at which the old name remains are quoted; for more, a search serves better.
	maxPlaces = 8
	// maxRenameChecked files are checked for errors that the rename would bring; each takes a server up to a second.
	maxRenameChecked = 32
)

// A RenameRequest gives a symbol a new name.
type RenameRequest struct {
	lsp.Target
	NewName string `json:"new_name"`
	// Force makes the rename even if it breaks the syntax or brings new errors.
	Force bool `json:"force,omitempty"`
	WriteOptions
}

// Rename makes a language server's rename as one transaction. Without a server
// it refuses: it never replaces text by itself.
func (w *Workspace) Rename(ctx context.Context, req RenameRequest) (*Result, error) {
	return w.write(ctx, &writeMeta{WriteOptions: req.WriteOptions, verb: "rename", request: req}, func(d *draft.Draft) (err error) {
		target := req.Target
		if target.Path != "" {
			if target.Path, err = d.Resolve(target.Path); err != nil {
				return err
			}
		}
		renaming, err := w.pool().Rename(ctx, target, req.NewName)
		if err != nil {
			return w.explainUntrusted(err)
		}
		if len(renaming.Misses) > 0 && !req.Force {
			return incomplete(renaming.Misses, renaming.Advice)
		}
		for _, step := range renaming.Steps {
			if err := renameStep(d, step, req.Force); err != nil {
				return err
			}
		}
		if renaming.NeedsCheck && !req.Force {
			if err := w.checkRename(ctx, d, renaming); err != nil {
				return err
			}
		}
		warnOfOldName(d, renaming)
		return nil
	})
}

func warnOfOldName(d *draft.Draft, renaming *lsp.Renaming) {
	all := renaming.Remaining
	changed := slices.IndexFunc(all, func(l lsp.Location) bool { return slices.Contains(renaming.Untouched, l.Path) })
	if changed < 0 {
		changed = len(all)
	}
	const reasons = "another symbol, a string, a comment, or a use that the server cannot see"
	if changed > 0 {
		d.Warn("the changed files keep the old name in %s: an alias, %s", places(all[:changed]), reasons)
	}
	if changed < len(all) {
		d.Warn("the old name also stands in %s: %s", places(all[changed:]), reasons)
	}
	if len(all) > 0 && renaming.Advice != "" {
		d.Warn("%s", renaming.Advice)
	}
}

func incomplete(missed []lsp.Location, advice string) error {
	return &edit.Refusal{Code: edit.Incomplete, Path: missed[0].Path, Line: missed[0].Line,
		Message: "the server's rename misses uses of the old name: " + places(missed),
		Next:    strings.TrimSpace(advice + " Use force, and change the remaining uses with edit.")}
}

// places lists the first lines that hold the locations, with their text, and counts the others.
func places(locations []lsp.Location) string {
	locations = slices.CompactFunc(slices.Clone(locations), func(a, b lsp.Location) bool { return a.Path == b.Path && a.Line == b.Line })
	shown, more := listed(locations, maxPlaces)
	var parts []string
	for _, l := range shown {
		parts = append(parts, fmt.Sprintf("%s:%d `%.80s`", l.Path, l.Line, strings.TrimSpace(l.Text)))
	}
	if more > 0 {
		parts = append(parts, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(parts, ", ")
}

func renameStep(d *draft.Draft, step lsp.Step, force bool) error {
	if step.Kind != edit.OpEdit {
		return d.Apply(edit.Op{Kind: step.Kind, Path: step.Path, To: step.To})
	}
	before, err := d.Read(step.Path, "")
	if err != nil {
		return err
	}
	if before.Text != step.Before {
		return &edit.Refusal{Code: edit.Stale, Path: before.Path, Message: "the file is no longer the one that the server saw", Next: "Try again."}
	}
	after, err := edit.Apply(before.Text, step.Splices)
	if err != nil {
		return err
	}
	if problem := syntax.Breaks(before.Path, before.Text, after); problem != nil && !force {
		return &edit.Refusal{Code: edit.BreaksSyntax, Path: before.Path, Line: problem.Line,
			Message: "after the rename the file would not parse: " + problem.Message, Next: "Choose another name, or use force."}
	}
	return d.Splice(step.Path, step.Splices)
}

// checkRename shows the server the drafted texts, and refuses if it finds an
// error in them that was not there before. A rename that moves files cannot be
// shown in this way, and passes.
func (w *Workspace) checkRename(ctx context.Context, d *draft.Draft, renaming *lsp.Renaming) error {
	check := lsp.Check{Overlay: map[string]string{}, WarmOnly: true}
	var changes []gate.Change
	for _, step := range renaming.Steps {
		if step.Kind != edit.OpEdit {
			return nil
		}
		f, err := d.Read(step.Path, "")
		if err != nil {
			return err
		}
		check.Overlay[step.Path], changes = f.Text, append(changes, gate.Change{Path: f.Path, Before: step.Before, After: f.Text})
		if len(check.Paths) < maxRenameChecked {
			check.Paths = append(check.Paths, step.Path)
		}
	}
	report, err := w.pool().Diagnostics(ctx, check)
	if err != nil {
		return err
	}
	if unchecked := len(check.Overlay) - len(report.Checked); unchecked > 0 {
		d.Warn("not checked for new errors: %d of the %d changed files", unchecked, len(check.Overlay))
	}
	after := onlyErrors(report.Diagnostics)
	if len(after) == 0 {
		return nil
	}
	check.Overlay = nil
	if report, err = w.pool().Diagnostics(ctx, check); err != nil {
		return err
	}
	introduced, _ := gate.Compare(byCode(onlyErrors(report.Diagnostics)), byCode(after), changes)
	if len(introduced) == 0 {
		return nil
	}
	// A new error at the old name is a use that the server missed.
	missed := slices.DeleteFunc(slices.Clone(renaming.Remaining), func(l lsp.Location) bool {
		return !slices.ContainsFunc(introduced, func(i int) bool {
			return after[i].Path == l.Path && after[i].Line == l.Line && after[i].Column == l.Column
		})
	})
	if len(missed) > 0 {
		return incomplete(missed, renaming.Advice)
	}
	first := w.presentable(after)[introduced[0]]
	return &edit.Refusal{Code: edit.BreaksSyntax, Path: first.Path, Line: first.Line, Next: "Choose another name, or use force.",
		Message: fmt.Sprintf("after the rename %s would find a new error on line %d: %s", first.Server, first.Line, first.Message)}
}

// byCode returns findings that bear the errors' codes, since the message of an old error may hold the name that changes.
func byCode(found []lsp.Diagnostic) []gate.Finding {
	findings := findingsOf(found)
	for i, d := range found {
		findings[i].Message = d.Server + " " + d.Code
	}
	return findings
}
