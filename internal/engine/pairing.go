package engine

import "slices"

// keptTokens pairs the tokens that the edit leaves alone: those of the lines it
// keeps and, if fine is set, those that the lines it changes have in common.
func (c *change) keptTokens(old, updated *block, fine bool) []link {
	var kept []link
	from := link{}
	advance := func(to int) {
		for ; from.a < to; from = (link{from.a + 1, from.b + 1}) {
			kept = append(kept, from)
		}
	}
	for _, h := range c.hunks {
		ours, theirs := old.tokensOf(h.a), updated.tokensOf(h.b)
		advance(ours.start)
		if fine {
			for _, l := range common(textsOf(old.text, old.tokens[ours.start:ours.end]), textsOf(updated.text, updated.tokens[theirs.start:theirs.end])) {
				kept = append(kept, link{ours.start + l.a, theirs.start + l.b})
			}
		}
		from = link{ours.end, theirs.end}
	}
	advance(len(old.tokens))
	return kept
}

// tokensOf returns the tokens of the lines.
func (b *block) tokensOf(lines span) span {
	start, _ := slices.BinarySearch(b.lines, lines.start)
	end, _ := slices.BinarySearch(b.lines, lines.end)
	return span{start, end}
}

// A pairing lists the tokens that a merge works with. Optional punctuation that
// the file does without is left out of it, and so is part of a gap.
type pairing struct {
	old, updated []int  // indexes of tokens
	kept         []link // indexes into old and updated
}

func pairTokens(f *fit, old, updated *block, kept []link) pairing {
	absent := func(i int) bool { return f.tokens[i].len() == 0 }
	dropped := make([]bool, len(updated.tokens))
	for k := 0; k < len(kept); k++ {
		if !absent(kept[k].a) {
			continue
		}
		run := k
		for run+1 < len(kept) && absent(kept[run+1].a) && kept[run+1] == (link{kept[run].a + 1, kept[run].b + 1}) {
			run++
		}
		// A trailing comma is needed again once the edit puts something after it.
		after := run+1 < len(kept) && kept[run+1] == link{kept[run].a + 1, kept[run].b + 1} ||
			kept[run] == link{len(old.tokens) - 1, len(updated.tokens) - 1}
		for ; k <= run; k++ {
			dropped[kept[k].b] = after || old.token(kept[k].a) != ","
		}
		k = run
	}
	var p pairing
	oldIndex, newIndex := make([]int, len(old.tokens)), make([]int, len(updated.tokens))
	for i := range old.tokens {
		if oldIndex[i] = len(p.old); !absent(i) {
			p.old = append(p.old, i)
		}
	}
	for i := range updated.tokens {
		if newIndex[i] = len(p.updated); !dropped[i] {
			p.updated = append(p.updated, i)
		}
	}
	for _, l := range kept {
		if !absent(l.a) {
			p.kept = append(p.kept, link{oldIndex[l.a], newIndex[l.b]})
		}
	}
	return p
}

// tokenAt returns entry n of a pairing's list, or one beyond either end of the block.
func tokenAt(list []int, n int, b *block) int {
	switch {
	case n < 0:
		return -1
	case n >= len(list):
		return len(b.tokens)
	}
	return list[n]
}
