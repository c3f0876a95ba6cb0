// Package journal keeps darn's state in one SQLite database: file images by
// their SHA-256, the ledger of attempted writes, idempotency keys, anchors and
// stored plans.
//
// The invariants:
//
//   - What [Journal.Update] returned from is on disk, whatever happens next.
//   - An image is checked against its digest each time it is read, so damage
//     is an error and never content.
//   - Nothing is created until something is written.
//   - A database from a later release is neither read nor changed.
//
// Any number of processes may use one journal at once. An error is an
// [*edit.Refusal] that names the remedy.
package journal

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"
)

// A Journal is the state in one folder. It is safe for concurrent use.
type Journal struct {
	dir string
	// patience is how long to wait for another process's write.
	patience time.Duration

	mu   sync.Mutex
	open *database // nil until first used
}

// defaultPatience is far more than any write takes, and less than a harness waits for a tool.
const defaultPatience = 10 * time.Second

// At returns the journal in dir, an absolute path. It does not touch the disk.
func At(dir string) *Journal { return &Journal{dir: dir, patience: defaultPatience} }

// Dir returns the journal's folder.
func (j *Journal) Dir() string { return j.dir }

func (j *Journal) file() string { return filepath.Join(j.dir, "darn.db") }

// Exists reports whether anything was ever written.
func (j *Journal) Exists() bool {
	_, err := os.Lstat(j.file())
	return err == nil
}

// Close releases the database. A later use opens it again.
func (j *Journal) Close() error {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.explain(j.release())
}

func (j *Journal) release() error {
	if j.open == nil {
		return nil
	}
	err := j.open.close()
	j.open = nil
	return err
}

// View calls read with one consistent state of the journal. One that does not
// exist yet reads as empty. Like every callback here, read must not use j.
func (j *Journal) View(ctx context.Context, read func(*Tx) error) error {
	return j.transact(ctx, reading, read)
}

// Update calls write, and makes all that it did durable if it returns nil, or else none.
func (j *Journal) Update(ctx context.Context, write func(*Tx) error) error {
	return j.transact(ctx, durable, write)
}

// Jot is [Journal.Update] without waiting for the disk: a power cut may lose
// the change, whole. It is for what no file depends on.
func (j *Journal) Jot(ctx context.Context, write func(*Tx) error) error {
	return j.transact(ctx, unsynced, write)
}

type mode int

const (
	reading mode = iota
	unsynced
	durable
)

func (j *Journal) transact(ctx context.Context, m mode, do func(*Tx) error) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	db, err := j.connect(ctx, m)
	if err != nil {
		return j.explain(err)
	}
	if db != j.open {
		defer func() { _ = db.close() }()
	}
	return j.explain(db.transact(ctx, m, func(tx *Tx) error {
		// A later release may have migrated the database since it was opened.
		if _, err := tx.version(); err != nil {
			return err
		}
		return do(tx)
	}))
}

// connect returns the open database. It opens it anew if the file was deleted
// or replaced meanwhile, as "git clean" does under a running server.
func (j *Journal) connect(ctx context.Context, m mode) (*database, error) {
	info, err := os.Lstat(j.file())
	if j.open != nil && err == nil && os.SameFile(info, j.open.info) {
		return j.open, nil
	}
	_ = j.release()
	if err != nil && m == reading && !errors.Is(err, fs.ErrPermission) {
		return openDatabase(ctx, "", j.patience)
	}
	if err := prepareFolder(j.dir, j.file()); err != nil {
		return nil, err
	}
	j.open, err = openDatabase(ctx, j.file(), j.patience)
	return j.open, err
}

// A Tx is the journal inside one call of [Journal.View], [Journal.Update] or [Journal.Jot].
type Tx struct {
	ctx context.Context
	db  *database
}

// exec runs one statement and returns how many rows it changed.
func (tx *Tx) exec(query string, args ...any) (int64, error) {
	res, err := tx.run(query, args)
	if err != nil {
		return 0, err
	}
	return res.RowsAffected()
}

// insert runs one statement and returns the id of its row.
func (tx *Tx) insert(query string, args ...any) (int64, error) {
	res, err := tx.run(query, args)
	if err != nil {
		return 0, err
	}
	return res.LastInsertId()
}

func (tx *Tx) run(query string, args []any) (sql.Result, error) {
	stmt, err := tx.db.prepare(tx.ctx, query)
	if err != nil {
		return nil, err
	}
	return stmt.ExecContext(tx.ctx, args...)
}

// each calls row for every row of the query. Row must not run the same query.
func (tx *Tx) each(query string, args []any, row func(*sql.Rows) error) error {
	stmt, err := tx.db.prepare(tx.ctx, query)
	if err != nil {
		return err
	}
	rows, err := stmt.QueryContext(tx.ctx, args...)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		if err := row(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// one scans the only row of the query, and reports whether there was one.
func (tx *Tx) one(query string, args []any, into ...any) (found bool, err error) {
	err = tx.each(query, args, func(rows *sql.Rows) error {
		found = true
		return scan(rows, into...)
	})
	return found, err
}

// scan takes a value of the wrong type for damage: darn never stores one.
func scan(rows *sql.Rows, into ...any) error {
	if err := rows.Scan(into...); err != nil {
		return damage(err.Error())
	}
	return nil
}
