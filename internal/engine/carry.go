package engine

import (
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/linediff"
	"github.com/darn/darn/internal/text/source"
)

// A lineMap carries lines of an earlier version to where they are now.
//
// It goes by landmarks: lines with words that each version has exactly once.
// Other lines are carried only along an unbroken run of equal lines from a
// landmark, so a bare "}" never places anything, and a moved block is followed.
type lineMap struct {
	was, now *Text
	// from and to are the versions' lines without blanks, between two lines that stand for the ends of the file.
	from, to []string
	// marks are the landmarks in the order of from, and back the same in the order of to.
	marks, back []link
	// kinship is measured when first needed.
	kinship func() float64
}

func newLineMap(was, now *Text) *lineMap {
	m := &lineMap{was: was, now: now, from: was.keys(), to: now.keys(), kinship: sync.OnceValue(func() float64 { return kinship(was, now) })}
	for _, p := range linediff.Unique(m.from, m.to) {
		if hasWords(m.from[p.A], 1) {
			m.marks, m.back = append(m.marks, link{p.A, p.B}), append(m.back, link{p.B, p.A})
		}
	}
	slices.SortFunc(m.back, func(p, q link) int { return p.a - q.a })
	return m
}

// keys returns what lines are compared by. Line n has index n+1.
func (t *Text) keys() []string {
	if t.lineKeys == nil {
		t.lineKeys = append(make([]string, 0, len(t.lineStarts())+2), "start of file")
		for line := range strings.Lines(t.lf) {
			t.lineKeys = append(t.lineKeys, source.Squeezed(line))
		}
		t.lineKeys = append(t.lineKeys, "end of file")
	}
	return t.lineKeys
}

// shiftOf returns how far the lines have moved, if they are still together, unchanged, and identified.
// The lines may reach one beyond either end of the file.
func (m *lineMap) shiftOf(lines span) (int, bool) {
	keys := lines.shifted(1)
	shifts := alongMarks(m.from, m.to, m.marks, keys)
	if len(shifts) == 0 {
		shifts = m.aloneInGap(keys)
	}
	// Landmarks on both sides may lead to two twins, and two twins to one place. The blocks around them may tell.
	if len(shifts) > 1 {
		shifts = slices.DeleteFunc(shifts, func(shift int) bool { return !m.sameBlock(lines, shift) })
	}
	if len(shifts) != 1 {
		return 0, false
	}
	shift := shifts[0]
	if !m.sameBlock(lines, shift) && !m.markedInside(keys, shift) {
		return 0, false
	}
	return shift, !m.isContested(keys, shift)
}

// isContested says whether a twin of the keys leads to where the shift puts them, and nowhere else.
// One of the two is gone, and the landmarks do not show which.
func (m *lineMap) isContested(keys span, shift int) bool {
	return slices.ContainsFunc(alongMarks(m.to, m.from, m.back, keys.shifted(shift)), func(back int) bool {
		twin := keys.shifted(shift + back)
		isElsewhere := func(other int) bool { return other != -back }
		return twin != keys && !slices.ContainsFunc(alongMarks(m.from, m.to, m.marks, twin), isElsewhere)
	})
}

// alongMarks returns the shifts by which the nearest landmarks above and below carry the keys, with all that lies between.
func alongMarks(from, to []string, marks []link, keys span) []int {
	above, below := nearestMarks(marks, keys)
	var shifts []int
	for _, mark := range []link{above, below} {
		run, shift := span{min(mark.a, keys.start), max(mark.a+1, keys.end)}, mark.b-mark.a
		if run.start+shift >= 0 && run.end+shift <= len(to) && slices.Equal(from[run.start:run.end], to[run.start+shift:run.end+shift]) {
			shifts = append(shifts, shift)
		}
	}
	return slices.Compact(shifts)
}

