package engine

import (
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/source"
)

// nearMiss returns a place that has the old text in its quoted layout but for
// one line, given a place that has it whole in another layout.
// Someone has changed or added that line, and the whole text is its twin.
func (s *search) nearMiss(p place) (span, bool) {
	if p.rung() < edit.Indent {
		return span{}, false
	}
	// One of any two lines stands there as quoted, or one end of the only line.
	lines, here := p.reading.change().oldLines, s.t.linesOf(s.t.inner(p.span))
	clues := printsOf(span{0, len(lines)}, func(n int) string { return lines[n] })
	if len(clues) == 0 {
		return span{}, false
	}
	slices.SortStableFunc(clues, func(a, b *linePrint) int { return len(b.key) - len(a.key) })
	if only := *clues[0]; len(clues) == 1 {
		indent, third := source.IndentOf(only.text), len(source.Trim(only.text))/3+1
		clues = []*linePrint{{line: only.line, text: only.text[:len(indent)+third]}, {line: only.line, text: only.text[len(only.text)-third:]}}
	}
	size := len(strings.Split(strings.TrimSuffix(p.reading.old, "\n"), "\n"))
	for _, clue := range clues[:2] {
		for at := range s.t.plain.all(clue.text, s.scope, commonClue, s.t.busy()) {
			first := s.t.lineAt(at) - clue.line
			switch text := lines[:size]; {
			case here.overlaps(span{first + clue.line, first + clue.line + 1}):
			case s.t.differsInOneLine(text, first) && s.t.isSpacedAs(text, first, p):
				return span{first, first + size}, true
			case s.t.hasOneLineMore(text, first):
				return span{first, first + size + 1}, true
			case s.t.hasOneLineMore(text, first-1):
				return span{first - 1, first + size}, true
			}
		}
	}
	return span{}, false
}

// IsNearlyAt says whether whole lines stand from the given line on, which counts from 1, but for one that differs or that they skip.
func IsNearlyAt(t *Text, lines string, line int) bool {
	text := strings.Split(strings.TrimSuffix(t.spell(lines), "\n"), "\n")
	return hasWords(lines, distinctText) && (t.differsInOneLine(text, line-1) || t.hasOneLineMore(text, line-1))
}

// differsInOneLine says whether the text stands from the given line on, indents
// and blank lines included, but for one line, which is a version of the quoted one, or but for lines without words.
func (t *Text) differsInOneLine(text []string, first int) bool {
	differing, wordless := 0, 0
	for n, ours := range text {
		if first+n < 0 || first+n >= len(t.lineStarts()) {
			return false
		}
		theirs := t.lineText(first + n)
		if !hasWords(ours, 1) && strings.TrimRight(ours, " \t") != strings.TrimRight(theirs, " \t") {
			wordless++
			continue
		}
		bare := n == 0 && len(text) > 1 && source.IndentOf(ours) == ""
		if source.Trim(ours) != "" && !bare && source.IndentOf(ours) != source.IndentOf(theirs) {
			return false
		}
		if squeezed(ours) != squeezed(theirs) {
			if differing++; differing > 1 || !similar(ours, theirs, akin) {
				return false
			}
		}
	}
	return (differing == 1) != (wordless > 0)
}

// hasOneLineMore says whether the text stands from the given line on as it is, but for one line of the file that it skips.
func (t *Text) hasOneLineMore(text []string, first int) bool {
	if first < 0 || first+len(text) >= len(t.lineStarts()) {
		return false
	}
	skipped := 0
	for n, ours := range text {
		if n > 0 && skipped == 0 && ours != t.lineText(first+n) {
			skipped = 1
		}
		if ours != t.lineText(first+n+skipped) {
			return false
		}
	}
	return skipped == 1
}

// isSpacedAs says whether a rival has the spacing that the place lacks, if that is all that tells against the place.
func (t *Text) isSpacedAs(text []string, first int, p place) bool {
	if p.forgave&forgaveSpacing == 0 || p.forgave&(forgaveIndent|forgaveUneven|forgaveBlankLines) != 0 || p.cutsIndent {
		return true
	}
	here := t.linesOf(p.span)
	for n, ours := range text[:min(len(text), here.len())] {
		if ours == t.lineText(first+n) && ours != t.lineText(here.start+n) {
			return true
		}
	}
	return false
}
