package workspace

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/darn/darn/journal"
)

// maxNoteBytes bounds an intent or a message in the ledger, which keeps them for years.
const maxNoteBytes = 4 << 10

// newEntry returns a ledger entry of this workspace.
func (w *Workspace) newEntry(verb, intent string) journal.Entry {
	e := journal.Entry{Verb: verb, Intent: clipNote(intent), Session: w.session}
	if filepath.Dir(w.stateDir) != w.root {
		e.Root = w.root
	}
	return e
}

func clipNote(text string) string {
	return strings.ToValidUTF8(text[:min(len(text), maxNoteBytes)], "")
}

// note adds to the ledger an entry that changes no file, even if ctx is done.
func (w *Workspace) note(ctx context.Context, e *journal.Entry) error {
	e.Message = clipNote(e.Message)
	return w.journal.Jot(context.WithoutCancel(ctx), func(tx *journal.Tx) error {
		if err := tx.Append(e); err != nil {
			return err
		}
		return tx.MarkReverted(e)
	})
}
