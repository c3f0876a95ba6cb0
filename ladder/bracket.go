package ladder

// maxWrapped bounds the search for a bracket's partner, in tokens.
const maxWrapped = 5000

// opener returns the open bracket around the offset, and whether a comma between them separates items at its level.
func (t *Text) opener(offset int) (at int, listed bool) {
	depth := 0
	for range maxWrapped {
		tok := previousToken(t.lf, offset)
		if offset = tok.start; tok.len() == 0 {
			break
		}
		switch word := tok.of(t.lf); {
		case t.layout().at(offset).class != code:
		case oneOf(word, ") ] }"):
			depth++
		case oneOf(word, "( [ {"):
			if depth--; depth < 0 {
				return offset, listed
			}
		case depth == 0 && word == ",":
			listed = true
		case depth == 0 && (word == "lambda" || t.lang.has(lifetimes) && oneOf(word, "< |")):
			listed = false // the commas since may have separated parameters
		}
	}
	return offset, listed
}

// partner returns the offset of the bracket that closes the one at tok, or -1,
// and whether they hold a list or generator, which needs them.
func partner(text string, tok span, layout *layout) (closer int, listed bool) {
	depth, empty := 0, true
	for range maxWrapped {
		if tok = nextToken(text, tok.end); tok.len() == 0 {
			break
		}
		switch word := tok.of(text); {
		case layout.at(tok.start).class != code:
		case oneOf(word, "( [ {"):
			depth++
		case oneOf(word, ") ] }"):
			if depth--; depth < 0 {
				return tok.start, listed || empty
			}
		case depth == 0 && oneOf(word, ", for yield"):
			listed = true
		}
		empty = false
	}
	return -1, false
}
