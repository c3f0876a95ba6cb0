package draft

import (
	"cmp"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/internal/text/passage"
	"github.com/darn/darn/internal/text/source"
	"github.com/darn/darn/internal/text/textfile"
)

// take finds the text that e.From names, and notes its place in m.
func (d *Draft) take(m *move, op edit.Op, e edit.Edit) (passage.Block, error) {
	from, access := e.From, tree.Read
	if from.Cut {
		access = tree.Write
	}
	at, err := d.existing(cmp.Or(from.Path, op.Path), access, true)
	if err != nil {
		return passage.Block{}, err
	}
	f, err := at.text("")
	if err == nil && f.Encoding == textfile.Legacy {
		f, err = at.text(op.Encoding)
	}
	if err != nil {
		return passage.Block{}, err
	}
	elsewhere, version := at.now != m.to.entry.now, cmp.Or(from.ExpectedSHA256, d.versions[at.abs])
	if version == "" && from.StartLine > 0 {
		version = d.past().LastRead(at.found())
	}
	m.from, err = d.target(at, version, edit.Edit{Symbol: from.Symbol, StartLine: from.StartLine, EndLine: from.EndLine, Force: e.Force})
	if err != nil {
		return passage.Block{}, refuse.At(at.path, err)
	}
	m.from.Target = m.from.text.Whole(m.from.Target)
	block := m.from.text.Take(m.from.Target)
	if elsewhere && f.Encoding == textfile.Legacy && !source.IsASCII(block.String()) {
		return block, refuse.Next(refuse.File(edit.BadEncoding, at.path, "the text to take is neither ASCII nor UTF-8"), "State its encoding, such as latin1.")
	}
	return block, nil
}

// checkApart refuses a move into, or over, the very text that it moves.
func (m *move) checkApart() error {
	to, from, c := m.to, m.from, m.change
	if to.entry.now != from.entry.now {
		return nil
	}
	if (to.nb == nil) != (from.nb == nil) {
		return edit.Refuse(edit.Malformed, "text cannot be moved between a notebook's cells and its JSON")
	}
	inside := to.First <= to.Last && from.First <= to.First && to.Last <= from.Last
	overlaps := c.First <= from.Last && from.First <= c.Last || from.First < c.First && c.First <= from.Last
	if to.cell == from.cell && (inside || overlaps || from.wholeCell) {
		return refuse.Next(edit.Refuse(edit.Conflict, "the target overlaps the text that is to be moved"), "Choose a place outside it, or leave out cut to copy it.")
	}
	return nil
}

// cut removes the source of a move, whose text has been put in its new place.
func (d *Draft) cut(m *move, index int, forced bool) (err error) {
	from := m.from
	if from.entry.now == m.to.entry.now && !m.done {
		cell := from.cell
		if from.nb != nil {
			cell = from.cellAfter(m.splice)
		}
		target := from.Target
		if c := m.change; from.cell == m.to.cell && c.Last < from.First && !m.to.wholeCell {
			growth := textfile.CountLines(c.Text()) - (c.Last - c.First + 1)
			target.First, target.Last = target.First+growth, target.Last+growth
		}
		if from, err = from.entry.spot(cell); err != nil {
			return err
		}
		from.Target, from.wholeCell = target, m.from.wholeCell
	}
	var splice edit.Splice
	if from.wholeCell {
		splice = from.nb.Delete(from.cell)
	} else {
		var was, now string
		if splice, was, now = from.spliceOf(from.text.Remove(from.Target)); from.nb != nil && !forced {
			from.entry.now.watchCell(was, now)
		}
	}
	placed := tree.Placed{Edit: index, Match: from.linesInFile(), Forced: forced}
	return from.entry.splice([]edit.Splice{splice}, []tree.Placed{placed}, step{op: d.op, edit: -1, unquoted: true})
}
