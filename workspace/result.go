package workspace

import (
	"errors"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/lsp"
)

// A Status says how a request ended.
type Status string

// The statuses.
const (
	StatusOK             Status = "ok"              // a read, or a heal that found a fix
	StatusApplied        Status = "applied"         // written, and durable
	StatusWouldApply     Status = "would_apply"     // a dry run that would write
	StatusAlreadyApplied Status = "already_applied" // the files hold the change; nothing was written
	StatusRefused        Status = "refused"         // understood and turned down; nothing was written
	StatusRolledBack     Status = "rolled_back"     // written, failed a check, and restored
	StatusError          Status = "error"           // malformed input, or a failure of the system
)

// A Result is the outcome of a write or, from [Failure], of any request that failed.
type Result struct {
	Status Status `json:"status"`
	// Code and Message are those of the refusal that decides the status.
	Code     edit.Code       `json:"code,omitempty"`
	Message  string          `json:"message,omitempty"`
	Refusals []*edit.Refusal `json:"refusals,omitempty"`

	// Txn is the id of the transaction, for Undo and Show.
	Txn string `json:"txn,omitempty"`
	// Reverts is the transaction that an undo or redo took back.
	Reverts string `json:"reverts,omitempty"`
	// IdempotentReplay says that this is the recorded result of an earlier request.
	IdempotentReplay bool `json:"idempotent_replay,omitempty"`
	// MatchQuality is the lowest rung that any edit or hunk needed.
	MatchQuality edit.Rung    `json:"match_quality,omitempty"`
	Additions    int          `json:"additions"`
	Removals     int          `json:"removals"`
	Warnings     []string     `json:"warnings"`
	Files        []FileResult `json:"files,omitempty"`

	// Diagnostics are those that the write introduced, if [Workspace.Introduced] was asked.
	Diagnostics []lsp.Diagnostic `json:"diagnostics,omitempty"`

	Review
}

// Failure returns the result that reports err.
func Failure(err error) *Result {
	gravest := refuse.Gravest(err)
	res := &Result{Status: StatusError, Code: gravest.Code, Message: gravest.Message, Refusals: refuse.All(err), Warnings: []string{}}
	if gravest.Code == edit.BadConfig && gravest.Path != "" { // the fault is in a file that the request did not name
		res.Message = gravest.Path + ": " + res.Message
	}
	if gravest.Code.ExitStatus() == 1 {
		res.Status = StatusRefused
	}
	var failed *writeError
	if errors.As(err, &failed) {
		res.Txn, res.Review = failed.txn, failed.review
		res.Warnings = append(res.Warnings, failed.warnings...)
		if failed.rolledBack && res.Status == StatusRefused {
			res.Status = StatusRolledBack
		} else if failed.rolledBack {
			res.Warnings = append(res.Warnings, "transaction "+res.Txn+" was rolled back: the files are as they were")
		}
	}
	return res
}

// A writeError carries to [Failure] what a failed write has to report besides its refusals.
type writeError struct {
	error
	txn        string
	rolledBack bool
	warnings   []string
	review     Review
}

func (e *writeError) Unwrap() error { return e.error }

// result describes plan. An empty plan is already applied, whatever the status given.
func (w *Workspace) result(meta *writeMeta, plan *tree.Plan, status Status) *Result {
	if plan.Empty() {
		status = StatusAlreadyApplied
	}
	res := &Result{Status: status, Reverts: txnID(meta.reverts), Warnings: append([]string{}, plan.Warnings...), Review: meta.review}
	res.Files = fileResults(plan.Changes, resultDiffBytes)
	for _, f := range res.Files {
		res.Additions, res.Removals = res.Additions+f.Additions, res.Removals+f.Removals
		for _, placed := range f.Edits {
			res.MatchQuality = max(res.MatchQuality, placed.Rung)
		}
	}
	return res
}
