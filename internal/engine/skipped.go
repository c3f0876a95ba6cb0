package engine

import (
	"fmt"
	"strings"

	"github.com/darn/darn/internal/text/source"
)

// This file is about the file's lines that a quote passes over. Its author has not seen them, so
// they may cost only points while they neither enclose the change nor are enclosed by it.

// weighSkipped weighs each of those lines.
func (w *weighing) weighSkipped() {
	paired := map[int]bool{}
	for _, at := range w.l.at {
		paired[at] = true
	}
	for n := w.here.start; n < w.here.end; n++ {
		if paired[n] {
			continue
		}
		switch code := w.t.lang.WithoutRemark(w.t.lineText(n)); {
		case w.around()[n]:
			w.contradiction = objection(fmt.Sprintf("line %d opens a block around the change, and the quote skips it", n+1))
		case n < w.l.nextPaired(w.c.changed().end-1, -1) && w.startsPart(n):
			w.contradiction = objection(fmt.Sprintf("line %d starts another part of the file, and the quote skips it", n+1))
		case code == "":
		case w.t.lang.Has(source.Preprocessor) && code[0] == '#', source.DirectiveOf(code) != source.NoDirective:
			w.contradiction = objection(fmt.Sprintf("the quote skips the directive at line %d", n+1))
		default:
			w.seen[skippedCode]++
			w.seen[otherCode]++
		}
	}
}

// startsPart says whether line n starts a part of a file that has no indents to show one. It may if it
// starts as the first line of the quote does, such as the next Host of an ssh configuration.
func (w *weighing) startsPart(n int) bool {
	line := w.t.lineText(n)
	word, _, _ := strings.Cut(w.t.lineText(w.here.start), " ")
	return w.t.lang.Heads(line) || line == "---" || !w.t.lang.Has(source.FreeIndent) && hasName(word) && strings.HasPrefix(line, word+" ")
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

// swallowed says whether one hunk opens or closes something that a later one makes up for, and the file has more code between them than the quote.
func (t *Text) swallowed(c *change, l *laying) objection {
	open, from := 0, 0
	for _, h := range c.hunks {
		if open == 0 {
			from = h.a.end
		}
		if open += source.Opened(c.added(h)...) - source.Opened(c.removed(h)...); open != 0 || from >= h.a.start {
			continue
		}
		between := span{l.nextPaired(from, 1), l.nextPaired(h.a.start-1, -1) + 1}
		if theirs := mapped(t.linesFrom(between.start, 1, between.len()), t.lineText); len(codeLines(t.lang, theirs)) > len(codeLines(t.lang, c.oldLines[from:h.a.start])) {
			return objection(fmt.Sprintf("the change would enclose %s, which have more code than the quote shows", describeLines(between)))
		}
	}
	return ""
}
