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
	clues := printsOfLines(lines)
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
		for at := range s.t.occurrences(clue.text, s.scope, commonClue) {
			first := s.t.lineAt(at) - clue.line
			if here.overlaps(span{first + clue.line, first + clue.line + 1}) {
				continue
			}
			for _, first := range []int{first, first - 1} {
				if miss, ok := s.t.oneLineOff(lines[:size], first); ok && (miss.len() > size || !miss.overlaps(here)) && s.t.isSpacedAs(lines[:size], first, p) {
					return miss, true
				}
			}
		}
	}
	return span{}, false
}

// NearlyAt says whether whole lines stand from the given line on, which counts from 1, but for one that
// differs or that they skip, and how many lines of the file they take.
func NearlyAt(t *Text, lines string, line int) (size int, ok bool) {
	text := strings.Split(strings.TrimSuffix(t.spell(lines), "\n"), "\n")
	miss, ok := t.oneLineOff(text, line-1)
	return miss.len(), ok && (miss.len() > len(text) || len(text) > 2 && hasWords(lines, distinctText))
}

// isSpacedAs says whether a rival has the spacing that the place lacks, if that is all that tells against the place.
func (t *Text) isSpacedAs(text []string, first int, p place) bool {
	if p.forgave&forgaveSpacing == 0 || p.forgave&(forgaveIndent|forgaveUneven|forgaveBlankLines) != 0 || p.cutsIndent {
		return true
	}
	here := t.linesOf(p.span)
	for n, ours := range text[:min(len(text), here.len())] {
		if slices.Equal(blanksOf(ours), blanksOf(t.lineText(first+n))) && !slices.Equal(blanksOf(ours), blanksOf(t.lineText(here.start+n))) {
			return true
		}
	}
	return false
}

// blanksOf returns the runs of blanks in a line.
func blanksOf(line string) []string {
	return strings.FieldsFunc(line, func(r rune) bool { return !source.IsBlank(r) })
}

// oneLineOff returns the lines from the given one on, if they are the text as it is quoted, indents and blank lines
// included, but for one line that it skips or one that is another. That must be a version of the quoted one, unless the rest is distinctive.
func (t *Text) oneLineOff(text []string, first int) (span, bool) {
	same := func(n, at int) bool {
		if at < 0 || at >= len(t.lineStarts()) {
			return false
		}
		bare := n == 0 && source.IndentOf(text[0]) == ""
		return source.Squeezed(text[n]) == source.Squeezed(t.lineText(at)) && (bare || !t.hasTextAt(at) || source.IndentOf(text[n]) == source.IndentOf(t.lineText(at)))
	}
	standsFrom := func(n, shift int) int {
		for n < len(text) && same(n, first+n+shift) {
			n++
		}
		return n
	}
	off := standsFrom(0, 0)
	switch {
	case off == len(text) || first < 0 || first+off >= len(t.lineStarts()):
		return span{}, false
	case off > 0 && standsFrom(off, 1) == len(text):
		return span{first, first + len(text) + 1}, true
	}
	ours, theirs := text[off], t.lineText(first+off)
	isVersion := !hasWords(ours, 1) || similar(ours, theirs, akin) && (source.IndentOf(ours) == source.IndentOf(theirs) || off == 0 && len(text) > 1 && source.IndentOf(ours) == "")
	return span{first, first + len(text)}, standsFrom(off+1, 0) == len(text) && (isVersion || len(text) > 2 && weight(strings.Join(text, ""))-weight(ours) >= distinctText)
}
