package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/policy"
	"github.com/darn/darn/journal"
	"github.com/darn/darn/txn"
)

// An Approver shows a question to a person and returns the answer. An error
// means that nobody answered. No lock is held while it runs.
type Approver func(context.Context, Question) (approved bool, err error)

// ErrAnswerLater is what an [Approver] returns when it has passed the question
// on, and the request will come again with the answer.
var ErrAnswerLater = errors.New("the answer is still to come")

// A Question is what a person is asked to approve. All of its text may come
// from a model or a stranger's repository: show it as data.
type Question struct {
	Verb   string
	Intent string
	// Digest names exactly what is asked. A yes is good for nothing else.
	Digest edit.Digest
	// Asks are the files that need the approval.
	Asks []Ask
	// Files is the whole change, those files first.
	Files []FileResult
	// Config is set in place of Asks and Files when the question is whether to trust a configuration.
	Config *PolicySource
}

// An Ask is a file that is written only with a person's approval.
type Ask struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// Review is what previews, approval and gates add to a [Result].
type Review struct {
	// Plan is the id of the stored plan.
	Plan string `json:"plan,omitempty"`
	// Asks are the files that need approval, and Approved says that a person gave it.
	Asks     []Ask `json:"asks,omitempty"`
	Approved bool  `json:"approved,omitempty"`
	// Gates are the gates that the change sets off.
	Gates []GateResult `json:"gates,omitempty"`
}

// A reviewMeta is the state of one write's review.
type reviewMeta struct {
	// review goes into the write's result and its ledger entry, whether it succeeds or fails.
	review Review
	// approved is the plan that a person said yes to.
	approved edit.Digest
	// named holds, by real path, the names by which a stored plan reached its files.
	named map[string][]string
	// decided, if set, is called when the plan has been allowed or declined.
	decided func(context.Context) error
	// rules is the configuration under which the plan was allowed.
	rules *policy.Policy
}

// planDigest names what a plan does to which content, and nothing else: not
// its intent, nor the edits that led to it.
func planDigest(plan *txn.Plan) edit.Digest {
	var lines []string
	for _, c := range plan.Changes {
		if c.Changed() {
			lines = append(lines, fmt.Sprintf("%q %s %o %s %o\n", c.Path, c.Before.SHA256, c.Before.Mode, c.After.SHA256, c.After.Mode))
		}
	}
	slices.Sort(lines)
	return edit.Sum([]byte(strings.Join(lines, "")))
}

// namesOf returns each absolute name by which the change reached its file.
func (w *Workspace) namesOf(meta *writeMeta, c txn.Change) []string {
	names := []string{c.Abs}
	for _, name := range slices.Concat(c.Named, meta.named[c.Path]) {
		names = append(names, w.tree.Abs(name))
	}
	return names
}

// approve applies the rules that concern a whole plan, and asks a person where
// they say so. For a dry run it asks nobody, and notes what the write would meet.
func (w *Workspace) approve(ctx context.Context, meta *writeMeta, plan *txn.Plan) error {
	if meta.rules = w.policy(); meta.rules.Err != nil {
		return meta.rules.Err
	}
	// The hashes of a stored plan's files were checked when it was laid over the draft. This adds their modes.
	if meta.review.Plan != "" && meta.review.Plan != planID(plan) {
		return &edit.Refusal{Code: edit.Stale, Message: "a file's mode has changed since the plan was made", Next: "Preview the change again."}
	}
	meta.review.Asks, meta.review.Approved = w.asks(meta, plan), false
	steps := w.stepsOf(meta, plan)
	meta.review.Gates = steps.pending()
	untrusted := steps.untrusted()
	if meta.DryRun {
		for _, r := range edit.Refusals(untrusted) {
			plan.Warnings = append(plan.Warnings, r.Error())
		}
		return nil
	}
	if untrusted != nil {
		return untrusted
	}
	var err error
	if len(meta.review.Asks) > 0 {
		err = w.askAbout(ctx, meta, plan)
	} else if w.policyOptions.AuditLog != "" {
		err = w.appendAudit((&decision{Event: "policy", Decision: "allowed", Paths: changedPaths(plan)}).about(meta))
	}
	if meta.decided != nil && (err == nil || Failure(err).Code == edit.ApprovalDeclined) {
		err = errors.Join(err, meta.decided(ctx))
	}
	return err
}

