package mine

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/policy"
	"github.com/darn/darn/internal/road/repo"
	"github.com/darn/darn/internal/text/textfile"
)

// A record is a line of any client's transcript.
type record struct {
	Type, Cwd, UUID, Timestamp      string
	Message, ToolUseResult, Payload json.RawMessage
	// Messages are the records of a session that is one JSON document.
	Messages []record

	Model     string
	ToolCalls []geminiCall

	Info  opencodeInfo
	Parts []opencodePart
}

// maxDocumentBytes bounds a session that has to be read whole. Beyond it, the session counts as damaged.
const maxDocumentBytes = 256 << 20

// A call is a tool call that waits for its result.
type call struct{ name, input string }

// A transcript is one session while it is read. It keeps the files that the session touches, not its lines.
type transcript struct {
	miner      *miner
	name       string
	line       int
	time       time.Time
	dir, model string
	calls      map[string]call
	// files is by absolute path, with forward slashes: the transcript may be from another system.
	files map[string]*history
	// named holds the file names in the commands that may have written.
	named map[string]bool
	// itemized says that the rollout records what tools did, apart from what they answered.
	itemized bool
	// commit is where the work tree at top stood when the session began, if it is still at hand.
	commit *repo.Commit
	top    string
	// recognized says that some line was from one of the clients.
	recognized bool
	settled    []*failure
}

// read takes in every line, and hands on each failure once its evidence is in.
func (t *transcript) read(ctx context.Context, r io.Reader) error {
	defer func() {
		if t.commit != nil {
			t.commit.Close()
		}
	}()
	for lines := bufio.NewReaderSize(r, 1<<16); ; {
		line, err := readLine(lines)
		if t.line == 0 && err == nil && (filepath.Ext(t.name) == ".json" || string(bytes.TrimSpace(line)) == "{") {
			var rest []byte
			rest, err = io.ReadAll(io.LimitReader(lines, maxDocumentBytes))
			line, err = append(line, rest...), cmp.Or(err, io.EOF)
		}
		if err != nil && !errors.Is(err, io.EOF) {
			t.miner.summary.DamagedLines++ // what is left cannot be read
		} else if t.line++; len(bytes.TrimSpace(line)) > 0 {
			t.take(line)
		}
		if err != nil {
			for _, h := range t.files {
				t.settled = append(t.settled, h.open...)
			}
		}
		slices.SortStableFunc(t.settled, func(a, b *failure) int { return a.line - b.line })
		for _, f := range t.settled {
			if err := t.miner.keep(ctx, t, f); err != nil {
				return err
			}
		}
		if t.settled = nil; err != nil || ctx.Err() != nil {
			return ctx.Err()
		}
	}
}

// readLine returns the next line, cut short at the limit of a request so that it counts as damaged.
func readLine(r *bufio.Reader) (line []byte, err error) {
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var part []byte
		if part, err = r.ReadSlice('\n'); len(line) < edit.MaxRequestBytes {
			line = append(line, part...)
		}
	}
	return line, err
}

func (t *transcript) take(line []byte) {
	var rec record
	err := json.Unmarshal(line, &rec)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); err != nil && (!ok || mismatch.Field == "") {
		t.miner.summary.DamagedLines++
		return
	}
	t.dispatch(&rec)
}

// dispatch tells the client by the shape of a record.
func (t *transcript) dispatch(rec *record) {
	if when, err := time.Parse(time.RFC3339, rec.Timestamp); err == nil {
		t.time = when
	}
	for i := range rec.Messages {
		t.line = i + 1
		t.dispatch(&rec.Messages[i])
	}
	switch rec.Type {
	case "user", "assistant":
		t.readClaude(rec)
	case "session_meta", "turn_context", "response_item", "event_msg":
		t.readCodex(rec)
	case "gemini":
		t.readGemini(rec)
	case "session", "message":
		t.dir = cmp.Or(rec.Cwd, t.dir)
		t.readPi(rec)
	default:
		if rec.Parts == nil {
			return
		}
		t.readOpencode(rec)
	}
	t.recognized = true
}

// answered takes out the call that a result belongs to.
func (t *transcript) answered(id string) (call, bool) {
	made, ok := t.calls[id]
	delete(t.calls, id)
	return made, ok
}

// startAt notes the commit that the session began at.
func (t *transcript) startAt(commit string) {
	if commit != "" && t.commit == nil && filepath.IsAbs(t.dir) {
		t.top, _ = repo.Root(t.dir)
		t.commit, _ = repo.OpenCommit(t.top, commit)
	}
}

// file returns the history of the file that name leads to from dir.
func (t *transcript) file(dir, name string) *history {
	name = join(dir, name)
	h := t.files[name]
	if h == nil {
		h = &history{now: version{doubt: unknown}}
		if text, ok := t.committed(name); ok {
			// The work tree may have had changes of its own.
			h.now = version{textfile.ToLF(text), commandRan}
		}
		t.files[name] = h
	}
	t.settled = append(t.settled, h.settled()...)
	return h
}

// committed returns the file as the session's commit has it.
func (t *transcript) committed(name string) (string, bool) {
	if t.commit == nil || t.named[path.Base(name)] {
		return "", false
	}
	rel, ok := t.inRepository(name)
	if !ok {
		return "", false
	}
	return t.commit.Text(rel)
}

// inRepository returns the file's path in the session's work tree, unless darn's policy there denies it.
func (t *transcript) inRepository(name string) (string, bool) {
	if t.top == "" && filepath.IsAbs(t.dir) {
		t.top, _ = repo.Root(t.dir)
	}
	rel, inside := strings.CutPrefix(name, join(t.top, "")+"/")
	return rel, t.top != "" && inside && policy.Load(policy.Options{Roots: []string{t.top}}).Check(filepath.FromSlash(name), false) == nil
}

// missed opens a failure for a replacement that found no match, or several.
func (t *transcript) missed(name, id string, c change, several bool) {
	if c.old != "" {
		t.failed(name, id, &failure{change: c, reproduces: func(text string) bool {
			n := strings.Count(text, c.old)
			return n != 1 && (n > 1) == several
		}})
	}
}

// failed opens a failure, unless another transcript has shown it: a resumed session repeats its past.
func (t *transcript) failed(name, id string, f *failure) {
	name = join(t.dir, name)
	key := edit.Sum(fmt.Appendf(nil, "%q", []string{id, name, f.old, f.new}))
	if first, seen := t.miner.seen[key]; seen && first != t.name {
		return
	}
	t.miner.seen[key] = t.name
	var inside bool
	if f.path, inside = strings.CutPrefix(name, strings.TrimSuffix(join(t.dir, ""), "/")+"/"); !inside {
		f.path = path.Base(name)
	}
	f.name, f.line, f.time, f.model = name, t.line, t.time, t.model
	t.file(t.dir, name).failed(f)
}

// join returns the absolute path of name, by the rules of any system.
func join(dir, name string) string {
	if name = strings.ReplaceAll(name, `\`, "/"); path.IsAbs(name) || strings.Index(name, ":/") == 1 {
		return path.Clean(name)
	}
	return path.Join(strings.ReplaceAll(dir, `\`, "/"), name)
}
