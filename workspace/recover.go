package workspace

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/commit"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/journal"
)

// A RecoverRequest asks for interrupted transactions to be rolled back.
type RecoverRequest struct {
	// Dismiss gives up on conflicts, and on what cannot be rolled back, instead of reporting them.
	Dismiss bool `json:"dismiss,omitempty"`
	// DryRun lists the transactions that would be settled, and changes nothing.
	DryRun bool `json:"dry_run,omitempty"`
}

// A RecoverResult lists the transactions that were settled.
type RecoverResult struct {
	Status    Status           `json:"status"`
	Recovered []*journal.Entry `json:"recovered"`
}

// Recover rolls back the transactions whose process died. Every verb does that
// first; only Recover also does it for a state that was moved or copied here.
// It refuses with [edit.Conflict] while a rollback has had to leave a file that
// somebody changed, until that is dismissed.
func (w *Workspace) Recover(ctx context.Context, req RecoverRequest) (*RecoverResult, error) {
	if req.DryRun {
		return w.unsettled(ctx, req.Dismiss)
	}
	store := w.store()
	recovered, err := store.Recover(ctx)
	if err != nil {
		return nil, err
	}
	for i, r := range recovered {
		// What is to be dismissed is not carried out first.
		if errors.Is(r.Err, commit.ErrForeign) && !req.Dismiss {
			if recovered[i].Err = w.approveRecovery(ctx, r.Entry); recovered[i].Err == nil {
				recovered[i] = store.Admit(ctx, r.Entry)
			}
		}
	}
	res := &RecoverResult{Status: StatusOK, Recovered: []*journal.Entry{}}
	var errs []error
	var warnings []string
	for _, r := range recovered {
		if errs = append(errs, r.Err); r.Err == nil {
			res.Recovered, warnings = append(res.Recovered, r.Entry), append(warnings, recoveryWarnings([]commit.Recovery{r})...)
		}
	}
	if req.Dismiss {
		dismissed, err := store.Dismiss(ctx)
		res.Recovered = append(res.Recovered, dismissed...)
		return res, err
	}
	errs = append(errs, w.journal.View(ctx, func(tx *journal.Tx) error {
		earlier, err := tx.Entries(journal.Filter{Status: string(journal.Conflicted), Root: w.root})
		for _, e := range earlier {
			if e.Status == journal.Conflicted && !slices.ContainsFunc(recovered, func(r commit.Recovery) bool { return r.Entry.ID == e.ID }) {
				r := edit.Refuse(edit.Conflict, "transaction %d was %s", e.ID, e.Message)
				r.Next = commit.ConflictAdvice(e.ID)
				errs = append(errs, r)
			}
		}
		return err
	}))
	if err := errors.Join(errs...); err != nil {
		return nil, &writeError{error: err, warnings: warnings}
	}
	return res, nil
}

func (w *Workspace) unsettled(ctx context.Context, conflicts bool) (*RecoverResult, error) {
	entries, err := w.store().Unsettled(ctx)
	if err != nil {
		return nil, err
	}
	res := &RecoverResult{Status: StatusOK, Recovered: []*journal.Entry{}}
	for _, e := range entries {
		if conflicts || e.Status == journal.Pending {
			res.Status, res.Recovered = StatusWouldApply, append(res.Recovered, e)
		}
	}
	return res, nil
}

func recoveryWarnings(recovered []commit.Recovery) (warnings []string) {
	for _, r := range recovered {
		if r.Err == nil {
			warnings = append(warnings, fmt.Sprintf("transaction %d had been interrupted, and was rolled back", r.Entry.ID))
			continue
		}
		for _, refusal := range Failure(r.Err).Refusals {
			if r.Entry.Status == journal.Pending && refusal.Path != "" {
				warnings = append(warnings, fmt.Sprintf("transaction %d is unfinished and cannot be rolled back: %v", r.Entry.ID, refusal))
			} else {
				warnings = append(warnings, refusal.Error())
			}
		}
	}
	return warnings
}

// A GCRequest asks for a collection.
type GCRequest struct {
	// DryRun says what would be removed, and removes nothing.
	DryRun bool `json:"dry_run,omitempty"`
	// Forget is a file or folder of which every version is removed for good, and none is kept from then on.
	Forget string `json:"forget,omitempty"`
	// Remember is a forgotten path of which versions may be kept again.
	Remember string `json:"remember,omitempty"`
}

// A GCResult says what a collection removed and kept.
type GCResult struct {
	Status Status `json:"status"`
	journal.Collection
	// Forgotten are the files whose content was removed: those named, and the names that they were moved from or to.
	Forgotten []string `json:"forgotten,omitempty"`
	Warnings  []string `json:"warnings"`
}

// GC removes the images that are no longer needed, and shrinks the database.
// The last [journal.KeptVersions] transactions of each file stay undoable.
func (w *Workspace) GC(ctx context.Context, req GCRequest) (res *GCResult, err error) {
	res = &GCResult{Status: StatusOK, Warnings: w.recovered(ctx, draft.Options{}).Warnings()}
	collect := w.journal.Collect
	if req.DryRun {
		res.Status, collect = StatusWouldApply, w.journal.Collectable
	}
	switch {
	case req.Forget != "" && req.Remember != "":
		err = edit.Refuse(edit.Malformed, "give forget or remember, not both")
	case req.Forget != "":
		err = w.forget(ctx, req, res)
	case req.Remember != "":
		err = w.unforget(ctx, req)
	}
	if err == nil && req.Forget == "" {
		res.Collection, err = collect(ctx)
	}
	if err != nil {
		return nil, err
	}
	return res, nil
}
