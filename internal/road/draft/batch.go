package draft

import (
	"cmp"
	"errors"
	"slices"
	"sort"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/internal/text/passage"
)

// A batch makes the edits by reference of one file. Those that leave each other alone are
// worked out in one text and spliced together, so that many cost no more than a pass over it.
type batch struct {
	d     *Draft
	entry *entry
	op    edit.Op
	// splices, in order, and placed are what is still to be made.
	splices []edit.Splice
	placed  []tree.Placed
	// waiting are the edits of symbols that lie beside those splices. They are made in the next pass.
	waiting []waiter
	// errs has the refusal of each edit, from first on.
	first int
	errs  []error
}

type waiter struct {
	index int
	passage.Target
}

// editByReference makes op.Edits[first:end].
func (d *Draft) editByReference(e *entry, op edit.Op, first, end int) error {
	b := &batch{d: d, entry: e, op: op, first: first, errs: make([]error, end-first)}
	earlier := len(e.now.placed)
	for i := first; i < end; i++ {
		b.try(i)
	}
	err := d.refuseAs(e, end-1, op.Edits[end-1], b.flush())
	slices.SortStableFunc(e.now.placed[earlier:], func(a, b tree.Placed) int { return a.Edit - b.Edit })
	return errors.Join(append(b.errs, err)...)
}

func (b *batch) try(i int) {
	b.errs[i-b.first] = b.d.refuseAs(b.entry, i, b.op.Edits[i], b.add(i))
}

// refuseAs completes the refusal of the edit with that index.
func (d *Draft) refuseAs(e *entry, index int, change edit.Edit, err error) error {
	err = refuse.At(e.path, err)
	for _, r := range edit.Refusals(err) {
		r.Edit = index
		if f, unreadable := d.Read(r.Path, ""); unreadable == nil {
			d.Explain(f, change, r)
		}
	}
	return err
}

// flush makes the pending splices, and then the edits that wait for them.
func (b *batch) flush() error {
	splices, placed, waiting := b.splices, b.placed, b.waiting
	b.splices, b.placed, b.waiting = nil, nil, nil
	if err := b.entry.splice(splices, placed, step{op: b.d.op, edit: -1, unquoted: true}); err != nil || len(waiting) == 0 {
		return err
	}
	for _, w := range waiting {
		b.try(w.index)
	}
	return b.flush()
}

func (b *batch) add(i int) error {
	e := b.op.Edits[i]
	if err := checkReference(e); err != nil {
		return err
	}
	alone := e.From != nil || e.Old != "" || strings.Contains(e.Symbol, "#") || isNotebook(b.entry)
	if !alone && len(b.splices) > 0 && b.join(i) {
		return nil
	}
	if err := b.flush(); err != nil {
		return err
	}
	m, err := b.d.plan(b.entry, b.op, e)
	if err != nil {
		return err
	}
	if b.put(i, m); !alone {
		return nil
	}
	if err := b.flush(); err != nil || e.From == nil || !e.From.Cut || m.stays {
		return err
	}
	return b.d.cut(m, i, e.Force)
}

// join adds an edit to this pass or to the next, and reports whether it could do either.
func (b *batch) join(i int) bool {
	e := b.op.Edits[i]
	m, err := b.d.plan(b.entry, b.op, e)
	switch {
	case err != nil || len(b.waiting) > 0 && !b.mayOvertake(m, e):
		return false
	case b.leavesAlone(m):
		b.put(i, m)
	case m.to.Symbol != nil:
		b.waiting = append(b.waiting, waiter{i, m.to.Target})
	default:
		return false
	}
	return true
}

// mayOvertake says that the waiting edits mean the same if m is made before them: it deletes another
// symbol, or brings a definition that can become neither a part nor a namesake of theirs.
func (b *batch) mayOvertake(m *move, e edit.Edit) bool {
	t := m.to.text
	if m.to.Symbol == nil || m.done || e.New != "" && (!t.Typed(e.New).IsDefinition() || m.to.Symbol.Kind == "heading") {
		return false
	}
	return !slices.ContainsFunc(b.waiting, func(w waiter) bool {
		return w.First <= m.to.Last && m.to.First <= w.Last || strings.Contains(e.New, ownName(w.Symbol))
	})
}

// leavesAlone says that m is what it would be if the pending splices had been made.
func (b *batch) leavesAlone(m *move) bool {
	start, end := m.splice.Start, m.splice.End
	if !m.change.Local || m.done {
		// Its depth and its blank lines follow from its neighbors.
		start, end = m.to.text.Around(min(m.to.First, m.change.First), max(m.to.Last, m.change.Last))
	}
	i := sort.Search(len(b.splices), func(i int) bool { return b.splices[i].End > start })
	return i == len(b.splices) || b.splices[i].Start >= end
}

func (b *batch) put(index int, m *move) {
	e, lines := b.op.Edits[index], m.to.linesInFile()
	b.placed = append(b.placed, tree.Placed{Edit: index, Match: lines, AlreadyApplied: m.done, Forced: e.Force})
	for _, warning := range m.warnings {
		b.d.Warn("%s: %s", b.entry.path, warning)
	}
	if m.done {
		return
	}
	i := sort.Search(len(b.splices), func(i int) bool {
		return cmp.Or(b.splices[i].Start-m.splice.Start, b.splices[i].End-m.splice.End) > 0
	})
	if b.splices = slices.Insert(b.splices, i, m.splice); m.to.nb != nil && !e.Force {
		b.entry.now.watchCell(m.cellWas, m.cellNow)
	}
}
