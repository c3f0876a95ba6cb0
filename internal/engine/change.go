package engine

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/darn/darn/internal/text/source"
)

// A change is an edit read as the difference between its two strings.
type change struct {
	old, updated       string
	oldLines, newLines []string
	// hunks are the lines that differ in more than their indent and trailing whitespace.
	hunks []hunk

	// These are made when first needed.
	kept      []bool
	stretches []hunk
}

func newChange(old, updated string) *change {
	c := &change{old: old, updated: updated, oldLines: strings.Split(old, "\n"), newLines: strings.Split(updated, "\n")}
	// Lines at either end that are the same byte for byte are context, whatever looks like them in between.
	ours, theirs, top := c.oldLines, c.newLines, 0
	// What follows the last newline of both is no blank line, and pairs only with its like.
	last := 0
	if strings.HasSuffix(old, "\n") && strings.HasSuffix(updated, "\n") {
		last = 1
	}
	for ; len(ours) > last && len(theirs) > last && ours[0] == theirs[0]; top++ {
		ours, theirs = ours[1:], theirs[1:]
	}
	for len(ours) > 0 && len(theirs) > 0 && ours[len(ours)-1] == theirs[len(theirs)-1] {
		ours, theirs = ours[:len(ours)-1], theirs[:len(theirs)-1]
	}
	for _, h := range differences(mapped(ours, source.Trim), mapped(theirs, source.Trim)) {
		c.hunks = append(c.hunks, hunk{h.a.shifted(top), h.b.shifted(top)})
	}
	if len(c.hunks) > 0 {
		c.slidePastClosers(&c.hunks[len(c.hunks)-1])
	}
	return c
}

// slidePastClosers moves an insertion below the closing brackets that end the quote, if it starts
// with the same. A diff may pair those with the last of the added lines, which close another block.
func (c *change) slidePastClosers(h *hunk) {
	n := 0
	for h.a.len() == 0 && h.a.end+n < len(c.oldLines) && source.IsCloser(c.oldLines[h.a.end+n]) && c.newLines[h.b.start+n] == c.oldLines[h.a.end+n] {
		n++
	}
	if nextText(c.oldLines, h.a.end+n, 1) < 0 {
		*h = hunk{h.a.shifted(n), h.b.shifted(n)}
	}
}

func (c *change) removed(h hunk) []string { return c.oldLines[h.a.start:h.a.end] }
func (c *change) added(h hunk) []string   { return c.newLines[h.b.start:h.b.end] }

// isBlank says whether the hunk removes and adds only blank lines.
func (c *change) isBlank(h hunk) bool {
	return nextText(c.removed(h), 0, 1) < 0 && nextText(c.added(h), 0, 1) < 0
}

func (c *change) startsAlike() bool {
	return source.FirstToken(c.old) == source.FirstToken(c.updated)
}

func (c *change) endsAlike() bool {
	return previousToken(c.old, len(c.old)).of(c.old) == previousToken(c.updated, len(c.updated)).of(c.updated)
}

