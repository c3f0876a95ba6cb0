package draft

import (
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
	"github.com/darn/darn/internal/text/passage"
	"github.com/darn/darn/internal/text/syntax"
	"github.com/darn/darn/internal/text/textfile"
)

// ByReference reports whether an edit names its place or its text, and does not only quote them.
func ByReference(e edit.Edit) bool {
	return e.Symbol != "" || e.StartLine != 0 || e.EndLine != 0 || e.From != nil || e.CellType != "" || e.At != "" && e.At != edit.AtReplace
}

func atEdge(e edit.Edit) bool   { return e.At == edit.AtStart || e.At == edit.AtEnd }
func replaces(e edit.Edit) bool { return e.At == "" || e.At == edit.AtReplace }

// checkReference refuses fields that contradict each other.
func checkReference(e edit.Edit) error {
	targets := countTargets(e)
	var why string
	switch {
	case !replaces(e) && !atEdge(e) && e.At != edit.AtBefore && e.At != edit.AtAfter:
		why = "at must be replace, before, after, start or end"
	case badLines(e.StartLine, e.EndLine):
		why = "lines count from 1, and end_line needs a start_line that is not after it"
	case e.Old != "" && e.Symbol != "":
		why = "give old_string or symbol, not both; to look for old_string inside a symbol, name that as within"
	case targets > 1:
		why = "give only one of old_string, symbol and start_line; near picks the match of old_string that is closest to a line"
	case atEdge(e) && targets > 0:
		why = "at start or end means the file's, and takes no old_string, symbol or lines; use before or after"
	case !atEdge(e) && targets == 0:
		why = "the edit has no target: give old_string, symbol or start_line, or at start or end"
	case e.ReplaceAll || isSpan(e):
		why = "replace_all, start and end go only with a plain old_string and new_string"
	case e.Old == "" && (e.Near != 0 || e.Occurrence != 0 || e.Before+e.After+e.Within+e.Anchor != ""):
		why = "near, occurrence, before, after, within and anchor only choose among the matches of old_string; to insert, use at"
	case !slices.Contains([]string{"", "code", "markdown", "raw"}, e.CellType):
		why = "cell_type must be code, markdown or raw"
	case e.From == nil && e.New == "" && !replaces(e):
		why = "there is nothing to insert: give new_string or from"
	case e.From == nil:
		return nil
	case e.New != "":
		why = "give new_string or from, not both"
	case count(e.From.Symbol != "", e.From.StartLine != 0) != 1 || badLines(e.From.StartLine, e.From.EndLine):
		why = "from needs either a symbol, or start_line and end_line in order"
	default:
		return nil
	}
	return edit.Refuse(edit.Malformed, "%s", why)
}

func countTargets(e edit.Edit) int { return count(e.Old != "", e.Symbol != "", e.StartLine != 0) }

func badLines(first, last int) bool { return first < 0 || last != 0 && (first == 0 || last < first) }

func count(conditions ...bool) int {
	return len(slices.DeleteFunc(conditions, func(holds bool) bool { return !holds }))
}

// A move is an edit by reference, worked out.
type move struct {
	to, from spot
	change   passage.Change
	splice   edit.Splice
	// cellWas and cellNow are the source of a notebook's cell before and after.
	cellWas, cellNow string
	// done says that the text holds the change, and stays that what is to be moved is where it is to go.
	done, stays bool
	warnings    []string
}

// plan works out an edit by reference in the text as it now is.
func (d *Draft) plan(at *entry, op edit.Op, e edit.Edit) (m *move, err error) {
	m = &move{}
	if m.to, err = d.target(at, op.ExpectedSHA256, e); err != nil {
		return nil, err
	}
	block := m.to.text.Typed(e.New)
	if e.From != nil {
		if block, err = d.take(m, op, e); err != nil {
			return nil, err
		}
	}
	if block.Verbatim = e.MaxRung == edit.Exact; m.to.wholeCell && (!replaces(e) || block.Empty()) {
		err = m.planCell(e, block)
	} else if e.CellType != "" {
		return nil, edit.Refuse(edit.Malformed, "cell_type is only for a new cell of a notebook: give at too")
	} else {
		err = m.planLines(e, block)
	}
	if err != nil {
		return nil, err
	}
	if m.done = m.done || !e.Force && m.change.Stands && d.isResent(m, op.ExpectedSHA256, e, block); m.done {
		return m, nil
	}
	if m.to.shift != 0 {
		m.warnings = append(m.warnings, m.to.shifted())
	}
	if replaces(e) && !e.Force && e.Symbol != "" {
		err = d.checkKnown(m.to, op.ExpectedSHA256)
	}
	return m, err
}

