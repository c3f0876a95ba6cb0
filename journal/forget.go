package journal

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"os"
	"time"

	"github.com/darn/darn/edit"
)

const forgottenSchema = `
CREATE TABLE forgotten (path TEXT PRIMARY KEY) WITHOUT ROWID;`

// IsForgotten reports whether [Journal.Forget] was given path, or a folder above it.
func (tx *Tx) IsForgotten(path string) (bool, error) {
	return tx.one("SELECT 1 FROM forgotten WHERE ?1 = path OR (?1 > path || '/' AND ?1 < path || '0') LIMIT 1", []any{path}, new(int))
}

// SetForgotten starts or ends the rule that no content of path is kept, and reports whether that changed it. It removes nothing.
func (tx *Tx) SetForgotten(path string, forgotten bool) (bool, error) {
	query := "DELETE FROM forgotten WHERE path = ?"
	if forgotten {
		query = "INSERT OR IGNORE INTO forgotten VALUES (?)"
	}
	changed, err := tx.exec(query, path)
	return changed > 0, err
}

// Forgotten lists what was given to [Journal.Forget].
func (tx *Tx) Forgotten() ([]string, error) {
	return tx.strings("SELECT path FROM forgotten ORDER BY 1")
}

func (tx *Tx) mayKeep(path string) error {
	if forgotten, err := tx.IsForgotten(path); !forgotten {
		return err
	}
	return &edit.Refusal{
		Code: edit.Denied, Path: path, Message: "this needs a copy of the file, and `darn gc --forget` has ruled that out",
		Next: "Edit the file directly, or ask the user to run `darn gc --remember` on it.",
	}
}

// Forget removes every version of the files or folders at paths, also under the names that they were
// moved from or to, and then collects, so that no byte of them is left in the database or its log.
// The other files of their transactions can still be undone. Nothing of them is kept from then on.
//
// It returns the paths that had content, and the twins: other files of which some version was the
// same, and is gone too. A dry run changes nothing.
func (j *Journal) Forget(ctx context.Context, dryRun bool, paths ...string) (c Collection, held, twins []string, err error) {
	if dryRun && !j.Exists() {
		return c, nil, nil, nil
	}
	rehearsed := errors.New("roll back")
	err = j.Update(ctx, func(tx *Tx) error {
		images, bytes, err := tx.imageTotals()
		if err == nil {
			held, twins, err = tx.forgetPaths(paths)
		}
		if err == nil {
			c, err = tx.collect(time.Now(), MaxImageBytes)
		}
		if c.RemovedImages, c.FreedBytes = images-c.KeptImages, max(0, bytes-c.KeptBytes); dryRun {
			return cmp.Or(err, rehearsed)
		}
		return err
	})
	if errors.Is(err, rehearsed) {
		return c, held, twins, nil
	} else if err == nil {
		_, err = j.Collect(ctx)
	}
	if log, missing := os.Stat(j.file() + "-wal"); err == nil && missing == nil && log.Size() > 0 {
		err = edit.Refuse(edit.Locked, "another process is using %s, whose log may still hold the content: end that process, and run this again", j.file())
	}
	return c, held, twins, err
}

// mentions selects the path and the digest of each version that the state knows.
const mentions = `SELECT path, before AS digest FROM files UNION ALL SELECT path, after FROM files
	UNION ALL SELECT path, digest FROM readings UNION ALL SELECT path, digest FROM copies UNION ALL SELECT path, image FROM anchors
	UNION ALL SELECT path, before FROM plan_files UNION ALL SELECT path, after FROM plan_files`

// markDoomed fills two temporary tables: with the names of the paths in named, and with their content.
// An empty file is no secret, and would take every other empty file with it.
const markDoomed = `
WITH RECURSIVE
	moves (a, b) AS (SELECT path, moved_from FROM files WHERE moved_from <> '' UNION SELECT moved_from, path FROM files WHERE moved_from <> ''),
	names (path) AS (
		SELECT m.path FROM (` + mentions + `) m JOIN named n ON m.path = n.path OR (m.path > n.path || '/' AND m.path < n.path || '0')
		UNION SELECT b FROM moves JOIN names ON a = path)
INSERT INTO doomed_paths SELECT path FROM names;
INSERT INTO doomed SELECT DISTINCT digest FROM (` + mentions + `) WHERE path IN doomed_paths
	AND digest NOT IN ('', 'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855')`

const doomedFiles = `(path IN doomed_paths OR before IN doomed OR after IN doomed)`

