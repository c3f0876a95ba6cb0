package workspace

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/commit"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/journal"
)

// maxKeyBytes is room for any UUID or hash, with a prefix.
const maxKeyBytes = 512

// A keyClaim is the right to write under an idempotency key. The zero claim is for a request without one.
type keyClaim struct {
	key     string
	request edit.Digest
	unlock  func()
}

// claimKey waits for any other request under the same key, and returns the
// recorded result if this request has been written before.
func (w *Workspace) claimKey(ctx context.Context, meta *writeMeta) (claim keyClaim, replay *Result, err error) {
	if claim.key = meta.IdempotencyKey; claim.key == "" {
		return claim, nil, nil
	}
	if len(claim.key) > maxKeyBytes {
		return claim, nil, edit.Refuse(edit.Malformed, "the idempotency key is longer than %d bytes", maxKeyBytes)
	}
	request, err := json.Marshal([]any{w.history.LedgerRoot(), meta.verb, meta.DryRun, meta.request})
	if err != nil {
		return claim, nil, err
	}
	claim.request = edit.Sum(request)
	if !meta.DryRun {
		if claim.unlock, err = commit.Exclusive(ctx, w.root, fmt.Sprintf("the idempotency key %q", claim.key)); err != nil {
			return claim, nil, err
		}
	}
	err = w.journal.View(ctx, func(tx *journal.Tx) error {
		receipt, found, err := tx.Receipt(claim.key)
		if found && err == nil {
			replay, err = w.replay(receipt, claim.request)
		}
		return err
	})
	return claim, replay, err
}

func (w *Workspace) replay(receipt journal.Receipt, request edit.Digest) (*Result, error) {
	res := &Result{}
	if json.Unmarshal(receipt.Result, res) != nil {
		return nil, edit.Refuse(edit.StateDamaged, "the result recorded under the key %q is damaged: use another key", receipt.Key)
	}
	if receipt.Request != request {
		r := edit.Refuse(edit.IdempotencyKeyReused, "the key %q belongs to transaction %s, which was a different request", receipt.Key, res.Txn)
		r.Next = "Use a new key for each new request."
		return nil, r
	}
	// The rules may have changed since the diffs were recorded.
	guard := w.audit.Guard(w.reloadPolicy())
	for _, f := range res.Files {
		if err := guard(w.tree.Abs(f.Path), tree.Read); err != nil {
			return nil, err
		}
	}
	res.IdempotentReplay = true
	return res, nil
}

func (c keyClaim) receipt(res *Result) *journal.Receipt {
	if c.key == "" {
		return nil
	}
	result, _ := json.Marshal(res) // plain data cannot fail
	return &journal.Receipt{Key: c.key, Request: c.request, Result: result}
}

func (c keyClaim) release() {
	if c.unlock != nil {
		c.unlock()
	}
}
