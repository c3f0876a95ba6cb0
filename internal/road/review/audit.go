package review

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"
	"unicode"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/policy"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/road/tree"
)

// A Decision is one line of the audit log. It never holds a file's content.
type Decision struct {
	Time time.Time `json:"time"`
	Root string    `json:"root"`
	// Event is what was decided on: policy, preview, approval, gate, write, read, trust or drop.
	Event    string    `json:"event"`
	Decision string    `json:"decision"`
	Verb     string    `json:"verb,omitempty"`
	Intent   string    `json:"intent,omitempty"`
	Plan     string    `json:"plan,omitempty"`
	Txn      string    `json:"txn,omitempty"`
	Paths    []string  `json:"paths,omitempty"`
	Gate     string    `json:"gate,omitempty"`
	Code     edit.Code `json:"code,omitempty"`
	Message  string    `json:"message,omitempty"`
}

// Refused returns the decision that err stands for.
func Refused(event string, err error) *Decision {
	gravest := refuse.Gravest(err)
	d := &Decision{Event: event, Decision: "error", Code: gravest.Code, Message: gravest.Message}
	if gravest.Code.ExitStatus() == 1 {
		d.Decision = "refused"
	}
	for _, r := range edit.Refusals(err) {
		if r.Path != "" {
			d.Paths = append(d.Paths, r.Path)
		}
	}
	d.Paths = slices.Compact(d.Paths)
	return d
}

// An Audit is the log of a root's decisions. Without a Path there is none.
type Audit struct{ Path, Root string }

// Append writes d to the audit log, if there is one; nil only tests that
// it can be written. A line is one write, so the lines of two processes do not mix.
func (a Audit) Append(d *Decision) error {
	if a.Path == "" {
		return nil
	}
	f, err := os.OpenFile(a.Path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err == nil {
		if d != nil {
			d.Time, d.Root = time.Now().UTC(), a.Root
			_, err = f.Write(d.line())
		}
		err = errors.Join(err, f.Close())
	}
	if err != nil {
		return refuse.Because(edit.Refuse(edit.IOFailed, "the audit log cannot be written: %v", err), err)
	}
	return nil
}

// line spells d as JSON that is safe to print: the encoder escapes only ASCII's control characters.
func (d *Decision) line() []byte {
	data, _ := json.Marshal(d) // strings and a time cannot fail
	var line bytes.Buffer
	for _, r := range string(data) {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			fmt.Fprintf(&line, `\u%04x`, r)
		} else {
			line.WriteRune(r)
		}
	}
	return append(line.Bytes(), '\n')
}

// Guard returns the guard of one draft. It logs a denied read; a denied
// write is logged with the rest of that write's outcome.
func (a Audit) Guard(p *policy.Policy) tree.Guard {
	var logged sync.Map
	return func(abs string, access tree.Access) error {
		err := Allows(p, abs, access)
		if err != nil && access == tree.Read {
			if _, again := logged.LoadOrStore(abs, true); !again {
				_ = a.Append(Refused("read", err)) // the read is refused either way
			}
		}
		return err
	}
}

// Allows refuses an access that the policy denies.
func Allows(p *policy.Policy, abs string, access tree.Access) error {
	if access == tree.Derive {
		return p.CheckDerived(abs)
	}
	return p.Check(abs, access == tree.Write)
}
