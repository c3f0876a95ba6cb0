package workspace

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/journal"
)

// writeOps is the write of every verb whose request comes to operations.
func (w *Workspace) writeOps(ctx context.Context, meta *writeMeta, ops []edit.Op, choices ...Choice) (*Result, error) {
	met := map[*edit.Refusal]string{}
	res, err := w.write(ctx, meta, func(d *draft.Draft) error {
		if len(ops) == 0 {
			return edit.Refuse(edit.Malformed, "files: the request has no operation")
		}
		for _, c := range choices {
			chosen, err := c.inDraft()
			if err != nil {
				return err
			}
			d.Choose(c.Op, c.Edit, chosen)
		}
		if meta.fingerprint = d.Fingerprint(ops); meta.fingerprint != "" {
			if entry := w.madeBy(ctx, d, meta.fingerprint, ops); entry != nil {
				return skipAll(d, entry)
			}
		}
		err := d.ApplyAll(ops)
		for _, miss := range d.Misses() {
			if len(miss.Refusal.Candidates) > 0 {
				met[miss.Refusal] = miss.File.Text
			}
		}
		return err
	})
	if err != nil {
		return nil, &refusedEdits{err, met}
	}
	return res, nil
}

// resendDepth is how many transactions back a request is known again. A resend follows closely.
const resendDepth = 16

// madeBy returns the transaction that made this very request, if its files are as it left them.
func (w *Workspace) madeBy(ctx context.Context, d *draft.Draft, fingerprint edit.Digest, ops []edit.Op) *journal.Entry {
	if !w.journal.Exists() {
		return nil
	}
	var entries []*journal.Entry
	// A ledger that cannot be read is only evidence less.
	_ = w.journal.View(ctx, func(tx *journal.Tx) (err error) {
		entries, err = tx.Entries(journal.Filter{Status: string(journal.Applied), Root: w.root, Limit: resendDepth})
		return err
	})
	for _, entry := range entries {
		var detail struct {
			Fingerprint edit.Digest `json:"request_sha256"`
		}
		if json.Unmarshal(entry.Detail, &detail) != nil || detail.Fingerprint != fingerprint {
			continue
		}
		written := map[string]bool{}
		changed := slices.ContainsFunc(entry.Files, func(f journal.File) bool {
			now, _ := d.Stat(f.Path) // what cannot be read is no file
			written[f.Path] = true
			return !f.Derived && now.SHA256 != f.After
		})
		if !changed && !d.Reaches(ops, written) {
			return entry
		}
	}
	return nil
}

func skipAll(d *draft.Draft, entry *journal.Entry) error {
	d.Warn("transaction %d made this change, and the files have not changed since; to make it again, send it with force", entry.ID)
	var errs []error
	for _, f := range entry.Files {
		if f.After != "" && !f.Derived {
			errs = append(errs, d.Splice(f.Path, nil))
		}
	}
	return errors.Join(errs...)
}