// onlyRewraps says whether the edit changes nothing but line breaks and the punctuation that goes with them.
func (c *change) onlyRewraps() bool {
	bare := strings.NewReplacer(",", "", "(", "", ")", "", `\`, "")
	return bare.Replace(source.Squeezed(c.old)) == bare.Replace(source.Squeezed(c.updated)) && !slices.Equal(mapped(withText(c.oldLines), source.Squeezed), mapped(withText(c.newLines), source.Squeezed))
}

// onlyBlankLines says whether the edit adds or removes blank lines, and changes nothing else.
func (c *change) onlyBlankLines() bool {
	return c.old != c.updated && slices.Equal(withText(c.oldLines), withText(c.newLines))
}

// onlyRepeats says whether the edit does nothing but add a copy of a line beside that line.
func (c *change) onlyRepeats() bool {
	return len(c.newLines) > len(c.oldLines) && !c.onlyBlankLines() && slices.Equal(slices.Compact(slices.Clone(c.oldLines)), slices.Compact(slices.Clone(c.newLines)))
}

// growsInLine says whether the edit adds something to a line, if only "!" or "()", and adds no line.
func (c *change) growsInLine() bool { return len(c.newLines) == len(c.oldLines) && c.growth() > 0 }

// changesIndentStyle says whether one text is indented with tabs alone, and the other with spaces alone.
func (c *change) changesIndentStyle() bool {
	only := func(text, blank, other string) bool {
		return strings.Contains("\n"+text, "\n"+blank) && !strings.Contains("\n"+text, "\n"+other)
	}
	return only(c.old, "\t", "  ") && only(c.updated, "  ", "\t") || only(c.old, "  ", "\t") && only(c.updated, "\t", "  ")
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
	if c.kept == nil {
		c.kept = make([]bool, len(c.oldLines))
		for _, l := range c.context() {
			c.kept[l.a] = c.oldLines[l.a] == c.newLines[l.b]
		}
	}
	return c.kept
}

// reversed returns the change that takes c back.
func (c *change) reversed() *change {
	back := &change{old: c.updated, updated: c.old, oldLines: c.newLines, newLines: c.oldLines}
	for _, h := range c.hunks {
		back.hunks = append(back.hunks, hunk{h.b, h.a})
	}
	return back
}

// runs returns the stretches of lines that differ at all, if only in their indent.
// Where lines are moved, those that they pass are part of the stretch.
func (c *change) runs() []hunk {
	if c.stretches != nil {
		return c.stretches
	}
	same := slices.DeleteFunc(c.context(), func(l link) bool { return !c.untouched()[l.a] })
	all, last := hunksBetween(same, len(c.oldLines), len(c.newLines)), map[[2]string]int{}
	for i, h := range all {
		for _, line := range c.removed(h) {
			last[[2]string{source.Trim(line), ""}] = i
		}
		for _, line := range c.added(h) {
			last[[2]string{"", source.Trim(line)}] = i
		}
	}
	reach := -1
	for i, h := range all {
		if n := len(c.stretches) - 1; i <= reach {
			c.stretches[n].a.end, c.stretches[n].b.end = h.a.end, h.b.end
		} else {
			c.stretches = append(c.stretches, h)
		}
		for n, line := range slices.Concat(c.removed(h), c.added(h)) {
			if key := [2]string{source.Trim(line), ""}; hasWords(line, distinctLine) {
				if n < h.a.len() {
					key[0], key[1] = key[1], key[0]
				}
				reach = max(reach, last[key])
			}
		}
	}
	return c.stretches
}

// changed returns the old lines from the first run to the last.
func (c *change) changed() span {
	runs := c.runs()
	if len(runs) == 0 {
		return span{}
	}
	return span{runs[0].a.start, runs[len(runs)-1].a.end}
}

// adjoins says whether only blank lines lie between old line n and a change.
func (c *change) adjoins(n int) bool {
	return slices.ContainsFunc(c.runs(), func(h hunk) bool {
		return n == nextText(c.oldLines, h.a.start-1, -1) || n == nextText(c.oldLines, h.a.end, 1)
	})
}

// touches says whether old line n is right beside a change.
func (c *change) touches(n int) bool {
	return slices.ContainsFunc(meeting(c.runs(), span{n, n + 1}), func(h hunk) bool { return n == h.a.start-1 || n == h.a.end })
}

// growth returns the weight that the new text has more than the old one.
func (c *change) growth() int { return weight(c.updated) - weight(c.old) }

// gained returns the weight of the tokens that the change brings in.
func (c *change) gained() int {
	surplus, total := map[string]int{}, 0
	for _, token := range source.Tokens(c.old) {
		surplus[token]--
	}
	for _, token := range source.Tokens(c.updated) {
		if surplus[token]++; surplus[token] > 0 {
			total += len(token)
		}
	}
	return total
}

// dropped returns the distinctive lines that c removes, and does not put back.
func (c *change) dropped() (lines []string) {
	kept := map[string]bool{}
	for _, line := range c.newLines {
		kept[source.Trim(line)] = true
	}
	for _, h := range c.hunks {
		lines = append(lines, c.removed(h)...)
	}
	return slices.DeleteFunc(lines, func(line string) bool { return !hasWords(line, distinctLine) || kept[source.Trim(line)] })
}

// tellingLine returns the weightiest line that the change adds or, failing that, removes.
func (c *change) tellingLine() (line string, added bool) {
	for i, side := range []func(hunk) []string{c.added, c.removed} {
		for _, h := range c.hunks {
			for _, text := range side(h) {
				if weight(text) > weight(line) {
					line = source.Trim(text)
				}
			}
		}
		if line != "" {
			return line, i == 0
		}
	}
	return "", false
}

// tellingWord returns the longest plain word that one of the two texts has more often than the other.
func (c *change) tellingWord() (word string) {
	surplus := map[string]int{}
	for i, text := range []string{c.old, c.updated} {
		for _, token := range source.Tokens(text) {
			surplus[token] += 2*i - 1
		}
	}
	for token, n := range surplus {
		if n != 0 && source.StartsWord(token) && len(token) == utf8.RuneCountInString(token) && cmp.Or(len(token)-len(word), strings.Compare(token, word)) > 0 {
			word = token
		}
	}
	return word
}

// contextWeight returns the weight of the distinctive lines that the change keeps.
func (c *change) contextWeight() int {
	kept := 0
	for _, l := range c.context() {
		if hasWords(c.oldLines[l.a], distinctLine) {
			kept += weight(c.oldLines[l.a])
		}
	}
	return kept
}

// contextLines counts the kept lines that have words, however common those are.
func (c *change) contextLines() int {
	return len(slices.DeleteFunc(c.context(), func(l link) bool { return !hasWords(c.oldLines[l.a], sharedName) }))
}

// hasContextAt says whether the place has every distinctive line that the change keeps.
func (c *change) hasContextAt(like likeness) bool {
	equal := make([]bool, len(c.oldLines))
	for _, l := range like.equal {
		equal[l.a] = true
	}
	return !slices.ContainsFunc(c.context(), func(l link) bool { return !equal[l.a] && hasWords(c.oldLines[l.a], distinctLine) })
}

// opensWith and closesWith say whether only blank lines of the quote lie above the hunk, or below it.
func (c *change) opensWith(h hunk) bool  { return nextText(c.oldLines, h.a.start-1, -1) < 0 }
func (c *change) closesWith(h hunk) bool { return nextText(c.oldLines, h.a.end, 1) < 0 }

// frames says whether the given lines of the quote hold the hunk in its place: one
// of them is distinctive, and no repeat of a changed line, which could as well be that line.
func (c *change) frames(lines []string, h hunk) bool {
	changed := mapped(slices.Concat(c.removed(h), c.added(h)), source.Trim)
	return slices.ContainsFunc(lines, func(line string) bool {
		return hasWords(line, distinctLine) && hasName(line) && !slices.Contains(changed, source.Trim(line))
	})
}

// rewrites says whether the hunk changes old line a in place, into new line b at the same depth.
func (c *change) rewrites(a, b int, h hunk) bool {
	if h.a.len() == 0 || h.b.len() == 0 || source.IsEmpty(c.oldLines[a]) {
		return false
	}
	return c.depth(a) == source.Depth(c.newLines[b]) && similar(c.oldLines[a], c.newLines[b], akin)
}

func (c *change) depth(n int) int { return source.Depth(c.oldLines[n]) }
