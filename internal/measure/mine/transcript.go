package mine

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/policy"
	"github.com/darn/darn/internal/road/repo"
	"github.com/darn/darn/internal/text/textfile"
)

// A record is a line of either client's transcript.
type record struct {
	Type, Cwd, UUID, Timestamp      string
	Message, ToolUseResult, Payload json.RawMessage
}

// A call is a tool call that waits for its result.
type call struct{ name, input string }

// A transcript is one session while it is read. It keeps the files that the session touches, not its lines.
type transcript struct {
	miner      *miner
	name       string
	line       int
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
			if err := t.miner.keep(ctx, t.name, f); err != nil {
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
	switch rec.Type {
	case "user", "assistant":
		t.recognized = true
		t.readClaude(&rec)
	case "session_meta", "turn_context", "response_item", "event_msg":
		t.recognized = true
		t.readCodex(&rec)
	}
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

// committed returns the file as the session's commit has it, unless darn's policy there denies it.
func (t *transcript) committed(name string) (string, bool) {
	rel, inside := strings.CutPrefix(name, join(t.top, "")+"/")
	if t.commit == nil || !inside || t.named[path.Base(name)] {
		return "", false
	}
	if policy.Load(policy.Options{Roots: []string{t.top}}).Check(filepath.FromSlash(name), false) != nil {
		return "", false
	}
	return t.commit.Text(rel)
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
	if f.path, inside = strings.CutPrefix(name, join(t.dir, "")+"/"); !inside {
		f.path = path.Base(name)
	}
	f.line, f.model = t.line, t.model
	t.file(t.dir, name).failed(f)
}

// join returns the absolute path of name, by the rules of any system.
func join(dir, name string) string {
	if name = strings.ReplaceAll(name, `\`, "/"); path.IsAbs(name) || strings.Index(name, ":/") == 1 {
		return path.Clean(name)
	}
	return path.Join(strings.ReplaceAll(dir, `\`, "/"), name)
}
