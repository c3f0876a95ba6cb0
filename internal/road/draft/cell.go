package draft

import (
	"cmp"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/road/shown"
	"github.com/darn/darn/internal/text/notebook"
	"github.com/darn/darn/internal/text/passage"
	"github.com/darn/darn/internal/text/syntax"
	"github.com/darn/darn/internal/text/textfile"
)

func isNotebook(e *entry) bool { return notebook.Is(e.path) }

// targetInNotebook returns the cell, or the symbol in a cell, that e names. Any other name is one of the JSON's.
func (d *Draft) targetInNotebook(file spot, version edit.Digest, e edit.Edit) (s spot, ok bool, err error) {
	nb := file.f.Notebook()
	if atEdge(e) {
		s = spot{entry: file.entry, f: file.f, nb: nb, text: passage.New(nb.CodeFile(), ""), wholeCell: true}
		if s.First = 1; e.At == edit.AtEnd {
			s.cell = max(0, len(nb.Cells)-1)
		}
		return s, true, nil
	}
	cell, err := d.findCell(file.entry, version, e.Symbol)
	if err != nil {
		return s, false, err
	}
	if cell >= 0 {
		s, err = file.entry.spot(cell)
		s.wholeCell, s.name = true, e.Symbol
		return s, true, err
	}
	if cell, _, err = nb.Declaring(e.Symbol); cell < 0 || err != nil {
		return s, false, err
	}
	if s, err = file.entry.spot(cell); err == nil {
		err = s.findSymbol(e)
	}
	return s, true, err
}

// findInCells makes s the lines of a cell's source that the probe quotes.
func (d *Draft) findInCells(s *spot, version edit.Digest, probe engine.Change) error {
	nb := s.f.Notebook()
	scope, _, err := d.scopeInNotebook(s.f, &probe, version)
	if err != nil {
		return err
	}
	if scope == nil || len(nb.Cells) == 0 {
		return edit.Refuse(edit.NoMatch, "no cell's source is there, and at and from go by the sources")
	}
	probe.Scope = *scope
	found, err := resolveInScript(s.f, probe, d.History(s.f, version))
	if err != nil {
		return err
	}
	cell, first := nb.Locate(found.Matches[0].StartLine)
	last := first + found.Matches[0].EndLine - found.Matches[0].StartLine
	if *s, err = s.entry.spot(cell); err == nil && last > s.text.Len() {
		return acrossCells()
	}
	s.Target = passage.Target{First: first, Last: last}
	return err
}

// findCell returns the index that the named cell now has, or -1 if the name is not a cell's.
// A number is that of the version which was last shown, as a line's is.
func (d *Draft) findCell(at *entry, version edit.Digest, name string) (int, error) {
	f, err := at.text("")
	if err != nil {
		return -1, err
	}
	found := at.found()
	if _, numbered := notebook.Number(name); !numbered || found.Notebook() == nil {
		return f.Notebook().Find(name)
	}
	for _, e := range slices.Backward(d.shown(found)) {
		if version == "" && e.Before == "" && d.showsCell(found, e, name) {
			version = e.Version
		}
	}
	stale := refuse.Next(edit.Refuse(edit.Stale, "the notebook has changed since it was read, and what was %s can no longer be told", name),
		"Outline it again, and use its present numbers.")
	base, kept := d.version(found, cmp.Or(version, found.SHA256()))
	was := notebook.Parse(f.Path, base)
	if !kept || was == nil {
		return -1, stale
	}
	cell, err := was.Find(name)
	if err != nil {
		return -1, err
	}
	if base != found.Text {
		if cell = found.Notebook().Follow(was, cell); cell < 0 {
			return -1, stale
		}
	}
	start := found.Notebook().Start(cell)
	if start, intact := through(at.now.steps, start, start+1); intact && f.Notebook().At(start) >= 0 {
		return f.Notebook().At(start), nil
	}
	return -1, edit.Refuse(edit.Conflict, "an earlier edit of this request has removed %s", name)
}

