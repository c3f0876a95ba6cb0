package workspace

import (
	"context"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/ladder"
	"github.com/darn/darn/txn"
)

// draftEdit makes e in d. An edit that fits nowhere is already applied if the
// ledger shows that it made the file what it is: the text alone cannot show that
// of a short change or of a removal.
func (w *Workspace) draftEdit(ctx context.Context, d *draft.Draft, e FileEdit) error {
	refused := d.ApplyAll([]edit.Op{e.op()})
	if !refuse.Has(refused, edit.NoMatch) || e.Start != nil {
		return refused
	}
	f, err := d.Read(e.Path, e.Encoding)
	if err != nil {
		return refused
	}
	id, earlier := w.previousVersion(ctx, f, e.Encoding)
	if earlier == nil {
		return refused
	}
	if e.Strict {
		e.MaxRung = edit.Exact
	}
	resolved, err := ladder.Resolve(ladder.NewText(f.Path, earlier.Text), e.Edit, ladder.Scope{})
	if err != nil {
		return refused
	}
	if edited, err := edit.Apply(earlier.Text, resolved.Splices); err != nil || edited != f.Text {
		return refused
	}
	d.Warn("transaction %d made this change, and %s has not changed since", id, f.Path)
	placed := make([]txn.Placed, len(resolved.Matches))
	for i, m := range resolved.Matches {
		placed[i] = txn.Placed{Match: m, AlreadyApplied: true}
	}
	return d.Splice(e.Path, nil, placed...)
}

// previousVersion returns the last transaction of f and the text that it found,
// if f is as it left it. A ledger that cannot be read is only evidence less.
func (w *Workspace) previousVersion(ctx context.Context, f *draft.File, encoding string) (id int64, earlier *textfile.File) {
	entry := w.history.At(ctx).LastWrite(f.Path)
	if entry == nil || 2*len(f.Data) > blameBytes {
		return 0, nil
	}
	file := fileOf(entry, f.Path)
	if file.After != f.SHA256() || file.Before == "" || file.Before == file.After {
		return 0, nil
	}
	if data, err := w.image(ctx, file.Before); err == nil {
		earlier, _ = textfile.Decode(data, encoding)
	}
	return entry.ID, earlier
}
