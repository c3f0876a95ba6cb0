package journal

import (
	"database/sql"
	"encoding/json"

	"github.com/darn/darn/edit"
)

// An entry's client is the session that wrote it, once a turn has given it another.
// The edits that a hook let pass are only counted: they are most of them, and would drown the ledger.
const sessionSchema = `
ALTER TABLE entries ADD COLUMN harness TEXT NOT NULL DEFAULT '';
ALTER TABLE entries ADD COLUMN author TEXT NOT NULL DEFAULT '';
ALTER TABLE entries ADD COLUMN client TEXT NOT NULL DEFAULT '';
ALTER TABLE entries ADD COLUMN turn INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entries ADD COLUMN precedes INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entries ADD COLUMN grouped TEXT NOT NULL DEFAULT '';
CREATE TABLE passes (
	root    TEXT NOT NULL,
	harness TEXT NOT NULL,
	session TEXT NOT NULL,
	count   INTEGER NOT NULL,
	PRIMARY KEY (root, harness, session)
) WITHOUT ROWID;`

func idList(ids []int64) string {
	if len(ids) == 0 {
		return ""
	}
	list, _ := json.Marshal(ids) // numbers cannot fail
	return string(list)
}

// Attribute gives the entries with these ids the Session, Harness, Author and Turn of to.
func (tx *Tx) Attribute(ids []int64, to Entry) error {
	if len(ids) == 0 {
		return nil
	}
	_, err := tx.exec(`UPDATE entries SET client = session, session = ?, harness = ?, author = ?, turn = ?,
		message = iif(author = 'unknown' AND status = 'applied', '', message), detail = iif(author = 'unknown', '', detail)
		WHERE id IN (SELECT value FROM json_each(?))`, to.Session, to.Harness, to.Author, to.Turn, idList(ids))
	return err
}

// LastSession returns the newest entry that tells of an agent's change in a root or, if there
// is none, of anybody's. Undoing is no session's work. The id is 0 if there is no such entry.
func (tx *Tx) LastSession(root string) (session string, id int64, err error) {
	_, err = tx.one(`SELECT session, id FROM entries WHERE status IN ('applied', 'observed', 'left_out')
		AND session <> '' AND reverts = 0 AND root IN ('', ?)
		ORDER BY (harness <> '' OR author = 'agent') DESC, id DESC LIMIT 1`, []any{root}, &session, &id)
	return session, id, err
}

// Pass counts an edit that an agent's own tool made, under the Root, Harness and Session of e.
func (tx *Tx) Pass(e Entry) error {
	_, err := tx.exec("INSERT INTO passes VALUES (?, ?, ?, 1) ON CONFLICT DO UPDATE SET count = count + 1", e.Root, e.Harness, e.Session)
	return err
}

// A Count is the number of entries that are alike. What [Tx.Pass] counted has no Verb.
type Count struct {
	Harness, Verb string
	Status        Status
	// Rung is the lowest of an entry's files.
	Rung edit.Rung
	N    int
}

// Counts totals the ledger of a root, or of one session in it.
func (tx *Tx) Counts(root, session string) (counts []Count, err error) {
	const query = `SELECT harness, verb, status, coalesce((SELECT max(rung) FROM files WHERE entry = id), 0), count(*)
			FROM entries WHERE root IN ('', ?1) AND ?2 IN ('', session) GROUP BY 1, 2, 3, 4
		UNION ALL SELECT harness, '', '', 0, sum(count) FROM passes WHERE root IN ('', ?1) AND ?2 IN ('', session) GROUP BY 1`
	err = tx.each(query, []any{root, session}, func(rows *sql.Rows) error {
		var c Count
		err := scan(rows, &c.Harness, &c.Verb, &c.Status, &c.Rung, &c.N)
		counts = append(counts, c)
		return err
	})
	return counts, err
}
