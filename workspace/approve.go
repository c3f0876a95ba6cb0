package workspace

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/road/review"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/journal"
)

// An Approver shows a question to a person and returns the answer. An error
// means that nobody answered. No lock is held while it runs.
type Approver func(context.Context, Question) (approved bool, err error)

// ErrAnswerLater is what an [Approver] returns when it has passed the question
// on, and the request will come again with the answer.
var ErrAnswerLater = errors.New("the answer is still to come")

// Declined is what an [Approver] returns for a no that comes with a reason, which the caller is told.
type Declined struct{ Reason string }

func (d Declined) Error() string { return "declined: " + d.Reason }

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

// An Ask is a file that is written only with a person's approval: its Path, and the Reason.
type Ask = review.Ask

// A GateResult is one gate's verdict on a change: its Name and Status, the errors
// Introduced and Resolved (at most twenty of each), and the count of Preexisting ones.
type GateResult = review.GateResult

// A GateError is one error that a gate reported: its Message and, where the gate said, Path and Line.
type GateError = review.GateError

// A GateStatus says how a gate judged a change.
type GateStatus = review.GateStatus

// The statuses of a gate.
const (
	GatePending     = review.GatePending     // it has not run, as in a preview
	GatePassed      = review.GatePassed      // the change introduced no error
	GateFailed      = review.GateFailed      // the change introduced an error
	GateUnavailable = review.GateUnavailable // it gave no verdict
)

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
	// token is that of a commit, until this write has spent it.
	token string
	// tokenless says that only a person's yes allows the commit.
	tokenless bool
}

// review applies the rules that concern a whole plan, and asks a person where
// they say so. For a dry run it asks nobody, and notes what the write would meet.
func (w *Workspace) review(ctx context.Context, meta *writeMeta, plan *tree.Plan) (*review.Review, error) {
	rules := w.policy()
	if rules.Err != nil {
		return nil, rules.Err
	}
	// The hashes of a stored plan's files were checked when it was laid over the draft. This adds their modes.
	if meta.review.Plan != "" && meta.review.Plan != planID(plan) {
		return nil, &edit.Refusal{Code: edit.Stale, Message: "a file's mode has changed since the plan was made", Next: "Preview the change again."}
	}
	r := review.Of(plan, review.Setting{
		Roots: w.tree.Roots, Rules: rules, Named: meta.named, Audit: w.audit, About: *meta.about(&review.Decision{}), ServerErrors: w.lspErrors,
	})
	meta.review.Asks, meta.review.Approved, meta.review.Gates = r.Asks, false, r.Gates
	if meta.tokenless && len(r.Asks) == 0 {
		meta.review.Asks = []Ask{{Path: review.ChangedPaths(plan)[0], Reason: "the plan is committed without its token"}}
	}
	err := r.Untrusted()
	switch {
	case meta.DryRun:
		for _, untrusted := range edit.Refusals(err) {
			plan.Warnings = append(plan.Warnings, untrusted.Error())
		}
		return r, nil
	case err != nil:
		return nil, err
	case len(meta.review.Asks) > 0:
		err = w.askAbout(ctx, meta, plan)
	default:
		err = w.audit.Append(meta.about(&review.Decision{Event: "policy", Decision: "allowed", Paths: review.ChangedPaths(plan)}))
	}
	if meta.token != "" && (err == nil || refuse.Has(err, edit.ApprovalDeclined)) {
		err = errors.Join(err, w.spend(ctx, meta))
	}
	return r, err
}

// askAbout asks once for each plan: after an outside change the plan is another, and so is the question.
func (w *Workspace) askAbout(ctx context.Context, meta *writeMeta, plan *tree.Plan) error {
	q := Question{Verb: meta.verb, Intent: meta.Intent, Digest: review.Digest(plan), Asks: meta.review.Asks}
	if q.Digest != meta.approved {
		// The files in question go first, so that a long change elsewhere cannot push them out of sight.
		rank := map[string]int{}
		for _, ask := range q.Asks {
			rank[ask.Path] = -1
		}
		changes := slices.Clone(plan.Changes)
		slices.SortStableFunc(changes, func(a, b tree.Change) int {
			return cmp.Compare(min(rank[a.Path], rank[a.From]), min(rank[b.Path], rank[b.From]))
		})
		q.Files = fileResults(changes, edit.MaxRequestBytes)

		d := meta.about(&review.Decision{Event: "approval", Paths: review.ChangedPaths(plan)})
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
func (w *Workspace) ask(ctx context.Context, q Question, d *review.Decision) *edit.Refusal {
	approved, err := false, errors.New("nobody can be asked")
	if w.approver != nil {
		approved, err = w.approver(ctx, q)
	}
	no, withReason := errors.AsType[Declined](err)
	if withReason {
		approved, err = false, nil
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
		r.Next = "Ask the user to run this at a terminal; they can also run `darn commit PLAN` there with the id of a previewed plan."
		return r
	case !approved:
		d.Decision = "declined"
		r := edit.Refuse(edit.ApprovalDeclined, "the user declined")
		r.Next = "Do not try again unless the user asks for it."
		if d.Message = clipNote(strings.TrimSpace(no.Reason)); d.Message != "" {
			r.Message, r.Next = declinedFor(d.Message), "Do not send the same change again. Go by the user's reason."
		}
		return r
	}
	d.Decision = "approved"
	return nil
}

func declinedFor(reason string) string { return "the user declined, saying " + strconv.Quote(reason) }

// approveRecovery asks before the unfinished work of a state that was moved or
// copied here is rolled back over files that need approval: its images may be a
// stranger's. Taking back darn's own interrupted write needs no approval.
func (w *Workspace) approveRecovery(ctx context.Context, e *journal.Entry) (err error) {
	meta, rules := &writeMeta{verb: "recover"}, w.policy()
	plan := &tree.Plan{}
	for _, f := range e.Files {
		c := tree.Change{
			Path: f.Path, Abs: w.tree.Abs(f.Path),
			Before: tree.Image{SHA256: f.After, Mode: f.AfterMode}, After: tree.Image{SHA256: f.Before, Mode: f.BeforeMode},
		}
		if err := rules.Check(c.Abs, false); err != nil {
			return err
		}
		plan.Changes = append(plan.Changes, c)
	}
	if meta.review.Asks = review.Of(plan, review.Setting{Roots: w.tree.Roots, Rules: rules}).Asks; len(meta.review.Asks) == 0 {
		return nil
	}
	for i := range plan.Changes {
		for _, image := range []*tree.Image{&plan.Changes[i].Before, &plan.Changes[i].After} {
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
