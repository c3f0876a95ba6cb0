package engine

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/text/source"
)

// A change is an edit read as the difference between its two strings.
type change struct {
	old, updated       string
	oldLines, newLines []string
	// hunks are the lines that differ in more than their indent and trailing whitespace.
	hunks []hunk
}

func newChange(old, updated string) *change {
	c := &change{old: old, updated: updated, oldLines: strings.Split(old, "\n"), newLines: strings.Split(updated, "\n")}
	// Lines at either end that are the same byte for byte are context, whatever looks like them in between.
	ours, theirs, top := c.oldLines, c.newLines, 0
	for ; len(ours) > 0 && len(theirs) > 0 && ours[0] == theirs[0]; top++ {
		ours, theirs = ours[1:], theirs[1:]
	}
	for len(ours) > 0 && len(theirs) > 0 && ours[len(ours)-1] == theirs[len(theirs)-1] {
		ours, theirs = ours[:len(ours)-1], theirs[:len(theirs)-1]
	}
	for _, h := range differences(mapped(ours, source.Trim), mapped(theirs, source.Trim)) {
		c.hunks = append(c.hunks, hunk{span{top + h.a.start, top + h.a.end}, span{top + h.b.start, top + h.b.end}})
	}
	return c
}

func (c *change) removed(h hunk) []string { return c.oldLines[h.a.start:h.a.end] }
func (c *change) added(h hunk) []string   { return c.newLines[h.b.start:h.b.end] }

func (c *change) startsAlike() bool {
	return nextToken(c.old, 0).of(c.old) == nextToken(c.updated, 0).of(c.updated)
}

func (c *change) endsAlike() bool {
	return previousToken(c.old, len(c.old)).of(c.old) == previousToken(c.updated, len(c.updated)).of(c.updated)
}

// onlyRewraps says whether the edit moves line breaks among the same tokens, but for optional ones.
func (c *change) onlyRewraps() bool {
	bare := strings.NewReplacer(",", "", "(", "", ")", "", `\`, "", "'", `"`)
	lines := func(text string) []string {
		return slices.DeleteFunc(mapped(strings.Split(text, "\n"), squeezed), func(line string) bool { return line == "" })
	}
	ours, theirs := lines(c.old), lines(c.updated)
	return len(ours) != len(theirs) && bare.Replace(strings.Join(ours, "")) == bare.Replace(strings.Join(theirs, ""))
}

// context returns the lines that the edit keeps, as pairs of an old and a new line.
func (c *change) context() []link {
	var kept []link
	from := link{}
	for _, h := range append(slices.Clip(c.hunks), hunk{a: span{len(c.oldLines), len(c.oldLines)}}) {
		for ; from.a < h.a.start; from = (link{from.a + 1, from.b + 1}) {
			kept = append(kept, from)
		}
		from = link{h.a.end, h.b.end}
	}
	return kept
}

// untouched says, for each old line, whether the edit keeps it byte for byte.
func (c *change) untouched() []bool {
	same := make([]bool, len(c.oldLines))
	for _, l := range c.context() {
		same[l.a] = c.oldLines[l.a] == c.newLines[l.b]
	}
	return same
}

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
