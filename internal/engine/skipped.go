package engine

import (
	"fmt"

	"github.com/darn/darn/internal/text/source"
)

// This file weighs the file's lines that a quote passes over. Its author has not seen them, so
// they may cost only points while they neither enclose the change nor are enclosed by it.

func (w *weighing) weighSkipped() {
	around, wrapped, above := w.openersOfRuns(), w.c.wrapped(), -1
	for n, at := range w.l.at {
		if at < 0 {
			continue
		}
		for skipped := above + 1; above >= 0 && skipped < at; skipped++ {
			w.weighSkippedLine(skipped, around[skipped], wrapped[n])
		}
		above = at
	}
}

func (w *weighing) weighSkippedLine(n int, encloses, enclosed bool) {
	switch code := w.t.lang.WithoutRemark(w.t.lineText(n)); {
	case encloses:
		w.contradiction = objection(fmt.Sprintf("line %d opens a block around the change, and the quote skips it", n+1))
	case code == "":
	case w.t.lang.Has(source.Preprocessor) && code[0] == '#':
		w.contradiction = objection(fmt.Sprintf("the quote skips the directive at line %d", n+1))
	case enclosed:
		w.contradiction = objection(fmt.Sprintf("the change would enclose line %d, which the quote skips", n+1))
	default:
		w.seen[skippedCode]++
		w.seen[otherCode]++
		w.weighUse(n, code)
	}
}

// openersOfRuns returns the file's lines that open a block, section, comment or string around a run of changed lines.
func (w *weighing) openersOfRuns() map[int]bool {
	around := map[int]bool{}
	for _, h := range w.c.runs() {
		line, n := w.c.firstLineOf(h)
		if n < 0 || w.l.at[n] < 0 {
			continue
		}
		for _, at := range w.t.openers(w.l.at[n]) {
			around[at] = true
		}
		around[w.t.scopeOf(source.Trim(line), w.l.at[n]+1)] = true
		if start := w.t.line(w.l.at[n]).start; w.t.layout().Between(start) != source.Code {
			around[w.t.lineAt(int(w.t.layout().At(start).Start))] = true
		}
	}
	return around
}

// firstLineOf returns the first text that a run removes or adds, and an old line that lies in the same blocks, or -1.
func (c *change) firstLineOf(h hunk) (line string, beside int) {
	if n := nextText(c.oldLines[:h.a.end], h.a.start, 1); n >= 0 {
		return c.oldLines[n], n
	}
	added := withText(c.added(h))
	if len(added) == 0 {
		return "", -1
	}
	if above := nextText(c.oldLines, h.a.start-1, -1); above >= 0 && source.Depth(added[0]) >= c.depth(above) {
		return added[0], above
	}
	return added[0], nextText(c.oldLines, h.a.end, 1)
}

// wrapped says, for each old line, whether one hunk above it opens or closes something, and one below makes up for that.
func (c *change) wrapped() []bool {
	inside, open, from := make([]bool, len(c.oldLines)+1), 0, 0
	for _, h := range c.hunks {
		if open == 0 {
			from = h.a.end + 1
		}
		open += source.Opened(c.added(h)...) - source.Opened(c.removed(h)...)
		for ; open == 0 && from <= h.a.start; from++ {
			inside[from] = true
		}
	}
	return inside
}
