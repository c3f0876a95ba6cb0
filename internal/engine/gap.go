package engine

import (
	"strings"

	"github.com/darn/darn/internal/text/source"
)

// A gap is what stands between two tokens: blanks, and perhaps optional punctuation.
//
// One that breaks is punctuation, trailing whitespace, a newline, blank lines,
// and the next line's indent. At the start of a block whose first token starts
// a line, it breaks without a newline of its own.
type gap struct {
	text   string
	at     int // where text starts in what it is cut from
	breaks bool
	// The offsets in text of the trailing whitespace, the newline, the blank lines and the indent.
	trailAt, newlineAt, blanksAt, indentAt int
	// token is the token after the gap, and line the line before it. Both are only set for an edit's gaps.
	token, line int
}

func cutGap(src string, bytes span, opensLine bool) gap {
	g := gap{text: bytes.of(src), at: bytes.start}
	g.trailAt = source.SkipBlankBack(g.text, len(g.text))
	if i := strings.IndexByte(g.text[g.trailAt:], '\n'); i >= 0 {
		g.breaks, g.newlineAt = true, g.trailAt+i
		g.blanksAt, g.indentAt = g.newlineAt+1, len(g.text)-len(source.LastLine(g.text))
	}
	if opensLine {
		g.breaks, g.trailAt, g.newlineAt, g.blanksAt = true, 0, 0, 0
	}
	return g
}

func (g gap) punctuation() string { return g.text[:g.trailAt] }
func (g gap) trail() string       { return g.text[g.trailAt:g.newlineAt] }
func (g gap) blanks() string      { return g.text[g.blanksAt:g.indentAt] }
func (g gap) blankLines() int     { return strings.Count(g.blanks(), "\n") }
func (g gap) indent() string      { return g.text[g.indentAt:] }

// part returns where a part of the gap's text stands in its source.
func (g gap) part(start, end int) span { return span{g.at + start, g.at + end} }

// endLine makes a gap that stops at the end of a line break there, without a newline of its own.
func (g *gap) endLine() {
	g.breaks, g.newlineAt, g.blanksAt, g.indentAt = true, len(g.text), len(g.text), len(g.text)
}

// blankPart returns where some of the gap's blank lines stand in its source.
func (g gap) blankPart(from, to int) span {
	lines := strings.SplitAfter(g.blanks(), "\n")
	start := g.blanksAt + len(strings.Join(lines[:from], ""))
	return g.part(start, start+len(strings.Join(lines[from:to], "")))
}

// alike says whether two gaps of an edit play the same part.
func (g gap) alike(o gap) bool { return g.text == o.text || g.breaks && o.breaks }

// A base is a gap of the old text with the file's gap at the same place.
type base struct {
	old, file gap
	// hasBlanks and hasIndent say which parts of a gap that breaks are still to be given out.
	hasBlanks, hasIndent bool
}

// withoutTrail returns the base without the file's optional punctuation.
func (b *base) withoutTrail() *base {
	if source.IsEmpty(b.file.text) {
		return b
	}
	if !b.file.breaks {
		return nil
	}
	bare := *b
	bare.file = cutGap(b.file.text, span{b.file.trailAt, len(b.file.text)}, false)
	bare.file.at += b.file.at
	return &bare
}

func (b *base) ifBreaks() *base {
	if b == nil || !b.old.breaks || !b.file.breaks {
		return nil
	}
	return b
}

func (b *base) hasUnquotedBlanks() bool {
	return b.ifBreaks() != nil && b.old.blankLines() == 0 && b.file.blankLines() > 0
}

func (b *base) hasAll(blanks string) bool { return b != nil && b.hasBlanks && b.old.blanks() == blanks }

// leadingBlanks returns the file's lines for the blank lines with which both the base and the given ones start, and the rest of those.
func (b *base) leadingBlanks(blanks string) (span, string) {
	if b == nil || !b.hasBlanks {
		return span{}, blanks
	}
	if rest, all := strings.CutPrefix(blanks, b.old.blanks()); all && b.old.blanks() != "" {
		return b.file.blankPart(0, b.file.blankLines()), rest
	}
	if b.file.blankLines() == b.old.blankLines() && strings.HasPrefix(b.old.blanks(), blanks) {
		return b.file.blankPart(0, strings.Count(blanks, "\n")), ""
	}
	return span{}, blanks
}

// trailingBlanks is leadingBlanks from the other end.
func (b *base) trailingBlanks(blanks string) (span, string) {
	if b == nil || !b.hasBlanks {
		return span{}, blanks
	}
	all := b.file.blankLines()
	if ours := b.old.blanks(); ours != "" && strings.HasSuffix("\n"+blanks, "\n"+ours) {
		return b.file.blankPart(0, all), strings.TrimSuffix(blanks, ours)
	}
	if all == b.old.blankLines() && strings.HasSuffix("\n"+b.old.blanks(), "\n"+blanks) {
		return b.file.blankPart(all-strings.Count(blanks, "\n"), all), ""
	}
	return span{}, blanks
}
