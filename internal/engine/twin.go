package engine

import (
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/source"
)

// nearMiss returns a place that has the old text but for one line, and is laid out more like the quote than a given
// place is, which has the old or the new text whole. Someone has changed or added that line, and the given place is its twin.
func (s *search) nearMiss(old string, p place) (span, bool) {
	if p.rung() < edit.Indent {
		return span{}, false
	}
	// One of any two lines stands there, or one end of the only line.
	lines, here := strings.Split(strings.TrimSuffix(old, "\n"), "\n"), s.t.linesOf(s.t.inner(p.span))
	// An edit may start with the end of a line, and stop in the indent of one. Nor need a miss have blank lines there if the place lacks some.
	lacksBlanks := p.forgave&forgaveBlankLines != 0
	if len(lines) > 2 && lines[0] == "" && (lacksBlanks || !s.wholeLines) {
		lines = lines[1:]
	}
	if last := len(lines) - 1; last > 1 && source.IsEmpty(lines[last]) && (lacksBlanks || !strings.HasSuffix(old, "\n")) {
		lines = lines[:last]
	}
	clues := printsOfLines(mapped(lines, source.Trim))
	if len(clues) == 0 {
		return span{}, false
	}
	// One closing bracket looks like the next, so the quote may start with the one above, and skip this one.
	if source.IsCloser(lines[0]) {
		if miss, ok := s.t.oneLineOff(lines, here.start-1); ok && miss.len() > len(lines) && s.liesBetter(miss, p) {
			return miss.span, true
		}
	}
	slices.SortStableFunc(clues, func(a, b *linePrint) int { return len(b.key) - len(a.key) })
	if only := *clues[0]; len(clues) == 1 {
		third := len(only.text)/3 + 1
		clues = []*linePrint{{line: only.line, text: only.text[:third]}, {line: only.line, text: only.text[len(only.text)-third:]}}
	}
	for _, clue := range clues[:2] {
		for at := range s.t.occurrences(clue.text, s.scope, commonClue) {
			first := s.t.lineAt(at) - clue.line
			if here.overlaps(span{first + clue.line, first + clue.line + 1}) {
				continue
			}
			for _, first := range []int{first, first - 1} {
				if miss, ok := s.t.oneLineOff(lines, first); ok && (miss.len() > len(lines) || !miss.overlaps(here)) && s.liesBetter(miss, p) {
					return miss.span, true
				}
			}
		}
	}
	return span{}, false
}

// A miss is the lines of the file that are a text but for one.
type miss struct {
	span
	text    []string
	indents []indentPair
}

// liesBetter says whether the miss is laid out more like its text than a place is that has all of it.
func (s *search) liesBetter(m miss, p place) bool {
	switch plan := planOf(m.indents); {
	case plan == irregular:
		return false
	case p.forgave&(forgaveUneven|forgaveBlankLines|forgaveWrapping) != 0, plan < planOf(slices.DeleteFunc(s.fitAt(p).indents, indentPair.isBareStart)):
		return true
	case plan == asQuoted && (p.forgave&forgaveSpacing == 0 || p.differences()&forgaveIndent != 0 && showsIndent(m.text, 0)):
		return true
	}
	here := s.t.linesOf(s.t.inner(p.span))
	here.start = max(0, here.start-nextText(m.text, 0, 1))
	for n, ours := range m.text[:min(len(m.text), here.len())] {
		if isSpacedAs(ours, s.t.lineText(m.start+n)) && !isSpacedAs(ours, s.t.lineText(here.start+n)) {
			return true
		}
	}
	return false
}

// showsIndent says whether line n of a quote tells its depth. The first of several may have lost its indent.
func showsIndent(text []string, n int) bool {
	return n > 0 || source.IndentOf(text[0]) != "" || len(text) == 1
}

// isPartOf says whether line n of a quote is the end of the file's line, with which the quote starts, or the start at which it stops.
func isPartOf(text []string, n int, line string) bool {
	isEnd, isStart := !showsIndent(text, n) && strings.HasSuffix(line, text[n]), n > 0 && n == len(text)-1 && strings.HasPrefix(line, text[n])
	return (isEnd || isStart) && hasWords(text[n], 1)
}

// isSpacedAs says whether two lines are the same but for their indent, or have the same gaps and either columns or one other token.
func isSpacedAs(a, b string) bool {
	a, b = source.Trim(a), source.Trim(b)
	isText := func(r rune) bool { return !source.IsBlank(r) }
	return a == b || (strings.Contains(a, "  ") || isOneTokenOff(a, b)) && slices.Equal(strings.FieldsFunc(a, isText), strings.FieldsFunc(b, isText))
}

// oneLineOff returns the lines from the given one on, if they are the text, blank lines included, but for one line
// that it skips, a closer that it invents, or one that is another. That must be a version of the quoted one, unless the rest is distinctive.
func (t *Text) oneLineOff(text []string, first int) (miss, bool) {
	m := miss{span: span{first, first + len(text)}, text: text}
	note := func(n, at int) {
		if t.hasTextAt(at) && showsIndent(text, n) {
			m.indents = append(m.indents, indentPair{ours: source.IndentOf(text[n]), theirs: source.IndentOf(t.lineText(at))})
		}
	}
	whole := false
	standsFrom := func(n, shift int) int {
		for ; n < len(text) && first+n+shift < len(t.lineStarts()); n++ {
			// Among lines at their quoted depth, a closer at another is another.
			theirs := t.lineText(first + n + shift)
			isOther := source.IsCloser(theirs) && source.Depth(theirs) != source.Depth(text[n]) && len(m.indents) > 0 && planOf(m.indents) == asQuoted
			if isOther || source.Squeezed(text[n]) != source.Squeezed(theirs) && (whole || !isPartOf(text, n, theirs)) {
				break
			}
			note(n, first+n+shift)
		}
		return n
	}
	if first < 0 {
		return m, false
	}
	off := standsFrom(0, 0)
	if off == len(text) {
		// All of it stands, so the line that differs is one of which it has only a part.
		m.indents, whole = nil, true
		off = standsFrom(0, 0)
	}
	above := len(m.indents)
	worded := slices.DeleteFunc(slices.Clone(text), func(line string) bool { return !hasWords(line, 1) })
	switch {
	case off == len(text) || first+off >= len(t.lineStarts()):
		return m, false
	case off > 0 && standsFrom(off, 1) == len(text):
		m.end++
		return m, true
	}
	if m.indents = m.indents[:above]; off > 0 && source.IsCloser(text[off]) && len(worded) > 1 && standsFrom(off+1, -1) == len(text) {
		m.end--
		return m, true
	}
	m.indents = m.indents[:above]
	ours, theirs := text[off], t.lineText(first+off)
	restTells := len(worded) > 3 || len(text) > 2 && weight(strings.Join(text, ""))-weight(ours) >= distinctText
	if hasWords(ours, 1) && !restTells {
		note(off, first+off)
	}
	ok := standsFrom(off+1, 0) == len(text) && (restTells || !hasWords(ours, 1) || similar(ours, theirs, akin))
	return m, ok
}
