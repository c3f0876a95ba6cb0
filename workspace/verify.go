package workspace

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/journal"
)

// A VerifyResult says what was found sound.
type VerifyResult struct {
	Status Status `json:"status"`
	// Transactions were replayed, and Expired could not be. Images counts the hashes that were checked.
	Transactions int `json:"transactions"`
	Expired      int `json:"expired"`
	Images       int `json:"images"`
	// Warnings name the files that something other than darn has changed. That is no fault.
	Warnings []string `json:"warnings"`
}

// Verify checks the database, and replays the retained transactions in order:
// it rebuilds each image from what is stored and checks its hash. Damage is an
// error with the code [edit.StateDamaged], which names each transaction that it affects.
func (w *Workspace) Verify(ctx context.Context) (_ *VerifyResult, err error) {
	d := w.recovered(ctx, draft.Options{})
	defer d.tell(&err)
	v := &verifier{
		res:   &VerifyResult{Status: StatusOK, Warnings: d.Warnings()},
		sound: map[edit.Digest]bool{}, last: map[string]journal.File{}, outside: map[string]int{},
	}
	err = w.journal.View(ctx, func(tx *journal.Tx) error {
		if err := tx.Check(); err != nil {
			return err
		}
		entries, err := tx.Entries(journal.Filter{Status: string(journal.Applied), Root: w.root})
		for _, e := range slices.Backward(entries) {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			v.replay(tx, e, w.stateDir)
		}
		return err
	})
	if err = errors.Join(append(v.errs, err)...); err != nil {
		return nil, err
	}
	for _, path := range slices.Sorted(maps.Keys(v.last)) {
		// A draft of its own for each file holds one file in memory at a time.
		now, err := w.quietDraft().Stat(path)
		if err == nil && now.SHA256 != v.last[path].After && v.last[path].AfterMode.IsRegular() {
			v.outside[path]++
		}
		if count := v.outside[path]; count > 0 {
			v.res.Warnings = append(v.res.Warnings, fmt.Sprintf("%s has changes that were made outside darn (%d)", path, count))
		}
	}
	v.res.Images = len(v.sound)
	return v.res, nil
}

type verifier struct {
	res   *VerifyResult
	errs  []error
	sound map[edit.Digest]bool
	// last is each path's latest recorded change, and outside counts the gaps between those.
	last    map[string]journal.File
	outside map[string]int
}

func (v *verifier) replay(tx *journal.Tx, e *journal.Entry, stateDir string) {
	if e.Expired {
		v.res.Expired++
	} else {
		v.res.Transactions++
	}
	for _, f := range e.Files {
		if previous, known := v.last[f.Path]; known && previous.After != f.Before {
			v.outside[f.Path]++
		}
		v.last[f.Path] = f
		for _, digest := range [...]edit.Digest{f.Before, f.After} {
			if e.Expired || digest == "" {
				continue
			}
			if _, checked := v.sound[digest]; !checked {
				_, v.sound[digest], _ = tx.Image(digest)
			}
			if !v.sound[digest] {
				r := edit.Refuse(edit.StateDamaged, "transaction %d: the image %.12s is missing or does not match its hash, so it cannot be undone; "+
					"your files are not affected, and moving or deleting %s starts afresh", e.ID, digest, stateDir)
				r.Path = f.Path
				v.errs = append(v.errs, r)
			}
		}
	}
}
