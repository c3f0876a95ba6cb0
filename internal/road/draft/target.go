package draft

import (
	"fmt"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/text/notebook"
	"github.com/darn/darn/internal/text/passage"
	"github.com/darn/darn/internal/text/syntax"
	"github.com/darn/darn/internal/text/textfile"
)

// A spot is lines of a file, or of a cell of a notebook, that a request names.
type spot struct {
	entry *entry
	f     *File
	// nb is nil, and cell -1, unless text is the source of that cell.
	nb   *notebook.Notebook
	cell int
	text *passage.Text
	passage.Target
	wholeCell bool

	// name is the symbol's as it was given.
	name string
	// base is the version that the lines were numbered in, if that is not the file as it was found, and shift how far they have moved since.
	base  string
	shift int
}

// spot returns the file as it now is, or one of its cells.
func (e *entry) spot(cell int) (spot, error) {
	f, err := e.text("")
	switch {
	case err != nil:
		return spot{}, err
	case cell < 0:
		return spot{entry: e, f: f, cell: -1, text: f.passages()}, nil
	}
	s := spot{entry: e, f: f, nb: f.Notebook(), cell: cell}
	s.text = passage.New(s.nb.FileOf(cell), s.nb.Cells[cell].Source)
	s.Target = passage.Target{First: 1, Last: s.text.Len()}
	return s, nil
}

// target returns the place that e names. Its lines are of the given version, if there is one.
func (d *Draft) target(at *entry, version edit.Digest, e edit.Edit) (spot, error) {
	s, err := at.spot(-1)
	if err != nil {
		return s, err
	}
	if s.f.Notebook() != nil && e.StartLine == 0 && e.Old == "" {
		if inCell, ok, err := d.targetInNotebook(s, version, e); ok || err != nil {
			return inCell, err
		}
	}
	switch {
	case e.StartLine > 0:
		err = d.followLines(&s, version, e)
	case e.Symbol != "":
		err = s.findSymbol(e)
		if err == nil && strings.Contains(e.Symbol, "#") {
			err = d.checkNumbered(s, version)
		}
	case e.Old != "":
		err = d.findQuote(&s, version, e)
	default:
		s.Target = s.text.End()
	}
	return s, err
}

func (s *spot) findSymbol(e edit.Edit) (err error) {
	s.name = e.Symbol
	s.Target, err = s.text.Symbol(e.Symbol)
	// What the request itself breaks is left to the parse check, so that the file is parsed once and not for each edit.
	if err != nil || e.Force || e.At == edit.AtBefore || s.nb == nil && s.entry.found().passages().Parses() {
		return err
	}
	if s.nb != nil && len(syntax.Problems(s.nb.FileOf(s.cell), notebook.Code(s.nb.Cells[s.cell].Source))) == 0 {
		return nil
	}
	return s.text.Sound(s.Target)
}

// findQuote finds the lines of e.Old, which must reach the edges of them that the edit goes by.
func (d *Draft) findQuote(s *spot, version edit.Digest, e edit.Edit) error {
	// What could be removed is there token for token.
	probe := edit.Edit{
		Old: e.Old, Near: e.Near, Occurrence: e.Occurrence, Before: e.Before, After: e.After, Within: e.Within, Anchor: e.Anchor, MaxRung: e.MaxRung, Force: true,
	}
	if d.opts.Strict {
		probe.MaxRung = edit.Exact
	}
	find := d.findInText
	if s.f.Notebook() != nil {
		find = d.findInCells
	}
	if err := find(s, version, engine.Change{Edit: probe}); err != nil {
		for _, r := range edit.Refusals(err) {
			// The engine's advice is for a pair of strings.
			if r.Suggestion = nil; r.Code == edit.NoMatch && len(r.Candidates) > 0 {
				r.Next = "Send the edit again with old_string quoted from the candidate."
			} else if r.Code == edit.Ambiguous && len(r.Candidates) > 0 && r.Candidates[0].Occurrence > 0 {
				r.Next = "Choose with occurrence or near, or quote more lines."
			}
		}
		return err
	}
	quote, lines := strings.Join(strings.Fields(e.Old), ""), strings.Join(strings.Fields(s.text.Quote(s.First, s.Last)), "")
	startsInside, endsInside := !strings.HasPrefix(lines, quote), !strings.HasSuffix(lines, quote)
	if strings.Contains(lines, quote) && (startsInside && e.At != edit.AtAfter || endsInside && e.At != edit.AtBefore) {
		r := edit.Refuse(edit.Ambiguous, "old_string is only a part of its line, and at and from go by whole lines")
		r.Line, r.Next = s.First, "Quote the whole line, or put the old text in new_string too and leave out at."
		return r
	}
	return nil
}

func (d *Draft) findInText(s *spot, version edit.Digest, probe engine.Change) (err error) {
	if probe.Scope, err = d.Scope(s.f, probe.Edit); err != nil {
		return err
	}
	found, err := engine.Resolve(s.f.Ladder(), probe, d.History(s.f, version))
	if err == nil {
		s.Target = passage.Target{First: found.Matches[0].StartLine, Last: found.Matches[0].EndLine}
	}
	return err
}

// spliceOf returns a change of the spot's text as a splice of its file and, for a cell, the source before and after.
func (s spot) spliceOf(c passage.Change) (splice edit.Splice, was, now string) {
	if splice = s.text.Splice(c); s.nb == nil {
		return splice, "", ""
	}
	was = s.nb.Cells[s.cell].Source
	if now = was[:splice.Start] + splice.Text + was[splice.End:]; was == "" {
		now = textfile.TrimEnding(now)
	}
	return s.nb.SetSource(s.cell, now), was, now
}

// linesInFile returns the spot as results report it.
func (s spot) linesInFile() engine.Match {
	m := engine.Match{Rung: edit.Exact, StartLine: max(1, min(s.First, s.text.Len())), EndLine: max(1, s.Last)}
	if s.nb != nil && s.cell < len(s.nb.Cells) {
		m.StartLine, m.EndLine = s.nb.LineOf(s.cell, m.StartLine), s.nb.LineOf(s.cell, m.EndLine)
	}
	m.EndLine = max(m.StartLine, m.EndLine)
	return m
}

// plain returns a version of the spot's file as the lines that edits are made in.
func (s spot) plain(text string) string {
	if s.nb != nil {
		if nb := notebook.Parse(s.f.Path, text); nb != nil {
			text = nb.Script()
		}
	}
	return textfile.ToLF(text)
}

func (s spot) shifted() string {
	return fmt.Sprintf("line %d of the version that was read had become line %d", s.First-s.shift, s.First)
}

// checkNumbered refuses a name such as "add#2" that meant another symbol when it was chosen.
func (d *Draft) checkNumbered(s spot, version edit.Digest) error {
	if quote, _, _ := s.quoteIn(s.entry.found().Text); quote != s.text.Quote(s.First, s.Last) {
		return refuse.Next(edit.Refuse(edit.Conflict, "an earlier edit of this request has changed %s, or which symbol that is", s.name),
			"Send the edits of its namesakes from the last to the first.")
	}
	return d.checkKnown(s, version)
}
