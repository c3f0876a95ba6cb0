package workspace

import (
	"context"
	"fmt"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/internal/road/history"
	"github.com/darn/darn/internal/road/repo"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/journal"
)

// A DeltaRequest asks what changed in a file.
type DeltaRequest struct {
	Path string `json:"path"`
	// Since is a hash that a read or a write of this path returned.
	Since    edit.Digest `json:"since"`
	Encoding string      `json:"encoding,omitempty"`
	// MaxBytes bounds the result, as in a [ReadRequest].
	MaxBytes int `json:"max_bytes,omitempty"`
}

// Delta returns the diff from the content that had the given hash to the file as
// it is. If that content is not kept, it warns and returns a plain read.
func (w *Workspace) Delta(ctx context.Context, req DeltaRequest) (*ReadResult, error) {
	if req.Since == "" {
		return nil, edit.Refuse(edit.Malformed, "since is required: give the sha256 that a read or a write returned")
	}
	return w.read(ctx, ReadRequest{Path: req.Path, Since: req.Since, Encoding: req.Encoding, MaxBytes: req.MaxBytes}, true)
}

// smallDiffBytes is so little that a diff, which says more, is worth it even for a file that is shorter.
const smallDiffBytes = 80

// diffSince returns the diff that req asks for, unless res, the plain read, is shorter. If there is none, it warns why.
func (w *Workspace) diffSince(ctx context.Context, f *draft.File, req ReadRequest, res *ReadResult, always bool) (string, bool) {
	base, found := tree.Image{Data: f.Data, SHA256: req.Since}, req.Since.Names(f.SHA256())
	if !found {
		if err := w.journal.View(ctx, func(tx *journal.Tx) (err error) {
			base.Data, found, err = tx.Version(f.Path, req.Since)
			return err
		}); err != nil {
			res.warn("%v", err)
		}
	}
	if _, err := textfile.Decode(base.Data, req.Encoding); !found || err != nil {
		res.warn("the hash %.12s is unknown or has expired, so this is the file itself and not what changed", req.Since)
		return "", false
	}
	room := req.MaxBytes
	if room == 0 {
		room = 3 * edit.MaxFileBytes
	}
	change := fileResult(tree.Change{Path: f.Path, Encoding: req.Encoding, Before: base, After: tree.Image{Data: f.Data, SHA256: f.SHA256()}}, room)
	if change.DiffClipped {
		if always || res.NextOffset > 0 {
			res.warn("what changed since %.12s is more than a page, so this is the file itself", req.Since)
		}
		return "", false
	}
	return change.Diff, always || len(change.Diff) <= max(res.size(), smallDiffBytes) || res.NextOffset > 0
}

// remember keeps what an agent saw or wrote of the file at abs, as far as the state
// allows. What git ignores is often huge or secret, and is not kept.
func (w *Workspace) remember(ctx context.Context, abs string, e history.Event) {
	if repo.Ignored(w.root, abs) {
		return
	}
	// A read does not wait for another process's write.
	ctx, cancel := context.WithTimeout(ctx, briefPatience)
	defer cancel()
	e.Path = w.tree.Rel(abs)
	if w.journal.Jot(ctx, func(tx *journal.Tx) error { return history.Record(tx, e, w.newEntry("observe", "")) }) == nil {
		_ = w.journal.CollectIfDue(ctx)
	}
}

// Witness is for darn's own hooks. It keeps, as evidence for later edits, what an
// agent read or wrote with another tool, if [Workspace.Read] would keep that file.
func (w *Workspace) Witness(ctx context.Context, e history.Event) {
	if f, err := w.quietDraft().Read(e.Path, ""); err == nil {
		w.remember(ctx, f.Abs, w.history.At(ctx).Complete(e, f))
	}
}

// image returns content that a write returned the hash of.
func (w *Workspace) image(ctx context.Context, digest edit.Digest) (data []byte, err error) {
	var found bool
	err = w.journal.View(ctx, func(tx *journal.Tx) (err error) {
		data, found, err = tx.Image(digest)
		return err
	})
	if err == nil && !found {
		return nil, edit.Refuse(edit.NotFound, "the content with the hash %.12s is no longer kept", digest)
	}
	return data, err
}

// A refusal looks back over so many transactions of its file, and so many bytes of their images.
const (
	blameDepth = 12
	blameBytes = 32 << 20
)

// blame names in r the recent transaction that took e.Old out of f, if one did.
func (w *Workspace) blame(ctx context.Context, f *draft.File, e edit.Edit, r *edit.Refusal) {
	old := strings.TrimSpace(textfile.ToLF(e.Old))
	depth := min(blameDepth, blameBytes/(2*len(f.Data)+1))
	if old == "" || depth == 0 || !w.journal.Exists() {
		return
	}
	// Finding none only costs the refusal a detail.
	_ = w.journal.View(ctx, func(tx *journal.Tx) error {
		holds := func(digest edit.Digest) bool {
			data, _, _ := tx.Image(digest)
			decoded, err := textfile.Decode(data, "")
			return err == nil && strings.Contains(textfile.ToLF(decoded.Text), old)
		}
		entries, err := tx.Entries(journal.Filter{Path: f.Path, Status: string(journal.Applied), Root: w.root, Limit: depth})
		for _, entry := range entries {
			file := fileOf(entry, f.Path)
			if holds(file.After) {
				break
			}
			if holds(file.Before) {
				r.Message += fmt.Sprintf("; transaction %d changed these lines", entry.ID)
				break
			}
		}
		return err
	})
}

// fileOf returns what e records of path, which is nothing if it does not name it.
func fileOf(e *journal.Entry, path string) journal.File {
	for _, f := range e.Files {
		if f.Path == path {
			return f
		}
	}
	return journal.File{}
}
