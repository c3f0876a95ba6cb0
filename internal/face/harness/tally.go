package harness

import (
	"context"
	"slices"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/history"
	"github.com/darn/darn/journal"
	"github.com/darn/darn/txn"
	"github.com/darn/darn/workspace"
)

// tally returns the function that puts what became of a call into the ledger, for `darn stats`.
func tally(ctx context.Context, w *workspace.Workspace) counter { return counter{ctx, w} }

type counter struct {
	ctx context.Context
	w   *workspace.Workspace
}

func (c counter) corrected(placed []txn.Placed, paths ...string) {
	v := history.Verdict{Status: history.Corrected, Paths: paths}
	for _, p := range placed {
		v.Rung = max(v.Rung, p.Rung)
	}
	c.w.Tally(c.ctx, v)
}

func (c counter) correctedFiles(files []workspace.FileResult) {
	var placed []txn.Placed
	for _, f := range files {
		placed = append(placed, f.Edits...)
	}
	c.corrected(placed, pathsOf(files)...)
}

func pathsOf(files []workspace.FileResult) (paths []string) {
	for _, f := range files {
		paths = append(paths, f.Path)
	}
	return paths
}

func (c counter) repeated(paths ...string) {
	c.w.Tally(c.ctx, history.Verdict{Status: journal.Status(workspace.StatusAlreadyApplied), Paths: paths})
}

func (c counter) stopped(refusals ...*edit.Refusal) { c.turnedDown(history.Stopped, refusals) }

func (c counter) missed(refusals []*edit.Refusal) {
	c.turnedDown(journal.Status(workspace.StatusRefused), refusals)
}

func (c counter) turnedDown(status journal.Status, refusals []*edit.Refusal) {
	v := history.Verdict{Status: status, Code: refusals[0].Code}
	for _, r := range refusals {
		if r.Path != "" && !slices.Contains(v.Paths, r.Path) {
			v.Paths = append(v.Paths, r.Path)
		}
	}
	c.w.Tally(c.ctx, v)
}
