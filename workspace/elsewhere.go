package workspace

import (
	"context"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/txn"
)

// lookElsewhere names in r another file that holds e.Old, which f does not.
func (w *Workspace) lookElsewhere(_ context.Context, _ *txn.File, _ edit.Edit, _ *edit.Refusal) {}
