package workspace

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/road/review"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/journal"
	"github.com/darn/darn/txn"
)

// planID is short enough to type, and at 80 bits no two changes share it.
func planID(plan *tree.Plan) string { return string(review.Digest(plan)[:20]) }

// A planDetail is what a stored change keeps besides its paths and images.
type planDetail struct {
	Named    []string     `json:"named,omitempty"`
	Encoding string       `json:"encoding,omitempty"`
	Placed   []txn.Placed `json:"placed,omitempty"`
}

// A storedPlan is a plan as it was previewed.
type storedPlan struct {
	intent  string
	changes []tree.Change
}

func (w *Workspace) storePlan(tx *journal.Tx, meta *writeMeta, plan *tree.Plan) error {
	stored := &journal.Plan{ID: meta.review.Plan, Intent: clipNote(meta.Intent), Time: w.now()}
	for _, c := range plan.Changes {
		if !c.Changed() {
			continue
		}
		named := slices.Compact(slices.Sorted(slices.Values(slices.Concat(c.Named, meta.named[c.Path]))))
		detail, err := json.Marshal(planDetail{named, c.Encoding, c.Placed})
		if err == nil && c.After.Exists() {
			err = tx.PutImage(c.After.SHA256, c.After.Data)
		}
		if err != nil {
			return err
		}
		stored.Files = append(stored.Files, journal.PlanFile{
			Path: c.Path, From: c.From, Before: c.Before.SHA256, After: c.After.SHA256, AfterMode: c.After.Mode, Detail: string(detail),
		})
	}
	return tx.PutPlan(stored)
}

func (w *Workspace) loadPlan(ctx context.Context, id string) (p storedPlan, err error) {
	err = w.journal.View(ctx, func(tx *journal.Tx) error {
		stored, err := tx.Plan(id)
		if err != nil {
			return err
		} else if stored == nil {
			return noSuchPlan(id)
		}
		p.intent = stored.Intent
		for _, f := range stored.Files {
			data, found, err := tx.Image(f.After)
			if err != nil {
				return err
			}
			var detail planDetail
			if json.Unmarshal([]byte(f.Detail), &detail) != nil || found != (f.After != "") {
				return edit.Refuse(edit.StateDamaged, "plan %s is damaged: drop it, and preview the change again", id)
			}
			p.changes = append(p.changes, tree.Change{
				Path: f.Path, From: f.From, Named: detail.Named, Encoding: detail.Encoding, Placed: detail.Placed,
				Before: tree.Image{SHA256: f.Before}, After: tree.Image{Data: data, SHA256: f.After, Mode: f.AfterMode},
			})
		}
		return nil
	})
	return p, err
}

func noSuchPlan(id string) error {
	r := edit.Refuse(edit.NotFound, "there is no plan %.80q", id)
	r.Next = "Give the plan id that preview returned, not its token. `darn plan list` lists the plans."
	return r
}

// resume lays a stored plan over d. The write inherits the plan's intent and the names that it used.
func (w *Workspace) resume(ctx context.Context, meta *writeMeta, d *draft.Draft, id string) error {
	p, err := w.loadPlan(ctx, id)
	if err != nil {
		return err
	}
	if meta.Intent == "" {
		meta.Intent = p.intent
	}
	meta.named = map[string][]string{}
	for _, c := range p.changes {
		meta.named[c.Path] = c.Named
	}
	return d.Overlay(p.changes)
}

// A PlansRequest lists the stored plans.
type PlansRequest struct{}

// A PlansResult is a list of stored plans, newest first.
type PlansResult struct {
	Status Status        `json:"status"`
	Plans  []PlanSummary `json:"plans"`
}

// A PlanSummary describes a stored plan.
type PlanSummary struct {
	Plan   string `json:"plan"`
	Intent string `json:"intent,omitempty"`
	// Time is that of its last preview.
	Time  time.Time `json:"time"`
	Paths []string  `json:"paths"`
	// Stale says that one of its files has changed since, so it cannot be committed.
	Stale bool `json:"stale,omitempty"`
}