func changedPaths(plan *txn.Plan) []string {
	var paths []string
	for _, c := range plan.Changes {
		if c.Changed() {
			paths = append(paths, c.Path)
		}
	}
	return paths
}

func (w *Workspace) asks(meta *writeMeta, plan *txn.Plan) []Ask {
	var asks []Ask
	for _, c := range plan.Changes {
		if !c.Changed() {
			continue
		}
		for _, name := range w.namesOf(meta, c) {
			if reason := meta.rules.Asks(name); reason != "" {
				asks = append(asks, Ask{c.Path, reason})
				break
			}
		}
	}
	return asks
}

// askAbout asks once for each plan: after an outside change the plan is another, and so is the question.
func (w *Workspace) askAbout(ctx context.Context, meta *writeMeta, plan *txn.Plan) error {
	q := Question{Verb: meta.verb, Intent: meta.Intent, Digest: planDigest(plan), Asks: meta.review.Asks}
	if q.Digest != meta.approved {
		// The files in question go first, so that a long change elsewhere cannot push them out of sight.
		rank := map[string]int{}
		for _, ask := range q.Asks {
			rank[ask.Path] = -1
		}
		changes := slices.Clone(plan.Changes)
		slices.SortStableFunc(changes, func(a, b txn.Change) int {
			return cmp.Compare(min(rank[a.Path], rank[a.From]), min(rank[b.Path], rank[b.From]))
		})
		q.Files = fileResults(changes, edit.MaxRequestBytes)

		d := (&decision{Event: "approval", Paths: changedPaths(plan)}).about(meta)
		if refused := w.ask(ctx, q, d); refused != nil {
			refused.Path = q.Asks[0].Path
			refused.Message += " (" + q.Asks[0].Reason + ")"
			_ = w.record(ctx, d) // the write is refused either way
			return refused
		}
		if err := w.record(ctx, d); err != nil {
			return err
		}
	}
	meta.approved, meta.review.Approved = q.Digest, true
	return nil
}

// ask returns nil only for a yes, and puts the answer in d.
func (w *Workspace) ask(ctx context.Context, q Question, d *decision) *edit.Refusal {
	approved, err := false, errors.New("nobody can be asked")
	if w.approver != nil {
		approved, err = w.approver(ctx, q)
	}
	switch {
	case ctx.Err() != nil:
		d.Decision = "canceled"
		return edit.Refuse(edit.Canceled, "gave up while waiting for approval")
	case err != nil:
		if d.Decision = "unavailable"; errors.Is(err, ErrAnswerLater) {
			d.Decision = "asked"
		}
		r := edit.Refuse(edit.ApprovalUnavailable, "a person must approve this, and %v", err)
		r.Next = "Ask the user to run this at a terminal; they can also run `darn commit TOKEN` there with the token of a preview."
		return r
	case !approved:
		d.Decision = "declined"
		r := edit.Refuse(edit.ApprovalDeclined, "the user declined")
		r.Next = "Do not try again unless the user asks for it."
		return r
	}
	d.Decision = "approved"
	return nil
}

// approveRecovery asks before the unfinished work of a state that was moved or
// copied here is rolled back over files that need approval: its images may be a
// stranger's. Taking back darn's own interrupted write needs no approval.
func (w *Workspace) approveRecovery(ctx context.Context, e *journal.Entry) (err error) {
	meta := &writeMeta{verb: "recover", reviewMeta: reviewMeta{rules: w.policy()}}
	plan := &txn.Plan{}
	for _, f := range e.Files {
		c := txn.Change{
			Path: f.Path, Abs: w.tree.Abs(f.Path),
			Before: txn.Image{SHA256: f.After, Mode: f.AfterMode}, After: txn.Image{SHA256: f.Before, Mode: f.BeforeMode},
		}
		if err := meta.rules.Check(c.Abs, false); err != nil {
			return err
		}
		plan.Changes = append(plan.Changes, c)
	}
	if meta.review.Asks = w.asks(meta, plan); len(meta.review.Asks) == 0 {
		return nil
	}
	for i := range plan.Changes {
		for _, image := range []*txn.Image{&plan.Changes[i].Before, &plan.Changes[i].After} {
			if image.Exists() && err == nil {
				image.Data, err = w.image(ctx, image.SHA256)
			}
		}
	}
	if err != nil {
		return err
	}
	return w.askAbout(ctx, meta, plan)
}
