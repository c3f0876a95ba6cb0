package ladder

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

// maxWrapped bounds the search for a bracket's partner, in tokens.
const maxWrapped = 5000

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
		return a.semicolonIsOptional(a.t.lf, a.at, a.at)
	}
	return a.isOptional(text, tok, a.at)
}

// isOptional says whether a separator of code has no meaning. The offset is its place in the file.
func (a *aligner) isOptional(text string, tok span, offset int) bool {
	switch tok.of(text) {
	case ",":
		return a.commaIsOptional(nextToken(text, tok.end).of(text), offset)
	case ";":
		return a.semicolonIsOptional(text, tok.start, tok.end)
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

// commaIsOptional says whether a comma at the file's offset, in front of the given token, is only a trailing one.
func (a *aligner) commaIsOptional(next string, offset int) bool {
	text := a.t.lf
	if !a.t.lang.has(trailingComma) || !oneOf(next, ") ] } >") || next == ">" && !a.t.lang.has(templates) {
		return false
	}
	if oneOf(previousToken(text, offset).of(text), ", ( [ {") {
		return false
	}
	if !a.t.lang.has(tuples) || next == "}" {
		return true
	}
	opener, commas := a.opener(offset)
	before := previousToken(text, opener).of(text)
	applied := startsWord(before) && !oneOf(before, "return yield in and or not if elif else while assert is for with except del await match") || oneOf(before, ") ] ! >") && !startsLine(text, opener)
	// (a,) is a tuple and x[a,] has one for its index; f(a,) and [a,] are what they were.
	return commas > 0 || applied == (next == ")")
}

// opener returns the file's open bracket around the offset, and the commas between them at its level.
func (a *aligner) opener(offset int) (at, commas int) {
	depth := 0
	for range maxWrapped {
		tok := previousToken(a.t.lf, offset)
		if offset = tok.start; tok.len() == 0 {
			break
		}
		if a.t.layout().at(offset).class != code {
			continue
		}
		switch a.t.lf[offset] {
		case ')', ']', '}':
			depth++
		case '(', '[', '{':
			if depth--; depth < 0 {
				return offset, commas
			}
		case ',':
			if depth == 0 {
				commas++
			}
		}
	}
	return offset, commas
}

// semicolonIsOptional says whether the statement that stops at start ends there
// with or without a semicolon, given what follows from end.
func (a *aligner) semicolonIsOptional(text string, start, end int) bool {
	last := previousToken(text, start)
	if !a.t.lang.has(semicolons) || oneOf(last.of(text), "{ ; ( , : = else") {
		return false
	}
	if header := lineBefore(text, last.end); last.of(text) == ")" && oneOf(nextToken(header, 0).of(header), "if for while") && wrapsWhole(header) {
		return false // the semicolon is the empty body
	}
	next := nextToken(text, end)
	for r := a.t.layout().at(next.start); r.class.isComment(); r = a.t.layout().at(next.start) {
		next = nextToken(text, int(r.end))
	}
	if next.len() == 0 || next.of(text) == "}" {
		return true
	}
	if a.t.lang.wrap == wrapScript && oneOf(next.of(text), "( [ ` + - * / . , ) < ? = in instanceof") {
		return false
	}
	return breaksIn(text, last.end, next.start) > 0
}

// wrapsWhole says whether the first parenthesis of the line closes at its end.
func wrapsWhole(line string) bool {
	depth := 0
	for i := range len(line) {
		switch line[i] {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return i == len(line)-1
			}
		}
	}
	return false
}

// wraps says whether the parenthesis at tok encloses a whole expression, and
// returns the offset of its partner.
func (a *aligner) wraps(text string, tok span, layout *layout) (int, bool) {
	if !a.t.lang.has(wrapParens) {
		return 0, false
	}
	before := text[:skipBlankBack(text, tok.start)]
	keyword := previousToken(text, tok.start).of(text)
	closer, listed := partner(text, tok, layout)
	if closer < 0 || listed && keyword != "import" {
		return 0, false
	}
	after := nextToken(text, closer+1)
	if a.t.lang.has(templates) && strings.HasPrefix(text[after.start:], "=>") {
		// The one parameter of an arrow function.
		name := trim(text[tok.end:closer])
		return closer, nextToken(name, 0).len() == len(name) && startsWord(name)
	}
	assigns := keyword == "=" && !oneOf(before[max(0, len(before)-2):], "== != <= >=") || strings.HasSuffix(before, "=>")
	if a.t.lang.has(templates) {
		return closer, (assigns || oneOf(keyword, "return throw")) && endsScriptExpression(text, closer+1) ||
			oneOf(keyword, "& ? :") && strings.HasPrefix(trim(text[tok.end:closer]), "<")
	}
	statement := oneOf(keyword, "return if elif while assert import") && (keyword == "import" || startsLine(text, len(before)-len(keyword)))
	if keyword == "in" {
		return closer, after.of(text) == ":" && strings.HasPrefix(lineBefore(text, tok.start), "for ")
	}
	ends := oneOf(after.of(text), ": , #") && (after.of(text) != "," || keyword == "assert") || endsLine(text, closer+1) && !layout.inBrackets(closer+1)
	return closer, (assigns || statement || keyword == "," && !layout.inBrackets(tok.start)) && ends
}

func endsScriptExpression(text string, at int) bool {
	next := nextToken(text, at).of(text)
	return oneOf(next, "; , ) }") || endsLine(text, at) && (next == "" || startsWord(next))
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