// Plans lists the plans that were previewed and not committed.
func (w *Workspace) Plans(ctx context.Context, _ PlansRequest) (_ *PlansResult, err error) {
	var stored []*journal.Plan
	d, err := w.view(ctx, "")
	defer d.tell(&err)
	if err == nil {
		err = w.journal.View(ctx, func(tx *journal.Tx) (err error) { stored, err = tx.Plans(); return err })
	}
	if err != nil {
		return nil, err
	}
	res := &PlansResult{Status: StatusOK, Plans: []PlanSummary{}}
	for _, p := range stored {
		summary := summarize(p)
		summary.Stale = slices.ContainsFunc(p.Files, func(f journal.PlanFile) bool {
			now, err := d.Stat(f.Path)
			return err == nil && now.SHA256 != f.Before
		})
		res.Plans = append(res.Plans, summary)
	}
	return res, nil
}

func summarize(p *journal.Plan) PlanSummary {
	summary := PlanSummary{Plan: p.ID, Intent: p.Intent, Time: p.Time}
	for _, f := range p.Files {
		summary.Paths = append(summary.Paths, f.Path)
	}
	return summary
}

// A ShowPlanRequest names a stored plan.
type ShowPlanRequest struct {
	Plan string `json:"plan"`
}

// ShowPlan returns what committing a stored plan would do. It gives no token.
func (w *Workspace) ShowPlan(ctx context.Context, req ShowPlanRequest) (*PreviewResult, error) {
	meta := &writeMeta{WriteOptions: WriteOptions{DryRun: true}, verb: "preview"}
	meta.review.Plan = req.Plan
	plan, err := w.plan(ctx, meta, func(d *draft.Draft) error { return w.resume(ctx, meta, d, req.Plan) })
	if err == nil {
		_, err = w.review(ctx, meta, plan)
	}
	if err != nil {
		return nil, err
	}
	res := &PreviewResult{Result: *w.result(meta, plan, StatusWouldApply), NeedsApproval: len(meta.review.Asks) > 0, Intent: meta.Intent}
	res.Files = fileResults(plan.Changes, edit.MaxRequestBytes)
	return res, nil
}

// A CommitPlanRequest names a previewed plan by its id.
type CommitPlanRequest struct {
	WriteOptions
	Plan string `json:"plan"`
}

// CommitPlan is [Workspace.Commit] without a token. Anybody can list the plans, so a person
// is asked whatever the policy says. Their answer spends the plan's tokens, and whoever sends one is told it.
func (w *Workspace) CommitPlan(ctx context.Context, req CommitPlanRequest) (*Result, error) {
	meta := &writeMeta{WriteOptions: req.WriteOptions, verb: "commit", request: req}
	meta.review.Plan, meta.tokenless = req.Plan, true
	res, err := w.write(ctx, meta, func(d *draft.Draft) error { return w.resume(ctx, meta, d, req.Plan) })
	switch ctx = context.WithoutCancel(ctx); {
	case refuse.Has(err, edit.ApprovalDeclined):
		err = errors.Join(err, w.journal.Update(ctx, func(tx *journal.Tx) error { return tx.SpendTokens(req.Plan) }))
	case err == nil && res.Status == StatusApplied && !res.IdempotentReplay:
		// If this fails, the plan is merely stale.
		_ = w.journal.Jot(ctx, func(tx *journal.Tx) error { return errors.Join(tx.MarkCommitted(req.Plan), tx.SpendTokens(req.Plan)) })
	}
	return res, err
}

// A DropPlansRequest names the plans to forget.
type DropPlansRequest struct {
	Plans []string `json:"plans"`
}

// DropPlans forgets plans and their tokens, all or none, and returns those plans.
func (w *Workspace) DropPlans(ctx context.Context, req DropPlansRequest) (*PlansResult, error) {
	res := &PlansResult{Status: StatusOK, Plans: []PlanSummary{}}
	transact := w.journal.Update
	if !w.journal.Exists() {
		transact = w.journal.View // which finds no plan, and creates nothing
	}
	err := transact(ctx, func(tx *journal.Tx) error {
		for _, id := range slices.Compact(slices.Sorted(slices.Values(req.Plans))) {
			p, err := tx.Plan(id)
			if err != nil {
				return err
			} else if p == nil {
				return noSuchPlan(id)
			}
			if err := tx.DropPlan(id); err != nil {
				return err
			}
			res.Plans = append(res.Plans, summarize(p))
		}
		return nil
	})
	for i := 0; err == nil && i < len(res.Plans); i++ {
		err = w.record(ctx, &review.Decision{Event: "drop", Decision: "dropped", Verb: "plan", Plan: res.Plans[i].Plan, Paths: res.Plans[i].Paths})
	}
	if err != nil {
		return nil, err
	}
	return res, nil
}
