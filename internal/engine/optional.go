package engine

import (
	"slices"
	"strings"
)

// optionals is an aligner's memory of what formatters add and drop: quote
// style, trailing commas, semicolons, the parentheses around a wrapped
// expression, and the leaders of a rewrapped comment. Each is forgiven only
// where the language gives it no meaning.
type optionals struct {
	swappedUntil int   // the end of the file's string that opened with the other quote
	fileClosers  []int // the offsets that close parentheses which only the file has
	blockClosers []int // the tokens that close parentheses which only the block has
}

// swapsQuote says whether tok delimits a string that the block quotes the other way.
func (a *aligner) swapsQuote(ours string, tok span) bool {
	theirs := tok.of(a.t.lf)
	if !a.t.lang.has(eitherQuote) || ours+theirs != `"'` && ours+theirs != `'"` {
		return false
	}
	r := a.t.layout().at(tok.start)
	if r.class != literal && r.class != docstring {
		return false
	}
	if inner := strings.Trim(strings.TrimLeft(a.t.lf[r.start:r.end], "rRuU"), theirs); strings.ContainsAny(inner, `"'`) || a.t.lf[r.end-1:r.end] != theirs {
		return false
	}
	a.forgave |= forgaveQuotes
	// A block may start inside a string; otherwise both ends must be swapped.
	opens := tok.start <= int(r.start)+1 && tok.end < int(r.end)
	if opens {
		a.swappedUntil = int(r.end)
	}
	return opens || a.swappedUntil == int(r.end) || len(a.tokens) == 0 || a.tokens[0].start > int(r.start)
}

func (a *aligner) skipsFileCloser(tok span) bool {
	n := len(a.fileClosers)
	if n == 0 || a.fileClosers[n-1] != tok.start {
		return false
	}
	a.fileClosers = a.fileClosers[:n-1]
	return true
}

func (a *aligner) skipsBlockCloser(i int) bool {
	n := len(a.blockClosers)
	if n == 0 || a.blockClosers[n-1] != i {
		return false
	}
	a.blockClosers = a.blockClosers[:n-1]
	return true
}

// onlyInFile says whether the file's token may be missing from the block.
func (a *aligner) onlyInFile(tok span) bool {
	text := a.t.lf
	if a.t.layout().inText(tok.start) {
		return false
	}
	if r := a.t.layout().at(tok.start); r.class != code || tok.len() == 0 || a.t.lang.wrap == wrapProse {
		return a.isLeader(r, text, tok)
	}
	if tok.of(text) == "(" {
		closer, ok := a.wraps(text, tok, a.t.layout())
		if ok {
			a.fileClosers = append(a.fileClosers, closer)
		}
		return ok
	}
	return a.isOptional(text, tok, tok.start)
}

// onlyInBlock says whether token i may be missing from the file, which goes on with next.
func (a *aligner) onlyInBlock(i int, next span) bool {
	text, tok := a.block.text, a.block.tokens[i]
	if a.t.layout().inText(a.at) {
		return false
	}
	if r := a.t.layout().at(a.at - 1); r.class == lineComment || a.t.layout().between(a.at) != code || a.t.lang.wrap == wrapProse {
		return a.isLeader(r, text, tok)
	}
	switch tok.of(text) {
	case "(":
		if a.block.lexed == nil {
			a.block.lexed = lex(a.t.lang, text)
		}
		closer, ok := a.wraps(text, tok, a.block.lexed)
		if ok {
			a.blockClosers = append(a.blockClosers, i+slices.IndexFunc(a.block.tokens[i:], func(s span) bool { return s.start == closer }))
		}
		return ok
	case ",":
		return a.commaIsOptional(next.of(a.t.lf), a.at)
	case ";":
		return a.semicolonIsOptional(a.at, a.at)
	}
	return a.isOptional(text, tok, a.at)
}

// isOptional says whether a separator of code has no meaning. The offset is its place in the file.
func (a *aligner) isOptional(text string, tok span, offset int) bool {
	switch tok.of(text) {
	case ",":
		return a.commaIsOptional(nextToken(text, tok.end).of(text), offset)
	case ";":
		return a.semicolonIsOptional(tok.start, tok.end)
	case `\`:
		return (a.t.lang.wrap == wrapInBrackets || a.t.lang.wrap == wrapEscaped) && strings.HasPrefix(text[tok.end:], "\n")
	}
	return false
}

// isLeader says whether tok is part of the marker with which a line continues the comment r, or a quotation in prose.
func (a *aligner) isLeader(r region, text string, tok span) bool {
	var markers string
	switch {
	case r.class == lineComment:
		markers = a.t.lf[r.start : r.start+1]
	case r.class == blockComment:
		markers = "*"
	case r.class == code && a.t.lang.wrap == wrapProse:
		markers = ">"
	default:
		return false
	}
	return tok.of(text) == markers && startsLine(text, len(strings.TrimRight(text[:tok.start], markers)))
}

// afterOptionals returns the end of the optional punctuation with which the
// file closes the block's last line, or else the end of the last paired token.
func (a *aligner) afterOptionals() int {
	text, end := a.t.lf, a.at
	for {
		tok := nextToken(text, end)
		sameLine := breaksIn(text, end, tok.start) == 0
		trails := sameLine && oneOf(tok.of(text), ", ;") && a.t.layout().at(tok.start).class == code && a.isOptional(text, tok, tok.start)
		if !trails && !a.skipsFileCloser(tok) {
			break
		}
		end = tok.end
	}
	if end == a.at || !endsLine(text, end) {
		return a.at
	}
	if a.block.breaksBefore(len(a.block.tokens)) || breaksIn(text, a.at, end) > 0 {
		a.forgave |= forgaveOptional
	}
	return end
}
