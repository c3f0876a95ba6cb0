package mine

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	_ "modernc.org/sqlite" // the driver

	"github.com/darn/darn/internal/text/textfile"
)

// opencodeInfo is the head of a message.
type opencodeInfo struct {
	ModelID string
	Path    struct{ Cwd string }
	Time    struct{ Created int64 }
}

type opencodePart struct {
	Tool, CallID string
	State        struct {
		Status, Output, Error string
		Input                 struct {
			FilePath, OldString, NewString, Content, PatchText, Command, Workdir string
			ReplaceAll                                                           bool
		}
		Metadata struct {
			Exit      int
			Truncated bool
		}
	}
}

// readOpencode takes in a message of an opencode session, in which a call and its result are one part.
func (t *transcript) readOpencode(rec *record) {
	t.dir, t.model = cmp.Or(rec.Info.Path.Cwd, t.dir), cmp.Or(rec.Info.ModelID, t.model)
	t.time = time.UnixMilli(rec.Info.Time.Created)
	for _, part := range rec.Parts {
		state, in := &part.State, &part.State.Input
		id, asked := t.time.UTC().String()+part.CallID, newChange(in.OldString, in.NewString, in.ReplaceAll)
		switch done := state.Status == "completed"; {
		case part.Tool == "bash" && done && state.Metadata.Exit == 0 && !state.Metadata.Truncated:
			t.ran(in.Command, join(t.dir, in.Workdir), &state.Output)
		case part.Tool == "bash":
			t.ran(in.Command, t.dir, nil)
		case part.Tool == "apply_patch":
			t.patchAnswered(t.dir, patchesIn(part.Tool, in.PatchText), state.Output+state.Error, id)
		case part.Tool == "edit" && (strings.Contains(state.Error, "Could not find oldString") || strings.Contains(state.Error, "oldString not found")):
			t.missed(in.FilePath, id, asked, false)
		case part.Tool == "edit" && strings.Contains(state.Error, "Found multiple matches"):
			t.missed(in.FilePath, id, asked, true)
		case !done:
		case part.Tool == "edit":
			t.file(t.dir, in.FilePath).changed(asked)
		case part.Tool == "write":
			t.file(t.dir, in.FilePath).wrote(textfile.ToLF(in.Content))
		case part.Tool == "read" && !strings.Contains(state.Output, "... (line truncated"):
			// The listing does not show whether the last line has an ending. Most have.
			_, listing, _ := strings.Cut(state.Output, "<content>")
			if first, text := withoutNumbers(strings.TrimPrefix(listing, "\n")); first > 0 {
				t.file(t.dir, in.FilePath).sawLines(first, text, strings.Contains(listing, "\n\n(End of file"))
			}
		}
	}
}

func isOpencodeDatabase(path string) bool {
	return strings.HasPrefix(filepath.Base(path), "opencode") && filepath.Ext(path) == ".db"
}

// opencodeCalls gives each tool call as a message of "opencode export" that has only this part.
const opencodeCalls = `SELECT p.session_id, json_object('info', json(m.data), 'parts', json_array(json(p.data)))
FROM part p JOIN message m ON m.id = p.message_id WHERE p.data ->> 'type' = 'tool' ORDER BY p.session_id, m.time_created, m.id, p.id`

// mineDatabase reads each session of opencode's database as a transcript. It does not change the database.
func (m *miner) mineDatabase(ctx context.Context, path string) error {
	db, err := sql.Open("sqlite", "file:"+(&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()+"?mode=ro")
	if err != nil {
		return errUnreadable
	}
	defer func() { _ = db.Close() }()
	rows, err := db.QueryContext(ctx, opencodeCalls)
	if err != nil {
		return cmp.Or(ctx.Err(), errUnreadable)
	}
	defer func() { _ = rows.Close() }()
	var current string
	var lines bytes.Buffer
	for {
		var session, line string
		more := rows.Next() && rows.Scan(&session, &line) == nil
		if session != current && lines.Len() > 0 {
			if err := m.read(ctx, current, &lines); err != nil {
				return err
			}
		}
		if !more {
			break
		}
		current = session
		lines.WriteString(line + "\n")
	}
	if rows.Err() != nil {
		return cmp.Or(ctx.Err(), errUnreadable)
	}
	return nil
}
