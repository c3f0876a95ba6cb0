package engine

import (
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/source"
)

// This file looks for what a change removes, where its new text stands. Until that is gone, the change is not done.

// removedEcho says whether what c removes is still at a place of its new text. Back is c reversed.
func (s *search) removedEcho(c, back *change, n place) echo {
	core := s.t.inner(n.span)
	if !s.isWhole(c, n) {
		return echo{line: s.t.lineAt(core.start), decisive: true}
	}
	if e := s.echoOf(back, s.t.linesOf(core), nil, removedLines); e.echoed() {
		return e
	}
	if e := s.t.besideEcho(c, n); e.echoed() {
		return e
	}
	if e := s.t.blankEcho(c, n); e.echoed() {
		return e
	}
	return s.distantEcho(c, n)
}

// besideEcho is the echo of one line that c removes, moves or spaces anew at an end of its quote, right beyond that end of its new text.
func (t *Text) besideEcho(c *change, at place) echo {
	runs, lines := c.runs(), t.linesOf(t.inner(at.span))
	if len(runs) == 0 {
		return echo{}
	}
	has := func(h hunk, context []string, n int) echo {
		isLeft := func(line string) bool {
			// What is left of a mere removal stood there before, so a line that has only been changed or misquoted must not pass for gone.
			return line == t.lineText(n) || at.forgave&forgaveIndent != 0 && source.Trim(line) == source.Trim(t.lineText(n)) ||
				nextText(c.added(h), 0, 1) < 0 && (sharesName(line, t.lineText(n)) || newPrint(line).similarity(newPrint(t.lineText(n))) >= akin-lead)
		}
		return echo{line: n, decisive: !lines.holds(n) && !c.frames(context, h) && hasName(t.lineText(n)) && slices.ContainsFunc(c.removed(h), isLeft)}
	}
	first, last, around := runs[0], runs[len(runs)-1], t.withNeighbors(lines)
	if e := has(first, c.oldLines[:first.a.start], around.start); e.echoed() {
		return e
	}
	return has(last, c.oldLines[last.a.end:], around.end-1)
}

// distantEcho is the echo of a whole run that c removes at an end of its quote, some way beyond the place
// of its new text. That text is only context, and the quote may have skipped the lines between.
func (s *search) distantEcho(c *change, at place) echo {
	if c.gained() > 0 {
		return echo{}
	}
	lines, whole := s.t.linesOf(s.t.inner(at.span)), s.plain(edit.Fuzzy)
	whole.wholeLines = true
	for i, h := range c.hunks {
		removed := strings.Join(withText(c.removed(h)), "\n")
		if !hasName(removed) {
			continue
		}
		var beyond []span
		if !c.frames(c.oldLines[:h.a.start], h) {
			beyond = append(beyond, span{max(0, lines.start-closerReach), lines.start})
		}
		if !c.frames(c.oldLines[h.a.end:], h) {
			beyond = append(beyond, span{lines.end, min(len(s.t.lineStarts()), lines.end+closerReach)})
		}
		if len(beyond) == 0 {
			continue
		}
		if h.b.len() == 0 && (i == 0 || i == len(c.hunks)-1) {
			if e := s.t.adjoiningEcho(c, h, s.t.inner(at.span)); e.echoed() {
				return e
			}
		}
		for _, side := range slices.DeleteFunc(beyond, func(side span) bool { return side.len() <= 0 }) {
			if found := whole.fits(&reading{old: removed}, s.t.bytesOf(side)); len(found) > 0 {
				return echo{line: s.t.lineAt(int(found[0].first)), decisive: true}
			}
		}
	}
	return echo{}
}

// movedEcho is the echo of most lines that c removes, where the file has them a little beyond their context. They
// may have been sorted there, and are still to go, or another change of the request has put them there. So it is never decisive.
func (t *Text) movedEcho(c *change, lines span) (e echo) {
	total, near := 0, map[string]int{}
	for _, n := range t.linesAround(lines, pushReach+len(c.oldLines)) {
		near[source.Trim(t.lineText(n))] = n
	}
	for _, line := range c.dropped() {
		total += weight(line)
		if n, found := near[source.Trim(line)]; found {
			e = echo{weight: e.weight + weight(line), line: n}
		}
	}
	if 2*e.weight <= total {
		return echo{}
	}
	return e
}

