package engine

import (
	"strings"

	"github.com/darn/darn/internal/text/source"
)

// baseBefore returns the base in front of entry n of the old tokens.
func (m *merger) baseBefore(n int) *base {
	left, right := tokenAt(m.pairing.old, n-1, m.old), tokenAt(m.pairing.old, n, m.old)
	bytes := m.fit.whole
	if left >= 0 {
		bytes.start = m.fit.tokens[left].end
	}
	if right < len(m.old.tokens) {
		bytes.end = m.fit.tokens[right].start
	}
	opensLine := left < 0 && m.fit.takesLine
	b := &base{old: m.editGap(m.old, left, right), file: cutGap(m.text, bytes, opensLine), hasBlanks: true, hasIndent: true}
	if right == len(m.old.tokens) && m.fit.closesLine && !b.file.breaks {
		b.file.endLine()
	}
	m.near = b.old.line
	return b
}

// newGapBefore returns the gap in front of entry n of the new tokens.
func (m *merger) newGapBefore(n int) gap {
	return m.editGap(m.updated, tokenAt(m.pairing.updated, n-1, m.updated), tokenAt(m.pairing.updated, n, m.updated))
}

func (m *merger) editGap(b *block, left, right int) gap {
	g := cutGap(b.text, b.between(left, right), left < 0 && m.fit.takesLine)
	if right == len(b.tokens) && m.fit.closesLine && !g.breaks && !m.old.breaksBefore(len(m.old.tokens)) {
		g.endLine()
	}
	if g.token, g.line = right, -1; left >= 0 {
		g.line = b.lines[left]
	}
	return g
}

// writeGap writes a gap of the new text. Where the edit left it, or a part of
// it, as it was in a base, the file's bytes stand instead. Left is the base for
// the gap's start and right for its end; either may be nil.
func (m *merger) writeGap(g gap, left, right *base) {
	left, right = m.ifSameClass(g, left), m.ifSameClass(g, right)
	if m.inLiteral(g) && (left == nil || left.old.text != g.text) {
		m.add(g.text)
		return
	}
	if b := m.wholeBase(g, left, right); b != nil {
		m.keepShifted(b)
		return
	}
	if !g.breaks {
		m.addWrapped(g)
		return
	}
	left, right = left.ifBreaks(), right.ifBreaks()
	m.writeTrail(g, left)
	m.writeBlanks(g, left, right)
	m.writeIndent(g, right)
}

// ifSameClass returns the base, unless the edit has put a string or comment around a gap that the file lays out as code.
func (m *merger) ifSameClass(g gap, b *base) *base {
	if b == nil || g.line < 0 || b.file.text == b.old.text {
		return b
	}
	if c := m.lexed.Between(m.lexedEnd(g)); c != source.Code && m.t.layout().Between(b.file.at+len(b.file.text)) == source.Code {
		return nil
	}
	return b
}

// lexedEnd returns where a gap of the new text ends in what was lexed.
func (m *merger) lexedEnd(g gap) int { return m.lexedFrom + g.at + len(g.text) }

func (m *merger) inLiteral(g gap) bool {
	return g.line >= 0 && m.lexed.Between(m.lexedEnd(g)) == source.Literal
}

// wholeBase returns a base whose file gap stands for g as a whole: the edit left
// the gap alone, and it does not break in both the edit and the file.
func (m *merger) wholeBase(g gap, left, right *base) *base {
	// Where tokens are removed, a line break that all three texts have outweighs a gap at which only the quote wraps.
	if g.breaks && right.ifBreaks() != nil && left != nil && left.old.breaks && !left.file.breaks {
		return nil
	}
	if source.OneOf(m.updated.token(g.token), ") ] }") {
		left, right = right, left
	}
	for _, b := range []*base{left, right} {
		switch {
		case b == nil, b.old.breaks && b.file.breaks, g.line < 0 && g.breaks && !b.old.breaks:
		case !m.fine && g.breaks && (m.isChanged(g.line) || g.token < len(m.updated.tokens) && m.changed[m.updated.lines[g.token]]):
		case g.text == b.old.text, g.breaks && b.old.breaks && g.punctuation() == b.old.punctuation() && g.blankLines() == b.old.blankLines():
			return b
		}
	}
	return nil
}

func (m *merger) isChanged(line int) bool { return line >= 0 && m.changed[line] }

// keepShifted keeps a gap of the file. If only the file wraps there, the
// continuation line moves as its statement did.
func (m *merger) keepShifted(b *base) {
	file := b.file
	indent, follows := strings.CutPrefix(file.indent(), m.shift[0])
	if !file.breaks || !follows || m.shift[0] == m.shift[1] {
		m.keep(file.part(0, len(file.text)))
		return
	}
	m.keep(file.part(0, file.indentAt))
	m.add(m.shift[1] + indent)
}

