package journal

import (
	"context"
	"fmt"
	"os"
	"time"

	sqlite3 "modernc.org/sqlite/lib"
)

// migrations returns the schema's history: the nth script takes a database from
// version n to n+1. A script that was released is never changed.
func migrations() []string {
	return []string{imageSchema + ledgerSchema + keySchema + retentionSchema + anchorSchema + planSchema, sessionSchema + snapshotSchema + forgottenSchema}
}

// version returns the database's schema version, if this release knows it.
func (tx *Tx) version() (int, error) {
	return tx.versionUpTo(len(migrations()))
}

func (tx *Tx) versionUpTo(newest int) (version int, err error) {
	if _, err = tx.one("PRAGMA user_version", nil, &version); err != nil {
		return 0, err
	}
	if version < 0 {
		return 0, damage("its schema version is negative")
	}
	if version > newest {
		return 0, tooNew(version)
	}
	return version, nil
}

// migrate runs the scripts that the database has not had, all or none.
func (db *database) migrate(ctx context.Context, file string, scripts []string, patience time.Duration) error {
	version, err := (&Tx{ctx: ctx, db: db}).versionUpTo(len(scripts))
	if err != nil || version == len(scripts) {
		return err
	}
	if version == 0 && file != "" {
		if err := db.initialize(ctx, file, patience); err != nil {
			return err
		}
	}
	// The first durable write syncs this one too.
	return db.transact(ctx, unsynced, func(tx *Tx) error {
		// Another process may have been quicker.
		version, err := tx.versionUpTo(len(scripts))
		for ; err == nil && version < len(scripts); version++ {
			err = db.script(tx.ctx, fmt.Sprintf("%s; PRAGMA user_version = %d", scripts[version], version+1))
		}
		return err
	})
}

// initialize makes the settings that only a new database takes.
func (db *database) initialize(ctx context.Context, file string, patience time.Duration) error {
	// The images are copies of the user's files. Some filesystems keep no modes.
	_ = os.Chmod(file, 0o600)
	// SQLite does not wait for the lock that this switch needs.
	for deadline := time.Now().Add(patience); ; time.Sleep(time.Millisecond) {
		err := db.script(ctx, "PRAGMA journal_mode = WAL")
		if resultCode(err) != sqlite3.SQLITE_BUSY || time.Now().After(deadline) {
			return err
		}
	}
}
