package anchors

import (
	"slices"
	"sort"
)

const (
	// minKept is the share of a block's words that must survive for it to be the same block.
	minKept = 0.5
	// maxWork bounds the cells of all alignments of one block, to about a second.
	maxWork = 16 * maxCells
)

// A trail is what is sure about the lines in and around one block.
type trail struct {
	path     string
	was, now version
	keys     int // how many there are in both
	block    run
	// sure holds, in order, the lines whose place is beyond doubt, from the
	// last landmark before the block to the first one after it.
	sure []pair
	// inside is the part of sure that lies in the block.
	inside run
}

func newTrail(path, recorded, current string, block run) *trail {
	keys := map[string]key{"": blank}
	t := &trail{path: path, was: newVersion(recorded, keys), now: newVersion(current, keys), block: block}
	t.keys = len(keys)
	marks := landmarks(t.was, t.now)
	marks = marks[firstFrom(marks, block.start)-1 : firstFrom(marks, block.end)+1]
	t.sure = marks[:1:1]
	work := 0
	for i, to := range marks[1:] {
		from := marks[i]
		if work += min(maxCells, (to.was-from.was)*(to.now-from.now)); work <= maxWork {
			t.sure = append(t.sure, alignment{t.was, t.now, run{from.was + 1, to.was}, run{from.now + 1, to.now}}.sure()...)
		}
		t.sure = append(t.sure, to)
	}
	t.inside = run{firstFrom(t.sure, block.start), firstFrom(t.sure, block.end)}
	return t
}

// firstFrom returns the index of the first pair at or after a recorded line.
func firstFrom(pairs []pair, line int) int {
	return sort.Search(len(pairs), func(i int) bool { return pairs[i].was >= line })
}

// around returns the lines between the sure ones just outside the block: its remembered position.
func (t *trail) around() (was, now run) {
	above, below := t.sure[t.inside.start-1], t.sure[t.inside.end]
	return run{above.was + 1, below.was}, run{above.now + 1, below.now}
}

// inPlace returns what the alignment makes of the block, if enough of it is left.
func (t *trail) inPlace() (run, bool) {
	was, now := t.around()
	core := t.was.trim(t.block)
	var found run
	switch {
	case t.inside.len() > 0:
		above, first := t.sure[t.inside.start-1], t.sure[t.inside.start]
		last, below := t.sure[t.inside.end-1], t.sure[t.inside.end]
		found = run{t.edge(first, above, t.block.start, -1), t.edge(last, below, t.block.end-1, +1) + 1}
	case len(t.now.part(now).occurrences(t.was.keysOf(core))) > 0:
		return run{}, false // it may be there, unchanged, but not surely
	case was == t.block:
		found = now
	case was.len() == now.len(): // as when a name changed on each of several lines
		found = run{t.block.start + now.start - was.start, t.block.end + now.start - was.start}
	}
	if slices.Equal(t.was.keysOf(t.block), t.now.keysOf(found)) {
		return found, !t.lostTwin() && !t.doubled(found)
	}
	if copies := t.now.part(found).occurrences(t.was.keysOf(core)); len(copies) > 0 {
		// The block is whole, and what came to stand beside it is no part of it.
		whole := run{found.start + copies[0], found.start + copies[0] + core.len()}
		return t.withBlanks(whole), len(copies) == 1 && !t.doubled(whole)
	}
	found = t.now.trim(found)
	return found, found.len() > 0 && t.recognizes(core, found) && !t.doubled(found)
}

// lostTwin reports whether a distinct block had a twin with no landmark between
// them, and one of them is gone. The cheapest account may well keep the wrong one.
func (t *trail) lostTwin() bool {
	core, first, last := t.was.trim(t.block), t.sure[0], t.sure[len(t.sure)-1]
	was, now := t.was.part(run{first.was + 1, last.was}), t.now.part(run{first.now + 1, last.now})
	return t.distinct(core) && len(now.occurrences(t.was.keysOf(core))) < len(was.occurrences(t.was.keysOf(core)))
}

