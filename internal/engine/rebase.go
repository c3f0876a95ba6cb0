package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/linediff"
	"github.com/darn/darn/internal/text/source"
)

// A Rebaser makes in one text the changes that lead from a base to another text: a three-way merge.
// Undo is one, and so is a diff whose base the repository has.
type Rebaser struct{ before, after *lineMap }

// NewRebaser prepares to make in t what leads from base to changed.
func NewRebaser(t *Text, base, changed string) Rebaser {
	return Rebaser{newLineMap(t.withContent(base), t), newLineMap(t.withContent(changed), t)}
}

// IsKin says whether the text is clearly a version of the base, and no other file that has some of its lines.
func (r Rebaser) IsKin() bool { return r.before.kinship() >= leastKinship }

// closeRuns is how many lines may lie between two runs of changed lines that are one change.
const closeRuns = 2

// Rebase makes in t the change that leads from base to changed, and returns
// the splices of t. A run that t already has is left out. If t has another
// change of the same lines, or only a part of a run, it refuses with [edit.Conflict] and that line of t.
func Rebase(t *Text, base, changed string) ([]edit.Splice, error) {
	diff := linediff.Diff(base, changed)
	if base == t.raw {
		return diff, nil
	}
	if changed == t.raw || len(diff) == 0 {
		return nil, nil
	}
	r := NewRebaser(t, base, changed)
	var splices []edit.Splice
	reach, wasMade := 0, false
	for _, h := range linediff.Hunks(base, diff) {
		more, line, ok := r.Remake(h)
		// Runs that lie close belong together, so one that is made beside one that is not may only look so.
		if !ok || h.OldLine <= reach && wasMade != (len(more) == 0) {
			return nil, conflictAt(line)
		}
		splices, reach, wasMade = append(splices, more...), h.OldLine+h.Removed+closeRuns, len(more) == 0
	}
	// Blocks may have changed places.
	slices.SortStableFunc(splices, func(a, b edit.Splice) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	for i := 1; i < len(splices); i++ {
		if splices[i].Start < splices[i-1].End || splices[i].End == splices[i-1].Start {
			return nil, conflictAt(1 + strings.Count(t.spell(t.raw[:splices[i].Start]), "\n"))
		}
	}
	return splices, nil
}

func conflictAt(line int) error {
	return &edit.Refusal{Code: edit.Conflict, Line: line, Message: "the same lines have been changed since"}
}

// Remake makes one run of changed lines where those are now, and returns that line. There are no splices if it is made already.
func (r Rebaser) Remake(h linediff.Hunk) (splices []edit.Splice, line int, ok bool) {
	old, updated := span{h.OldLine - 1, h.OldLine - 1 + h.Removed}, span{h.NewLine - 1, h.NewLine - 1 + h.Added}
	shift, oldSupport := r.before.follow(old)
	made, newSupport := r.after.follow(updated)
	if newSupport > 0 && !r.after.sameBytes(updated, made) && oldSupport > 0 {
		newSupport = 0 // a change of blanks alone looks made in either version
	}
	if oldSupport > 0 && r.before.isFilled(old, r.after.from[updated.start+1:updated.end+1]) {
		oldSupport = 0
	}
	if newSupport > 0 && (r.hasRemains(old, updated, made) || r.isLookalike(updated, made)) {
		newSupport = 0
	}
	switch {
	case newSupport > 0 && r.hasMoved(old):
		return nil, updated.start + made + 1, false
	case newSupport > oldSupport, newSupport > 0 && newSupport == oldSupport && updated.len() >= old.len():
		return nil, updated.start + made + 1, true
	case oldSupport == 0, r.before.echoes(old, shift, r.after.was, updated):
		return nil, r.before.changedLine(old) + 1, false
	}
	splices, ok = r.before.replace(old, shift, r.after.was, updated)
	return splices, old.start + shift + 1, ok
}

// hasRemains says whether the old lines, or a version of them, stand around the new ones, which the shift carries. The
// lines on either side of a removal often stand together at one edge of what it removes.
func (r Rebaser) hasRemains(old, updated span, shift int) bool {
	return r.after.isFilled(updated, r.before.from[old.start+1:old.end+1]) || r.after.echoes(updated, shift, r.before.was, old)
}

// hasMoved says whether most of the old lines that the base has once still stand, at a place where the changed text does not have them.
func (r Rebaser) hasMoved(old span) bool {
	balance := 0
	for key := old.start + 1; key <= old.end; key++ {
		if mark, _ := nearestMarks(r.before.marks, span{key, key + 1}); mark.a == key && !r.after.accountsFor(span{mark.b - 1, mark.b}) {
			balance++
		} else if mark.a != key && r.before.was.copiesOf(r.before.was.lineText(key-1)).count == 1 {
			balance--
		}
	}
	return balance > 0
}

// isLookalike says whether the lines to which the shift carries new ones only look like them: they
// lie beyond the landmarks around the new ones, or the base had them too, and they lack their new neighbors.
func (r Rebaser) isLookalike(updated span, shift int) bool {
	keys := updated.shifted(shift + 1)
	if above, below := r.after.gap(updated); above.b < below.b && !(span{above.b + 1, below.b}).contains(keys) {
		return true
	}
	_, framed := r.after.shiftOf(span{updated.start - 1, updated.end + 1})
	return !framed && r.before.accountsFor(updated.shifted(shift))
}

// accountsFor says whether the earlier version has lines that lead to the given ones of the present text.
func (m *lineMap) accountsFor(lines span) bool {
	return len(alongMarks(m.to, m.from, m.back, lines.shifted(1))) > 0
}

// echoes says whether a version of some lines of the other text has come in near the given ones, which the shift carries.
func (m *lineMap) echoes(lines span, shift int, other *Text, theirs span) bool {
	prints := tellingPrints(theirs, other.lineText)
	if len(prints) == 0 {
		return false
	}
	reach := theirs.len() + pushReach
	gained := m.arrivals(lines, span{lines.start + shift - reach, lines.end + shift + reach}, prints)
	like := compareLines(prints, gained)
	return like.score >= akin || slices.ContainsFunc(like.equal, func(l link) bool { return hasName(other.lineText(l.a)) })
}

// follow returns how far the lines have moved, and how well that is borne out: not at all if they are not there.
// Lines are their own place, but the seam between two lines needs both.
func (m *lineMap) follow(lines span) (shift, support int) {
	shift, ok := m.shiftOf(span{lines.start - 1, lines.end + 1})
	if !ok && lines.len() > 0 {
		shift, ok = m.shiftOf(lines)
	}
	if !ok {
		return 0, 0
	}
	return shift, 1 + m.support(lines, shift)
}

// isFilled says whether a seam has gained the run of keys, between its landmarks. Blocks start and end alike, so
// the lines on either side of the seam may still stand together, at an edge of the run or of its neighbor.
func (m *lineMap) isFilled(seam span, run []string) bool {
	if seam.len() > 0 {
		return false
	}
	above, below := m.gap(seam)
	if gap := below.b - above.b; gap <= 1 || gap+below.a-above.a > maxCells {
		return false
	}
	if first := nextText(run, 0, 1); first >= 0 {
		run = run[first : lastText(run)+1]
	}
	// No key has a blank.
	joined := func(keys []string) string { return " " + strings.Join(keys, "\n ") + "\n" }
	count := func(keys []string, from, to int) int {
		return strings.Count(joined(keys[max(0, from+1-len(run)):min(len(keys), to+len(run))]), joined(run))
	}
	return count(m.to, above.b, below.b) > count(m.from, above.a, below.a)
}

// changedLine returns the first line of the present text at which the given lines, or what is above them, differ.
func (m *lineMap) changedLine(lines span) int {
	mark, _ := nearestMarks(m.marks, span{lines.start + 1, lines.start + 2})
	for mark.a <= lines.end && mark.b < len(m.to)-2 && m.from[mark.a] == m.to[mark.b] {
		mark = link{mark.a + 1, mark.b + 1}
	}
	return max(0, mark.b-1)
}

// replace returns the splices that put the updated lines of another text for the old ones, which have moved by shift.
func (m *lineMap) replace(old span, shift int, other *Text, updated span) ([]edit.Splice, bool) {
	was, now := m.was, m.now
	if m.sameBytes(old, shift) && (old.len() > 0 || m.sameDepth(span{old.start - 1, old.end + 1}, shift)) {
		bytes, text := now.rawLines(old.shifted(shift)), other.rawLines(updated).of(other.raw)
		if (len(was.crlfs) > 0) != (len(now.crlfs) > 0) {
			text = strings.ReplaceAll(now.spell(text), "\n", now.lineEnding(edit.Splice{}))
		}
		unended := func(s string) bool { return s != "" && !strings.HasSuffix(s, "\n") && !strings.HasSuffix(s, "\r") }
		joins := unended(text) && bytes.end < len(now.raw) || text != "" && unended(now.raw[:bytes.start])
		return []edit.Splice{{Start: bytes.start, End: bytes.end, Text: text}}, !joins
	}
	// The lines have been indented or spaced anew, so they are merged as an edit in another layout is.
	above, below := min(1, old.start), min(1, len(m.from)-2-old.end)
	quote := func(t *Text, lines span) string {
		return t.bytesOf(span{lines.start - above, lines.end + below}).of(t.lf)
	}
	v := Decide(now, Change{
		Edit:  edit.Edit{Old: quote(was, old), New: quote(other, updated), Force: true},
		Scope: Scope{FirstLine: max(1, old.start+shift-above+1), LastLine: old.end + shift + below, WholeLines: true}, Named: true,
	}, nil)
	return v.Splices, v.Refusal == nil
}

// sameDepth says whether the lines are indented as they were.
func (m *lineMap) sameDepth(lines span, shift int) bool {
	for n := max(0, lines.start); n < min(lines.end, len(m.from)-2); n++ {
		if m.from[n+1] != "" && source.IndentOf(m.was.lineText(n)) != source.IndentOf(m.now.lineText(n+shift)) {
			return false
		}
	}
	return true
}

// rawLines returns the bytes of the content that the lines take. There may be none.
func (t *Text) rawLines(lines span) span {
	start := func(n int) int {
		if n >= len(t.lineStarts()) {
			return len(t.raw)
		}
		return t.rawOffset(t.line(n).start)
	}
	return span{start(lines.start), start(lines.end)}
}
