package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/source"
)

// An ellipsis stands for lines of its own block. So where one part of a quote stands, it says how far off the next can be.

// anyRank is below the rank of every line.
const anyRank = -100

// confine narrows the scope of each part to what its neighbors leave it. A second round passes on what the first has found.
func confine(parts []*part) *edit.Refusal {
	for _, part := range parts {
		// Dots at the ends of a quote say nothing, so its only part may be healed as any edit is.
		if !part.find() && len(parts) > 1 {
			return part.whyNotFound()
		}
	}
	for range 2 {
		for i, below := range parts[1:] {
			if !below.keepBelow(parts[i]) {
				return below.whyNotFound()
			}
		}
		for i, above := range slices.Backward(parts[:len(parts)-1]) {
			if !above.keepAbove(parts[i+1]) {
				return above.whyNotFound()
			}
		}
	}
	return nil
}

// find looks for the part in its scope, as it is to be before the change or after it.
func (s *part) find() bool {
	s.crowded = false
	if s.found = s.places(); s.old != s.updated {
		// What is left of a removal stands wherever its context does.
		if len(s.found) == 0 || s.asChange().gained() > 0 {
			s.found = append(s.found, s.results(s.given())...)
		}
	}
	slices.SortFunc(s.found, func(p, q place) int { return p.start - q.start })
	return len(s.found) > 0
}

func (s *part) whyNotFound() *edit.Refusal {
	if len(s.found) > 0 {
		return s.refusal(&site{old: sideAt(s.found[0])}, refuse, "that is outside the block or section in which the ellipsis stands")
	}
	return s.refusal(&site{}, refuse, "")
}

// quoted returns the lines of the part that are not blank.
func (s *part) quoted() []string { return withText(strings.Split(s.old, "\n")) }

// height returns the lines that the part may take.
func (s *part) height() int { return max(strings.Count(s.old, "\n"), strings.Count(s.updated, "\n")) }

// floor returns the least rank, as the quote counts, of the lines that the ellipsis between two parts may stand for.
func floor(above, below *part) int {
	head, next := above.quoted(), below.quoted()[0]
	least := min(below.dots, source.Depth(next))
	if source.IsCloser(next) && below.dots > source.Depth(next) {
		least++
	}
	if least == 0 {
		least = anyRank
	}
	// Dots are often written at the margin. What the quote goes on in is not left, wherever they are.
	outer := above.t.rank(head[0])
	isOutside := func(line string) bool { return above.t.rank(line) <= outer }
	opens := outer < 0 || source.OpensBlock(head[0]) && (outer > 0 || source.Defines(head[0]))
	if len(above.found) == 1 && above.showsFileMargin() && hasName(head[0]) && !source.IsCondition(head[0]) && !above.t.lang.IsRemark(head[0]) {
		_, opensInFile := BlockEnd(above.t, above.t.lineAt(above.t.inner(above.found[0].span).start)+1)
		opens = opens || opensInFile
	}
	if below.dots == 0 && opens && !slices.ContainsFunc(head[1:], isOutside) && (!isOutside(next) || source.IsCloser(next) && source.Depth(next) == outer) {
		least = max(least, outer+1)
	}
	return least
}

// reach returns the first line beyond a place of the part, in the given direction, that is left of the floor or outside the text.
func (s *part) reach(p place, step, floor int) int {
	lines, quoted, within := s.t.linesOf(s.t.inner(p.span)), s.quoted(), span{0, len(s.t.lineStarts())}
	n, ours := lines.start, quoted[0]
	if step > 0 {
		n, ours = lines.end-1, quoted[len(quoted)-1]
	}
	if floor > 0 && p.forgave&forgaveIndent != 0 {
		floor = source.Depth(s.t.lineText(n)) + min(1, floor-source.Depth(ours))
	}
	for n += step; within.holds(n); n += step {
		if line := s.t.lineText(n); !source.IsEmpty(line) && s.t.rank(line) < floor && !IsQuoted(s.t, n+1) && (s.t.rank(line) < 0 || !source.IsAside(source.Trim(line))) {
			break
		}
	}
	return n
}

// keepBelow confines the part to the reach of the one above, and says whether it stands there.
func (s *part) keepBelow(above *part) bool {
	scope, last := span{max(s.scope.start, above.found[0].end), s.scope.end}, len(s.t.lineStarts())
	if !above.crowded {
		last = above.reach(above.found[len(above.found)-1], 1, floor(above, s))
		scope.end = min(scope.end, s.t.bytesOf(span{0, min(last+s.height(), len(s.t.lineStarts()))}).end)
		// Of several closing brackets, the one that ends the block is meant.
		if len(above.found) == 1 && source.IsCloser(s.quoted()[0]) && floor(above, s) > source.Depth(s.quoted()[0]) {
			s.edit.Near = cmp.Or(s.edit.Near, last+1)
		}
	}
	// The scope has room for all of the part, which must start within reach.
	return s.keepIn(scope) && s.t.lineAt(s.found[0].start) <= last
}

// keepAbove is keepBelow for the part below.
func (s *part) keepAbove(below *part) bool {
	scope := s.scope
	if !below.crowded {
		scope.end = min(scope.end, below.found[len(below.found)-1].start)
	}
	first := below.reach(below.found[0], -1, floor(s, below))
	scope.start = max(scope.start, s.t.line(max(0, first+1-s.height())).start)
	return s.keepIn(scope)
}

func (s *part) keepIn(scope span) bool {
	if scope.end = max(scope.start, scope.end); scope == s.scope {
		return true
	}
	s.scope, s.likes = scope, nil
	return s.find()
}

// showsFileIndents says whether the part shows that the quote is indented as the file is.
func (s *part) showsFileIndents() bool {
	return len(s.found) > 0 && s.found[0].rung() < edit.Indent && slices.ContainsFunc(s.quoted(), func(line string) bool { return source.IndentOf(line) != "" })
}

// showsFileMargin says whether the part shows that the quote counts from the file's margin, though perhaps in another unit.
func (s *part) showsFileMargin() bool {
	return len(s.found) > 0 && s.found[0].reading == nil && s.found[0].start == s.t.line(s.t.lineAt(s.found[0].start)).start
}

// isShiftedAt says whether the indents of a place are not the part's in any unit.
func (s *part) isShiftedAt(p place) bool {
	return p.reading != nil && p.reading.block != nil && planOf(s.fitAt(p).indents) >= byShift
}