// showsCell says that the event showed the cell with that name, or that this cannot be told.
func (d *Draft) showsCell(found *File, e shown.Event, name string) bool {
	text, _ := d.version(found, e.Version)
	nb := notebook.Parse(found.Path, text)
	if nb == nil {
		return true
	}
	i, err := nb.Find(name)
	return err != nil || e.Shows(nb.Cells[i].StartLine, nb.Cells[i].EndLine)
}

// cellAfter returns the index that the spot's cell has after a splice of its notebook.
func (s spot) cellAfter(splice edit.Splice) int {
	f, _ := s.entry.text("")
	start, _ := through([]step{{splices: []edit.Splice{splice}}}, s.nb.Start(s.cell), s.nb.Start(s.cell)+1)
	return f.Notebook().At(start)
}

// planCell adds or deletes a cell.
func (m *move) planCell(e edit.Edit, block passage.Block) error {
	nb, at := m.to.nb, m.to.cell
	cuts := e.From != nil && e.From.Cut
	if cuts && m.from.entry.now == m.to.entry.now && m.from.wholeCell && m.from.cell == at && !atEdge(e) {
		return m.checkApart()
	}
	if replaces(e) {
		m.splice = nb.Delete(at)
		return nil
	}
	neighbor := at - 1
	if e.At == edit.AtAfter || e.At == edit.AtEnd {
		at, neighbor = min(at+1, len(nb.Cells)), at+1
	}
	if atEdge(e) {
		neighbor = m.to.cell
	}
	cellType, text := e.CellType, textfile.TrimEnding(textfile.ToLF(e.New))
	if m.from.wholeCell {
		cellType, text = cmp.Or(cellType, m.from.nb.Cells[m.from.cell].Type), m.from.nb.Cells[m.from.cell].Source
	} else if e.From != nil {
		text = strings.TrimSuffix(m.to.text.Flush(block), "\n")
	}
	cellType = cmp.Or(cellType, "code")
	cell := nb.NewCell(cellType, text)
	if cuts && m.from.wholeCell && e.CellType == "" && nb.Takes(m.from.nb, m.from.cell) {
		cell = m.from.nb.JSON(m.from.cell) // with its outputs
	}
	m.splice, m.cellNow, m.change = nb.Insert(at, cell), text, m.change.With(text+"\n")
	m.change.Stands = !cuts && 0 <= neighbor && neighbor < len(nb.Cells) && nb.Cells[neighbor].Source == text && nb.Cells[neighbor].Type == cellType
	return nil
}

// watchCell has the parse check compare a cell's new source with the one that the request found.
func (n *node) watchCell(was, now string) {
	if n.cellWas == nil {
		n.cellWas = map[string]string{}
	}
	if earlier, changed := n.cellWas[was]; changed {
		was = earlier
	}
	if was != now && now != "" {
		n.cellWas[now] = was
	}
}

// checkCells refuses a heal, or an edit by reference, that breaks a notebook or a code cell which parsed.
func (n *node) checkCells(before string, f *File) error {
	if n.unvouched && notebook.Is(f.Path) && !f.Notebook().Whole() && notebook.Parse(f.Path, before).Whole() {
		r := refuse.File(edit.BreaksSyntax, f.Path, "the file would no longer be a notebook")
		n.blame(r)
		return refuse.Next(r, `Line numbers are those of its JSON. Quote a cell's source as old_string, or name the cell, as in "symbol": "cell 2".`)
	}
	if len(n.cellWas) == 0 || f.Notebook() == nil {
		return nil
	}
	for i, c := range f.Notebook().Cells {
		was, watched := n.cellWas[c.Source]
		if !watched {
			continue
		}
		if problem := syntax.Breaks(f.Notebook().FileOf(i), notebook.Code(was), notebook.Code(c.Source)); problem != nil {
			r := refuse.File(edit.BreaksSyntax, f.Path, "%s would no longer parse: its line %d: %s", c.Name, problem.Line, problem.Message)
			r.Line = f.Notebook().LineOf(i, problem.Line)
			n.blame(r)
			return refuse.Next(r, "Check that new_string is complete and balanced. If the cell is meant not to parse, use force.")
		}
	}
	return nil
}
