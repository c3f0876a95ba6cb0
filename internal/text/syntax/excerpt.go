package syntax

import (
	"slices"
	"strings"
)

// A cut is the start of a line at which a statement begins, so that the
// statements from one cut of a block to another can be left out of a text
// without changing how the rest is parsed.
type cut struct {
	at int
	// block is the offset at which the enclosing block opens, or topLevel.
	block int
}

const topLevel = -1

// A skimmer gives visit the cuts of text in order, from a top-level one, until
// visit returns false. It reports false if it lost its way.
type skimmer func(text string, from int, visit func(cut) bool) bool

// passesInExcerpt reports that the change cannot have broken the file, having
// parsed only the statements that it touches, inside the heads of the blocks
// around them. False means "parse it all".
//
// What is left out is whole statements, unchanged and in an unchanged block, so
// they parse if they did before. The excerpt of before is parsed too, as a test
// of the skimmer: a cut that is none leaves pieces that do not fit together.
func (l language) passesInExcerpt(c change) bool {
	before, after, ok := c.excerpts(l.skim)
	if !ok || len(before)+len(after) >= len(c.after) {
		return false
	}
	for _, text := range [...]string{after, before} {
		for _, checker := range l.checkers {
			if found, err := checker.run(text); err != nil || len(found) > 0 {
				return false
			}
		}
	}
	return true
}

// excerpts returns both texts without the statements that the change cannot affect.
func (c change) excerpts(skim skimmer) (before, after string, ok bool) {
	head := strings.LastIndexByte(c.before[:c.head], '\n') + 1
	was, ok := c.cutsAround(c.before, 0, head, skim)
	if !ok {
		return "", "", false
	}
	now, ok := c.cutsAround(c.after, was[0].at, head, skim)
	growth := len(c.after) - len(c.before)
	for i := range now {
		if now[i].at >= head && i > 0 {
			now[i].at -= growth
		}
	}
	end := was[len(was)-1].at
	// A lone CR could end a comment where the skimmer does not see it.
	if !ok || !slices.Equal(was, now) || hasLoneCR(c.before[:end]) || hasLoneCR(c.after[head:end+growth]) {
		return "", "", false
	}
	split := 1 + max(slices.IndexFunc(was[1:], func(k cut) bool { return k.at >= head }), 0)
	lead := leaveOut(c.before, was[:split], was[0].at, head)
	tail := len(c.before) - c.tail
	trail := leaveOut(c.before, was[split:], tail, end)
	return lead + c.before[head:tail] + trail, lead + c.after[head:tail+growth] + trail, true
}

// cutsAround returns the cuts of the top-level statements that the change
// touches, but for those in the changed lines and in blocks that open from head
// on. The first and the last cut enclose the change.
func (c change) cutsAround(text string, from, head int, skim skimmer) ([]cut, bool) {
	cuts, end := []cut{{from, topLevel}}, cut{len(text), topLevel}
	ok := skim(text, from, func(k cut) bool {
		inHead, inTail := k.at < head, k.at > len(text)-c.tail
		switch {
		case k.block == topLevel && inHead:
			cuts = append(cuts[:0], k)
		case k.block == topLevel && inTail:
			end = k
			return false
		case inHead, inTail && k.block < head:
			cuts = append(cuts, k)
		}
		return true
	})
	return append(cuts, end), ok
}

// leaveOut returns text[start:end] without what lies between the first and the last cut of each block.
func leaveOut(text string, cuts []cut, start, end int) string {
	last := map[int]int{}
	for i, k := range cuts {
		last[k.block] = i
	}
	var kept strings.Builder
	for i := 0; i < len(cuts); i++ {
		kept.WriteString(text[start:cuts[i].at])
		i = last[cuts[i].block]
		start = cuts[i].at
	}
	return kept.String() + text[start:end]
}
