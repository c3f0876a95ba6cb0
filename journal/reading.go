package journal

import (
	"time"

	"github.com/darn/darn/edit"
)

// PutReading keeps the content that a caller was shown at path, for a while.
func (tx *Tx) PutReading(path string, digest edit.Digest, data []byte) error {
	if err := tx.PutImage(digest, data); err != nil {
		return err
	}
	_, err := tx.exec("INSERT OR REPLACE INTO readings VALUES (?, ?, ?)", path, string(digest), time.Now().UnixMicro())
	return err
}

// Version returns the content with the given digest, if path was read or
// written with it and it is still kept. Knowing the digest of another file,
// which may be one that must not be seen, gets nothing.
func (tx *Tx) Version(path string, digest edit.Digest) (data []byte, found bool, err error) {
	var known bool
	_, err = tx.one(`SELECT EXISTS (SELECT 1 FROM readings WHERE path = ?1 AND digest = ?2)
		OR EXISTS (SELECT 1 FROM files WHERE path = ?1 AND ?2 IN (before, after) ORDER BY entry DESC)`, []any{path, string(digest)}, &known)
	if !known || err != nil {
		return nil, false, err
	}
	return tx.Image(digest)
}
