package harness

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/darn/darn/edit"
)

// An Outcome is what an install or uninstall did, or would do.
type Outcome struct {
	// Status is applied, would_apply or already_applied.
	Status  string   `json:"status"`
	Harness string   `json:"harness"`
	Files   []Change `json:"files"`
	// Next is what the user must still do.
	Next     []string `json:"next,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// A Change is what happened to one settings file.
type Change struct {
	Path string `json:"path"`
	// Action is create, update, remove or keep.
	Action string `json:"action"`
	Diff   string `json:"diff,omitempty"`
}

// Install wires darn into the harness. It changes no file unless it can change them all.
func (h Harness) Install(s Site, o Options) (*Outcome, error) {
	w := h.wire(s, o)
	if o.Apply && h.Name != "claude" {
		return nil, edit.Refuse(edit.Malformed, "--apply is only for claude, where it is no longer needed")
	}
	var warnings []string
	w = w.withTurnFiles(o.Checkpoints)
	out, err := h.rewire(s, o, w, func(f *settingsFile) error {
		if w.hiddenByShim && w.hider.present(f.doc) && !f.receipt.HidBuiltin {
			warnings = append(warnings, fmt.Sprintf("%s in %s forbids every edit, darn's too. Remove it if an earlier --replace-builtin put it there.", w.hider.path, f.name))
		}
		return w.install(f, o)
	}, ownFile.install)
	if err != nil {
		return nil, err
	}
	out.Next, out.Warnings = w.todo, slices.Concat(out.Warnings, warnings, h.unheededRules(s))
	if o.Apply {
		out.Warnings = append(out.Warnings, "--apply changes nothing: darn corrects the Edit, and Claude Code itself writes it.")
	}
	if o.Checkpoints {
		next, warnings := h.checkpointAdvice(s)
		out.Next, out.Warnings = append(out.Next, next...), append(out.Warnings, warnings...)
	}
	if o.Profile != "" && w.server.file == "" {
		out.Warnings = append(out.Warnings, h.Title+" gets no MCP server, so --profile did nothing.")
	}
	if o.ReplaceBuiltin && w.hider.file == "" {
		out.Warnings = append(out.Warnings, h.Title+" has no setting that hides its own editor, so --replace-builtin did nothing.")
	}
	if strings.Contains(s.Program, string(filepath.Separator)+"go-build") {
		out.Warnings = append(out.Warnings, "This binary is a temporary one from `go run`. Run `go install`, then install again with that one.")
	}
	return out, nil
}

// Uninstall takes out what Install put in. A file that has not changed since gets its former bytes back.
func (h Harness) Uninstall(s Site, o Options) (*Outcome, error) {
	w := h.wire(s, o).withTurnFiles(false)
	var warnings []string
	out, err := h.rewire(s, o, w, func(f *settingsFile) error {
		if f.path == w.hider.file && w.wired(f) && w.hider.present(f.doc) && !f.receipt.HidBuiltin {
			warnings = append(warnings, fmt.Sprintf("%s in %s still hides the builtin editor: darn has no record of adding that.", w.hider.path, f.name))
		}
		return w.uninstall(f)
	}, ownFile.uninstall)
	if err != nil {
		return nil, err
	}
	for _, own := range w.own {
		if out.Status == "applied" {
			own.tidy()
		}
	}
	out.Warnings = append(out.Warnings, warnings...)
	return out, nil
}

// rewire drafts the change of every file, and then writes them.
func (h Harness) rewire(s Site, o Options, w wiring, draft func(*settingsFile) error, draftOwn func(ownFile, *settingsFile) error) (*Outcome, error) {
	var (
		files []*settingsFile
		errs  []error
	)
	for _, path := range w.files() {
		f, err := openSettings(s, o, path)
		if err == nil {
			err = draft(f)
		}
		files, errs = append(files, f), append(errs, f.refusal(err))
	}
	for _, own := range w.own {
		f, err := openFile(s, o, own.path())
		if err == nil {
			err = draftOwn(own, f)
		}
		files, errs = append(files, f), append(errs, f.refusal(err))
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	out := &Outcome{Status: "already_applied", Harness: h.Name}
	for _, f := range files {
		change := Change{f.name, f.action(), udiff.Unified(f.name, f.name, f.before.text, f.after.text)}
		if out.Files = append(out.Files, change); change.Action != "keep" {
			out.Status = "would_apply"
		}
	}
	if o.DryRun || out.Status == "already_applied" {
		return out, nil
	}
	if err := writeAll(files); err != nil {
		return nil, err
	}
	out.Status = "applied"
	for _, f := range files {
		if err := f.receipt.save(f.path); err != nil {
			out.Warnings = append(out.Warnings, fmt.Sprintf("Uninstalling may not restore %s exactly: %v.", f.name, err))
		}
	}
	return out, nil
}

// wired reports whether the file holds one of darn's entries.
func (w wiring) wired(f *settingsFile) bool {
	return slices.ContainsFunc(w.entries(f.path), func(e entry) bool { return e.present(f.doc) })
}

func (w wiring) install(f *settingsFile, o Options) error {
	fresh := !w.wired(f)
	if fresh {
		f.receipt = receipt{}
	}
	var errs []error
	for _, e := range w.entries(f.path) {
		errs = append(errs, e.add(f.doc))
	}
	for _, h := range w.turnsIn(f.path) {
		if o.Checkpoints {
			errs = append(errs, h.add(f.doc))
		} else {
			errs = append(errs, h.remove(f.doc))
		}
	}
	switch {
	case f.path != w.hider.file:
	case o.ReplaceBuiltin && !w.hiddenByShim && !w.hider.present(f.doc):
		errs, f.receipt.HidBuiltin = append(errs, w.hider.add(f.doc)), true
	case (!o.ReplaceBuiltin || w.hiddenByShim) && f.receipt.HidBuiltin:
		errs, f.receipt.HidBuiltin = append(errs, w.hider.remove(f.doc)), false
	}
	f.after = image{f.doc.String(), true}
	if err := cmp.Or(errs...); err != nil || !fresh {
		return err
	}
	// Rehearse the uninstall, to learn what it could not restore unaided.
	rehearsal := *f
	err := w.uninstall(&rehearsal)
	f.receipt.note(rehearsal.after, f.before)
	return err
}

func (w wiring) uninstall(f *settingsFile) error {
	if !w.wired(f) {
		return nil
	}
	entries := append(w.entries(f.path), w.turnsIn(f.path)...)
	if f.receipt.HidBuiltin {
		entries = append(entries, w.hider)
	}
	for _, e := range slices.Backward(entries) {
		if err := e.remove(f.doc); err != nil {
			return err
		}
	}
	f.after, f.receipt = f.receipt.restore(f.doc.String()), receipt{}
	return nil
}
