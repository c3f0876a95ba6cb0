package anchors

import (
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/ladder"
)

// minDistinct is how many letters and digits a text needs before meeting it
// elsewhere shows that it moved, not that somebody typed the same.
const minDistinct = 24

// byLadder looks for a block that the alignment lost: first at its remembered
// position, forgiving all that the ladder does, then in the whole file.
func (t *trail) byLadder() (run, bool) {
	whole := ladder.NewText(t.path, t.now.text(run{0, len(t.now.lines)})+"\n")
	core := t.was.trim(t.block)
	_, near := t.around()
	if near.len() > 0 && len(t.now.occurrences(t.was.keysOf(core))) == 0 && t.distinct(core) && t.alone(core, edit.Fuzzy) {
		if found := t.find(whole, core, near, edit.Fuzzy); len(found) > 0 {
			return found[0], len(found) == 1
		}
	}
	if len(t.now.occurrences(t.was.keysOf(core))) < len(t.was.occurrences(t.was.keysOf(core))) {
		return run{}, false // it or one of its twins is gone
	}
	// A block that is slight or has twins may have moved with neighbors that tell it apart.
	for _, extra := range [...]run{{0, 0}, {1, 1}, {3, 0}, {0, 3}, {8, 0}, {0, 8}} {
		wide := t.was.trim(run{max(core.start-extra.start, 0), min(core.end+extra.end, len(t.was.lines))})
		if !t.distinct(wide) || !t.alone(wide, edit.Indent) {
			continue
		}
		// The ladder stops at an exact copy, and would not see that the original was reindented.
		found := t.find(whole, wide, run{0, len(t.now.lines)}, edit.Indent)
		if len(found) > 1 || len(t.now.occurrences(t.was.keysOf(wide))) > 1 {
			break
		}
		if len(found) == 1 && found[0].len() == wide.len() {
			moved := run{found[0].start + core.start - wide.start, found[0].end + core.end - wide.end}
			return t.withBlanks(moved), !t.taken(moved) && !t.copied(wide) && (wide == core || !near.holds(moved.start))
		}
	}
	return run{}, false
}

// copied reports whether one of the rarest of the recorded lines r now stands
// more often. Then a match may be the copy of a block that was since edited.
func (t *trail) copied(r run) bool {
	was, now := t.was.counts(t.keys), t.now.counts(t.keys)
	was[blank] = len(t.was.keys)
	rarest := was[slices.MinFunc(t.was.keysOf(r), func(a, b key) int { return was[a] - was[b] })]
	return slices.ContainsFunc(t.was.keysOf(r), func(k key) bool { return was[k] == rarest && now[k] > rarest })
}

// taken reports whether some of the current lines r are surely other lines than the block's.
func (t *trail) taken(r run) bool {
	return slices.ContainsFunc(t.sure, func(p pair) bool {
		// The alignment readily pairs a closing brace or a blank line of a moved block with a neighbor's.
		return r.holds(p.now) && !t.block.holds(p.was) && (r.len() == 1 || len(t.was.words(run{p.was, p.was + 1})) > 0)
	})
}

func (t *trail) distinct(r run) bool { return len(strings.Join(t.was.words(r), "")) >= minDistinct }

// alone reports whether the recorded lines r fit nowhere else in the recorded text.
func (t *trail) alone(r run, rung edit.Rung) bool {
	if len(t.was.occurrences(t.was.keysOf(r))) > 1 {
		return false
	}
	rest := slices.Concat(t.was.lines[:r.start], t.was.lines[r.end:])
	return len(rest) == 0 || len(t.find(ladder.NewText(t.path, strings.Join(rest, "\n")+"\n"), r, run{0, len(rest)}, rung)) == 0
}

// find returns the places among the lines of text where the recorded lines r fit.
func (t *trail) find(text *ladder.Text, r, lines run, rung edit.Rung) []run {
	old := t.was.text(r) + "\n"
	matches, err := ladder.FindBlock(text, edit.Edit{Old: old, New: old, MaxRung: rung},
		ladder.Scope{FirstLine: lines.start + 1, LastLine: lines.end, WholeLines: true})
	if err != nil {
		return nil
	}
	found := make([]run, len(matches))
	for i, m := range matches {
		found[i] = run{m.StartLine - 1, m.EndLine}
	}
	return found
}

// withBlanks gives found the blank lines that the block had at its ends, as far as they are there.
func (t *trail) withBlanks(found run) run {
	core := t.was.trim(t.block)
	for n := core.start - t.block.start; n > 0 && found.start > 0 && t.now.keys[found.start-1] == blank; n-- {
		found.start--
	}
	for n := t.block.end - core.end; n > 0 && found.end < len(t.now.keys) && t.now.keys[found.end] == blank; n-- {
		found.end++
	}
	return found
}
