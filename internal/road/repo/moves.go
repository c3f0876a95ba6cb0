package repo

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// A Position is where git stood at one moment.
type Position struct {
	Head string `json:"head,omitempty"`
	// Log is the end of HEAD's reflog.
	Log     string   `json:"log,omitempty"`
	Stashes []string `json:"stashes,omitempty"`
	// Unfinished is the file that names the commit of a merge, pick or revert that has stopped, and Other is that commit.
	Unfinished string `json:"unfinished,omitempty"`
	Other      string `json:"other,omitempty"`
}

const (
	// logMarkBytes holds a line or two of a reflog, with their hashes and times.
	logMarkBytes = 300
	// maxLogBytes holds thousands of lines, more than a turn adds.
	maxLogBytes = 1 << 20
	// maxOldStashes is how many of the newest stashes are tried as the source of a change.
	maxOldStashes = 8
)

// Position returns where git stands now. It reads no object.
func (g *Git) Position() (p Position) {
	if g == nil {
		return p
	}
	p.Head, p.Log = g.resolve(plumbing.HEAD), g.headLog(logMarkBytes)
	for line := range strings.Lines(readTail(filepath.Join(g.common, "logs", "refs", "stash"), maxLogBytes)) {
		if fields := strings.Fields(line); len(fields) > 1 && plumbing.IsHash(fields[1]) {
			p.Stashes = append(p.Stashes, fields[1])
		}
	}
	for _, name := range []string{"MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "REBASE_HEAD"} {
		if other, _, _ := strings.Cut(readSmall(filepath.Join(g.dir, name)), "\n"); plumbing.IsHash(other) {
			p.Unfinished, p.Other = name, other
			break
		}
	}
	return p
}

// lockLife is longer than most checkouts. An older lock was left by a crash, or waits for a person.
const lockLife = 3 * time.Second

// BusySince reports whether git has moved since it stood at p, or is writing the work tree now.
func (g *Git) BusySince(p Position) bool {
	if g == nil {
		return false
	}
	lock, err := os.Stat(filepath.Join(g.dir, "index.lock"))
	now := g.Position()
	return err == nil && time.Since(lock.ModTime()).Abs() < lockLife || now.Head != p.Head || now.Log != p.Log
}

// headLog returns the end of HEAD's reflog, without the bytes that JSON would not keep.
func (g *Git) headLog(limit int64) string {
	return strings.ToValidUTF8(readTail(filepath.Join(g.dir, "logs", "HEAD"), limit), "")
}

func readTail(path string, limit int64) string {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	f, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = f.Close() }()
	data, _ := io.ReadAll(io.NewSectionReader(f, max(0, info.Size()-limit), limit))
	return string(data)
}

// A Move is a change that git may have made in the work tree: the one that leads from one commit to another.
// The empty commit has no files.
type Move struct {
	From, To string
	Kind     MoveKind
}

// A MoveKind says how sure it is that a [Move] reached the files.
type MoveKind int

// The kinds of move.
const (
	// Made is a switch, pull, merge or rebase, which always does.
	Made MoveKind = iota
	// Likely is a reset, which may be soft, or a stash that is gone, and may have been dropped.
	Likely
	// Possible is a stash that is still there: applying one leaves no trace.
	Possible
	// Stashed put away all that a file had beyond To.
	Stashed
	// Unlogged is a change of HEAD that the reflog does not explain. It may have been a commit.
	Unlogged
)

