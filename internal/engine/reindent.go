package engine

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/darn/darn/internal/text/source"
)

// A reindenter restates the indents of the new text in the file's style and depth.
type reindenter struct {
	pairs []indentPair
	// levels holds one pair for each indent of the block, unless they are uneven.
	levels []indentPair
	// ours and theirs are one level of indent in the edit and in the file. Both
	// are empty where the edit writes its levels as the file does.
	ours, theirs string
	// floor is the file's least depth among the matched lines. A depth below it is a guess.
	floor int
	// lookalikes says that the edit indents with characters that only look like the file's spaces.
	lookalikes bool
	// above holds, where the indents are uneven, the last kept line and those added since, as far as the next may be level with them or deeper.
	above []indentPair
}

// unevenReach is how many lines around a change are asked for its depth when the indents are uneven.
const unevenReach = 20

func newReindenter(t *Text, f *fit, old, updated *block, onlyFirstIsBare bool) reindenter {
	// The stars of a comment line up under its opener, and show no level.
	r := reindenter{pairs: slices.DeleteFunc(slices.Clone(f.indents), func(p indentPair) bool {
		return p.class == source.BlockComment && t.lf[p.at] == '*' && f.indents[0].class != source.BlockComment
	})}
	for i, p := range r.pairs {
		if !source.IsASCII(p.ours) && source.IsASCII(p.theirs) {
			r.pairs[i].ours, r.lookalikes = source.Canon(p.ours), true
		}
	}
	if firstIsOff(r.pairs) || onlyFirstIsBare {
		r.pairs = r.pairs[1:]
	}
	if f.forgave&forgaveUneven == 0 {
		r.levels = levelsOf(r.pairs)
	}
	if !r.changes() && (f.forgave&forgaveIndent == 0 || len(r.pairs) == 0 || r.pairs[0].ours != "") {
		return r
	}
	r.learnUnits(t, f, old, updated)
	return r
}

// forStatements returns the reindenter for lines that start a statement, and whether
// their depth is known. A formatter moves continuation lines by rules of its own.
func forStatements(r reindenter, f *fit) (reindenter, bool) {
	if len(f.indents) == 0 && f.forgave&forgaveIndent != 0 {
		return r, false // only lines inside a string show a shift
	}
	if !r.changes() {
		return r, true
	}
	if f.forgave&(forgaveWrapping|forgaveOptional|forgaveUneven) != 0 {
		r.pairs = slices.DeleteFunc(slices.Clone(r.pairs), func(p indentPair) bool { return p.continues })
		if r.levels != nil {
			r.levels = levelsOf(r.pairs)
		}
	}
	if r.changes() {
		r.floor = source.Width(slices.MinFunc(r.pairs, func(p, q indentPair) int { return source.Width(p.theirs) - source.Width(q.theirs) }).theirs)
	}
	return r, len(r.pairs) > 0
}

func levelsOf(pairs []indentPair) []indentPair {
	levels := slices.Clone(pairs)
	slices.SortStableFunc(levels, func(p, q indentPair) int { return compareIndents(p.ours, q.ours) })
	return slices.CompactFunc(levels, func(p, q indentPair) bool { return p.ours == q.ours })
}

// changes says whether any indent differs between the edit and the file.
func (r *reindenter) changes() bool {
	return slices.ContainsFunc(r.pairs, indentPair.differs)
}

// restate returns the file's spelling of an indent of the new text, for a line
// that goes in near the given line of the block. It fails left of the margin.
func (r *reindenter) restate(indent string, near int) (string, bool) {
	if r.lookalikes {
		indent = source.Canon(indent)
	}
	if len(r.pairs) == 0 {
		return indent, true
	}
	if r.levels != nil {
		return r.relativeTo(r.nearest(indent, near), indent)
	}
	// Each of the matched lines tells another depth, so an added line goes by its parent or sibling above, if it has one.
	r.above = r.above[:sort.Search(len(r.above), func(i int) bool { return source.Width(r.above[i].ours) > source.Width(indent) })]
	var known indentPair
	if n := len(r.above); n > 0 {
		known = r.above[n-1]
	} else {
		known = r.nearest(indent, near)
	}
	restated, ok := r.relativeTo(known, indent)
	r.above = append(r.above, indentPair{ours: indent, theirs: restated})
	return restated, ok
}

// follow makes the next added lines go by a line that keeps the file's indent.
func (r *reindenter) follow(kept indentPair) { r.above = append(r.above[:0], kept) }

// relativeTo restates an indent, given one that is known in both texts.
func (r *reindenter) relativeTo(known indentPair, indent string) (string, bool) {
	delta := source.Width(indent) - source.Width(known.ours)
	surplus, shifted := strings.CutSuffix(known.ours, known.theirs)
	switch {
	case r.ours == r.theirs && shifted && strings.HasPrefix(indent, surplus):
		// Taking off what every line has too much keeps a mixture of tabs and spaces as it is.
		return indent[len(surplus):], true
	case delta == 0 && strings.HasSuffix(known.theirs, known.ours):
		return strings.TrimSuffix(known.theirs, known.ours) + indent, true // so does putting on what every line lacks
	case delta == 0:
		return known.theirs, true
	case r.ours == "" && strings.HasPrefix(indent, known.ours):
		return known.theirs + indent[len(known.ours):], true
	case r.ours == "":
		return cutWidth(known.theirs, -delta)
	}
	return r.rescale(indent, known)
}

