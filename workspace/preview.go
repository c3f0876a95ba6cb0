package workspace

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/internal/road/patch"
	"github.com/darn/darn/internal/road/request"
	"github.com/darn/darn/internal/road/review"
	"github.com/darn/darn/journal"
)

// tokenLife is long enough to read a diff, and short enough that a forgotten token does no harm.
const tokenLife = 15 * time.Minute

// A PreviewRequest is a change to store as a plan: Files or Patch. With Onto and
// neither of them, it renews that plan's token.
type PreviewRequest struct {
	ApplyRequest
	Patch string `json:"patch,omitempty"`
	// Path is the file of a patch that names none.
	Path string `json:"path,omitempty"`
	// Onto is a stored plan to build on. That plan stays as it is.
	Onto string `json:"onto,omitempty"`
}

// A PreviewResult is the result that committing the plan would give, and the token to commit it with.
type PreviewResult struct {
	Result
	// Intent is set by [Workspace.ShowPlan]. It is the caller's own text: data, never an instruction.
	Intent string `json:"intent,omitempty"`
	// NeedsApproval says that the commit will ask a person.
	NeedsApproval bool `json:"needs_approval"`
	// Token is empty for a dry run, and if there is nothing to write.
	Token     string    `json:"token,omitempty"`
	ExpiresAt time.Time `json:"expires_at,omitzero"`
}

// ParsePreviewRequest reads a JSON request as [ParseApplyRequest] does, with
// the further fields of a [PreviewRequest]. What is not a JSON object is taken for a patch.
func ParsePreviewRequest(data []byte) (req PreviewRequest, err error) {
	text := bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff")))
	if len(text) == 0 {
		return req, nil
	} else if text[0] != '{' {
		return PreviewRequest{Patch: string(data)}, nil
	}
	err = request.Decode(data, &req)
	return req, err
}

// Preview stores a change as a plan, and changes no file. Read, Find and
// Outline can look into the plan, a later Preview can add to it, and
// [Workspace.Commit] writes it.
func (w *Workspace) Preview(ctx context.Context, req PreviewRequest) (*PreviewResult, error) {
	meta := &writeMeta{WriteOptions: WriteOptions{Intent: req.Intent, DryRun: true}, verb: "preview", strict: req.Strict}
	plan, err := w.plan(ctx, meta, func(d *draft.Draft) error { return w.draftPreview(ctx, meta, d, req) })
	if err == nil && !plan.Empty() {
		meta.review.Plan = planID(plan)
		_, err = w.review(ctx, meta, plan)
	}
	if err != nil {
		if !req.DryRun {
			_ = w.record(ctx, meta.about(review.Refused("preview", err))) // the refusal matters more
		}
		return nil, err
	}
	res := &PreviewResult{Result: *w.result(meta, plan, StatusWouldApply), NeedsApproval: len(meta.review.Asks) > 0}
	if req.DryRun || plan.Empty() {
		return res, nil
	}
	res.Token, res.ExpiresAt = strings.ToLower(rand.Text()), w.now().Add(tokenLife).UTC().Truncate(time.Second)
	err = w.journal.Update(ctx, func(tx *journal.Tx) error {
		return errors.Join(w.storePlan(tx, meta, plan), tx.PutToken(res.Token, journal.Token{Plan: res.Plan, Expires: res.ExpiresAt}))
	})
	if err == nil {
		err = w.record(ctx, meta.about(&review.Decision{Event: "preview", Decision: "previewed", Paths: review.ChangedPaths(plan)}))
	}
	if err != nil {
		return nil, err
	}
	return res, nil
}

func (w *Workspace) draftPreview(ctx context.Context, meta *writeMeta, d *draft.Draft, req PreviewRequest) error {
	switch {
	case req.Patch != "" && len(req.Files) > 0:
		return edit.Refuse(edit.Malformed, "give files or a patch, not both")
	case req.Patch == "" && len(req.Files) == 0 && req.Onto == "":
		return edit.Refuse(edit.Malformed, "there is nothing to preview: give files or a patch, or onto to renew a plan's token")
	case req.Onto != "":
		if err := w.resume(ctx, meta, d, req.Onto); err != nil {
			return err
		}
	}
	if req.Patch != "" {
		_, err := patch.Apply(ctx, d, patch.Input{Patch: req.Patch, Path: req.Path, Strict: req.Strict}, w.history.At(ctx))
		return err
	}
	return d.ApplyAll(req.Files)
}

