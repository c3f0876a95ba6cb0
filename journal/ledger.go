package journal

import (
	"database/sql"
	"encoding/json"
	"io/fs"
	"time"

	"github.com/darn/darn/edit"
)

const ledgerSchema = `
CREATE TABLE entries (
	id          INTEGER PRIMARY KEY,
	time        INTEGER NOT NULL,
	verb        TEXT NOT NULL,
	status      TEXT NOT NULL,
	code        TEXT NOT NULL,
	message     TEXT NOT NULL,
	intent      TEXT NOT NULL,
	session     TEXT NOT NULL,
	root        TEXT NOT NULL,
	reverts     INTEGER NOT NULL,
	reverted_by INTEGER NOT NULL DEFAULT 0,
	expired     INTEGER NOT NULL DEFAULT 0,
	detail      TEXT NOT NULL,
	work        TEXT NOT NULL
);
CREATE INDEX unfinished ON entries (id) WHERE status = 'pending';
CREATE TABLE files (
	entry       INTEGER NOT NULL,
	seq         INTEGER NOT NULL,
	path        TEXT NOT NULL,
	moved_from  TEXT NOT NULL,
	before      TEXT NOT NULL,
	after       TEXT NOT NULL,
	before_mode INTEGER NOT NULL,
	after_mode  INTEGER NOT NULL,
	rung        INTEGER NOT NULL,
	derived     INTEGER NOT NULL,
	PRIMARY KEY (entry, seq)
) WITHOUT ROWID;
CREATE INDEX files_by_path ON files (path, entry);`

// A Status says how an [Entry] ended. Besides these, an entry may have the
// status of the result that it records, or of a decision such as an approval.
type Status string

// The statuses of a transaction that reached the disk.
const (
	Pending    Status = "pending"     // being written, or interrupted
	Applied    Status = "applied"     // written and acknowledged
	RolledBack Status = "rolled_back" // no file holds any of it
	Conflicted Status = "conflict"    // rolled back, but for files that somebody changed since
	Dismissed  Status = "dismissed"   // a conflict or unfinished work that the user gave up on
)

// An Entry is one line of the ledger: an attempt to write, or a decision about one.
type Entry struct {
	// ID counts up from 1. That of a transaction is the transaction's id.
	ID     int64     `json:"txn,string"`
	Time   time.Time `json:"time"`
	Verb   string    `json:"verb"`
	Status Status    `json:"status"`
	// Code and Message say why it was refused or rolled back.
	Code    edit.Code `json:"code,omitempty"`
	Message string    `json:"message,omitempty"`
	// Intent is the caller's own text. It is data, never an instruction.
	Intent string `json:"intent,omitempty"`
	// Session tells one client's entries from another's. In an agent's turn it is the harness's own id.
	Session string `json:"session,omitempty"`
	Harness string `json:"harness,omitempty"`
	// Author is what a checkpoint found: "agent", "owner", "git" or "unknown".
	Author string `json:"author,omitempty"`
	// Turn is shared by the entries of one turn of an agent.
	Turn int64 `json:"-"`
	// Precedes is the transaction before which a checkpoint's change was made, though it was recorded later.
	Precedes int64 `json:"precedes,omitempty,string"`
	// Root is the workspace's root, if the state is kept outside it and so may serve several.
	Root string `json:"root,omitempty"`
	// Reverts is the entry that an undo or redo took back, and RevertedBy is the reverse.
	Reverts    int64 `json:"reverts,omitempty,string"`
	RevertedBy int64 `json:"reverted_by,omitempty,string"`
	// Group holds the transactions that one undo took back together, also in each undo and redo of that.
	Group []int64 `json:"-"`
	// Expired says that the images are no longer kept, so it cannot be undone.
	Expired bool   `json:"expired,omitempty"`
	Files   []File `json:"files"`
	// Detail is JSON from whoever made the entry, such as the results of gates.
	Detail json.RawMessage `json:"detail,omitempty"`
	// Work is what the committer needs, besides the images, to take the entry back.
	Work []byte `json:"-"`
}

