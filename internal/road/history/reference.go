package history

import (
	"cmp"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/internal/road/shown"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/journal"
)

// Version returns the text that f had with a digest, if the client was shown it, or the journal or git keeps it.
func (p *Past) Version(f *draft.File, digest edit.Digest) (string, bool) {
	h := &file{Past: p, now: f, path: cmp.Or(f.From, f.Path)}
	if text, ok := shown.From(p.ctx).Text(h.path, digest); ok {
		return text, true
	}
	if text, ok := h.text(digest, new(edit.MaxFileBytes)); ok {
		return text, true
	}
	for _, data := range p.git.Of(tree.Roots{p.root}.Abs(h.path)) {
		if digest.Names(edit.Sum(data)) {
			return decodeAs(f, data)
		}
	}
	return "", false
}

// Shown returns what the client of this request was shown of f, and wrote.
func (p *Past) Shown(f *draft.File) []shown.Event {
	return shown.From(p.ctx).Events(cmp.Or(f.From, f.Path))
}

// LastRead returns the version of f that anyone last read, unless the request is from a client whose own reads are known.
func (p *Past) LastRead(f *draft.File) (digest edit.Digest) {
	if shown.From(p.ctx) != nil {
		return ""
	}
	p.view(func(tx *journal.Tx) error {
		trail, err := tx.Trail(p.root, cmp.Or(f.From, f.Path), 1)
		for _, m := range trail {
			if m.Entry == 0 {
				digest = m.After
			}
		}
		return err
	})
	return digest
}
