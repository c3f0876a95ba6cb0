package passage

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/text/source"
	"github.com/darn/darn/internal/text/textfile"
)

// A Block is lines on their way into a text.
type Block struct {
	*code
	// Verbatim keeps the indents and the blank lines as they are.
	Verbatim bool
	// taken says that the lines stood in a file, so that their indent says nothing of where they go.
	taken bool
	// symbol says that they are a symbol, and tall that it is one to set apart.
	symbol, tall bool
}

// Typed returns text that an author wrote for t. It need not end with a newline.
func (t *Text) Typed(text string) Block {
	c := &code{lang: t.lang}
	for _, line := range textfile.Lines(text) {
		c.lines = append(c.lines, textfile.TrimEnding(line))
	}
	return Block{code: c, tall: c.isDefinition()}
}

// Take returns the lines of the target, to be put elsewhere.
func (t *Text) Take(target Target) Block {
	b := Block{code: &code{lang: t.lang, lines: t.lines[target.First-1 : target.Last]}, taken: true, symbol: target.Symbol != nil}
	// The file knows better than the fragment which of its lines are in a string.
	b.layout = t.lex()
	b.offsets = t.offsets[target.First-1 : target.Last+1]
	b.tall = b.symbol && tall(target.Symbol)
	return b
}

// Empty reports whether the block has no lines.
func (b Block) Empty() bool { return len(b.lines) == 0 }

// String returns the lines, each ended with "\n".
func (b Block) String() string { return joined(b.lines) }

// IsDefinition reports whether the block is a function, a type or the like: something that a file has once.
func (b Block) IsDefinition() bool { return b.tall }

// StartsWithCode reports whether no comment or decorator opens the block.
func (b Block) StartsWithCode() bool { return b.head() == b.first() }

// Flush returns the block's text with its first line at the margin.
func (t *Text) Flush(b Block) string { return joined(t.indented(b, "")) }

// first returns the first line whose indent tells the block's depth, or 0.
func (b Block) first() int {
	for n := 1; n <= len(b.lines); n++ {
		if !b.blank(n) && !b.quoted(n) {
			return n
		}
	}
	return 0
}

func trimBlanks(lines []string) []string {
	for len(lines) > 0 && isBlank(lines[0]) {
		lines = lines[1:]
	}
	for len(lines) > 0 && isBlank(lines[len(lines)-1]) {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// indented returns the block's lines with the first at the given indent, and the rest as deep
// below it as they were, in tabs or spaces as t has them. Lines inside a string stay as they are.
func (t *Text) indented(b Block, indent string) []string {
	lines, first := slices.Clone(b.lines), b.first()
	if b.Verbatim || first == 0 || t.isProse() {
		return lines
	}
	base := b.indent(first)
	if b.lostFirstIndent(first, indent, t.unit()) {
		base, lines[first-1] = indent, indent+lines[first-1]
	}
	respell := t.respelling(b)
	for i, line := range lines {
		if isBlank(line) || b.quoted(i+1) {
			continue
		}
		own := source.IndentOf(line)
		deeper, below := strings.CutPrefix(own, base)
		switch lack := source.Width(base) - source.Width(own); {
		case below && b.class(i+1) == source.Scalar:
			lines[i] = indent + line[len(base):]
		case below:
			lines[i] = indent + respell(deeper) + line[len(own):]
		case lack <= 0:
			lines[i] = indent + respell(strings.Repeat(" ", -lack)) + line[len(own):]
		case b.class(i+1) == source.Code && (own != "" || b.bare(i+1) != "" && line[0] != '#'):
			lack = source.Width(respell(base)) - source.Width(respell(own))
			lines[i] = shallower(indent, lack) + line[len(own):]
		}
	}
	return lines
}

// shallower returns indent less so many columns.
func shallower(indent string, columns int) string {
	for width := source.Width(indent) - columns; indent != "" && source.Width(indent) > width; {
		indent = indent[:len(indent)-1]
	}
	return indent
}

// lostFirstIndent says that the block is at the given depth already, but for its first line, which starts at its first word.
func (b Block) lostFirstIndent(first int, indent, unit string) bool {
	if b.taken || indent == "" || b.indent(first) != "" {
		return false
	}
	least := 0
	for n := first + 1; n <= len(b.lines); n++ {
		if !b.blank(n) && !b.quoted(n) && (least == 0 || b.depth(n) < b.depth(least)) {
			least = n
		}
	}
	switch {
	case least == 0:
		return false
	case b.lang.Has(source.BlockScalars) && source.KeyDepth(b.line(first)) > 0 && !b.opens(first):
		// The keys of a list item line up after its dash.
		return b.depth(least) == source.Width(indent)+source.KeyDepth(b.line(first))
	case b.indent(least) == indent && b.opens(first):
		return b.closes(least)
	case b.indent(least) == indent:
		// Below a whole statement, a deeper line could only be an error.
		_, goesOn := b.lex().OpenedBefore(b.offsets[first])
		return b.head() > first || !goesOn && !b.lang.Has(source.FreeIndent) || strings.HasSuffix(b.bare(first), ";")
	}
	return (b.opens(first) || b.tall) && unit != "" && b.indent(least) == indent+unit
}

// respelling returns what turns the block's steps of indent into t's, where one has tabs and the other spaces.
func (t *Text) respelling(b Block) func(string) string {
	from, to := b.unit(), t.unit()
	if to == "" && t.lang.Name == "Go" {
		to = "\t"
	}
	if from == "" || to == "" || (from == "\t") == (to == "\t") || t.lang.Name == "" || t.lang.Has(source.Recipes) {
		return func(indent string) string { return indent }
	}
	return func(indent string) string { return strings.ReplaceAll(indent, from, to) }
}
