package journal

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"time"
)

const retentionSchema = `
CREATE TABLE readings (path TEXT NOT NULL, digest TEXT NOT NULL, time INTEGER NOT NULL, PRIMARY KEY (path, digest)) WITHOUT ROWID;
CREATE TABLE last_collection (time INTEGER NOT NULL, bytes INTEGER NOT NULL);
INSERT INTO last_collection VALUES (unixepoch() * 1000000, 0);`

// What a collection keeps.
const (
	// KeptVersions is how many transactions of each file can be undone.
	KeptVersions = 32
	// MaxImageBytes caps the images as they are stored. It holds several versions of the largest file.
	MaxImageBytes = 512 << 20

	// readingLife outlasts any session that could still hold the hash.
	readingLife = 7 * 24 * time.Hour
	// sessionLife is how long an agent's transactions are kept beyond KeptVersions: a session can be undone only whole.
	sessionLife = 7 * 24 * time.Hour
	// keyLife outlasts any retry.
	keyLife = 30 * 24 * time.Hour
	// keptEntries is years of busy use, in some tens of megabytes.
	keptEntries = 100_000
)

// When a collection is due: after so much growth, so that its cost is a small
// share of that of the writes, or after so long.
const (
	dueBytes = 32 << 20
	dueAfter = 7 * 24 * time.Hour
)

// A Collection says what [Journal.Collect] did.
type Collection struct {
	// Expired counts the transactions that can no longer be undone.
	Expired int64 `json:"expired"`
	// RemovedImages and FreedBytes are what went, KeptImages and KeptBytes what is left.
	RemovedImages int64 `json:"removed_images"`
	FreedBytes    int64 `json:"freed_bytes"`
	KeptImages    int64 `json:"kept_images"`
	KeptBytes     int64 `json:"kept_bytes"`
}

// Collect removes what need not be kept, and gives the space back to the filesystem.
func (j *Journal) Collect(ctx context.Context) (c Collection, err error) {
	if !j.Exists() {
		return c, nil
	}
	err = j.Update(ctx, func(tx *Tx) (err error) {
		c, err = tx.collect(time.Now(), MaxImageBytes)
		return err
	})
	j.mu.Lock()
	defer j.mu.Unlock()
	if err != nil || j.open == nil {
		return c, err
	}
	// The copy that VACUUM makes is as large as the state, and does not belong in memory.
	return c, j.explain(j.open.script(ctx, "PRAGMA temp_store = FILE; VACUUM; PRAGMA temp_store = MEMORY; PRAGMA wal_checkpoint(TRUNCATE)"))
}

// Collectable says what [Journal.Collect] would do, and changes nothing.
func (j *Journal) Collectable(ctx context.Context) (c Collection, err error) {
	if !j.Exists() {
		return c, nil
	}
	var collected bool
	err = j.Jot(ctx, func(tx *Tx) (err error) {
		c, err = tx.collect(time.Now(), MaxImageBytes)
		collected = err == nil
		return cmp.Or(err, errors.New("roll back"))
	})
	if collected {
		return c, nil
	}
	return c, err
}

// CollectIfDue collects when the state has grown or aged enough. The space is used again by later writes.
func (j *Journal) CollectIfDue(ctx context.Context) error {
	var due bool
	err := j.View(ctx, func(tx *Tx) error {
		var micros, then int64
		if _, err := tx.one("SELECT time, bytes FROM last_collection", nil, &micros, &then); err != nil {
			return err
		}
		now, err := tx.usedBytes()
		due = now-then > max(dueBytes, then/8) || time.Since(time.UnixMicro(micros)) > dueAfter
		return err
	})
	if err != nil || !due {
		return err
	}
	return j.Jot(ctx, func(tx *Tx) error {
		_, err := tx.collect(time.Now(), MaxImageBytes)
		return err
	})
}

func (tx *Tx) usedBytes() (int64, error) {
	var pages, free int64
	if _, err := tx.one("PRAGMA page_count", nil, &pages); err != nil {
		return 0, err
	}
	_, err := tx.one("PRAGMA freelist_count", nil, &free)
	const pageBytes = 4096 // SQLite's default, which darn leaves
	return (pages - free) * pageBytes, err
}

// neededImages selects the id of each image that something refers to, and of those that they are deltas on.
const neededImages = `
WITH RECURSIVE
	standing AS (SELECT before, after FROM entries JOIN files ON entry = id
		WHERE status IN ('pending', 'conflict') OR (status = 'applied' AND NOT expired)),
	needed (id) AS (
		SELECT id FROM images WHERE digest IN (
			SELECT before FROM standing UNION SELECT after FROM standing UNION SELECT digest FROM readings
			UNION SELECT * FROM (` + anchorPins + `) UNION SELECT * FROM (` + planPins + `)
			UNION SELECT digest FROM copies)
		UNION SELECT base FROM images JOIN needed USING (id))
SELECT id FROM needed`

