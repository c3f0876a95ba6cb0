package undo

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/commit"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/journal"
)

// A Net is what several transactions did together. A file's changes that follow
// each other directly are one. Where somebody else changed it in between, it has
// several, and each stands in a later layer than the one before.
type Net struct {
	layers  []layer
	folders map[string]tree.Folder
	// Forgotten are the files that the transactions changed, and of which nothing is kept.
	Forgotten []string
}

// A layer has each path once. It is undone as one transaction is.
type layer struct {
	changes []tree.Change
	// ids holds, by path, the last transaction that a change comes from.
	ids map[string]int64
}

// A stretch is the changes of one file that follow each other directly.
type stretch struct {
	tree.Change
	layer int
	id    int64
}

// InOrder sorts transactions as they happened: a checkpoint may record a change after the one that it preceded.
func InOrder(entries []*journal.Entry) {
	place := func(e *journal.Entry) int64 { return cmp.Or(max(0, 2*e.Precedes-1), 2*e.ID) }
	slices.SortFunc(entries, func(a, b *journal.Entry) int { return cmp.Or(cmp.Compare(place(a), place(b)), cmp.Compare(a.ID, b.ID)) })
}

// Sum adds up applied transactions, which are in order, and loads the images of the files that pass keep.
func Sum(tx *journal.Tx, store commit.Store, entries []*journal.Entry, keep func(tree.Change) bool) (*Net, error) {
	n := &Net{folders: map[string]tree.Folder{}}
	var all []*stretch
	last := map[string]*stretch{}
	for _, e := range entries {
		done, err := store.Done(e)
		if err != nil {
			return nil, err
		}
		changes := slices.DeleteFunc(done.Changes, func(c tree.Change) bool {
			if IsForgotten(c) {
				n.Forgotten = append(n.Forgotten, c.Path)
			}
			return !c.Changed() || !keep(c)
		})
		all = append(all, extend(last, changes, e.ID)...)
		for _, f := range done.Folders {
			if earlier, known := n.folders[f.Abs]; !known {
				n.folders[f.Abs] = f
			} else if earlier.Made != f.Made {
				delete(n.folders, f.Abs)
			}
		}
	}
	n.Forgotten = slices.Compact(slices.Sorted(slices.Values(n.Forgotten)))
	return n, n.stack(tx, all)
}

// IsForgotten reports whether all that the ledger had of a change has been removed.
func IsForgotten(c tree.Change) bool { return !c.Before.Exists() && !c.After.Exists() && !c.Derived }

// extend adds one transaction's changes to the last stretch of each file, and returns the stretches that they start.
func extend(last map[string]*stretch, changes []tree.Change, id int64) (started []*stretch) {
	origins := map[string]string{}
	for _, c := range changes {
		if origins[c.Path] = c.From; c.From != "" && last[c.From] != nil && last[c.From].From != "" {
			origins[c.Path] = last[c.From].From
		}
	}
	for _, c := range changes {
		s := last[c.Path]
		if s == nil || !s.After.Equal(c.Before) {
			next := &stretch{Change: c}
			if s != nil {
				next.layer = s.layer + 1
			}
			s, last[c.Path], started = next, next, append(started, next)
		}
		if s.After, s.id = c.After, id; c.From != "" || !c.After.Exists() {
			s.From = origins[c.Path]
		}
	}
	// The two halves of a move belong in one layer.
	for _, c := range changes {
		if s, from := last[c.Path], last[last[c.Path].From]; c.From != "" && from != nil {
			s.layer = max(s.layer, from.layer)
			from.layer = s.layer
		}
	}
	return started
}

func (n *Net) stack(tx *journal.Tx, all []*stretch) error {
	type place struct {
		layer int
		path  string
	}
	deleted := map[place]bool{}
	for _, s := range all {
		deleted[place{s.layer, s.Path}] = s.Before.Exists() && !s.After.Exists()
	}
	for _, s := range all {
		if !s.Changed() {
			continue
		}
		// What is not plainly a move is undone as the changes of two files.
		from := place{s.layer, s.From}
		if deleted[from] && !s.Before.Exists() {
			deleted[from] = false
		} else {
			s.From = ""
		}
		for len(n.layers) <= s.layer {
			n.layers = append(n.layers, layer{ids: map[string]int64{}})
		}
		l := &n.layers[s.layer]
		l.changes, l.ids[s.Path] = append(l.changes, s.Change), s.id
		if err := commit.LoadImages(tx, s.id, l.changes[len(l.changes)-1:]); err != nil {
			return err
		}
	}
	return nil
}