// removeDoomed also clears the free text of each entry, which may quote a file, and the diffs that a key would replay.
const removeDoomed = `
INSERT OR IGNORE INTO forgotten SELECT path FROM doomed_paths d
	WHERE NOT EXISTS (SELECT 1 FROM forgotten f WHERE d.path > f.path || '/' AND d.path < f.path || '0');
UPDATE keys SET result = CAST(json_set(json_remove(CAST(result AS TEXT), '$.files', '$.gates', '$.diagnostics'), '$.warnings', json('[]')) AS BLOB)
	WHERE EXISTS (SELECT 1 FROM json_each(CAST(result AS TEXT), '$.files')
		WHERE value ->> 'path' IN doomed_paths OR value ->> 'sha256' IN doomed OR value ->> 'base_sha256' IN doomed);
UPDATE entries SET message = '', intent = '', detail = '' WHERE id IN (SELECT entry FROM files WHERE ` + doomedFiles + `);
UPDATE files SET before = '', after = '', before_mode = 0, after_mode = 0, moved_from = '', derived = 0 WHERE ` + doomedFiles + `;
DELETE FROM readings WHERE path IN doomed_paths OR digest IN doomed;
DELETE FROM copies WHERE path IN doomed_paths OR digest IN doomed;
DELETE FROM anchors WHERE path IN doomed_paths OR image IN doomed;
DELETE FROM plans WHERE id IN (SELECT plan FROM plan_files WHERE ` + doomedFiles + `);
DELETE FROM tokens WHERE plan IN (SELECT plan FROM plan_files WHERE ` + doomedFiles + `);
DELETE FROM plan_files WHERE plan NOT IN (SELECT id FROM plans);
DELETE FROM chunks WHERE id / 256 IN (SELECT id FROM images WHERE digest IN doomed);
DELETE FROM images WHERE digest IN doomed;
DROP TABLE named; DROP TABLE doomed_paths; DROP TABLE doomed`

func (tx *Tx) forgetPaths(paths []string) (held, twins []string, err error) {
	err = tx.db.script(tx.ctx, `CREATE TEMP TABLE named (path TEXT); CREATE TEMP TABLE doomed_paths (path TEXT PRIMARY KEY);
		CREATE TEMP TABLE doomed (digest TEXT PRIMARY KEY)`)
	for _, path := range paths {
		if err == nil {
			_, err = tx.exec("INSERT INTO named VALUES (?)", path)
		}
		if err == nil {
			_, err = tx.SetForgotten(path, true)
		}
	}
	if err == nil {
		err = tx.db.script(tx.ctx, markDoomed)
	}
	if err != nil {
		return nil, nil, err
	}
	unfinished, err := tx.strings("SELECT id FROM entries JOIN files ON entry = id WHERE status = 'pending' AND " + doomedFiles)
	if len(unfinished) > 0 {
		return nil, nil, edit.Refuse(edit.Locked, "transaction %s is writing the file: wait for it, or run `darn recover`, and try again", unfinished[0])
	}
	const having = "SELECT DISTINCT path FROM (" + mentions + ") WHERE digest IN doomed AND path "
	if err == nil {
		held, err = tx.strings(having + "IN doomed_paths ORDER BY 1")
	}
	if err == nil {
		twins, err = tx.strings(having + "NOT IN doomed_paths ORDER BY 1")
	}
	if err == nil {
		err = tx.detachDeltas()
	}
	if err == nil {
		err = tx.db.script(tx.ctx, removeDoomed)
	}
	return held, twins, err
}

// detachDeltas stores whole each image that stays, and is a delta on one that goes.
func (tx *Tx) detachDeltas() error {
	digests, err := tx.strings("SELECT digest FROM images WHERE digest NOT IN doomed AND base IN (SELECT id FROM images WHERE digest IN doomed)")
	for _, digest := range digests {
		data, _, err := tx.Image(edit.Digest(digest))
		if err != nil {
			return err
		}
		old, _, err := tx.imageRow(edit.Digest(digest))
		if err != nil {
			return err
		}
		// The old row stays for the sweep, under a name that nothing refers to.
		if _, err := tx.exec("UPDATE images SET digest = '-' || id WHERE id = ?", old.id); err != nil {
			return err
		}
		whole, err := tx.putImage(edit.Digest(digest), data, imageRow{}, nil)
		if err != nil {
			return err
		}
		if _, err := tx.exec("UPDATE images SET base = ? WHERE base = ?", whole.id, old.id); err != nil {
			return err
		}
	}
	return err
}

// strings returns the only column of a query.
func (tx *Tx) strings(query string) (column []string, err error) {
	err = tx.each(query, nil, func(rows *sql.Rows) error {
		var value string
		err := scan(rows, &value)
		column = append(column, value)
		return err
	})
	return column, err
}
