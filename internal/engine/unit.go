package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/text/source"
)

// This file finds how an edit and a file each write one level of indent.

// unitReach is how many bytes around a match are read, at most, to learn the file's unit.
const unitReach = 6000

// learnUnits sets the two units from the blocks of the edit, and from those around its fit.
func (r *reindenter) learnUnits(t *Text, f *fit, old, updated *block) {
	ours, updates := old.text, updated.text
	if len(f.indents) > 0 && f.indents[0].isBareStart() && firstIsOff(f.indents) {
		// A first line that has lost its indent shows no step.
		_, ours, _ = strings.Cut(ours, "\n")
		_, updates, _ = strings.Cut(updates, "\n")
	}
	if r.ours = cmp.Or(unitOf(ours), unitOf(updates)); r.ours == "" {
		r.ours = gridOf(updates)
	}
	for _, reach := range []int{0, unitReach / 10, unitReach} {
		around := t.lf[max(0, f.whole.start-reach):min(len(t.lf), f.whole.end+reach)]
		if reach > 0 && reach < f.whole.start {
			_, around, _ = strings.Cut(around, "\n")
		}
		if r.theirs = unitOf(around); r.theirs != "" {
			break
		}
	}
	// Where the quote has the file's indents, so has a new text whose step the file takes too, if only for arguments.
	if !r.changes() && stepsOf(t.around(f.whole, unitReach).of(t.lf))[r.ours] > 0 {
		r.theirs = r.ours
	}
	r.settleUnits(updated)
	// The keys of a YAML list item line up after its dash, whatever the unit, and prose has none.
	if t.lang.Wrap == source.WrapProse && !r.changes() || t.lang.Has(source.BlockScalars) && r.ours != "\t" && strings.Contains(updated.text, "- ") {
		r.ours, r.theirs = "", ""
	}
}

// settleUnits lets what the matched lines show overrule the guessed units.
func (r *reindenter) settleUnits(updated *block) {
	var oursSeen, theirsSeen string
	for _, p := range r.pairs {
		if p.class != source.BlockComment {
			oursSeen, theirsSeen = cmp.Or(oursSeen, p.ours), cmp.Or(theirsSeen, p.theirs)
		}
	}
	for line := range strings.Lines(updated.text) {
		if !source.IsEmpty(line) && !strings.HasPrefix(line, " *") {
			oursSeen = cmp.Or(oursSeen, source.IndentOf(line))
		}
	}
	if theirsSeen = cmp.Or(theirsSeen, r.theirs); oursSeen == "" || theirsSeen == "" {
		r.ours, r.theirs = "", ""
		return
	}
	if r.scalesAlike() {
		return
	}
	r.ours, r.theirs = unitLike(r.ours, oursSeen), unitLike(r.theirs, theirsSeen)
	sameBlank := oursSeen[0] == theirsSeen[0]
	// A block that hangs in a longer statement takes a step of two units.
	isDoubleStep := !isMadeOf(updated.text, r.ours) && isMadeOf(updated.text, r.theirs)
	if sameBlank && (r.ours == "" || r.theirs == "" || isDoubleStep || len(r.levels) > 1 && isShift(r.levels)) {
		r.ours, r.theirs = "", ""
		return
	}
	// With nothing else to go by, a line that is n tabs deep in one text tells the other's unit.
	if r.theirs == "\t" && !isMadeOf(updated.text, r.ours) {
		r.ours = ""
	}
	for _, p := range r.pairs {
		if n := strings.Count(p.theirs, "\t"); r.ours == "" && n > 0 && len(p.ours) >= 2*n && len(p.ours)%n == 0 && len(p.ours)/n <= source.TabWidth {
			r.ours = p.ours[:len(p.ours)/n]
		}
	}
	standard := strings.Repeat(" ", source.TabWidth)
	r.ours, r.theirs = cmp.Or(r.ours, standard), cmp.Or(r.theirs, standard)
}

// scalesAlike sets the units if every matched line, at two depths or more, has as many of one as of the other.
func (r *reindenter) scalesAlike() bool {
	// One depth beside the margin may as well be shifted, if both texts show the same unit.
	if len(r.levels) < 2 || len(r.levels) == 2 && r.levels[0].ours == "" && r.ours != "" && r.ours == r.theirs {
		return false
	}
	units, shifted := []string{"\t", "    ", "  "}, isShift(r.levels)
	for _, ours := range units {
		for _, theirs := range units {
			// Four and six spaces for two and four are a shift, and not one unit and a half.
			mayScale := ours != theirs && (ours[0] != theirs[0] || !shifted)
			if mayScale && !slices.ContainsFunc(r.levels, func(p indentPair) bool { return strings.ReplaceAll(p.ours, ours, theirs) != p.theirs }) {
				r.ours, r.theirs = ours, theirs
				return true
			}
		}
	}
	return false
}

// isMadeOf says whether each line that opens or closes a block is indented by whole units.
func isMadeOf(text, unit string) bool {
	for line := range strings.Lines(text) {
		if unit != "" && (source.OpensBlock(line) || source.Closes(line)) && len(source.IndentOf(line))%len(unit) != 0 {
			return false
		}
	}
	return true
}

// unitLike returns the unit if it is made of the blank that the seen indent starts with.
func unitLike(unit, seen string) string {
	switch {
	case seen[0] == '\t':
		return "\t"
	case strings.HasPrefix(unit, " "):
		return unit
	}
	return ""
}

// unitOf returns the commonest step of indent, or "". Of two, it takes the shorter.
func unitOf(text string) (best string) {
	votes := stepsOf(text)
	for step, n := range votes {
		if cmp.Or(n-votes[best], len(best)-len(step), strings.Compare(best, step)) > 0 {
			best = step
		}
	}
	return best
}

// stepsOf counts the steps of indent after lines that open a block.
func stepsOf(text string) map[string]int {
	votes, above := map[string]int{}, ""
	for line := range strings.Lines(text) {
		if source.IsEmpty(line) {
			continue
		}
		step, deeper := strings.CutPrefix(source.IndentOf(line), source.IndentOf(above))
		if deeper && above != "" && (step == "\t" || len(step) >= 2 && len(step) <= 8 && step[0] == ' ') && source.OpensBlock(above) {
			votes[step]++
		}
		above = line
	}
	return votes
}

// gridOf returns four spaces, or else two, if the indents of a text that closes a block differ by whole such units. Otherwise it returns "".
func gridOf(text string) string {
	lines := withText(strings.Split(text, "\n"))
	step := func(line string) int { return source.Depth(line) - source.Depth(lines[0]) }
	if !slices.ContainsFunc(lines, source.IsCloser) || !slices.ContainsFunc(lines, func(line string) bool { return step(line) != 0 }) {
		return ""
	}
	for _, unit := range []string{"    ", "  "} {
		if !slices.ContainsFunc(lines, func(line string) bool { return step(line)%len(unit) != 0 }) {
			return unit
		}
	}
	return ""
}