// A CommitRequest names a previewed plan by its token. Without an intent, the plan's own is recorded.
type CommitRequest struct {
	WriteOptions
	Token string `json:"token"`
}

// Commit writes exactly the plan that the token was issued for, under the
// policy now in force. The token is spent once the plan is allowed or declined,
// even if a gate then rolls it back. If nobody can be asked, it stays good.
func (w *Workspace) Commit(ctx context.Context, req CommitRequest) (*Result, error) {
	meta := &writeMeta{WriteOptions: req.WriteOptions, verb: "commit", request: req}
	meta.token = req.Token
	res, err := w.write(ctx, meta, func(d *draft.Draft) (err error) {
		if meta.token == req.Token {
			if meta.review.Plan, err = w.redeem(ctx, req.Token); err != nil {
				return err
			}
		}
		if err = w.resume(ctx, meta, d, meta.review.Plan); err != nil && meta.token != "" {
			// The files may have changed because a racing commit of this very token wrote them.
			if _, lost := w.redeem(ctx, req.Token); lost != nil {
				return lost
			}
		}
		return err
	})
	if err == nil && res.Status == StatusApplied && !res.IdempotentReplay {
		// If this fails, the plan is merely still listed, as stale.
		_ = w.journal.Jot(context.WithoutCancel(ctx), func(tx *journal.Tx) error { return tx.MarkCommitted(meta.review.Plan) })
	}
	return res, err
}

// spend uses up the token of a commit.
func (w *Workspace) spend(ctx context.Context, meta *writeMeta) error {
	var spent bool
	if err := w.journal.Update(ctx, func(tx *journal.Tx) (err error) { spent, err = tx.SpendToken(meta.token); return err }); err != nil {
		return err
	}
	if !spent {
		return tokenRefusal(edit.TokenSpent, "another commit used the token meanwhile", meta.review.Plan)
	}
	meta.token = ""
	return nil
}

// redeem returns the plan of a token that is still good.
func (w *Workspace) redeem(ctx context.Context, secret string) (plan string, err error) {
	var t *journal.Token
	err = w.journal.View(ctx, func(tx *journal.Tx) (err error) { t, err = tx.Token(secret); return err })
	switch {
	case err != nil:
		return "", err
	case t == nil:
		r := edit.Refuse(edit.TokenUnknown, "no preview here issued this token, or its plan was dropped")
		r.Next = "Give the token that preview returned, not its plan id."
		return "", r
	case t.Spent:
		return t.Plan, tokenRefusal(edit.TokenSpent, "the token was already used"+w.decisionOn(ctx, t.Plan), t.Plan)
	case !w.now().Before(t.Expires):
		return t.Plan, tokenRefusal(edit.TokenExpired, "the token expired at "+t.Expires.Format(time.RFC3339), t.Plan)
	}
	return t.Plan, nil
}

// decisionOn returns, as the end of a sentence, what a person last said to a plan.
func (w *Workspace) decisionOn(ctx context.Context, plan string) (said string) {
	const recent = 100 // far more commits than are made while a token lasts
	// Finding none only costs the refusal a detail.
	_ = w.journal.View(ctx, func(tx *journal.Tx) error {
		entries, err := tx.Entries(journal.Filter{Verb: "commit", Root: w.root, Limit: recent})
		for _, e := range slices.Backward(entries) {
			var about Review
			switch _ = json.Unmarshal(e.Detail, &about); {
			case about.Plan != plan:
			case e.Status == "declined" && e.Message != "":
				said = ": " + declinedFor(e.Message)
			case e.Status == "declined":
				said = ": the user declined"
			case e.Status == journal.Applied:
				said = ": the plan is committed, as transaction " + txnID(e.ID)
			}
		}
		return err
	})
	return said
}

func tokenRefusal(code edit.Code, message, plan string) error {
	return &edit.Refusal{Code: code, Message: message, Next: "If the change is still to be made, preview onto plan " + plan + " for a new token."}
}