// adjoiningEcho is the echo of nearly what a hunk removes, however it is wrapped, beside the rest of the quote, which stands at the bytes.
func (t *Text) adjoiningEcho(c *change, h hunk, bytes span) echo {
	const spread = 8 // how much longer indents and line breaks may make a text
	bones := func(lines ...string) string { return newSkeleton(strings.Join(lines, "")).Text }
	removed := bones(c.removed(h)...)
	around := t.around(bytes, spread*len(removed))
	above := strings.TrimSuffix(bones(t.lf[around.start:bytes.end]), bones(c.newLines[h.b.start:]...))
	if similar(removed, above[max(0, len(above)-len(removed)):], akin+lead) {
		return echo{line: t.lineAt(bytes.start), decisive: true}
	}
	below := strings.TrimPrefix(bones(t.lf[bytes.start:around.end]), bones(c.newLines[:h.b.end]...))
	return echo{line: t.lineAt(bytes.end), decisive: similar(removed, below[:min(len(below), len(removed))], akin+lead)}
}

// blankEcho is the echo of the blanks that c changes, where its new text stands but for blanks: a line is as it was.
func (t *Text) blankEcho(c *change, at place) echo {
	lines := t.linesOf(t.inner(at.span))
	// A change of marks and blanks alone may be meant to mend the very look-alikes that the file still has.
	if at.forgave&forgaveUnicode != 0 && c.old != c.updated && slices.Equal(source.Words(c.old), source.Words(c.updated)) {
		return echo{line: lines.start, decisive: true}
	}
	if last := c.oldLines[len(c.oldLines)-1]; last != "" && source.IsEmpty(last) {
		lines.end = min(lines.end+1, len(t.lineStarts()))
	}
	key := func(line string) string {
		if line != "" && source.IsEmpty(line) && at.forgave&forgaveIndent != 0 {
			return " " // such a line is indented anew with the others
		}
		if text := strings.TrimLeft(line, " \t"); text != source.Trim(line) && text != "" {
			return text // with blanks at its end, it is told at any depth
		}
		return line
	}
	gone, indents := map[string]bool{}, map[string]string{}
	for _, line := range c.newLines {
		indents[source.Trim(line)] = source.IndentOf(line)
	}
	for _, line := range c.oldLines {
		// Where the quote is at another depth, an old indent may be the new one's in the file, unless tabs become spaces or the reverse.
		restyled := indentPair{ours: indents[source.Trim(line)], theirs: source.IndentOf(line)}.differsInBlank()
		gone[key(line)] = line != "" && (at.forgave&forgaveIndent == 0 || strings.TrimRight(line, " \t") != line || restyled)
	}
	for _, line := range c.newLines {
		gone[key(line)] = false
	}
	// The new text may start inside the very indent that it changes.
	if was, now := c.oldLines[0], c.newLines[0]; source.IndentOf(was) != source.IndentOf(now) && source.Trim(was) == source.Trim(now) &&
		!source.IsEmpty(now) && at.forgave&forgaveIndent == 0 && source.IndentOf(t.lineText(lines.start)) != source.IndentOf(now) {
		return echo{line: lines.start, decisive: true}
	}
	for n := lines.start; n < lines.end; n++ {
		if gone[key(t.lineText(n))] {
			return echo{line: n, decisive: true}
		}
	}
	return t.blankLinesEcho(c, lines)
}

// blankLinesEcho is the echo of blank lines that are to go at an end of the quote, and stand there or a line or two later. The quote may have skipped those.
func (t *Text) blankLinesEcho(c *change, lines span) echo {
	if len(c.newLines) >= len(c.oldLines) || source.Trim(c.old) != source.Trim(c.updated) {
		return echo{}
	}
	near, keepsOne := t.linesFrom(lines.end, 1, 3), strings.HasSuffix(c.updated, "\n\n")
	if c.opensWith(c.hunks[0]) {
		near, keepsOne = t.linesFrom(lines.start-1, -1, 3), strings.HasPrefix(c.updated, "\n")
	}
	if keepsOne && len(near) > 0 {
		near = near[1:]
	}
	if i := slices.IndexFunc(near, func(n int) bool { return !t.hasTextAt(n) && t.line(n).start < len(t.lf) }); i >= 0 {
		return echo{line: near[i], decisive: true}
	}
	return echo{}
}