// nearestMarks returns the landmarks around the keys, or twice one that is among them.
func nearestMarks(marks []link, keys span) (above, below link) {
	i := sort.Search(len(marks), func(i int) bool { return marks[i].a >= keys.start })
	if marks[i].a < keys.end {
		return marks[i], marks[i]
	}
	return marks[i-1], marks[i]
}

// aloneInGap returns the shift of keys that stand once between their landmarks, in both versions.
func (m *lineMap) aloneInGap(keys span) []int {
	above, below := nearestMarks(m.marks, keys)
	run := m.from[keys.start:keys.end]
	if above.b >= below.b {
		above, below = m.marks[0], m.marks[len(m.marks)-1] // blocks have changed places, so the gap is the file
	}
	if !hasWords(strings.Join(run, ""), distinctLine) || (below.a-above.a+below.b-above.b)*len(run) > maxCells {
		return nil
	}
	places := func(lines []string, gap span) (found []int) {
		for at := gap.start; at+len(run) <= gap.end; at++ {
			if slices.Equal(lines[at:at+len(run)], run) {
				found = append(found, at-keys.start)
			}
		}
		return found
	}
	shifts := places(m.to, span{above.b, below.b})
	if len(shifts) != 1 || len(places(m.from, span{above.a, below.a})) != 1 || !m.sameBlock(span{keys.start - 1, keys.end - 1}, shifts[0]) {
		return nil
	}
	return shifts
}

// sameBlock says whether the lines and where the shift puts them lie in blocks that open alike.
func (m *lineMap) sameBlock(lines span, shift int) bool {
	deepest, depth := -1, -1
	for n := max(0, lines.start); n < min(lines.end, len(m.from)-2); n++ {
		if line := m.was.lineText(n); !source.IsEmpty(line) && source.Depth(line) > depth {
			deepest, depth = n, source.Depth(line)
		}
	}
	return deepest < 0 || slices.EqualFunc(m.was.openers(deepest), m.now.openers(deepest+shift), m.isSameOpener)
}

// isSameOpener says whether a line of each version opens the same block: it is unchanged, or a version of a line that
// only the other text has, and no other condition. A twin's opener stood in the earlier text too.
func (m *lineMap) isSameOpener(a, b int) bool {
	was, now := source.Trim(m.was.lineText(a)), source.Trim(m.now.lineText(b))
	switch {
	case m.from[a+1] == m.to[b+1]:
		return true
	case m.now.copiesOf(was).count+m.was.copiesOf(now).count > 0:
		return false
	}
	return source.Defines(was) && m.was.lang.Declared(was) == m.was.lang.Declared(now) || !source.IsCondition(was) && similar(was, now, 1-lead)
}

// markedInside says whether a landmark with that shift lies among the keys or in the same outermost block. Only then
// are they followed into a block that opens otherwise: it has been renamed, and is not its twin.
func (m *lineMap) markedInside(keys span, shift int) bool {
	above, below := nearestMarks(m.marks, keys)
	indented := func(keys span) bool {
		for key := keys.start; key < keys.end; key++ {
			if key == 0 || key == len(m.from)-1 || m.from[key] != "" && source.IndentOf(m.was.lineText(key-1)) == "" {
				return false
			}
		}
		return true
	}
	return above == below && above.a > 0 && above.a < len(m.from)-1 ||
		above.b-above.a == shift && indented(span{above.a, keys.start + 1}) || below.b-below.a == shift && indented(span{keys.end - 1, below.a + 1})
}

// support counts the lines around the given ones that the shift carries too.
func (m *lineMap) support(lines span, shift int) int {
	const enough = 64 // more would only tell apart longer runs of repeated lines
	along := func(key int) bool {
		return min(key, key+shift) >= 0 && key < len(m.from) && key+shift < len(m.to) && m.from[key] == m.to[key+shift]
	}
	above, below := 0, 0
	for above < enough && along(lines.start-above) {
		above++
	}
	for below < enough && along(lines.end+1+below) {
		below++
	}
	return above + below
}

