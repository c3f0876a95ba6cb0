package journal

import (
	"database/sql"
	"time"

	"github.com/darn/darn/edit"
)

// PutReading keeps the content that a caller was shown at path, for a while, unless path is forgotten.
func (tx *Tx) PutReading(path string, digest edit.Digest, data []byte) error {
	if forgotten, err := tx.IsForgotten(path); forgotten || err != nil {
		return err
	}
	if err := tx.PutImage(digest, data); err != nil {
		return err
	}
	_, err := tx.exec("INSERT OR REPLACE INTO readings VALUES (?, ?, ?)", path, string(digest), time.Now().UnixMicro())
	return err
}

// Version returns the content with the given digest, which may be cut short, if path was
// read or written with it and it is still kept. Knowing the digest of another file,
// which may be one that must not be seen, gets nothing.
func (tx *Tx) Version(path string, given edit.Digest) (data []byte, found bool, err error) {
	var digest edit.Digest
	// No digit of a digest sorts after "g".
	known, err := tx.one(`SELECT digest FROM readings WHERE path = ?1 AND digest BETWEEN ?2 AND ?2 || 'g'
		UNION ALL SELECT * FROM (SELECT iif(after BETWEEN ?2 AND ?2 || 'g', after, before) FROM files
			WHERE path = ?1 AND (after BETWEEN ?2 AND ?2 || 'g' OR before BETWEEN ?2 AND ?2 || 'g') ORDER BY entry DESC LIMIT 1)
		LIMIT 1`, []any{path, string(given)}, &digest)
	if !known || err != nil || !given.Names(digest) {
		return nil, false, err
	}
	return tx.Image(digest)
}

// A Mention is a reading of a path, which has only After, or a write of it.
type Mention struct {
	Entry         int64
	Status        Status
	Before, After edit.Digest
	// Stands says that it is a write which was not undone, and is no undo.
	Stands bool
}

// Trail returns the last readings and the last writes of a path in a root, at
// most limit of each, newest first. Writes that darn only observed are among them.
func (tx *Tx) Trail(root, path string, limit int) (trail []Mention, err error) {
	const query = `SELECT * FROM (SELECT time, 0, '', '', digest, 0 FROM readings WHERE path = ?1 ORDER BY time DESC LIMIT ?3)
		UNION ALL SELECT * FROM (SELECT time, id, status, before, after, reverted_by = 0 AND verb <> 'undo' FROM files JOIN entries ON id = entry
			WHERE path = ?1 AND root IN ('', ?2) AND status IN ('applied', 'observed') ORDER BY entry DESC LIMIT ?3)
		ORDER BY 1 DESC`
	err = tx.each(query, []any{path, root, limit}, func(rows *sql.Rows) error {
		var m Mention
		err := scan(rows, new(int64), &m.Entry, &m.Status, &m.Before, &m.After, &m.Stands)
		trail = append(trail, m)
		return err
	})
	return trail, err
}
