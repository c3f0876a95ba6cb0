package engine

import (
	"slices"

	"github.com/darn/darn/internal/text/source"
)

const (
	// pushReach is how many lines from its context a line that is to be removed is still looked for.
	pushReach = 8
	// blockLines is how many distinctive lines are unlikely to stand together by chance.
	blockLines = 3
)

// stillNear says whether most of a block that the edit removes stands just above or below the given lines.
func (t *Text) stillNear(c *change, lines span) bool {
	reach := len(c.oldLines) - len(c.newLines)
	if reach < blockLines {
		return false
	}
	gone := map[string]bool{}
	for _, line := range c.oldLines {
		if says(line, distinctLine) {
			gone[squeezed(line)] = true
		}
	}
	for _, line := range c.newLines {
		delete(gone, squeezed(line))
	}
	all := len(gone)
	if all < blockLines {
		return false
	}
	for n := max(0, lines.start-reach); n < min(len(t.lineStarts()), lines.end+reach); n++ {
		delete(gone, squeezed(t.lineText(n)))
	}
	return 2*len(gone) < all
}

// lingers says whether one of the file's lines resembles a removed line that no added line took the place of.
func (t *Text) lingers(removed, added []string, lines span) bool {
	if len(removed) <= len(added) || len(removed)*lines.len() > maxCells {
		return len(removed) > len(added)
	}
	for n := max(0, lines.start); n < min(lines.end, len(t.lineStarts())); n++ {
		line := newPrint(t.lineText(n))
		if slices.ContainsFunc(removed, func(gone string) bool { return weight(gone) > 2 && newPrint(gone).similarity(line) >= rivalScore }) {
			return true
		}
	}
	return false
}

// pushedAway says whether a line that the hunk only removes still stands in the
// block of the given line, in the given direction, with new lines in between.
func (t *Text) pushedAway(c *change, h hunk, line, step int) bool {
	if h.b.len() > 0 {
		return false
	}
	depth := source.Width(source.IndentOf(t.lineText(line)))
	for n := line + step; n >= 0 && n < len(t.lineStarts()) && (n-line)*step <= pushReach; n += step {
		text := t.lineText(n)
		if source.Trim(text) == "" && depth == 0 || source.Trim(text) != "" && source.Width(source.IndentOf(text)) < depth {
			break
		}
		if says(text, distinctLine) && source.Width(source.IndentOf(text)) == depth && slices.Contains(mapped(c.removed(h), source.Trim), source.Trim(text)) {
			return true
		}
	}
	return false
}
