// Package checkpoint records, as transactions, what other programs have changed in a root.
//
// A snapshot has a record for each folder, with a stamp for each file, so that
// finding nothing changed costs one lstat a file and no write. A file's content
// is HEAD's blob where the bytes are the same, and otherwise a copy in the journal.
//
// The invariants:
//
//   - Nothing is written but the journal, and that in one step: the entries and the
//     snapshot change together or not at all.
//   - A file is new or deleted only if both checkpoints would have covered it. One that
//     stops or starts being ignored is neither, so no undo deletes it.
//   - What git did is taken out of each change, line by line. Where that cannot
//     be done, or who was at work is not known, the author is unknown.
package checkpoint

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/commit"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/road/repo"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/journal"
)

// A Request asks for a checkpoint.
type Request struct {
	commit.Store
	Event Event
	// TurnID, if set, tells a prompt that joins the running turn from one that starts another.
	TurnID string
	// Entry has the Verb, Intent, Root, Harness and Session. Without a session the changes are the owner's.
	Entry journal.Entry
}

// An Outcome is what a checkpoint recorded.
type Outcome struct {
	// Baseline says that it was the first.
	Baseline bool
	// Entries are its own, oldest first, and Changes are those of its transactions.
	Entries []*journal.Entry
	Changes []tree.Change
	// LeftOut names, with the reason, each file that it could not cover.
	LeftOut []string
}

// LeftOut is the status of an entry whose message names, a line each, the changed files that a checkpoint could not cover.
const LeftOut journal.Status = "left_out"

// stateName is the record that is no folder's.
const stateName = "/"

// A state is all that a snapshot has besides its folders.
type state struct {
	Git repo.Position `json:"git"`
	// After is the last entry of the ledger that the snapshot takes into account.
	After int64  `json:"after"`
	Turns []Turn `json:"turns,omitempty"`
}

// A run is one attempt at a checkpoint.
type run struct {
	Request
	root     string // as the ledger spells it
	git      *repo.Git
	position repo.Position
	moves    func() []repo.Move

	baseline  bool
	state     state
	stateData []byte
	stored    map[string][]byte
	forgotten []string
	// since are the entries after the snapshot, oldest first, up to last. own holds their writes, by path.
	since []*journal.Entry
	last  int64
	own   map[string][]write

	budget budget
	// inherited are the new names of withheld files.
	inherited []string
	notes     sync.Mutex
	leftOut   []string
}

// patience is how long a checkpoint waits for a moment in which neither darn nor git is writing.
const patience = 10 * time.Second

var errBusy = errors.New("the files are being written")

// Lock keeps other checkpoints of the root waiting.
func Lock(ctx context.Context, root string) (release func(), err error) {
	return commit.Exclusive(ctx, root, "the checkpoint")
}

// Take makes a checkpoint.
func Take(ctx context.Context, req Request) (*Outcome, error) {
	release, err := Lock(ctx, req.Tree.Main())
	defer release()
	if err != nil {
		return nil, err
	}
	for began := time.Now(); time.Since(began) < patience; time.Sleep(fineTick) {
		if out, err := (&run{Request: req, root: req.Entry.Root}).take(ctx); !errors.Is(err, errBusy) {
			return out, err
		}
	}
	return nil, refuse.Next(edit.Refuse(edit.Locked, "a transaction or git has kept writing for %v, so nothing was recorded", patience),
		"Try again. `darn recover` settles a transaction that was interrupted.")
}

func (r *run) take(ctx context.Context) (out *Outcome, err error) {
	if r.git, err = repo.OpenGit(r.Tree.Main()); err != nil {
		return nil, err
	}
	defer r.git.Close()
	r.position = r.git.Position()
	if err := r.Journal.View(ctx, r.load); err != nil {
		return nil, err
	}
	if r.needless() {
		return &Outcome{}, nil
	}
	r.moves = sync.OnceValue(func() []repo.Move { return r.git.Moves(r.state.Git, r.position) })
	s, err := r.scan(ctx)
	if err == nil {
		err = s.read()
	}
	if err != nil {
		return nil, err
	}
	var found *finding
	err = r.Journal.View(ctx, func(tx *journal.Tx) (err error) {
		// A write during the scan may have been seen half done.
		later, err := tx.Entries(journal.Filter{Root: r.Tree.Main(), After: r.last})
		if slices.ContainsFunc(later, func(e *journal.Entry) bool { return len(e.Work) > 0 }) || r.git.BusySince(r.position) {
			return errBusy
		}
		if err == nil {
			found, err = s.changes(tx)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	out = &Outcome{Baseline: r.baseline, LeftOut: r.notCovered()}
	if s.idle(found) {
		return out, nil
	}
	return out, r.Journal.Update(ctx, func(tx *journal.Tx) error { return s.save(tx, found, out) })
}

func (r *run) load(tx *journal.Tx) (err error) {
	if r.stored, err = tx.Snapshot(r.root, ""); err != nil {
		return err
	}
	r.stateData, r.baseline = r.stored[stateName], r.stored[stateName] == nil
	if delete(r.stored, stateName); !r.baseline && json.Unmarshal(r.stateData, &r.state) != nil {
		return r.damaged()
	}
	if r.forgotten, err = tx.Forgotten(); err != nil {
		return err
	}
	if pending, err := tx.Unfinished(); err != nil {
		return err
	} else if slices.ContainsFunc(pending, func(e *journal.Entry) bool { return e.Root == "" || e.Root == r.root }) {
		return errBusy
	}
	filter := journal.Filter{Root: r.Tree.Main(), After: r.state.After}
	if r.baseline {
		filter.Limit = 1
	}
	if r.since, err = tx.Entries(filter); err != nil {
		return err
	}
	slices.Reverse(r.since)
	r.last, r.own = r.state.After, map[string][]write{}
	for _, e := range r.since {
		r.last = e.ID
		for _, f := range e.Files {
			if e.Status == journal.Applied && e.Verb != r.Entry.Verb && f.Before+f.After != "" {
				r.own[f.Path] = append(r.own[f.Path], write{e.ID, f})
			}
		}
	}
	return nil
}

func (r *run) headMoved() bool { return r.position.Head != r.state.Git.Head }

func (r *run) damaged() error {
	return edit.Refuse(edit.StateDamaged, "the record of the last checkpoint is damaged: move or delete %s to start afresh", r.Journal.Dir())
}

func (r *run) leaveOut(name, reason string) {
	r.notes.Lock()
	defer r.notes.Unlock()
	r.leftOut = append(r.leftOut, "not covered: "+strings.ReplaceAll(name+" "+reason, "\n", `\n`))
}

// maxLeftOut is how many of the files that a checkpoint left out are named.
const maxLeftOut = 50

func (r *run) notCovered() []string {
	all := slices.Sorted(slices.Values(r.leftOut))
	if more := len(all) - maxLeftOut; more > 0 {
		return append(all[:maxLeftOut], fmt.Sprintf("not covered: %d more", more))
	}
	return all
}
