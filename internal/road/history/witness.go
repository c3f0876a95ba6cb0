package history

import (
	"errors"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/journal"
)

// An Event is an agent's use of a file through its harness's own tools.
type Event struct {
	Path string
	// Text is what the agent was shown or has written. Nil means the file as it now is.
	Text []byte
	// Before is the content that a write replaced, and nil for a read.
	Before []byte
}

// Record keeps the texts of e, whose Path is spelled as results do, as versions.
// A write also goes into the ledger, as entry.
func Record(tx *journal.Tx, e Event, entry journal.Entry) error {
	f := journal.File{Path: e.Path, After: edit.Sum(e.Text)}
	if e.Before != nil {
		f.Before = edit.Sum(e.Before)
		entry.Status, entry.Files = Observed, []journal.File{f}
		// An image lasts as long as a reading of it.
		if err := errors.Join(tx.PutRevision(f.Before, e.Before, f.After, e.Text), tx.PutReading(e.Path, f.Before, e.Before), tx.Append(&entry)); err != nil {
			return err
		}
	}
	return tx.PutReading(e.Path, f.After, e.Text)
}
