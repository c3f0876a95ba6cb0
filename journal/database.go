package journal

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/darn/darn/edit"
)

// A database is one connection, with the statements prepared on it.
type database struct {
	pool       *sql.DB
	conn       *sql.Conn
	statements map[string]*sql.Stmt
	info       fs.FileInfo // of the file, to notice that it was replaced
	syncing    mode
}

// openDatabase opens file, or an empty database in memory if file is "", and migrates it.
func openDatabase(ctx context.Context, file string, patience time.Duration) (*database, error) {
	name := ":memory:"
	if file != "" {
		name = (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file), "/")}).String()
	}
	pool, err := sql.Open("sqlite", name)
	if err != nil {
		return nil, err
	}
	db := &database{pool: pool, statements: map[string]*sql.Stmt{}}
	if db.conn, err = pool.Conn(ctx); err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	// fullfsync makes macOS really flush. The size limit lets the log shrink after a huge image.
	// A short log is soon written over in place, which syncs faster than one that grows.
	err = db.script(ctx, fmt.Sprintf(
		"PRAGMA busy_timeout = %d; PRAGMA trusted_schema = OFF; PRAGMA fullfsync = ON; PRAGMA temp_store = MEMORY; "+
			"PRAGMA wal_autocheckpoint = 160; PRAGMA journal_size_limit = %d",
		patience.Milliseconds(), 8<<20))
	if err == nil {
		err = db.migrate(ctx, file, migrations(), patience)
	}
	if err == nil && file != "" {
		db.info, err = os.Lstat(file)
	}
	if err != nil {
		_ = db.close()
		return nil, err
	}
	return db, nil
}

func (db *database) close() error {
	for _, stmt := range db.statements {
		_ = stmt.Close()
	}
	return errors.Join(db.conn.Close(), db.pool.Close())
}

// script runs statements that are not worth preparing, or that act as they are prepared.
func (db *database) script(ctx context.Context, statements string) error {
	_, err := db.conn.ExecContext(ctx, statements)
	return err
}

func (db *database) prepare(ctx context.Context, query string) (stmt *sql.Stmt, err error) {
	if stmt = db.statements[query]; stmt == nil {
		if stmt, err = db.conn.PrepareContext(ctx, query); err == nil {
			db.statements[query] = stmt
		}
	}
	return stmt, err
}

// transact gives up for ctx only while it waits to begin. Statements are short,
// and watching a context would cost each of them a goroutine.
func (db *database) transact(ctx context.Context, m mode, do func(*Tx) error) error {
	tx := &Tx{ctx: context.WithoutCancel(ctx), db: db}
	if m != reading && m != db.syncing {
		level := "NORMAL"
		if m == durable {
			level = "FULL"
		}
		if err := db.script(tx.ctx, "PRAGMA synchronous = "+level); err != nil {
			return err
		}
		db.syncing = m
	}
	committed := false
	defer func() {
		if !committed {
			_, _ = tx.exec("ROLLBACK")
		}
	}()
	var err error
	if m == reading {
		_, err = tx.exec("BEGIN")
	} else {
		_, err = (&Tx{ctx: ctx, db: db}).exec("BEGIN IMMEDIATE")
	}
	if err == nil {
		err = do(tx)
	}
	if err == nil {
		_, err = tx.exec("COMMIT")
	}
	committed = err == nil
	return err
}

// A damage says what is wrong with the state.
type damage string

func (d damage) Error() string { return string(d) }

// A tooNew is the schema version of a database that a later release wrote.
type tooNew int

func (v tooNew) Error() string { return fmt.Sprintf("schema version %d", int(v)) }

// resultCode returns SQLite's primary code for err, or 0.
func resultCode(err error) int {
	var failure *sqlite.Error
	if errors.As(err, &failure) {
		return failure.Code() & 0xff
	}
	return 0
}

// explain turns a failure of the state into a refusal whose message holds the remedy.
func (j *Journal) explain(err error) error {
	var (
		broken  damage
		version tooNew
		pathErr *fs.PathError
	)
	switch code := resultCode(err); {
	case errors.As(err, &version):
		return edit.Refuse(edit.StateTooNew, "the state in %s was written by a later darn (%v; this one knows %d): upgrade darn, or set DARN_STATE_DIR to another folder",
			j.dir, version, len(migrations()))
	case code == sqlite3.SQLITE_BUSY, code == sqlite3.SQLITE_LOCKED, code == sqlite3.SQLITE_PROTOCOL:
		return edit.Refuse(edit.Locked, "another process has kept %s locked for %v: end that process or wait for it, then try again", j.file(), j.patience)
	case errors.As(err, &broken), code == sqlite3.SQLITE_CORRUPT, code == sqlite3.SQLITE_NOTADB, code == sqlite3.SQLITE_ERROR:
		return edit.Refuse(edit.StateDamaged, "the state in %s is damaged (%v): move or delete that folder to start afresh, which loses the undo history and anchors but none of your files",
			j.dir, err)
	case code == sqlite3.SQLITE_INTERRUPT:
		return context.Canceled
	case code != 0, errors.As(err, &pathErr):
		return edit.Refuse(edit.IOFailed, "cannot use the state in %s (%v): check its permissions and the free space, or set DARN_STATE_DIR to another folder", j.dir, err)
	}
	return err
}
