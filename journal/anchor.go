package journal

import (
	"database/sql"
	"time"

	"github.com/darn/darn/edit"
)

const anchorSchema = `
CREATE TABLE anchors (
	id         TEXT NOT NULL UNIQUE,
	label      TEXT NOT NULL,
	root       TEXT NOT NULL,
	path       TEXT NOT NULL,
	encoding   TEXT NOT NULL,
	image      TEXT NOT NULL,
	start_line INTEGER NOT NULL,
	end_line   INTEGER NOT NULL,
	entry      INTEGER NOT NULL,
	time       INTEGER NOT NULL
);`

// anchorPins selects the digests of the images that anchors need, which are never collected.
const anchorPins = `SELECT image FROM anchors`

// An Anchor is some lines of a file as it once was.
type Anchor struct {
	ID, Label string
	// Root is as in an [Entry].
	Root           string
	Path, Encoding string
	// Image is the file's content at the time, which is kept as long as the anchor.
	Image              edit.Digest
	StartLine, EndLine int
	// Entry is the newest id that the ledger had then.
	Entry int64
	Time  time.Time
}

// PutAnchor stores a with the content of its image, and sets its Entry and
// Time. It reports false, and stores no anchor, if a.ID is taken.
func (tx *Tx) PutAnchor(a *Anchor, data []byte) (bool, error) {
	if err := tx.mayKeep(a.Path); err != nil {
		return false, err
	}
	a.Time = time.Now().UTC().Truncate(time.Microsecond)
	if _, err := tx.one("SELECT coalesce(max(id), 0) FROM entries", nil, &a.Entry); err != nil {
		return false, err
	}
	if err := tx.PutImage(a.Image, data); err != nil {
		return false, err
	}
	added, err := tx.exec("INSERT OR IGNORE INTO anchors VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
		a.ID, a.Label, a.Root, a.Path, a.Encoding, string(a.Image), a.StartLine, a.EndLine, a.Entry, a.Time.UnixMicro())
	return added > 0, err
}

// Anchors returns, oldest first, the anchors of a root that have name as their
// id or label. An empty name picks all.
func (tx *Tx) Anchors(root, name string) (anchors []Anchor, err error) {
	const query = `SELECT id, label, root, path, encoding, image, start_line, end_line, entry, time
		FROM anchors WHERE (?1 = '' OR root IN ('', ?1)) AND ?2 IN ('', id, label) ORDER BY rowid`
	err = tx.each(query, []any{root, name}, func(rows *sql.Rows) error {
		var a Anchor
		var micros int64
		err := scan(rows, &a.ID, &a.Label, &a.Root, &a.Path, &a.Encoding, &a.Image, &a.StartLine, &a.EndLine, &a.Entry, &micros)
		a.Time = time.UnixMicro(micros).UTC()
		anchors = append(anchors, a)
		return err
	})
	return anchors, err
}

// DeleteAnchor removes an anchor, if it is there.
func (tx *Tx) DeleteAnchor(id string) error {
	_, err := tx.exec("DELETE FROM anchors WHERE id = ?", id)
	return err
}

// AnchorFile returns the content that a recorded, and the path to which later
// transactions have moved that file.
func (tx *Tx) AnchorFile(a Anchor) (recorded []byte, path string, err error) {
	recorded, found, err := tx.Image(a.Image)
	if err == nil && !found {
		err = damage("the image of anchor " + a.ID + " is missing")
	}
	const nextMove = `SELECT entry, path FROM files JOIN entries ON id = entry
		WHERE entry > ? AND moved_from = ? AND status = 'applied' AND root = ? ORDER BY entry LIMIT 1`
	for found && err == nil {
		found, err = tx.one(nextMove, []any{a.Entry, a.Path, a.Root}, &a.Entry, &a.Path)
	}
	return recorded, a.Path, err
}