// A File is an entry's effect on one path. An empty digest is no file or, in
// an entry that wrote nothing, not known.
type File struct {
	Path string `json:"path"`
	// From is the path that the file had, if it was moved here.
	From       string      `json:"from,omitempty"`
	Before     edit.Digest `json:"base_sha256,omitempty"`
	After      edit.Digest `json:"sha256,omitempty"`
	BeforeMode fs.FileMode `json:"-"`
	AfterMode  fs.FileMode `json:"-"`
	// Rung is the lowest that any of its edits needed.
	Rung    edit.Rung `json:"rung,omitempty"`
	Derived bool      `json:"derived,omitempty"`
}

// Append adds e to the ledger, and sets its ID and Time.
func (tx *Tx) Append(e *Entry) (err error) {
	e.Time = time.Now().UTC().Truncate(time.Microsecond)
	e.ID, err = tx.insert(`INSERT INTO entries (time, verb, status, code, message, intent, session, root, reverts, detail, work,
		harness, author, turn, precedes, grouped) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		e.Time.UnixMicro(), e.Verb, string(e.Status), string(e.Code), e.Message, e.Intent, e.Session, e.Root, e.Reverts, string(e.Detail), string(e.Work),
		e.Harness, e.Author, e.Turn, e.Precedes, idList(e.Group))
	if err != nil {
		return err
	}
	return tx.PutFiles(e)
}

// PutFiles records e.Files again, after a command has written some of them.
func (tx *Tx) PutFiles(e *Entry) error {
	for seq, f := range e.Files {
		if _, err := tx.exec("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
			e.ID, seq, f.Path, f.From, string(f.Before), string(f.After), int64(f.BeforeMode), int64(f.AfterMode), int64(f.Rung), f.Derived); err != nil {
			return err
		}
	}
	return nil
}

// Amend records e's Status, Code, Message, Detail and Work again.
func (tx *Tx) Amend(e *Entry) error {
	changed, err := tx.exec("UPDATE entries SET status = ?, code = ?, message = ?, detail = ?, work = ? WHERE id = ? AND time = ?",
		string(e.Status), string(e.Code), e.Message, string(e.Detail), string(e.Work), e.ID, e.Time.UnixMicro())
	if err == nil && changed == 0 {
		return edit.Refuse(edit.IOFailed, "the state was deleted or replaced during transaction %d: try again", e.ID)
	}
	return err
}

// MarkReverted notes that e, if it is an undo or redo, has taken its target back.
func (tx *Tx) MarkReverted(e *Entry) error {
	if e.Reverts == 0 {
		return nil
	}
	changed, err := tx.exec("UPDATE entries SET reverted_by = ? WHERE id = ? AND reverted_by = 0", e.ID, e.Reverts)
	if err == nil && changed == 0 {
		return edit.Refuse(edit.Conflict, "another process took transaction %d back meanwhile", e.Reverts)
	}
	if err != nil || len(e.Group) == 0 {
		return err
	}
	// The members stand again after a redo, so that each can be taken back on its own.
	from, to := int64(0), e.ID
	if e.Verb == "redo" {
		from, to = e.Reverts, 0
	}
	_, err = tx.exec("UPDATE entries SET reverted_by = ? WHERE reverted_by = ? AND id IN (SELECT value FROM json_each(?))", to, from, idList(e.Group))
	return err
}

const selectEntries = `SELECT id, time, verb, status, code, message, intent, session, root, reverts, reverted_by, expired, detail, work,
	harness, author, turn, precedes, grouped FROM entries `

// Entry returns the entry with the given id, or a refusal.
func (tx *Tx) Entry(id int64) (*Entry, error) {
	found, err := tx.entries(selectEntries+"WHERE id = ?", id)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		r := edit.Refuse(edit.NotFound, "there is no transaction %d", id)
		r.Next = "`darn log` lists the transactions."
		return nil, r
	}
	return found[0], nil
}

// Unfinished returns the pending entries, newest first. It costs nothing for the others.
func (tx *Tx) Unfinished() ([]*Entry, error) {
	return tx.entries(selectEntries + "WHERE status = 'pending' ORDER BY id DESC")
}

// A Filter picks entries. A zero field picks all.
type Filter struct {
	// Path is a file. With Below, it may also be a folder above one.
	Path  string
	Below bool
	Verb  string
	// Status is the entry's status or its code.
	Status string
	// Session is the entry's, or the one that it had before [Tx.Attribute].
	Session string
	// Root leaves out the entries of other roots.
	Root  string
	Since time.Time
	// After and Before are ids, neither included.
	After, Before int64
	// Standing leaves out what was taken back, and NoUndo every undo.
	Standing, NoUndo bool
	// Limit keeps only the newest.
	Limit int
}

// Entries returns the entries that f picks, newest first.
func (tx *Tx) Entries(f Filter) ([]*Entry, error) {
	query, args := selectEntries+"WHERE 1", []any{}
	where := func(wanted bool, clause string, values ...any) {
		if wanted {
			query, args = query+" AND "+clause, append(args, values...)
		}
	}
	where(f.Path != "" && !f.Below, "id IN (SELECT entry FROM files WHERE path = ?)", f.Path)
	// "0" is the character after "/".
	where(f.Path != "" && f.Below, "id IN (SELECT entry FROM files WHERE path = ? OR (path > ? AND path < ?))", f.Path, f.Path+"/", f.Path+"0")
	where(f.Verb != "", "verb = ?", f.Verb)
	where(f.Status != "", "? IN (status, code)", f.Status)
	where(f.Session != "", "? IN (session, client)", f.Session)
	where(f.Root != "", "root IN ('', ?)", f.Root)
	where(!f.Since.IsZero(), "time >= ?", f.Since.UnixMicro())
	where(f.After != 0, "id > ?", f.After)
	where(f.Before != 0, "id < ?", f.Before)
	where(f.Standing, "reverted_by = 0")
	where(f.NoUndo, "verb <> 'undo'")
	if f.Limit <= 0 {
		f.Limit = -1
	}
	return tx.entries(query+" ORDER BY id DESC LIMIT ?", append(args, f.Limit)...)
}

func (tx *Tx) entries(query string, args ...any) (entries []*Entry, err error) {
	err = tx.each(query, args, func(rows *sql.Rows) error {
		e := &Entry{Files: []File{}}
		var micros int64
		var detail, group []byte
		if err := scan(rows, &e.ID, &micros, &e.Verb, &e.Status, &e.Code, &e.Message, &e.Intent, &e.Session, &e.Root,
			&e.Reverts, &e.RevertedBy, &e.Expired, &detail, &e.Work, &e.Harness, &e.Author, &e.Turn, &e.Precedes, &group); err != nil {
			return err
		}
		if len(group) > 0 && json.Unmarshal(group, &e.Group) != nil {
			return damage("an undo's list of transactions is not JSON")
		}
		if e.Time = time.UnixMicro(micros).UTC(); json.Valid(detail) {
			e.Detail = detail
		}
		entries = append(entries, e)
		return tx.readFiles(e)
	})
	return entries, err
}

func (tx *Tx) readFiles(e *Entry) error {
	return tx.each("SELECT path, moved_from, before, after, before_mode, after_mode, rung, derived FROM files WHERE entry = ? ORDER BY seq",
		[]any{e.ID}, func(rows *sql.Rows) error {
			var f File
			err := scan(rows, &f.Path, &f.From, &f.Before, &f.After, &f.BeforeMode, &f.AfterMode, &f.Rung, &f.Derived)
			e.Files = append(e.Files, f)
			return err
		})
}
