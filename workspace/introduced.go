package workspace

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/gate"
	"github.com/darn/darn/internal/text/linediff"
	"github.com/darn/darn/internal/text/syntax"
	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/lsp"
)

const (
	// introducedWait is ample for a warm server, and less than the call that it saves an agent.
	introducedWait = 3 * time.Second
	// maxIntroduced diagnostics are listed; the rest mostly follow from those.
	maxIntroduced = 10
	// maxReasons for a missing verdict are given; the rest are mostly the same.
	maxReasons = 3
)

// Introduced returns the errors and warnings that an applied write brought about:
// in the files that it changed and, as far as three seconds allow, in those that
// name a symbol that it changed. It asks only servers that are running, and
// returns at once if there is none. It cannot fail, since the write has
// succeeded: a warning says what could not be checked, and Checked counts the
// files that were. After a server has run out of time, the next writes
// do not wait for it.
func (w *Workspace) Introduced(ctx context.Context, written *Result) *DiagResult {
	ctx, cancel := context.WithTimeout(ctx, introducedWait)
	defer cancel()
	return w.introduced(ctx, written)
}

func (w *Workspace) introduced(ctx context.Context, written *Result) *DiagResult {
	res := &DiagResult{Status: StatusOK}
	files := slices.DeleteFunc(slices.Clone(written.Files), func(f FileResult) bool {
		return f.Action == ActionUnchanged || !w.serverIsWarm(f.Path)
	})
	if written.Status != StatusApplied || written.IdempotentReplay || len(files) == 0 {
		return res
	}
	changes, err := w.textChanges(ctx, files)
	var report *lsp.Report
	if err == nil {
		report, err = w.unlessSlow(ctx, changedFiles, changes, nil)
	}
	if err != nil {
		res.Warnings = []string{"not checked for errors: " + Failure(err).Message}
		return res
	}
	if names := changedNames(changes); len(names) > 0 {
		if wider, err := w.unlessSlow(ctx, theirUsers, changes, names); err == nil {
			report = wider
		} else {
			res.Warnings = []string{"only the changed files were checked for errors: " + Failure(err).Message}
		}
	}
	reasons, _ := listed(report.Unchecked, maxReasons)
	for _, reason := range reasons {
		res.Warnings = append(res.Warnings, "not checked: "+reason)
	}
	if res.Checked = len(report.Checked); len(report.Diagnostics) > 0 {
		res.Warnings = append(res.Warnings, report.Advice...)
	}
	res.Diagnostics, res.Omitted = listed(w.presentable(report.Diagnostics), maxIntroduced)
	return res
}

// unlessSlow checks the changed files and those that hold one of the names, unless that has lately taken too long.
func (w *Workspace) unlessSlow(ctx context.Context, reach reach, changes []gate.Change, names []string) (*lsp.Report, error) {
	var paths []string
	for _, c := range changes {
		paths = append(paths, c.Path)
	}
	stages := stagesOf(reach, paths)
	if !w.slow.paused(stages, time.Now()) {
		report, err := w.introducedBy(ctx, changes, func(_, text string) bool {
			return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(text, name) })
		})
		if err == nil {
			w.slow.recovered(stages)
		}
		if err == nil || !errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return report, err
		}
		w.slow.timedOut(stages, time.Now())
	}
	return nil, edit.Refuse(edit.LSPFailed, "the language server needs more than %v; ask for diagnostics", introducedWait)
}

// textChanges returns each file's text before and after a write, of which the
// files must still hold the outcome.
func (w *Workspace) textChanges(ctx context.Context, files []FileResult) ([]gate.Change, error) {
	var changes []gate.Change
	d := w.quietDraft()
	for _, f := range files {
		now, err := d.Stat(f.Path)
		if err != nil {
			return nil, err
		}
		if now.SHA256 != f.SHA256 {
			return nil, edit.Refuse(edit.Stale, "%s has changed again", f.Path)
		}
		var base []byte
		if f.BaseSHA256 != "" {
			if base, err = w.image(ctx, f.BaseSHA256); err != nil {
				return nil, err
			}
		}
		before, errBefore := textfile.Decode(base, "")
		after, errAfter := textfile.Decode(now.Data, "")
		if err := cmp.Or(errBefore, errAfter); err != nil {
			return nil, err
		}
		changes = append(changes, gate.Change{Path: f.Path, From: f.From, Before: before.Text, After: after.Text})
	}
	return changes, nil
}

// introducedBy asks for the diagnostics after the changes and, only if there are
// any, shows the servers the texts from before to learn which are new. So the
// write itself never waits for a server.
func (w *Workspace) introducedBy(ctx context.Context, changes []gate.Change, related func(path, text string) bool) (*lsp.Report, error) {
	now, then := lsp.Check{Related: related, WarmOnly: true}, lsp.Check{Overlay: map[string]string{}, WarmOnly: true}
	var created []string
	var compared []gate.Change
	for _, c := range changes {
		now.Paths = append(now.Paths, c.Path)
		// A moved file is shown in its new place, where the server can find it.
		if c.From = ""; c.Before == "" {
			created = append(created, c.Path)
		} else {
			then.Overlay[c.Path] = c.Before
		}
		compared = append(compared, c)
	}
	after, err := w.pool().Diagnostics(ctx, now)
	if err != nil {
		return nil, err
	}
	found := slices.DeleteFunc(after.Diagnostics, func(d lsp.Diagnostic) bool { return d.Severity == lsp.SeverityInfo })
	for _, d := range found {
		if !slices.Contains(created, d.Path) && !slices.Contains(then.Paths, d.Path) {
			then.Paths = append(then.Paths, d.Path)
		}
	}
	if after.Diagnostics = found; len(then.Paths) == 0 {
		return after, nil
	}
	before, err := w.pool().Diagnostics(ctx, then)
	if err != nil {
		return nil, err
	}
	indexes, _ := gate.Compare(findingsOf(before.Diagnostics), findingsOf(found), compared)
	after.Diagnostics = nil
	for _, i := range indexes {
		after.Diagnostics = append(after.Diagnostics, found[i])
	}
	return after, nil
}

// changedNames returns the names of the declarations that the changes touched.
func changedNames(changes []gate.Change) []string {
	var names []string
	for _, c := range changes {
		symbols, _ := syntax.Outline(c.Path, c.Before) // a language without an outline has none
		hunks := linediff.Hunks(c.Before, linediff.Diff(c.Before, c.After))
		for _, s := range symbols {
			if slices.ContainsFunc(hunks, func(h linediff.Hunk) bool {
				return h.OldLine <= s.EndLine && h.OldLine+max(h.Removed, 1) > s.StartLine
			}) {
				names = append(names, s.Name[strings.LastIndex(s.Name, ".")+1:])
			}
		}
	}
	return names
}
