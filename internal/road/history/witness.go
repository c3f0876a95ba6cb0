package history

import (
	"errors"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/journal"
)

// An Event is an agent's use of a file through its harness's own tools.
type Event struct {
	Path string
	// Text is what the agent was shown or has written. Nil means the file as it now is.
	Text []byte
	// Before is the content that a write replaced, and nil for a read.
	Before []byte
	// Redo, for a write whose Before is not known, makes it in an earlier text.
	Redo func(before string) (after string, ok bool)
}

// Complete gives e the texts of its write, if that fits the latest version of f other than the present one.
func (p *Past) Complete(e Event, f *draft.File) Event {
	if e.Redo != nil && f.Encoding == textfile.UTF8 {
		for v := range p.Of(f, "").Versions() {
			if v.Text == f.Text {
				continue
			}
			if after, ok := e.Redo(v.Text); ok && (v.Seen || after == f.Text) {
				e.Before, e.Text = []byte(v.Text), []byte(after)
			}
			break
		}
	}
	if e.Text == nil {
		e.Text = f.Data
	}
	return e
}

// Record keeps the texts of e, whose Path is spelled as results do, as versions.
// A write also goes into the ledger, as entry.
func Record(tx *journal.Tx, e Event, entry journal.Entry) error {
	if forgotten, err := tx.IsForgotten(e.Path); forgotten || err != nil {
		return err
	}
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