func (m *move) planLines(e edit.Edit, block passage.Block) error {
	t, target := m.to.text, m.to.Target
	switch e.At {
	case edit.AtStart:
		m.change = t.AtEdge(t.Start(block), block)
	case edit.AtEnd:
		m.change = t.AtEdge(t.End(), block)
	case edit.AtBefore:
		m.change = t.Before(target, block)
	case edit.AtAfter:
		m.change = t.After(t.Whole(target), block)
	default:
		if block.Empty() {
			target = t.Whole(target)
		}
		m.change = t.Replace(target, block)
		if err := m.finishReplacement(e); err != nil {
			return err
		}
	}
	m.splice, m.cellWas, m.cellNow = m.to.spliceOf(m.change)
	if e.From != nil && e.From.Cut {
		if err := m.checkApart(); err != nil {
			return err
		}
		same := m.from.entry.now == m.to.entry.now && m.from.cell == m.to.cell
		m.stays = same && !replaces(e) && m.change.Stands && m.to.text.Adjoins(m.change, m.from.Target)
		m.done = m.done || m.stays
	}
	return nil
}

// finishReplacement writes out what the new text elides, and says what it drops unasked.
func (m *move) finishReplacement(e edit.Edit) error {
	t, c := m.to.text, m.change
	old, typed := t.Quote(c.First, c.Last), c.Text()
	if m.done = old == typed; m.done || e.New == "" {
		return nil
	}
	if !e.Force {
		written, err := engine.WriteOut(t.Language(), old, typed)
		if err != nil {
			return err
		}
		if written != typed {
			m.change, m.done = c.With(written), written == old
		}
	}
	if s := m.to.Symbol; s != nil && s.StartLine < s.Line {
		_, headEnd := textfile.LineSpan(typed, 1, 1)
		if t.Typed(typed).StartsWithCode() && strings.Contains(typed[:headEnd], ownName(s)) && !t.Take(m.to.Target).StartsWithCode() {
			m.warnings = append(m.warnings, "the comment or decorators above "+s.Name+" are part of it, and new_string has none")
		}
	}
	return nil
}

// ownName returns a symbol's name without that of its receiver.
func ownName(s *syntax.Symbol) string { return s.Label[strings.LastIndexByte(s.Label, '.')+1:] }

// isResent says that text which stands at its place already was put there by the same edit, and not by chance.
func (d *Draft) isResent(m *move, version edit.Digest, e edit.Edit, block passage.Block) bool {
	if e.From != nil && m.from.entry.now == m.to.entry.now {
		// What stands there may be the very text that is to be moved or copied.
		if e.From.Cut || strings.Count(m.to.plain(m.to.f.Text), strings.TrimSpace(block.String())) < 2 {
			return false
		}
	}
	text := strings.TrimSpace(m.change.Text())
	gained := func(before, after string) bool {
		return text != "" && strings.Count(m.to.plain(after), text) > strings.Count(m.to.plain(before), text)
	}
	resent := false
	switch found := m.to.entry.found(); {
	case e.StartLine > 0:
		resent = m.to.base != "" && gained(m.to.base, found.Text)
	case replaces(e):
	case block.IsDefinition() && !m.to.wholeCell:
		resent = true
	case d.sawPresent(m.to, version):
		// An author who knows that the text is there means to have it twice.
	default:
		if past := d.past().Of(found, ""); past != nil {
			for w := range past.Writes() {
				resent = resent || gained(w.Before, w.After)
			}
		}
	}
	if resent {
		m.warnings = append(m.warnings, "the text is there already; to add it again, send the edit with force")
	}
	return resent
}
