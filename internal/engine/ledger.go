package engine

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/source"
)

// ledgerBudget bounds the bytes of recorded versions that are compared line by
// line for one text, so that a patch's cost is not hunks times size.
const ledgerBudget = 32 << 20

// A making is a recorded write that made the change.
type making struct {
	name string
	// before is the text that it met, meant what the change alone makes of that, and after the text that it left.
	before, meant, after string
	match                Match
	// missing returns the splices by which the present text would have the change again, as [Rebase] does.
	missing func() ([]edit.Splice, error)
	// hasNewMatch says that the old text stands more often than the write left it.
	hasNewMatch bool
}

// withLedger adds to a site what the recorded writes say of the change.
//
// The text cannot show that "x = 1" became "x = 10", or that one of two equal
// lines is gone. The ledger can, whatever else has changed since. Only if the
// very lines are back as they were is the change made anew.
func (s *search) withLedger(at *site) *site {
	if s.past == nil || s.edit.Force || s.old == s.updated || at.showsResult && at.old.stands >= inLayout {
		return at
	}
	if !s.askedLedger {
		s.askedLedger, s.made = true, s.findMaking(at)
	}
	m := s.made
	if m == nil {
		return at
	}
	// Matches that are looser than those of the write were passed over then.
	if s.edit.ReplaceAll && at.old.stands >= inLayout && at.old.rung() <= m.match.Rung {
		return s.oneOfAll(at, m)
	}
	missing, err := m.missing()
	newTwin := at.old.stands >= inLayout && m.hasNewMatch
	switch {
	case err == nil && len(missing) > 0 && (at.old.stands == nowhere || s.isAt(missing, at.old.place)):
		return at
	case err == nil && len(missing) == 0 && !newTwin:
		carry := s.t.mapFrom(m.meant)
		start := min(m.match.StartLine-1, len(carry.from)-2) // the text may have ended above it since
		line := span{start, start + 1}
		first := carry.window(line).start
		if shift, ok := carry.shiftOf(line); ok {
			first = line.start + shift
		}
		first = min(first, len(s.t.lineStarts())-1)
		size := strings.Count(strings.TrimSuffix(s.updated, "\n"), "\n") + 1
		result := place{span: s.t.bytesOf(span{first, min(first+size, len(s.t.lineStarts()))})}
		return &site{new: sideAt(result), showsResult: true, history: provenance{madeBy: m.name}}
	case at.old.stands > nowhere && !at.showsResult && (err == nil || !s.wasTakenBack(m)):
		at.history = m.forbids()
	}
	return at
}

// oneOfAll holds one match of ReplaceAll against a write that has made the change. A match that is new since then is meant.
func (s *search) oneOfAll(at *site, m *making) *site {
	if at.new.stands >= inLayout {
		at.showsResult, at.history.madeBy = true, m.name
	}
	// If the change keeps its old text and none has come in, every match is one that the write has seen to.
	if at.showsResult || m.hasNewMatch || at.old.stands < byteForByte || !s.given().survives() {
		return at
	}
	if missing, err := m.missing(); err != nil || len(missing) == 0 {
		at.history = m.forbids()
	}
	return at
}

func (m *making) forbids() provenance {
	return provenance{madeBy: m.name, objection: objection(m.name + MadeThisBefore)}
}

// wasTakenBack says whether a later write has put the lines back as they were, whatever has been changed beside them since.
func (s *search) wasTakenBack(m *making) bool {
	for _, w := range s.t.writes(s.past) {
		if w.Before == m.before && w.After == m.after || s.t.ledgerSpent > ledgerBudget {
			break
		}
		if w.alters(s.updated, -1) || w.alters(s.old, 1) {
			s.t.ledgerSpent += len(w.After)
			missing, err := Rebase(s.t.withContent(w.After), m.before, m.meant)
			if err == nil && len(missing) > 0 && s.t.withContent(w.Before).hasAll(m.before, m.meant) {
				return true
			}
		}
	}
	return false
}

// isAt says whether one of the splices is at the place. They take whole lines, and a diff may slide those by as much as it adds.
func (s *search) isAt(splices []edit.Splice, p place) bool {
	here := s.t.rawLines(s.t.linesOf(s.t.around(p.span, len(s.updated))))
	return slices.ContainsFunc(splices, func(splice edit.Splice) bool { return splice.Start <= here.end && here.start <= splice.End })
}

// hasGained says whether t has a text more often than an earlier version had it.
func (t *Text) hasGained(text, earlier string) bool {
	return strings.Count(t.lf, text) > strings.Count(earlier, text)
}

// findMaking returns the newest recorded write that made the change, or nil.
func (s *search) findMaking(at *site) *making {
	// Most edits need no look: they replace their old text, and what they add is not in the file.
	if at.old.stands > nowhere && s.addsNewLine() && !s.given().survives() {
		return nil
	}
	for w := range s.suspects() {
		if m := s.madeBy(w); m != nil {
			return m
		}
	}
	return nil
}

func (s *search) isRespelt() bool { return len(s.readings()) > 1 || mayEscapeBreaks(s.old, s.updated) }