func (tx *Tx) collect(now time.Time, maxBytes int64) (c Collection, err error) {
	images, bytes, err := tx.imageTotals()
	if err != nil {
		return c, err
	}
	// A transaction is kept whole while it is among the last of any of its files.
	c.Expired, err = tx.exec(`UPDATE entries SET expired = 1 WHERE status = 'applied' AND NOT expired
		AND NOT ((harness <> '' OR author = 'agent') AND time > ?) AND id NOT IN (
		SELECT entry FROM (SELECT entry, row_number() OVER (PARTITION BY root, path ORDER BY entry DESC) AS age
			FROM entries JOIN files ON entry = id WHERE status = 'applied' AND NOT expired) WHERE age <= ?)`,
		now.Add(-sessionLife).UnixMicro(), KeptVersions)
	if err == nil {
		err = tx.forget(now)
	}
	for shed := true; shed && err == nil; {
		if c.KeptImages, c.KeptBytes, err = tx.sweep(); err != nil || c.KeptBytes <= maxBytes {
			break
		}
		shed, err = tx.shed(&c)
	}
	if err != nil {
		return c, err
	}
	c.RemovedImages, c.FreedBytes = images-c.KeptImages, bytes-c.KeptBytes
	used, err := tx.usedBytes()
	if err == nil {
		_, err = tx.exec("UPDATE last_collection SET time = ?, bytes = ?", now.UnixMicro(), used)
	}
	return c, err
}

// forget removes old readings, keys and ledger entries.
func (tx *Tx) forget(now time.Time) error {
	const oldEntries = `SELECT id FROM entries WHERE id <= (SELECT max(id) FROM entries) - ?
		AND status NOT IN ('pending', 'conflict') AND (status <> 'applied' OR expired)`
	for _, step := range []struct {
		query string
		bound int64
	}{
		{"DELETE FROM readings WHERE time < ?", now.Add(-readingLife).UnixMicro()},
		{`DELETE FROM readings WHERE (path, digest) IN (SELECT path, digest FROM
			(SELECT path, digest, row_number() OVER (PARTITION BY path ORDER BY time DESC) AS age FROM readings) WHERE age > ?)`, KeptVersions},
		{"DELETE FROM keys WHERE time < ?", now.Add(-keyLife).UnixMicro()},
		{"DELETE FROM files WHERE entry IN (" + oldEntries + ")", keptEntries},
		{"DELETE FROM entries WHERE id IN (" + oldEntries + ")", keptEntries},
	} {
		if _, err := tx.exec(step.query, step.bound); err != nil {
			return err
		}
	}
	return nil
}

// sweep removes the images that are not needed, and totals the rest.
func (tx *Tx) sweep() (images, bytes int64, err error) {
	if _, err := tx.exec("DELETE FROM images WHERE id NOT IN (" + neededImages + ")"); err != nil {
		return 0, 0, err
	}
	if _, err := tx.exec("DELETE FROM chunks WHERE id / 256 NOT IN (SELECT id FROM images)"); err != nil {
		return 0, 0, err
	}
	return tx.imageTotals()
}

func (tx *Tx) imageTotals() (images, bytes int64, err error) {
	_, err = tx.one("SELECT count(*), coalesce(sum(stored), 0) FROM images", nil, &images, &bytes)
	return images, bytes, err
}

// shed lets go of the older half of the readings or, when none is left, of the
// oldest eighth of the transactions. It keeps the newest, and reports whether it let go of any.
func (tx *Tx) shed(c *Collection) (bool, error) {
	dropped, err := tx.exec(`DELETE FROM readings WHERE time <=
		(SELECT time FROM readings ORDER BY time LIMIT 1 OFFSET (SELECT count(*) / 2 FROM readings))`)
	if dropped > 0 || err != nil {
		return true, err
	}
	const kept = "FROM entries WHERE status = 'applied' AND NOT expired"
	dropped, err = tx.exec("UPDATE entries SET expired = 1 WHERE id IN (SELECT id " + kept +
		" ORDER BY id LIMIT (SELECT (count(*) + 6) / 8 " + kept + "))")
	c.Expired += dropped
	return dropped > 0, err
}

// Check has SQLite check the database's own structure.
func (tx *Tx) Check() error {
	return tx.each("PRAGMA integrity_check(1)", nil, func(rows *sql.Rows) error {
		var verdict string
		if err := scan(rows, &verdict); err != nil || verdict == "ok" {
			return err
		}
		return damage(verdict)
	})
}
