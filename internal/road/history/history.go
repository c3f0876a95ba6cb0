// Package history tells the engine what is known of a file's past, from the
// journal and from git. Nothing is loaded until it is asked for, and what
// cannot be read is only evidence less.
package history

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"path/filepath"
	"sync"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/internal/road/repo"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/journal"
)

// One pass over a history yields at most so many versions from the journal, so
// many writes, and so many bytes. An agent seldom quotes anything older.
const (
	maxVersions = 6
	maxWrites   = 12
	maxBytes    = 32 << 20
)

// Observed is the status of a ledger entry for a write that another tool made. It cannot be undone.
const Observed journal.Status = "observed"

// A Book is the past of one workspace. It is safe for concurrent use.
type Book struct {
	journal *journal.Journal
	root    string
	git     *repo.Versions
	images  cache
}

// New returns the book of the workspace at root.
func New(j *journal.Journal, root string) *Book {
	return &Book{journal: j, root: root, git: repo.NewVersions(root)}
}

// A Past is a [Book] for the time of one request. It is a [draft.Past].
type Past struct {
	*Book
	ctx context.Context
}

// At returns the book for the request that has ctx.
func (b *Book) At(ctx context.Context) *Past { return &Past{b, ctx} }

// Blob returns git's blob with an abbreviated id.
func (b *Book) Blob(id string) ([]byte, bool) { return repo.Blob(b.root, id) }

func (p *Past) view(read func(*journal.Tx) error) {
	if p.journal.Exists() {
		_ = p.journal.View(p.ctx, read)
	}
}

// LastWrite returns the last transaction that named path, or nil.
func (p *Past) LastWrite(path string) (entry *journal.Entry) {
	p.view(func(tx *journal.Tx) error {
		entries, err := tx.Entries(journal.Filter{Path: path, Status: string(journal.Applied), Root: p.root, Limit: 1})
		if len(entries) > 0 {
			entry = entries[0]
		}
		return err
	})
	return entry
}

// Of returns the history of f.
func (p *Past) Of(f *draft.File, expected edit.Digest) engine.History {
	h := &file{Past: p, now: f, path: cmp.Or(f.From, f.Path), expected: expected}
	h.trail = sync.OnceValue(func() (trail []journal.Mention) {
		p.view(func(tx *journal.Tx) (err error) {
			trail, err = tx.Trail(p.root, h.path, maxWrites)
			return err
		})
		return trail
	})
	return h
}

// A file is the [engine.History] of one path.
type file struct {
	*Past
	now      *draft.File
	path     string
	expected edit.Digest
	trail    func() []journal.Mention
}

// Versions yields what the author was shown or wrote, newest first, and then what git has.
func (h *file) Versions() iter.Seq[engine.Version] {
	return func(yield func(engine.Version) bool) {
		room, listed := maxBytes, map[edit.Digest]bool{"": true}
		offer := func(digest edit.Digest, name string) bool {
			if listed[digest] || len(listed) > maxVersions {
				return true
			}
			listed[digest] = true
			text, ok := h.text(digest, &room)
			return !ok || yield(engine.Version{Text: text, Name: name, Seen: true})
		}
		if !offer(h.expected, "the version that expected_sha256 names") {
			return
		}
		for _, m := range h.trail() {
			name := "the version that was read"
			if m.Entry != 0 {
				name = "the result of " + writer(m)
			}
			if !offer(m.After, name) {
				return
			}
		}
		for name, data := range h.git.Of(tree.Roots{h.root}.Abs(h.path)) {
			if text, ok := decodeAs(h.now, data); ok && !yield(engine.Version{Text: text, Name: name}) {
				return
			}
		}
	}
}

// Writes yields the changes that stand, newest first. An undo is none: it only ends one.
func (h *file) Writes() iter.Seq[engine.Write] {
	return func(yield func(engine.Write) bool) {
		room := maxBytes
		for _, m := range h.trail() {
			if !m.Stands || m.Before == m.After {
				continue
			}
			after, hasAfter := h.text(m.After, &room)
			before, hasBefore := h.text(m.Before, &room)
			if hasAfter && hasBefore && !yield(engine.Write{Before: before, After: after, Name: writer(m)}) {
				return
			}
		}
	}
}

func writer(m journal.Mention) string {
	if m.Status == Observed {
		return "an earlier edit"
	}
	return fmt.Sprint("transaction ", m.Entry)
}

// text returns a version of the file, if it is kept and there is room for one more.
func (h *file) text(digest edit.Digest, room *int) (string, bool) {
	if *room -= len(h.now.Data); digest == "" || *room < 0 {
		return "", false
	}
	key := version{h.path, digest, h.now.Encoding}
	if digest == h.now.SHA256() {
		h.images.put(key, h.now.Text) // the next edit would rebuild it from deltas
		return h.now.Text, true
	}
	text, ok := h.images.get(key)
	if !ok {
		h.view(func(tx *journal.Tx) error {
			data, found, err := tx.Version(h.path, digest)
			if text, ok = decodeAs(h.now, data); !found {
				ok = false
			}
			return err
		})
	}
	if ok {
		h.images.put(key, text)
	}
	return text, ok
}

// decodeAs decodes an earlier content of f. A legacy file must be read the same way both times.
func decodeAs(f *draft.File, data []byte) (string, bool) {
	encoding := f.Encoding
	if encoding == textfile.Legacy || encoding == textfile.UTF8 {
		encoding = ""
	}
	decoded, err := textfile.Decode(data, encoding)
	if err != nil {
		return "", false
	}
	return decoded.Text, true
}

// LedgerRoot returns the root as entries and anchors hold it: empty if the state is inside it, so that the two can move.
func (b *Book) LedgerRoot() string {
	if filepath.Dir(b.journal.Dir()) == b.root {
		return ""
	}
	return b.root
}