// Changes returns the net change as one list, in which each file leads from what it
// would be without the transactions to what the last of them left. If somebody else has changed
// the very lines in between, there is no such version, and each layer is a list of its own.
func (n *Net) Changes() (lists [][]tree.Change) {
	left := map[string]tree.Change{}
	for _, l := range n.layers {
		for _, c := range l.changes {
			left[c.Path] = c
		}
	}
	if len(n.layers) > 1 {
		v := &reversal{found: map[string]tree.Image{}}
		for path, c := range left {
			v.found[path] = c.After
		}
		if back, err := n.reverse(v); err == nil {
			return [][]tree.Change{invert(back)}
		}
	}
	for _, l := range n.layers {
		lists = append(lists, slices.SortedFunc(slices.Values(l.changes), byPath))
	}
	return lists
}

func byPath(a, b tree.Change) int { return cmp.Compare(a.Path, b.Path) }

func invert(changes []tree.Change) (inverse []tree.Change) {
	from := map[string]string{}
	for _, c := range changes {
		from[c.From] = c.Path
	}
	for _, c := range changes {
		if c.Before, c.After, c.From = c.After, c.Before, from[c.Path]; c.Changed() {
			inverse = append(inverse, c)
		}
	}
	return inverse
}

// reverse takes each layer back in v.found, the last first, and returns all that this changes, or every conflict.
func (n *Net) reverse(v *reversal) ([]tree.Change, error) {
	net, conflicts := map[string]tree.Change{}, map[string]error{}
	for _, l := range slices.Backward(n.layers) {
		v.ids, v.done = l.ids, slices.DeleteFunc(slices.Clone(l.changes), func(c tree.Change) bool { return conflicts[c.Path] != nil || conflicts[c.From] != nil })
		changes, err := v.changes()
		for _, r := range edit.Refusals(err) {
			conflicts[r.Path] = r
		}
		for _, c := range changes {
			if v.found[c.Path] = c.After; net[c.Path].Path != "" {
				c.Before, c.From = net[c.Path].Before, cmp.Or(c.From, net[c.Path].From)
			}
			net[c.Path] = c
		}
	}
	changes := slices.SortedFunc(maps.Values(net), byPath)
	for i, c := range changes {
		if from := net[c.From]; !c.After.Exists() || c.Before.Exists() || !from.Before.Exists() || from.After.Exists() {
			changes[i].From = ""
		}
	}
	var errs []error
	for _, path := range slices.Sorted(maps.Keys(conflicts)) {
		errs = append(errs, conflicts[path])
	}
	return changes, errors.Join(errs...)
}

// Revert makes in d the operations that take the net change back, as the function [Revert] does for one transaction.
func (n *Net) Revert(ctx context.Context, d *draft.Draft, j *journal.Journal) error {
	v := &reversal{ctx: ctx, journal: j, found: map[string]tree.Image{}, ids: map[string]int64{}}
	newest := map[string]tree.Change{}
	for _, l := range n.layers {
		for _, c := range l.changes {
			newest[c.Path], v.ids[c.Path] = c, l.ids[c.Path]
		}
	}
	v.done = slices.SortedFunc(maps.Values(newest), byPath)
	unreachable := v.look(d)
	for _, r := range edit.Refusals(unreachable) {
		for i := range n.layers {
			n.layers[i].changes = slices.DeleteFunc(n.layers[i].changes, func(c tree.Change) bool { return c.Path == r.Path })
		}
	}
	changes, err := n.reverse(v)
	if err := errors.Join(unreachable, err); err != nil {
		return err
	}
	for _, abs := range slices.Sorted(maps.Keys(n.folders)) {
		d.RevertFolder(n.folders[abs])
	}
	return d.Overlay(changes)
}

// Merge makes in ours the change that leads from base to theirs, unless it has other changes of those lines.
func Merge(path string, base, ours, theirs tree.Image) ([]byte, bool) {
	data, _, ok := merge(tree.Change{Path: path, After: base}, ours, theirs)
	return data, ok
}
