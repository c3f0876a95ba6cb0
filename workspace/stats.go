package workspace

import (
	"cmp"
	"context"
	"slices"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/internal/road/history"
	"github.com/darn/darn/journal"
)

// A StatsRequest asks for the totals of the project, or of one session.
type StatsRequest struct {
	// Session is a session's id, or "last".
	Session string `json:"session,omitempty"`
}

// Totals count requests to edit, each once, however many files and edits it holds.
type Totals struct {
	// Seen is the sum of the others.
	Seen int `json:"seen"`
	// Exact were made as they were sent, and Healed after a correction.
	Exact  int `json:"exact"`
	Healed int `json:"healed"`
	// HealedByKind goes by the lowest rung that a request needed. "other" fitted, and would have been written wrongly.
	HealedByKind   map[string]int `json:"healed_by_kind"`
	AlreadyApplied int            `json:"already_applied"`
	// Stopped were kept by a hook from reaching the agent's own tool. Refused were turned down by darn, or by that tool.
	Stopped int `json:"stopped"`
	Refused int `json:"refused"`
}

// A StatsResult says what darn has done.
type StatsResult struct {
	Status Status `json:"status"`
	Totals
	// ByHarness has "cli" for the command line and the library, and "mcp" for a client that darn does not know.
	ByHarness map[string]*Totals `json:"by_harness"`
	Warnings  []string           `json:"warnings"`
}

// Stats totals the ledger.
func (w *Workspace) Stats(ctx context.Context, req StatsRequest) (_ *StatsResult, err error) {
	d := w.recovered(ctx, draft.Options{})
	defer d.tell(&err)
	var counts []journal.Count
	err = w.journal.View(ctx, func(tx *journal.Tx) error {
		session, err := w.sessionNamed(tx, req.Session)
		if err == nil {
			counts, err = tx.Counts(w.root, session)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	res := &StatsResult{Status: StatusOK, Totals: Totals{HealedByKind: map[string]int{}}, ByHarness: map[string]*Totals{}, Warnings: d.Warnings()}
	// A call that a hook corrected is counted again when it succeeds.
	corrected := map[string]int{}
	for _, c := range counts {
		if c.Status == history.Corrected {
			corrected[c.Harness] += c.N
		}
	}
	for _, c := range counts {
		if c.Verb == "" {
			c.Status, c.N = journal.Applied, max(0, c.N-corrected[c.Harness])
		}
		harness := cmp.Or(c.Harness, "cli")
		if totals := cmp.Or(res.ByHarness[harness], &Totals{HealedByKind: map[string]int{}}); totals.add(c) {
			res.ByHarness[harness] = totals
			res.add(c)
		}
	}
	return res, nil
}

// add reports whether the entries are edits.
func (t *Totals) add(c journal.Count) bool {
	if slices.Contains([]string{"checkpoint", "undo", "redo", "recover", "trust"}, c.Verb) {
		return false
	}
	switch {
	case c.Status == journal.Applied && c.Rung <= edit.Exact:
		t.Exact += c.N
	case c.Status == journal.Applied, c.Status == history.Corrected:
		kind := c.Rung.String()
		if c.Rung <= edit.Exact {
			kind = "other"
		}
		t.Healed += c.N
		t.HealedByKind[kind] += c.N
	case c.Status == journal.Status(StatusAlreadyApplied):
		t.AlreadyApplied += c.N
	case c.Status == history.Stopped:
		t.Stopped += c.N
	case c.Status == journal.Status(StatusRefused), c.Status == journal.RolledBack:
		t.Refused += c.N
	default:
		return false
	}
	t.Seen += c.N
	return true
}

// Tally is for darn's own hooks. It counts what became of a call of the agent's own tool, as far as the state allows.
func (w *Workspace) Tally(ctx context.Context, v history.Verdict) {
	ctx, cancel := context.WithTimeout(ctx, briefPatience)
	defer cancel()
	e := w.newEntry("hook", "")
	e.Status, e.Code = v.Status, v.Code
	for _, path := range v.Paths {
		e.Files = append(e.Files, journal.File{Path: w.tree.Rel(w.tree.Abs(path)), Rung: v.Rung})
	}
	_ = w.journal.Jot(ctx, func(tx *journal.Tx) error {
		if v.Status == "" {
			return tx.Pass(e)
		}
		return tx.Append(&e)
	})
}
