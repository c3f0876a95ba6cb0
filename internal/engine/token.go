package engine

import "github.com/darn/darn/internal/text/source"

func nextToken(s string, at int) span {
	tok := source.NextToken(s, at)
	return span{tok.Start, tok.End}
}

func previousToken(s string, at int) span {
	tok := source.PreviousToken(s, at)
	return span{tok.Start, tok.End}
}

func tokenize(s string) []span {
	tokens := make([]span, 0, len(s)/4)
	for tok := nextToken(s, 0); tok.len() > 0; tok = nextToken(s, tok.end) {
		tokens = append(tokens, tok)
	}
	return tokens
}

func textsOf(s string, spans []span) []string {
	texts := make([]string, len(spans))
	for i, sp := range spans {
		texts[i] = sp.of(s)
	}
	return texts
}
