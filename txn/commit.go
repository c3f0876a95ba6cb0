package txn

import (
	"context"
	"os"
	"path/filepath"
)

// Checks run inside a commit, while only the plan's own files are locked. Each may be nil.
type Checks struct {
	// Before runs when the files are known to be as the plan found them, and nothing is written.
	Before func(context.Context) error
	// Derived are the files that Derive rewrites. They join the transaction, its rollback and its undo.
	Derived []string
	// Derive runs once the plan's files are written.
	Derive func(context.Context) error
	// After runs last. The transaction counts only if it returns nil.
	After func(context.Context) error
}

// Commit writes the plan.
func (p *Plan) Commit() error {
	for _, c := range p.Changes {
		if c.Changed() && !c.After.Exists() {
			if err := os.Remove(c.Abs); err != nil {
				return err
			}
		}
	}
	for _, f := range p.folders {
		if !f.made {
			_ = os.RemoveAll(f.abs)
		}
	}
	for _, c := range p.Changes {
		if !c.Changed() || !c.After.Exists() {
			continue
		}
		if err := os.MkdirAll(filepath.Dir(c.Abs), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(c.Abs, c.After.Data, c.After.Mode); err != nil {
			return err
		}
		if err := os.Chmod(c.Abs, c.After.Mode); err != nil {
			return err
		}
	}
	return nil
}
