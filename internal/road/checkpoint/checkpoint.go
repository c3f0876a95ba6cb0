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
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"path"
	"slices"
	"sync"
	"time"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/commit"
	"github.com/darn/darn/internal/road/history"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/road/repo"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/journal"
)

// A Request asks for a checkpoint.
type Request struct {
	commit.Store
	Event Event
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
	if r.Event == Quit && !slices.ContainsFunc(r.state.Turns, r.mine) {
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
		now := r.git.Position()
		if slices.ContainsFunc(later, func(e *journal.Entry) bool { return len(e.Work) > 0 }) || now.Head != r.position.Head || now.Log != r.position.Log {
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
	out = &Outcome{Baseline: r.baseline, LeftOut: slices.Sorted(slices.Values(r.leftOut))}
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
	r.leftOut = append(r.leftOut, name+" "+reason)
}

// idle drops the records that are as they were, and reports whether nothing is left to save.
func (s *scan) idle(found *finding) bool {
	idle := len(found.parts)+len(found.byGit) == 0 && len(s.records) == len(s.stored)
	for dir, now := range s.records {
		if now != nil && bytes.Equal(now.encode(), s.stored[dir]) {
			s.records[dir] = nil
		}
		idle = idle && s.records[dir] == nil
	}
	now, _ := json.Marshal(state{s.position, s.last, s.state.Turns}) // plain data cannot fail
	return idle && bytes.Equal(now, s.stateData) && s.Event == Asked && len(s.state.Turns) == 0
}

func (s *scan) save(tx *journal.Tx, found *finding, out *Outcome) error {
	author := s.author()
	if len(found.byGit) > 0 {
		e := &journal.Entry{Verb: author.Verb, Status: history.Observed, Root: author.Root, Author: Git, Files: found.byGit}
		if err := tx.Append(e); err != nil {
			return err
		}
		out.Entries = append(out.Entries, e)
	}
	var recorded []int64
	// The part that precedes nothing, whose number is 0, goes last.
	order := func(a, b part) int {
		return cmp.Or(cmp.Compare(uint64(a.precedes-1), uint64(b.precedes-1)), cmp.Compare(rank(b.withGit), rank(a.withGit)))
	}
	for _, p := range slices.SortedFunc(maps.Keys(found.parts), order) {
		entry, changes := author, found.parts[p]
		if p.withGit {
			entry = s.doubted(s.Entry, true)
		}
		entry.Precedes = p.precedes
		if err := keepBases(tx, changes); err != nil {
			return err
		}
		e, err := s.Adopted(tx, &tree.Plan{Changes: changes, Folders: s.foldersOf(changes, len(found.parts) == 1 && len(found.byGit)+len(s.own) == 0)}, entry)
		if err != nil {
			return err
		}
		if out.Entries, out.Changes = append(out.Entries, e), append(out.Changes, changes...); !p.withGit {
			recorded = append(recorded, e.ID)
		}
	}
	if err := cmp.Or(s.saveFiles(tx), s.saveFolders(tx), s.settleTurns(tx, recorded)); err != nil {
		return err
	}
	data, _ := json.Marshal(state{s.position, s.last, s.state.Turns}) // plain data cannot fail
	return tx.PutSnapshot(s.root, stateName, data)
}

// keepBases offers the engine what the changes replaced, which an agent may still quote.
func keepBases(tx *journal.Tx, changes []tree.Change) error {
	for _, c := range changes {
		if c.Before.Exists() && c.After.Exists() {
			if err := tx.PutReading(c.Path, c.Before.SHA256, c.Before.Data); err != nil {
				return err
			}
		}
	}
	return nil
}

func rank(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (s *scan) saveFiles(tx *journal.Tx) error {
	for _, f := range s.suspects {
		if !f.image.Exists() {
			continue
		}
		err := cmp.Or(tx.PutImage(f.image.SHA256, f.image.Data), tx.PutCopy(s.root, f.path, f.image.SHA256))
		if err == nil && f.quiet { // no entry tells the engine of this version
			err = tx.PutReading(f.path, f.image.SHA256, f.image.Data)
		}
		if err != nil {
			return err
		}
	}
	for _, name := range s.inherited {
		if _, err := tx.SetForgotten(name, true); err != nil {
			return err
		}
	}
	return nil
}

// saveFolders stores the records that differ, and lets go of the copies that they no longer need.
func (s *scan) saveFolders(tx *journal.Tx) error {
	for dir := range s.stored {
		if _, visited := s.records[dir]; !visited {
			if err := cmp.Or(s.release(tx, dir, &record{}), tx.PutSnapshot(s.root, dir, nil)); err != nil {
				return err
			}
		}
	}
	for dir, now := range s.records {
		if now != nil {
			if err := cmp.Or(s.release(tx, dir, now), tx.PutSnapshot(s.root, dir, now.encode())); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *scan) release(tx *journal.Tx, dir string, now *record) error {
	kept := map[string]bool{}
	for _, it := range now.items {
		kept[it.name] = it.kind == copied
	}
	old, err := s.oldRecord(dir)
	for _, was := range old.items {
		if was.kind == copied && !kept[was.name] && err == nil {
			err = tx.PutCopy(s.root, path.Join(dir, was.name), "")
		}
	}
	return err
}