// rescale restates an indent by whole levels, counted from a known line. Spaces beyond the last level only line a text up, and stay.
func (r *reindenter) rescale(indent string, known indentPair) (string, bool) {
	unit := source.Width(r.ours)
	if lineUp := strings.Repeat(" ", source.Width(known.ours)%unit); strings.HasSuffix(known.theirs, lineUp) {
		known.ours, known.theirs = strings.TrimSuffix(known.ours, lineUp), strings.TrimSuffix(known.theirs, lineUp)
	}
	delta := source.Width(indent) - source.Width(known.ours)
	extra := (delta%unit + unit) % unit
	if r.ours == "\t" && delta > 0 {
		extra = min(len(indent)-len(strings.TrimRight(indent, " ")), delta)
	}
	levels, lineUp := (delta-extra)/unit, strings.Repeat(" ", extra)
	if levels < 0 {
		level, ok := cutWidth(known.theirs, -levels*source.Width(r.theirs))
		return level + lineUp, ok
	}
	tabs := len(known.theirs) - len(strings.TrimLeft(known.theirs, "\t"))
	return known.theirs[:tabs] + strings.Repeat(r.theirs, levels) + known.theirs[tabs:] + lineUp, true
}

func cutWidth(indent string, by int) (string, bool) {
	want := source.Width(indent) - by
	for indent != "" && source.Width(indent) > want {
		indent = indent[:len(indent)-1]
	}
	return indent + strings.Repeat(" ", max(0, want-source.Width(indent))), want >= 0
}

// compareIndents orders indents by width, and tells apart mixtures of tabs and spaces that are as wide.
func compareIndents(a, b string) int {
	return cmp.Or(source.Width(a)-source.Width(b), strings.Compare(a, b))
}

// nearest returns the matched line that best tells the depth of the indent.
func (r *reindenter) nearest(indent string, near int) indentPair {
	if r.levels != nil {
		i, found := r.level(indent)
		if !found && (i == len(r.levels) || source.Width(r.levels[i].ours) > source.Width(indent)) {
			i = max(0, i-1)
		}
		return r.levels[i]
	}
	// Below a last line that is at the margin in both texts, the quote is back in step with the file.
	if last := r.pairs[len(r.pairs)-1]; near >= last.line && last.ours == "" && last.theirs == "" {
		return last
	}
	i, _ := slices.BinarySearchFunc(r.pairs, near, func(p indentPair, line int) int { return p.line - line })
	cost := func(p indentPair) int {
		c := max(p.line-near, near-p.line)
		if p.ours != indent {
			c += unevenReach
		}
		if p.loose && !p.continues {
			c += 4 * unevenReach
		}
		return c
	}
	around := r.pairs[max(0, i-unevenReach):min(len(r.pairs), i+unevenReach)]
	return slices.MinFunc(around, func(p, q indentPair) int { return cost(p) - cost(q) })
}

// level returns where an indent is among the levels, or would be.
func (r *reindenter) level(indent string) (int, bool) {
	return slices.BinarySearchFunc(r.levels, indent, func(p indentPair, indent string) int { return compareIndents(p.ours, indent) })
}

// liesBetweenShifts says whether an indent lies between two levels that are shifted by different widths, so that it may go with either.
func (r *reindenter) liesBetweenShifts(indent string) bool {
	i, found := r.level(indent)
	return !found && 0 < i && i < len(r.levels) && !isShift(r.levels[i-1:i+1])
}

// readsTwoWays says whether an indent is at another depth than the one that the quote shows,
// and that one may be shifted against the file's or be in a unit of half or twice the width.
func (r *reindenter) readsTwoWays(indent string) bool {
	if len(r.levels) != 1 || r.ours != "" {
		return false
	}
	ours, theirs := source.Width(r.levels[0].ours), source.Width(r.levels[0].theirs)
	return ours > 0 && (theirs == 2*ours || ours == 2*theirs) && source.Width(indent) != ours
}

// keepsTabs says whether the file has a tab wherever the quoted lines do.
func (r *reindenter) keepsTabs() bool {
	return !slices.ContainsFunc(r.pairs, func(p indentPair) bool { return strings.HasPrefix(p.ours, "\t") && !strings.HasPrefix(p.theirs, "\t") })
}

// lostRecipeTab says whether the quote shows one depth, at the margin, where the file has a tab.
func (r *reindenter) lostRecipeTab() bool {
	return len(r.levels) == 1 && r.levels[0].ours == "" && r.levels[0].theirs == "\t"
}
