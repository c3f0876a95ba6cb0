package journal

import (
	"database/sql"

	"github.com/darn/darn/edit"
)

// A snapshot is what the last checkpoint saw of a root: records that only
// checkpoints read, and copies of the files whose content git does not have.
const snapshotSchema = `
CREATE TABLE snapshots (root TEXT NOT NULL, name TEXT NOT NULL, data BLOB NOT NULL, UNIQUE (root, name));
CREATE TABLE copies (root TEXT NOT NULL, path TEXT NOT NULL, digest TEXT NOT NULL, PRIMARY KEY (root, path)) WITHOUT ROWID;`

// Snapshot returns, by name, the records of a root's last checkpoint: all, or the one with the given name.
func (tx *Tx) Snapshot(root, name string) (map[string][]byte, error) {
	records := map[string][]byte{}
	return records, tx.each("SELECT name, data FROM snapshots WHERE root = ?1 AND ?2 IN ('', name)", []any{root, name}, func(rows *sql.Rows) error {
		var name string
		var data []byte
		err := scan(rows, &name, &data)
		records[name] = data
		return err
	})
}

// PutSnapshot stores one record of a root's snapshot. Nil data removes it.
func (tx *Tx) PutSnapshot(root, name string, data []byte) (err error) {
	if data == nil {
		_, err = tx.exec("DELETE FROM snapshots WHERE root = ? AND name = ?", root, name)
	} else {
		_, err = tx.exec("INSERT INTO snapshots VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET data = excluded.data", root, name, data)
	}
	return err
}

// Copy returns the image that a root's snapshot has of path, or "".
func (tx *Tx) Copy(root, path string) (digest edit.Digest, err error) {
	_, err = tx.one("SELECT digest FROM copies WHERE root = ? AND path = ?", []any{root, path}, &digest)
	return digest, err
}

// PutCopy makes a stored image the snapshot's copy of path, which is never collected. The empty digest removes the copy.
func (tx *Tx) PutCopy(root, path string, digest edit.Digest) (err error) {
	if digest == "" {
		_, err = tx.exec("DELETE FROM copies WHERE root = ? AND path = ?", root, path)
	} else {
		_, err = tx.exec("INSERT OR REPLACE INTO copies VALUES (?, ?, ?)", root, path, string(digest))
	}
	return err
}
