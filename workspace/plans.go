package workspace

import (
	"context"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/txn"
)

// overlay lays the stored plan with the given id over d.
func (w *Workspace) overlay(_ context.Context, _ *txn.Draft, plan string) error {
	return edit.Refuse(edit.NotFound, "there is no plan %q", plan)
}
