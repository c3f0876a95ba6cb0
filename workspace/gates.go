package workspace

import (
	"context"

	"github.com/darn/darn/txn"
)

// Review is what previews, approval and gates add to a [Result].
type Review struct{}

// A reviewMeta is the state of one write's review.
type reviewMeta struct {
	// review goes into the write's result and its ledger entry, whether it succeeds or fails.
	review Review
}

// checks returns what is to run inside the commit of plan.
func (w *Workspace) checks(context.Context, *writeMeta, *txn.Plan) (txn.Checks, error) {
	return txn.Checks{}, nil
}
