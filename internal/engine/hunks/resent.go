package hunks

import (
	"slices"
	"sort"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/patchfmt"
)

// covering returns the spot among news that holds old, or nil.
func covering(news []spot, old spot) *spot {
	i := sort.Search(len(news), func(i int) bool { return news[i].end >= old.end })
	if i < len(news) && news[i].contains(old.span) && (news[i].span != old.span || news[i].rung < old.rung) {
		return &news[i]
	}
	return nil
}

// absorb replaces each of olds that lies inside one of news by that spot: the hunk has been made there.
func (p *placer) absorb(h *hunk, olds, news []spot) []spot {
	if p.Force || len(news) == 0 {
		return olds
	}
	spots := slices.Clone(olds)
	byChance := !distinctive(h.only(patchfmt.Added)) && h.Count(patchfmt.Removed) == 0
	for i, old := range olds {
		if done := covering(news, old); done != nil {
			spots[i] = *done
			spots[i].byChance = byChance && old.rung == edit.Exact
		}
	}
	return slices.CompactFunc(spots, func(a, b spot) bool { return a.span == b.span })
}

// mayBeResent reports whether the exact spots of the new side outweigh an old
// side that fits only on the lowest rung. They do not if they are merely the
// context of a removal, and lie at that place.
func (p *placer) mayBeResent(h *hunk, old spot, news []spot) bool {
	isContext := h.onlyTrims() && distinctive(h.new) && len(news) == 1 && old.contains(news[0].span) &&
		(h.lead == 0 || news[0].start == old.start) && (h.trail == 0 || news[0].end == old.end)
	return old.rung == edit.Fuzzy && len(news) > 0 && !isContext && !p.Force && !h.keepsText()
}

func (p *placer) resultOrTwin(news []spot, old spot) *edit.Refusal {
	return p.refusalAt([]spot{old, news[0]}, edit.Ambiguous,
		"its old text fits only loosely, at line %d, and its result stands at line %d: it may be applied already", old.start, news[0].start)
}

// trimmedAt reports whether the lines that h removes from the ends of its new
// side are gone from around s: no line there resembles one of them.
func (p *placer) trimmedAt(h *hunk, s span) bool {
	above, below, _ := strings.Cut("\n"+h.old, "\n"+h.new)
	return !p.remains(above, s.start-1, -1) && !p.remains(below, s.end, 1)
}

// remains reports whether the first lines from at, in the given direction, resemble any of the removed ones.
func (p *placer) remains(removed string, at, step int) bool {
	const lookedAt = 3 // drift may have put a comment or a blank line between
	for n := at; n != at+lookedAt*step && n >= 1 && n < p.end(); n += step {
		for was := range strings.Lines(removed) {
			if len(words(was)) > 0 && resembles(p.line(n), was) {
				return true
			}
		}
	}
	return false
}

// namesPlace reports whether a line of the old side starts with a word that
// starts lines of the file only in s. Then s is its place, however short the hunk.
func (p *placer) namesPlace(h *hunk, s span) bool {
	for line := range strings.Lines(h.old) {
		name, inside, outside := firstWord(line), false, false
		if name == "" {
			continue
		}
		for n := range p.mayMatch(name, p.wholeFile()) {
			if firstWord(p.line(n)) == name {
				if inside, outside = true, !s.contains(span{n, n + 1}); outside {
					break
				}
			}
		}
		if inside && !outside {
			return true
		}
	}
	return false
}

func firstWord(line string) string {
	line = strings.TrimLeftFunc(line, func(r rune) bool { return !isWordChar(r) })
	return line[:len(line)-len(strings.TrimLeftFunc(line, isWordChar))]
}
