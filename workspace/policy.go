package workspace

import (
	"context"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/txn"
)

type policyState struct{}

// loadPolicy runs at the end of Open, when the options are set and the roots are known.
func (w *Workspace) loadPolicy() error { return nil }

// guard is asked about every absolute path, as spelled and where it led.
func (w *Workspace) guard(_ string, _ txn.Access) error { return nil }

// approve is asked before each plan that would really be written.
func (w *Workspace) approve(context.Context, *writeMeta, *txn.Plan) error { return nil }

// audit is told how each write ended: with a result or with an error.
func (w *Workspace) audit(context.Context, *writeMeta, *Result, error) {}

// overlay lays the stored plan with the given id over d.
func (w *Workspace) overlay(_ context.Context, _ *txn.Draft, plan string) error {
	return edit.Refuse(edit.NotFound, "there is no plan %q", plan)
}