// doubled reports whether the new lines right beside or around found hold all of a distinct
// block once more, in order. Then the block may be that one, with lines added inside it.
func (t *trail) doubled(found run) bool {
	core := t.was.trim(t.block)
	_, now := t.around()
	block := t.was.keysOf(core)
	above, below := t.now.keysOf(t.now.trim(run{now.start, found.start})), t.now.keysOf(t.now.trim(run{found.end, now.end}))
	if !t.distinct(core) {
		return false
	}
	// A copy that other new lines set apart is another function's.
	if isAbove, isBelow := spreadIn(block, above), spreadIn(block, below); isAbove || isBelow {
		return isBelow && below[0] == block[0] || isAbove && above[len(above)-1] == block[len(block)-1]
	}
	return spreadIn(block, slices.Concat(above, below))
}

// underItsHead settles the commonest tie: a function that ends as the block's
// does was added or removed below. The block is the one that still follows the
// sure line above, if each twin lies beyond the head of another function.
func (t *trail) underItsHead() (run, bool) {
	was, now := t.around()
	shift := now.start - was.start
	lead, found := run{was.start, t.block.end}, run{t.block.start + shift, t.block.end + shift}
	if was.start == 0 || found.end > now.end || t.was.text(lead) != t.now.text(run{now.start, found.end}) {
		return run{}, false
	}
	core, level := t.was.trim(t.block), t.was.indent(lead)
	apart := func(v version, among run, own int) bool {
		starts := v.part(among).occurrences(t.was.keysOf(core))
		return starts[0] == own && (len(starts) == 1 || v.indent(run{among.start + own, among.start + starts[1]}) < level)
	}
	own := core.start - was.start
	return found, len(t.was.words(core)) > 0 && apart(t.was, was, own) && apart(t.now, now, own) && !t.doubled(found)
}

// edge returns the current line for the block's recorded end line, going in
// one direction from its outermost sure line towards the next sure one outside.
func (t *trail) edge(from, outside pair, end, direction int) int {
	for from.was != end && from.now+direction != outside.now && t.was.keys[from.was+direction] == t.now.keys[from.now+direction] {
		from = pair{from.was + direction, from.now + direction}
	}
	for outside.was-direction != end && outside.now-direction != from.now && t.was.keys[outside.was-direction] == t.now.keys[outside.now-direction] {
		outside = pair{outside.was - direction, outside.now - direction}
	}
	switch {
	case from.was == end:
		return from.now
	case outside.was-from.was == outside.now-from.now: // as many lines came as went
		return from.now + end - from.was
	case end+direction == outside.was: // only lines of the block went
		return outside.now - direction
	}
	return from.now
}

// recognizes reports whether found, which differs from the block, is still that block.
func (t *trail) recognizes(core, found run) bool {
	before := t.was.words(core)
	words := len(before)
	if t.inside.len() == 0 { // with no line to go by, it must not be mostly something else
		words = max(words, len(t.now.words(found)))
	}
	shared := sharedWords(before, t.heirs(found))
	return t.keepsHead(core) || shared > 0 && float64(shared) >= minKept*float64(words) && !t.isTwin(found)
}

// heirs returns the words of the lines of found that can stem from the block:
// not of those that the recorded text had only elsewhere.
func (t *trail) heirs(found run) (words []string) {
	foreign := map[key]bool{}
	for _, k := range t.now.keysOf(found) {
		foreign[k] = false
	}
	for _, k := range t.was.keys {
		if _, there := foreign[k]; there {
			foreign[k] = true
		}
	}
	for _, k := range t.was.keysOf(t.block) {
		delete(foreign, k)
	}
	for i := found.start; i < found.end; i++ {
		if !foreign[t.now.keys[i]] {
			words = append(words, t.now.words(run{i, i + 1})...)
		}
	}
	return words
}

// isTwin reports whether found reads exactly as other lines did, away from the block.
func (t *trail) isTwin(found run) bool {
	starts := t.was.occurrences(t.now.keysOf(found))
	return len(starts) > 0 && !slices.ContainsFunc(starts, t.block.holds)
}

// keepsHead reports whether the block's first line is surely there and stood
// nowhere else: a function is the same one when its whole body was rewritten.
func (t *trail) keepsHead(core run) bool {
	head := run{core.start, core.start + 1}
	return t.sure[firstFrom(t.sure, core.start)].was == core.start &&
		len(t.was.words(head)) > 0 && len(t.was.occurrences(t.was.keysOf(head))) == 1
}
