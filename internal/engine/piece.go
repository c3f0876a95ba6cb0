package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/source"
)

// merge returns the splices that make the change at a site, or the hazard that forbids them.
func (s *search) merge(site *site) (splices []edit.Splice, hazard objection) {
	if s.keepsStrayEscape(site.old.place) {
		return nil, strayEscape
	}
	p, r := &site.old.place, s.readingAt(site.old.place)
	switch site.old.stands {
	case byteForByte:
		updated, why := s.asMeant(p)
		if splices, hazard = s.replace(*p, updated), why; !s.resent && site.history.was == nil {
			return splices, hazard
		}
	case inLayout:
		splices, hazard = s.t.merge(s.fitAt(*p), r.block, r.change())
	default:
		splices, hazard = s.mergePieces(r.change(), site.old.laying)
	}
	// Another hunk may take away the name that this one repeats, or the use that it leaves behind.
	if hazard != "" || s.edit.Force || s.edit.ReplaceAll || s.support >= OtherHunks {
		return splices, hazard
	}
	if site.old.stands == loosely {
		hazard = s.t.orphanedUse(r.change(), site.old.laying)
	}
	return splices, cmp.Or(hazard, s.t.duplicate(r.change(), splices, site))
}

// mergePieces merges a change whose context differs from the file's. It cuts the
// quote wherever that skips or invents a line. Each piece that holds a change
// then differs from the file in layout at most, and merges as any other edit does.
func (s *search) mergePieces(c *change, l *laying) ([]edit.Splice, objection) {
	if !s.nestsAlike(l) {
		return nil, misnested
	}
	if why := s.t.swallowed(c, l); why != "" {
		return nil, why
	}
	if c.pairsTwoWays(l) {
		return nil, twoPairings
	}
	pieces := s.t.piecesOf(l)
	runs := make([][]hunk, len(pieces))
	for _, h := range c.runs() {
		i, why := s.pieceFor(c, l, pieces, h)
		if why != "" {
			return nil, why
		}
		runs[i] = append(runs[i], h)
	}
	var splices []edit.Splice
	reindented := l.forgave(s.t) & forgaveIndent
	for i, piece := range pieces {
		if len(runs[i]) == 0 {
			continue
		}
		more, why := s.mergePiece(c, l, piece, runs[i], reindented)
		if why != "" {
			return nil, why
		}
		if len(splices) > 0 && len(more) > 0 && more[0].Start < splices[len(splices)-1].End {
			return nil, mergeUnsure
		}
		splices = append(splices, more...)
	}
	return splices, ""
}

// pairsTwoWays says whether a line of context that the file does not have repeats a changed one, so that a diff
// could as well take it for that. The quote then does not say which of the two the file has altered.
func (c *change) pairsTwoWays(l *laying) bool {
	rest, altered := slices.Clone(c.oldLines), 0
	for _, k := range c.context() {
		line := c.oldLines[k.a]
		if l.same[k.a] || source.IsEmpty(line) {
			continue
		}
		beside := meeting(c.runs(), span{k.a, k.a + 1})
		if slices.ContainsFunc(beside, func(h hunk) bool { return slices.Contains(c.added(h), line) || slices.Contains(c.removed(h), line) }) {
			return true
		}
		if hasName(line) {
			rest[k.a], altered = "\n", altered+1 // no line is that
		}
	}
	return altered > 0 && len(common(rest, c.newLines)) > len(common(c.oldLines, c.newLines))-altered
}

// nestsAlike says whether the lines that agree are indented on one plan in the quote and in the file.
func (s *search) nestsAlike(l *laying) bool {
	var pairs []indentPair
	for n, line := range l.text {
		// A comment's indent means nothing.
		if l.same[n] && showsIndent(l.text, n) && !s.t.lang.IsRemark(line) {
			pairs = append(pairs, indentPair{ours: source.IndentOf(line), theirs: source.IndentOf(s.t.lineText(l.at[n]))})
		}
	}
	return ordered(pairs)
}

// piecesOf returns the stretches of the text whose lines follow each other in the file too, blank lines aside.
func (t *Text) piecesOf(l *laying) []span {
	var pieces []span
	for n, at := range l.at {
		if at < 0 {
			continue
		}
		last := len(pieces) - 1
		if above := nextText(l.text, n-1, -1); last >= 0 && above == pieces[last].end-1 && l.at[above] < at && source.IsEmpty(t.lf[t.line(l.at[above]).end:t.line(at).start]) {
			pieces[last].end = n + 1
		} else {
			pieces = append(pieces, span{n, n + 1})
		}
	}
	return pieces
}

