package engine

import "github.com/darn/darn/internal/text/source"

const (
	// maxWrapped bounds the search for a bracket's partner, in tokens.
	maxWrapped = 5000
	// maxHeader bounds it for the header of a condition or loop, which any line that ends in a parenthesis may be.
	maxHeader = 150
)

// An enclosure is what a bracket holds up to some offset, at its own level.
type enclosure struct {
	opener, lastItem int
	// found says that the opener is within reach, listed that a comma separates items, and generates that there is a for.
	found, listed, generates bool
}

// enclosing reads back from the offset to the bracket that is open there, for at most so many tokens.
func (t *Text) enclosing(offset, reach int) enclosure {
	e, depth := enclosure{opener: offset, lastItem: offset}, 0
	for range reach {
		tok := previousToken(t.lf, e.opener)
		if e.opener = tok.start; tok.len() == 0 {
			break
		}
		switch word := tok.of(t.lf); {
		case t.layout().At(tok.start).Class.IsComment():
			continue
		case t.layout().At(tok.start).Class != source.Code:
		case source.OneOf(word, ") ] }"):
			depth++
		case source.OneOf(word, "( [ {"):
			if depth--; depth < 0 {
				e.found = true
				return e
			}
		case depth > 0:
		case word == ",":
			e.listed = true
		case word == "for":
			e.generates = true
		case word == "lambda" || t.lang.Has(source.Lifetimes) && source.OneOf(word, "< |"):
			e.listed = false // the commas since may have separated parameters
		}
		if !e.listed {
			e.lastItem = tok.start
		}
	}
	return e
}

// partner returns the offset of the bracket that closes the one at tok, or -1,
// and whether they hold a list or generator, which needs them.
func partner(text string, tok span, layout *source.Layout) (closer int, listed bool) {
	depth, empty := 0, true
	for range maxWrapped {
		if tok = nextToken(text, tok.end); tok.len() == 0 {
			break
		}
		switch word := tok.of(text); {
		case layout.At(tok.start).Class != source.Code:
		case source.OneOf(word, "( [ {"):
			depth++
		case source.OneOf(word, ") ] }"):
			if depth--; depth < 0 {
				return tok.start, listed || empty
			}
		case depth == 0 && source.OneOf(word, ", for yield"):
			listed = true
		}
		empty = false
	}
	return -1, false
}
