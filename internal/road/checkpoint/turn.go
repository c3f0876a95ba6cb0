package checkpoint

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/darn/darn/journal"
)

// An Event is the occasion of a checkpoint.
type Event int

// The events.
const (
	// Asked is a checkpoint that somebody asks for, and whose session they vouch for.
	Asked Event = iota
	// Start and End are those of an agent's turn.
	Start
	End
	// Quit is the end of an agent's session. It matters only if a turn was cut short.
	Quit
)

// The authors of a checkpoint's entries.
const (
	Agent   = "agent"
	Owner   = "owner"
	Git     = "git"
	Unknown = "unknown"
)

// AnyClient is the harness of an MCP client that darn does not know.
const AnyClient = "mcp"

// turnLife is how long a turn counts as running after its last read or edit. An agent
// that was killed never says so, and must not leave every later change without an author.
const turnLife = 30 * time.Minute

// A Turn is one that has started, and not ended.
type Turn struct {
	Harness string    `json:"harness"`
	Session string    `json:"session"`
	ID      string    `json:"id,omitempty"`
	Began   time.Time `json:"began"`
	// After is the ledger's last id at that time.
	After int64 `json:"after"`
	// Maybe are the entries that are its own if it turns out to have been running.
	Maybe []int64 `json:"maybe,omitempty"`
}

// A Doubt is the detail of an entry whose author is unknown.
type Doubt struct {
	// Sessions are those that may have made the change.
	Sessions []string `json:"sessions,omitempty"`
	WithGit  bool     `json:"with_git,omitempty"`
}

// DoubtOf returns the doubt about e, which is the zero one if its author is known.
func DoubtOf(e *journal.Entry) (d Doubt) {
	if e.Author == Unknown {
		_ = json.Unmarshal(e.Detail, &d) // without it, the entry is only named less often
	}
	return d
}

// OpenTurns returns the turns of a root that have not ended, oldest first.
func OpenTurns(tx *journal.Tx, root string) ([]Turn, error) {
	records, err := tx.Snapshot(root, stateName)
	var s state
	_ = json.Unmarshal(records[stateName], &s) // a checkpoint reports the damage
	return s.Turns, err
}

func (r *run) mine(t Turn) bool { return t.Session == r.Entry.Session }

// needless reports whether the event neither starts nor ends a turn.
func (r *run) needless() bool {
	own := slices.IndexFunc(r.state.Turns, r.mine)
	return r.Event == Quit && own < 0 || r.Event == Start && own >= 0 && r.TurnID != "" && r.TurnID == r.state.Turns[own].ID
}

// author returns the entry for the changes since the last checkpoint. Only a turn that
// ran alone from its start to its end has an agent for an author.
func (r *run) author() journal.Entry {
	e, turns := r.Entry, r.state.Turns
	own := slices.IndexFunc(turns, r.mine)
	alone := len(turns) == 0 || len(turns) == 1 && own == 0
	switch {
	case len(turns) == 0 && (r.Event == Start || e.Session == ""):
		e.Author, e.Session, e.Harness = Owner, "", ""
		return e
	case alone && own == 0 && (r.Event == End || r.Event == Asked):
		return turns[0].claim(e)
	case alone && r.Event == Asked:
		e.Author, e.Turn = Agent, time.Now().UnixMicro()
		return e
	case alone && own < 0:
		e.Message = "the start of the turn was not recorded"
	case alone:
		e.Message = "a turn was cut short, and the owner may have made changes since"
	default:
		e.Message = "more than one author was at work"
	}
	return r.doubted(e, false)
}

func (t Turn) claim(e journal.Entry) journal.Entry {
	e.Author, e.Session, e.Harness, e.Turn = Agent, t.Session, t.Harness, t.Began.UnixMicro()
	return e
}

// doubted returns e without an author.
func (r *run) doubted(e journal.Entry, withGit bool) journal.Entry {
	d := Doubt{WithGit: withGit}
	if r.Entry.Session != "" && r.Event != Start && !slices.ContainsFunc(r.state.Turns, r.mine) {
		d.Sessions = append(d.Sessions, r.Entry.Session)
	}
	for _, t := range r.state.Turns {
		d.Sessions = append(d.Sessions, t.Session)
	}
	if withGit {
		e.Message = "git changed these files too, and its part cannot be told from the rest"
	}
	if len(d.Sessions) > 0 {
		e.Message += " (session " + strings.Join(d.Sessions, " or ") + ")"
	}
	e.Author, e.Session, e.Harness, e.Turn = Unknown, "", "", 0
	e.Detail, _ = json.Marshal(d) // strings cannot fail
	return e
}

// settleTurns gives a turn the entries of its time, and opens or closes it. recorded are this checkpoint's.
func (r *run) settleTurns(tx *journal.Tx, recorded []int64) (err error) {
	turns := slices.Clone(r.state.Turns)
	own := slices.IndexFunc(turns, r.mine)
	ends := own >= 0 && (r.Event == End || r.Event == Asked)
	// Up to another's start, a turn was the only one. Whether it was still running, its end will show.
	interrupts := own < 0 && (r.Event == Start || r.Entry.Session == "")
	if len(turns) == 1 && (ends || interrupts) {
		turns[0].Maybe = slices.Concat(turns[0].Maybe, recorded, r.servedTo(turns[0]))
	}
	if own >= 0 {
		if ends {
			err = tx.Attribute(turns[own].Maybe, turns[own].claim(journal.Entry{}))
		}
		turns = slices.Delete(turns, own, own+1)
	}
	turns = slices.DeleteFunc(turns, func(t Turn) bool {
		last, _ := tx.Entries(journal.Filter{Session: t.Session, After: t.After, Limit: 1})
		return time.Since(t.Began) > turnLife && (len(last) == 0 || time.Since(last[0].Time) > turnLife)
	})
	if r.Event == Start {
		turns = append(turns, Turn{Harness: r.Entry.Harness, Session: r.Entry.Session, ID: r.TurnID, Began: time.Now().UTC(), After: slices.Max(append(recorded, r.last))})
	}
	r.state.Turns = turns
	return err
}

// servedTo returns the entries since the last checkpoint that darn itself made for the agent of a turn, by its server or in its shell.
func (r *run) servedTo(t Turn) (ids []int64) {
	for _, e := range r.since {
		if t.wasServed(e) {
			ids = append(ids, e.ID)
		}
	}
	return ids
}

// An undo at the command line is the owner's, as is what the owner approved there.
func (t Turn) wasServed(e *journal.Entry) bool {
	inShell := e.Harness == "" && e.Verb != "undo" && e.Verb != "redo" && e.Verb != "commit"
	byServer := (e.Harness == t.Harness || e.Harness == AnyClient) && e.Verb != "hook" && e.Verb != "observe"
	return e.Author == "" && e.Session != t.Session && (inShell || byServer)
}

// Awaits reports whether an entry of the turn's time will be its own once it ends.
func (t Turn) Awaits(tx *journal.Tx, id int64) bool {
	e, err := tx.Entry(id)
	return err == nil && t.wasServed(e)
}
