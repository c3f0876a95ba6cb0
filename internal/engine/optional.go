package engine

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/text/source"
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
	if !a.t.lang.Has(source.EitherQuote) || ours+theirs != `"'` && ours+theirs != `'"` {
		return false
	}
	r := a.t.layout().At(tok.start)
	if r.Class != source.Literal && r.Class != source.Docstring {
		return false
	}
	if inner := strings.Trim(strings.TrimLeft(a.t.lf[r.Start:r.End], "rRuU"), theirs); strings.ContainsAny(inner, `"'`) || a.t.lf[r.End-1:r.End] != theirs {
		return false
	}
	a.forgave |= forgaveQuotes
	// A block may start inside a string; otherwise both ends must be swapped.
	opens := tok.start <= int(r.Start)+1 && tok.end < int(r.End)
	if opens {
		a.swappedUntil = int(r.End)
	}
	return opens || a.swappedUntil == int(r.End) || len(a.tokens) == 0 || a.tokens[0].start > int(r.Start)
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
	if a.t.layout().InText(tok.start) {
		return false
	}
	if r := a.t.layout().At(tok.start); r.Class != source.Code || tok.len() == 0 || a.t.lang.Wrap == source.WrapProse {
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
	if a.t.layout().InText(a.at) {
		return false
	}
	if r := a.t.layout().At(a.at - 1); r.Class == source.LineComment || a.t.layout().Between(a.at) != source.Code || a.t.lang.Wrap == source.WrapProse {
		return a.isLeader(r, text, tok)
	}
	switch tok.of(text) {
	case "(":
		if a.block.lexed == nil {
			a.block.lexed = source.Lex(a.t.lang, text)
		}
		closer, ok := a.wraps(text, tok, a.block.lexed)
		if ok {
			a.blockClosers = append(a.blockClosers, i+slices.IndexFunc(a.block.tokens[i:], func(s span) bool { return s.start == closer }))
		}
		return ok
	case ",":
		return a.commaIsOptional(a.t.nextCode(next.start).of(a.t.lf), a.at)
	case ";":
		return a.semicolonIsOptional(a.at, a.at)
	}
	return a.isOptional(text, tok, a.at)
}

// isOptional says whether a separator of code has no meaning. The offset is its place in the file.
func (a *aligner) isOptional(text string, tok span, offset int) bool {
	switch tok.of(text) {
	case ",":
		return a.commaIsOptional(a.t.nextCode(tok.end).of(text), offset)
	case ";":
		return a.semicolonIsOptional(tok.start, tok.end)
	case "|":
		// It opens a union type that has a line for each member.
		return a.t.lang.Has(source.Templates) && source.OneOf(previousToken(text, tok.start).of(text), "= :") && !strings.HasPrefix(text[tok.end:], "|")
	case `\`:
		return (a.t.lang.Wrap == source.WrapInBrackets || a.t.lang.Wrap == source.WrapEscaped) && strings.HasPrefix(text[tok.end:], "\n")
	}
	return false
}

// isLeader says whether tok is part of the marker with which a line continues the comment r, or a quotation in prose.
func (a *aligner) isLeader(r source.Region, text string, tok span) bool {
	var markers string
	switch {
	case r.Class == source.LineComment:
		markers = a.t.lf[r.Start : r.Start+1]
	case r.Class == source.BlockComment:
		markers = "*"
	case r.Class == source.Code && a.t.lang.Wrap == source.WrapProse:
		markers = ">"
	default:
		return false
	}
	// One that is all of its line parts two paragraphs.
	return tok.of(text) == markers && source.StartsLine(text, len(strings.TrimRight(text[:tok.start], markers))) &&
		!source.EndsLine(text, len(text)-len(strings.TrimLeft(text[tok.start:], markers)))
}

// afterOptionals returns the end of the optional punctuation with which the
// file closes the block's last line, or else the end of the last paired token.
func (a *aligner) afterOptionals() int {
	text, end := a.t.lf, a.at
	for {
		tok := nextToken(text, end)
		sameLine := source.BreaksIn(text, end, tok.start) == 0
		trails := sameLine && source.OneOf(tok.of(text), ", ;") && a.t.layout().At(tok.start).Class == source.Code && a.isOptional(text, tok, tok.start)
		if !trails && !a.skipsFileCloser(tok) {
			break
		}
		end = tok.end
	}
	if end == a.at || !source.EndsLine(text, end) {
		return a.at
	}
	if a.block.breaksBefore(len(a.block.tokens)) || source.BreaksIn(text, a.at, end) > 0 {
		a.forgave |= forgaveOptional
	}
	return end
}
