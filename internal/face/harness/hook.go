package harness

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/workspace"
)

// hookTimeout is below the minute after which Gemini CLI, the least patient, ends a hook.
const hookTimeout = 45 * time.Second

// A protocol is how a harness speaks to its hook.
type protocol struct {
	// answer returns the reply to a payload, or nil for silence.
	answer func(ctx context.Context, h Hook, payload []byte) object
	// sample returns the payload for a call that replaces one line with another in a file of dir.
	sample func(dir, file string, p edit.Pair) object
}

type object = map[string]any

// A Hook is one run of `darn hook`.
type Hook struct {
	// Root, unless empty, takes the place of the work tree that the harness is in.
	Root string
	// Options are passed on to the workspace.
	Options []workspace.Option

	harness Harness
	payload []byte
	// turn says that the payload is of a turn, and no call.
	turn bool
}

// Answer reads one payload and writes the reply, if there is one. It fails open:
// on bad input, an error, a panic or a timeout it writes nothing, and the harness goes on as without darn.
func (h Harness) Answer(ctx context.Context, hook Hook, in io.Reader, out io.Writer) {
	if h.hook == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, hookTimeout)
	defer cancel()
	hook.harness = h
	replies := make(chan object, 1)
	go func() {
		defer close(replies)
		defer func() { _ = recover() }()
		payload, err := io.ReadAll(io.LimitReader(in, edit.MaxRequestBytes))
		if hook.payload = payload; err == nil && !hook.answerTurn(ctx, payload) {
			replies <- h.hook.answer(ctx, hook, payload)
		}
	}()
	select {
	case <-ctx.Done():
	case reply := <-replies:
		if reply != nil {
			encoder := json.NewEncoder(out)
			encoder.SetEscapeHTML(false)
			_ = encoder.Encode(reply) // a harness that has gone needs no reply
		}
	}
}

// An event is what every harness sends.
type event struct {
	Name string `json:"hook_event_name"`
	Cwd  string `json:"cwd"`
}

// abs returns the path of a file that the model named.
func (e event) abs(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	dir, _ := filepath.Abs(e.Cwd)
	return filepath.Join(dir, name)
}

// project returns the folder that the harness was started in, if variable names one that holds the current folder.
func (e event) project(variable string) string {
	if dir := os.Getenv(variable); dir != "" {
		if _, inside := below(realPath(dir), realPath(e.abs(""))); inside {
			return dir
		}
	}
	return e.abs("")
}

// readText decodes the file at path. Given a digest, the file must still have it.
func readText(path string, digest edit.Digest) (*textfile.File, error) {
	data, err := readRegular(path)
	if err != nil {
		return nil, err
	}
	if digest != "" && digest != edit.Sum(data) {
		return nil, edit.Refuse(edit.Stale, "the file has changed again")
	}
	return textfile.Decode(data, "")
}