// window returns the lines that lie now where the given ones did: those between their landmarks.
func (m *lineMap) window(lines span) span {
	above, _ := nearestMarks(m.marks, span{lines.start + 1, lines.start + 2})
	_, below := nearestMarks(m.marks, span{lines.end, lines.end + 1})
	return span{max(0, min(above.b, below.b)-1), min(len(m.to)-2, max(above.b, below.b))}
}

// Carry returns where the lines first to last of base are in t. If they have
// been changed or removed, or nothing identifies them, it refuses with [edit.Stale].
func Carry(t *Text, base string, first, last int) (nowFirst, nowLast int, err error) {
	if base == t.raw {
		return first, last, nil
	}
	m, lines := t.mapFrom(base), span{first - 1, last}
	if lines.start >= 0 && lines.len() > 0 && lines.end <= len(m.from)-2 {
		if shift, ok := m.shiftOf(lines); ok && m.sameBytes(lines, shift) {
			return first + shift, last + shift, nil
		}
	}
	refusal := edit.Refuse(edit.Stale, "%s changed since the file was read, or can no longer be told from a twin", describeLines(lines))
	refusal.Next = "Read the file again, and use its present line numbers."
	return 0, 0, refusal
}

// HasSeam says whether what was the seam above a line of base is the one above the given line of t. Both count from 1.
func HasSeam(t *Text, base string, was, now int) bool {
	if base == t.raw {
		return true
	}
	shift, support := t.mapFrom(base).follow(span{was - 1, was - 1})
	return support > 0 && was+shift == now
}

// sameBytes says whether the lines are where the shift puts them with the same blanks too, line endings aside.
func (m *lineMap) sameBytes(lines span, shift int) bool {
	for n := max(0, lines.start); n < min(lines.end, len(m.from)-2); n++ {
		if m.was.lineText(n) != m.now.lineText(n+shift) {
			return false
		}
	}
	return true
}

// mapFrom returns the map from an earlier version to t. The last one is kept, as the hunks of a patch share it.
func (t *Text) mapFrom(version string) *lineMap {
	if t.carried == nil || t.carried.was.raw != version {
		t.carried = newLineMap(t.withContent(version), t)
	}
	return t.carried
}

// gap returns the landmarks next to the lines, above and below. Whatever has come in at their place lies between those.
func (m *lineMap) gap(lines span) (above, below link) {
	last := len(m.from) - 1
	above, _ = nearestMarks(m.marks, span{min(lines.start, last), min(lines.start, last) + 1})
	_, below = nearestMarks(m.marks, span{min(lines.end+1, last), min(lines.end+1, last) + 1})
	return above, below
}

// arrivals returns the near lines that have come in between the landmarks around the given ones, unless those are far
// apart. A line that has only been reworded is left out, if it is more like what it was than like any of the wanted ones.
func (m *lineMap) arrivals(lines, near span, wanted []*linePrint) []*linePrint {
	above, below := m.gap(lines)
	if below.b <= above.b || max(below.a-above.a, below.b-above.b) > maxWindowLines+lines.len()+2*len(wanted) {
		return nil
	}
	only := func(t *Text, keys span, others []string) []*linePrint {
		left := map[string]int{}
		for _, key := range others {
			left[key]++
		}
		return slices.DeleteFunc(tellingPrints(span{keys.start, keys.end - 1}, t.lineText), func(p *linePrint) bool {
			left[p.key]--
			return left[p.key] >= 0
		})
	}
	lost, gained := only(m.was, span{above.a, below.a}, m.to[above.b:below.b]), only(m.now, span{above.b, below.b}, m.from[above.a:below.a])
	gained = slices.DeleteFunc(gained, func(p *linePrint) bool { return !near.holds(p.line) })
	if len(lost) == 0 || len(gained)*len(lost) > maxCells {
		return gained
	}
	return slices.DeleteFunc(gained, func(p *linePrint) bool { return p.closest(lost) > p.closest(wanted[:min(len(wanted), maxWindowLines)]) })
}
