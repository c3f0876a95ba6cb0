package workspace

import (
	"context"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/ladder"
	"github.com/darn/darn/txn"
)

type scopeState struct{}

// scope turns e.Within and e.Anchor, of which at least one is set, into lines of f.
func (w *Workspace) scope(_ context.Context, _ *txn.File, _ edit.Edit) (ladder.Scope, error) {
	return ladder.Scope{}, edit.Refuse(edit.Unsupported, "within and anchor are not available")
}

// nameCandidates gives each candidate of r, which are lines of f, its enclosing symbol.
func (w *Workspace) nameCandidates(_ *txn.File, _ *edit.Refusal) {}