// addsNewLine says whether the change adds a line that the text does not have.
func (s *search) addsNewLine() bool {
	line, added := s.asChange().tellingLine()
	return added && !s.isRespelt() && !s.t.holds(line)
}

// suspects yields the recorded writes that may have made the change, while the budget lasts: the newest, and
// those that have altered the size as it does, or how often a changed line stands or, in another layout, a changed word.
func (s *search) suspects() iter.Seq[Write] {
	line, _ := s.asChange().tellingLine()
	marks := slices.DeleteFunc([]string{line, s.asChange().tellingWord()}, func(mark string) bool {
		return strings.Count(s.old, mark) == strings.Count(s.updated, mark) || mark == ""
	})
	return func(yield func(Write) bool) {
		for i, w := range s.t.writes(s.past) {
			growsAlike := len(s.updated) != len(s.old) && len(w.After)-len(w.Before) == len(s.updated)-len(s.old)
			if len(marks) > 0 && i > 0 && !growsAlike && !s.isRespelt() && !slices.ContainsFunc(marks, func(mark string) bool {
				return w.alters(mark, strings.Count(s.updated, mark)-strings.Count(s.old, mark))
			}) {
				continue
			}
			if s.t.ledgerSpent += len(w.Before); s.t.ledgerSpent > max(ledgerBudget, len(w.Before)) || !yield(w) {
				return
			}
		}
	}
}

// alters says whether the write has made a text more frequent, or less so, as the sign of by says.
func (w Write) alters(text string, by int) bool {
	return by*(strings.Count(w.After, text)-strings.Count(w.Before, text)) > 0
}

// madeBy decides the change on the text that a write met, and returns the making if the write holds the outcome.
func (s *search) madeBy(w Write) *making {
	before := s.t.withContent(w.Before)
	if s.tidiesAfter(w, before) {
		return nil
	}
	again := Change{Edit: s.edit, Scope: Scope{WholeLines: s.wholeLines}}
	if s.limited {
		lines := s.t.linesOf(s.scope)
		back := newLineMap(s.t, before)
		then := back.window(lines)
		if shift, ok := back.shiftOf(lines); ok {
			then = lines.shifted(shift)
		}
		again.Scope.FirstLine, again.Scope.LastLine = then.start+1, then.end
	}
	v := Decide(before, again, priorTo{s, w}).tidied(before)
	if meant, ok := w.holds(before, v.Splices); ok && !s.wasPassedOver(w, meant) {
		missing := sync.OnceValues(func() ([]edit.Splice, error) { return Rebase(s.t, w.Before, meant) })
		return &making{w.Name, w.Before, meant, w.After, v.Matches[0], missing, s.t.hasGained(s.old, s.t.spell(w.After))}
	}
	return nil
}

// tidiesAfter says whether the change is one of blanks alone, and quotes what the write left but not what it met.
// Unless the write is just as large, an indent is taken to be all of its line's.
func (s *search) tidiesAfter(w Write, before *Text) bool {
	c, old, updated := s.asChange(), s.old, s.updated
	if source.IndentOf(old) != "" && len(w.After)-len(w.Before) != len(updated)-len(old) {
		old, updated = "\n"+old, "\n"+updated
	}
	return slices.Equal(mapped(c.oldLines, source.Squeezed), mapped(c.newLines, source.Squeezed)) &&
		!before.holds(old) && strings.Contains(s.t.spell(w.After), old) && !s.t.holds(updated)
}

// wasPassedOver says whether the write has done nothing for the quote as a whole, which the change would have made into meant.
// Line by line, a write that has made the same change in a twin, or a like one nearby, may seem to hold it.
func (s *search) wasPassedOver(w Write, meant string) bool {
	count := func(text string) (old, updated int) {
		text = s.t.spell(text)
		return strings.Count(text, s.old), strings.Count(text, s.updated)
	}
	oldBefore, newBefore := count(w.Before)
	oldAfter, newAfter := count(w.After)
	oldMeant, newMeant := count(meant)
	return oldAfter >= max(1, oldBefore) && newAfter <= newBefore && (oldAfter > oldMeant || newAfter < newMeant)
}

// holds says whether the write has made the splices of the text that it met, and returns what they alone make of that.
func (w Write) holds(before *Text, splices []edit.Splice) (string, bool) {
	meant, err := edit.Apply(w.Before, splices)
	return meant, err == nil && meant != w.Before && before.withContent(w.After).hasAll(w.Before, meant)
}

// hasAll says whether t has every change that leads from base to changed.
func (t *Text) hasAll(base, changed string) bool {
	missing, err := Rebase(t, base, changed)
	return err == nil && len(missing) == 0
}

// priorTo is the past that a write knew: its versions, one of which may have told the place from a twin, and no writes.
type priorTo struct {
	s     *search
	write Write
}

func (p priorTo) Versions() iter.Seq[Version] {
	return func(yield func(Version) bool) {
		passed := false
		for _, v := range p.s.t.versions(p.s.past) {
			if passed && !yield(v.Version) {
				return
			}
			passed = passed || v.Text == p.write.After
		}
	}
}

func (priorTo) Writes() iter.Seq[Write] { return Known{}.Writes() }