// Moves returns what git did between two positions, in the order in which it usually happens.
// A commit is no move: its content came from the work tree.
func (g *Git) Moves(was, now Position) (moves []Move) {
	if g == nil {
		return nil
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, id := range now.Stashes {
		if !slices.Contains(was.Stashes, id) {
			for _, m := range g.stash(id, Stashed) {
				moves = append(moves, Move{m.To, m.From, Stashed})
			}
			// Its second parent holds what was staged, which --keep-index leaves.
			if parents := g.parents(id); len(parents) > 1 {
				moves = append(moves, Move{parents[0], parents[1], Possible})
			}
		}
	}
	if was.Other != "" && was.Other != now.Other {
		m := g.unfinished(was)
		moves = append(moves, Move{m.To, m.From, Likely})
	}
	if was.Head != now.Head {
		moves = append(moves, g.headMoves(was, now)...)
	}
	if now.Other != "" && was.Other != now.Other {
		moves = append(moves, g.unfinished(now))
	}
	for i, id := range was.Stashes {
		if !slices.Contains(now.Stashes, id) {
			moves = append(moves, g.stash(id, Likely)...)
		} else if len(was.Stashes)-i <= maxOldStashes {
			moves = append(moves, g.stash(id, Possible)...)
		}
	}
	return moves
}

func (g *Git) headMoves(was, now Position) (moves []Move) {
	unlogged := []Move{{was.Head, now.Head, Unlogged}}
	log, at := g.headLog(maxLogBytes), was.Head
	start := 0
	if was.Log != "" {
		if start = strings.Index(log, was.Log); start < 0 {
			return unlogged
		}
	}
	joins := false
	for line := range strings.Lines(log[start+len(was.Log):]) {
		ids, message, _ := strings.Cut(line, "\t")
		fields := strings.Fields(ids)
		if len(fields) < 2 || fields[1] == at || fields[1] == plumbing.ZeroHash.String() {
			continue
		}
		m := Move{at, fields[1], Made}
		switch at = m.To; {
		case strings.HasPrefix(message, "commit"):
			if parents := g.parents(m.To); strings.HasPrefix(message, "commit (merge)") && len(parents) > 1 && parents[1] != was.Other {
				moves = append(moves, Move{g.mergeBase(parents[0], parents[1]), parents[1], Made})
			}
			joins = false
		case !slices.ContainsFunc([]string{"checkout", "pull", "merge", "rebase", "cherry-pick", "revert", "am:"}, func(verb string) bool { return strings.HasPrefix(message, verb) }):
			moves, joins = append(moves, Move{m.From, m.To, Likely}), false
		case joins:
			moves[len(moves)-1].To = m.To
		default:
			moves, joins = append(moves, m), true
		}
	}
	if at != now.Head {
		return unlogged
	}
	return moves
}

// unfinished returns the move that a merge, pick or revert set out to make.
func (g *Git) unfinished(p Position) Move {
	parent := append(g.parents(p.Other), "")[0]
	switch p.Unfinished {
	case "MERGE_HEAD":
		return Move{g.mergeBase(p.Head, p.Other), p.Other, Made}
	case "REVERT_HEAD":
		return Move{p.Other, parent, Made}
	}
	return Move{parent, p.Other, Made}
}

// stash returns the moves that apply a stash. Its third parent holds the untracked files.
func (g *Git) stash(id string, kind MoveKind) (moves []Move) {
	parents := g.parents(id)
	if len(parents) > 0 {
		moves = append(moves, Move{parents[0], id, kind})
	}
	if len(parents) > 2 {
		moves = append(moves, Move{"", parents[2], kind})
	}
	return moves
}

func (g *Git) parents(id string) (ids []string) {
	if c, err := object.GetCommit(g.objects, plumbing.NewHash(id)); err == nil {
		for _, parent := range c.ParentHashes {
			ids = append(ids, parent.String())
		}
	}
	return ids
}

// mergeBase falls back on a, from which every difference of b is taken for the merge's.
func (g *Git) mergeBase(a, b string) string {
	ours, errA := object.GetCommit(g.objects, plumbing.NewHash(a))
	theirs, errB := object.GetCommit(g.objects, plumbing.NewHash(b))
	if errA == nil && errB == nil {
		if bases, _ := ours.MergeBase(theirs); len(bases) > 0 {
			return bases[0].Hash.String()
		}
	}
	return a
}