// pieceFor returns the piece that holds a run of changed lines. Where the file
// has other lines than the quote right beside the run, added lines could go on
// either side of them, and they may belong to what is removed. Only a line that
// is changed in place holds the run there.
func (s *search) pieceFor(c *change, l *laying, pieces []span, h hunk) (int, objection) {
	holding := func(n int) int {
		return slices.IndexFunc(pieces, func(p span) bool { return p.start <= n && n < p.end })
	}
	above, below := nextText(c.oldLines, h.a.start-1, -1), nextText(c.oldLines, h.a.end, 1)
	first, last := nextText(c.oldLines[:h.a.end], h.a.start, 1), nextText(c.oldLines, h.a.end-1, -1)
	i := holding(first)
	switch {
	case first >= 0 && i != holding(last):
		return 0, "the file has more lines among those that are to be changed"
	case first < 0 && holding(above) >= 0 && holding(below) >= 0 && holding(above) != holding(below):
		return 0, twoSeams
	case first < 0:
		i = max(holding(above), holding(below))
	}
	// Blank lines tell nothing of their own, so those that change must be counted between two lines that agree.
	if i < 0 || c.isBlank(h) && (holding(above) != holding(below) || l.at[below]-l.at[above] != below-above) {
		return 0, otherNeighbor
	}
	// A blank line closes an edge of the run only if the file has it too.
	touches := func(n, step int) bool { return first >= 0 && s.t.hasTextAt(l.at[n]+step) }
	openAbove := above >= 0 && holding(above) != i && (above == h.a.start-1 || touches(first, -1))
	openBelow := below >= 0 && holding(below) != i && (below == h.a.end || touches(last, 1))
	if openAbove && !s.holdsEdge(c, l, h, link{h.a.start, h.b.start}, -1) || openBelow && !s.holdsEdge(c, l, h, link{h.a.end - 1, h.b.end - 1}, 1) {
		return 0, otherNeighbor
	}
	return i, s.t.objectAtEdges(c, l, pieces[i], h)
}

func (t *Text) hasTextAt(line int) bool {
	return line >= 0 && line < len(t.lineStarts()) && !source.IsEmpty(t.lineText(line))
}

// holdsEdge says whether the line at one edge of a run is changed in place, and at its depth: lines that the quote skips there
// may have to move with it. A comment among them may be about the run, so that must stay as long as it is.
func (s *search) holdsEdge(c *change, l *laying, h hunk, edge link, step int) bool {
	// A comma or backslash at its end is there for the line below, which is another in the file.
	goesOn := func(line string) bool { return strings.HasSuffix(line, ",") || strings.HasSuffix(line, `\`) }
	if !c.rewrites(edge.a, edge.b, h) || step > 0 && goesOn(s.t.lang.WithoutRemark(c.oldLines[edge.a])) != goesOn(s.t.lang.WithoutRemark(c.newLines[edge.b])) {
		return false
	}
	// If another of the new lines is more like the old one, that is its version, and this one is added.
	if old := newPrint(c.oldLines[edge.a]); old.similarity(newPrint(c.newLines[edge.b])) < old.closest(printsOfLines(c.added(h))) {
		return false
	}
	beside := l.at[edge.a] + step
	commented := beside >= 0 && beside < len(s.t.lineStarts()) && s.t.lang.IsRemark(s.t.lineText(beside))
	return !commented || h.a.len() == h.b.len() && !s.t.lang.IsRemark(c.oldLines[edge.a])
}

// mergePiece merges the runs of one piece. Its context is taken as the file has it. A piece
// at the margin shows no unit of indent, so reindented is set if the rest of the quote has another unit than the file.
func (s *search) mergePiece(c *change, l *laying, piece span, runs []hunk, reindented forgiven) ([]edit.Splice, objection) {
	lines := span{l.at[piece.start], l.at[piece.end-1] + 1}
	// A blank line beside a run is its neighbor, which the merge will look for.
	if first := runs[0].a.start; first <= piece.start {
		piece.start = max(0, first-1)
		if first > 0 && !source.IsEmpty(c.oldLines[first-1]) {
			piece.start = first
		}
	}
	if last := runs[len(runs)-1].a.end; last >= piece.end {
		piece.end = min(len(c.oldLines), last+1)
		if last < len(c.oldLines) && !source.IsEmpty(c.oldLines[last]) {
			piece.end = last
		}
	}
	var old, updated []string
	at := piece.start
	keep := func(to int) {
		for ; at < to; at++ {
			line := c.oldLines[at]
			if l.at[at] >= 0 && !l.same[at] {
				line = source.IndentOf(line) + source.Trim(s.t.lineText(l.at[at]))
			}
			old, updated = append(old, line), append(updated, line)
		}
	}
	for _, h := range runs {
		keep(h.a.start)
		old, updated, at = append(old, c.removed(h)...), append(updated, c.added(h)...), h.a.end
	}
	if keep(piece.end); piece.end < len(c.oldLines) {
		old, updated = append(old, ""), append(updated, "")
	}
	wholeLines := s.wholeLines || piece.start > 0 && piece.end < len(c.oldLines)
	r := &reading{old: strings.Join(old, "\n"), updated: strings.Join(updated, "\n")}
	part := s.plain(edit.Fuzzy)
	part.wholeLines = wholeLines
	places := part.fits(r, s.t.bytesOf(lines))
	if len(places) != 1 {
		return nil, mergeUnsure
	}
	// A change of layout alone has been made, if its new text fits better.
	if source.Squeezed(r.old) == source.Squeezed(r.updated) && slices.ContainsFunc(part.fits(r.result(), s.t.bytesOf(lines)), func(n place) bool { return n.fitsBetter(places[0]) }) {
		return nil, ""
	}
	f := part.fitAt(places[0])
	if !slices.ContainsFunc(f.indents, func(p indentPair) bool { return p.ours+p.theirs != "" }) {
		f.forgave |= reindented
	}
	return s.t.merge(f, r.block, r.change())
}