// addWrapped adds a gap that does not end in an indent, though it may hold a comment's leader on a new line.
func (m *merger) addWrapped(g gap) {
	rest := source.LastLine(g.text)
	if len(rest) == len(g.text) {
		m.add(g.text)
		return
	}
	m.add(g.text[:len(g.text)-len(rest)])
	m.add(m.restate(&m.reindent, source.IndentOf(rest)) + rest[len(source.IndentOf(rest)):])
}

func (m *merger) writeTrail(g gap, b *base) {
	if b == nil {
		m.add(g.text[:g.blanksAt])
		return
	}
	if g.punctuation() == b.old.punctuation() {
		m.keep(b.file.part(0, b.file.trailAt))
	} else {
		m.add(g.punctuation())
	}
	if g.trail() == b.old.trail() && !m.isChanged(g.line) {
		m.keep(b.file.part(b.file.trailAt, b.file.newlineAt))
	} else {
		m.add(g.trail())
	}
	if newline := b.file.part(b.file.newlineAt, b.file.blanksAt); g.blanksAt > g.newlineAt && newline.len() > 0 {
		m.keep(newline)
	} else {
		m.add(g.text[g.newlineAt:g.blanksAt])
	}
}

// writeBlanks writes the blank lines of g: the file's, as far as the edit left those of a base alone.
func (m *merger) writeBlanks(g gap, left, right *base) {
	rest := g.blanks()
	var head, tail span
	switch {
	case left.hasAll(rest) && (!right.hasAll(rest) || left.file.blankLines() >= right.file.blankLines()):
		head, rest = left.file.blankPart(0, left.file.blankLines()), ""
	case right.hasAll(rest):
		tail, rest = right.file.blankPart(0, right.file.blankLines()), ""
	default:
		head, rest = left.leadingBlanks(rest)
		if left == nil || right == nil || left.file.at != right.file.at {
			tail, rest = right.trailingBlanks(rest)
		}
	}
	m.keep(head)
	for line := range strings.Lines(rest) {
		// An indent on a blank line is in the edit's style, not the file's.
		if m.reindent.changes() {
			line = "\n"
		}
		m.add(line)
	}
	m.keep(tail)
}

func (m *merger) writeIndent(g gap, b *base) {
	indent, atEnd := g.indent(), g.token == len(m.updated.tokens)
	switch {
	case b != nil && b.hasIndent && b.old.indent() == indent && (atEnd || b.old.token < len(m.old.tokens)):
		m.keep(b.file.part(b.file.indentAt, len(b.file.text)))
		kept := indentPair{ours: indent, theirs: b.file.indent()}
		m.reindent.follow(kept)
		m.statements.follow(kept)
		m.shift, m.parent = [2]string{}, nil
		return
	case atEnd && (indent == "" || len(m.updated.tokens) == 0):
		// A removal that ends inside the next line's indent must leave that line its depth.
		if len(m.updated.tokens) == 0 && indent == "" && b != nil && b.old.indent() != "" {
			indent = b.file.indent()
		}
	case m.t.lang.Has(source.Recipes) && strings.HasPrefix(indent, "\t") && !m.reindent.keepsTabs():
	case m.t.lang.Has(source.Recipes) && m.reindent.lostRecipeTab() && !continuesStatement(m.t.lang, m.lexedText, m.lexed, m.lexedEnd(g)) && indent != "":
		indent = "\t"
	case g.line < 0 && m.fit.opensLine && indent == source.LastLine(m.old.gapBefore(0)):
		// Both texts start at the file's first token, whichever line the new one starts with.
		indent = source.LastLine(m.text[m.fit.whole.start:m.fit.core().start])
	case continuesStatement(m.t.lang, m.lexedText, m.lexed, m.lexedEnd(g)):
		if m.reindent.readsTwoWays(indent) && !atEnd && m.lexed.Between(m.lexedEnd(g)) == source.Docstring {
			m.objection = unknownDepth
		}
		indent = m.restate(&m.reindent, indent)
	case m.knowsDepth:
		quoted := indent
		if indent = m.restate(&m.statements, quoted); !atEnd && m.hasOtherDepth(g, quoted, indent) {
			m.objection = unknownDepth
		}
	default:
		m.objection = unknownDepth
	}
	if m.shift = [2]string{}; b != nil && b.hasIndent {
		m.shift = [2]string{b.file.indent(), indent}
	}
	m.add(indent)
}

func (m *merger) restate(r *reindenter, indent string) string {
	blanks := strings.TrimRightFunc(indent, source.IsInvisible) // the rest is text
	restated, ok := r.restate(blanks, m.near)
	if !ok {
		m.objection = leftOfEdge
	}
	return restated + indent[len(blanks):]
}
