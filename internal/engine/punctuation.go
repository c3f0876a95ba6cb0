package engine

import "strings"

// After these keywords a bracket opens a value or a pattern, and not a call or an index.
const (
	beforeValue       = "return yield in if else while for as await case "
	beforePythonValue = beforeValue + "from and or not elif assert is with except raise del match"
	beforeRustValue   = beforeValue + "match let mut break"
	beforeScriptValue = beforeValue + "switch throw typeof void delete of default"
)

// commaIsOptional says whether a comma at the file's offset, in front of the given token, is only a trailing one.
func (a *aligner) commaIsOptional(next string, offset int) bool {
	text := a.t.lf
	if !a.t.lang.has(trailingComma) || !oneOf(next, ") ] } >") || next == ">" && !a.t.lang.has(templates) {
		return false
	}
	if oneOf(previousToken(text, offset).of(text), ", ( [ {") {
		return false
	}
	if !a.t.lang.has(tuples | templates) {
		return true
	}
	e := a.t.enclosing(offset, maxWrapped)
	rest := strings.HasPrefix(text[e.lastItem:], "..")
	switch {
	case a.t.lang.has(templates):
		pattern := endsPattern(text, offset)
		// Parentheses that only group take no trailing comma.
		return (!rest || !pattern) && (next != ")" || !e.found || a.t.followsValue(e.opener) || pattern && !a.t.isHeader(e.opener))
	case a.t.lang.has(lifetimes) && rest && next == "}", a.t.lang.has(docstrings) && e.generates:
		return false
	}
	// (a,) is a tuple and x[a,] has one for its index; f(a,) and [a,] are what they were.
	return next == "}" || e.listed || a.t.followsValue(e.opener) == (next == ")")
}

// endsPattern says whether the brackets that close at the offset hold JavaScript's
// parameters or a pattern, where nothing may follow a ...rest.
func endsPattern(text string, offset int) bool {
	tok := nextToken(text, offset)
	if tok.of(text) == "," {
		tok = nextToken(text, tok.end)
	}
	const maxClosers = 200 // so that each comma of a deep nest does not read them all
	for range maxClosers {
		if !oneOf(tok.of(text), ") ] }") {
			break
		}
		tok = nextToken(text, tok.end)
	}
	return oneOf(tok.of(text), "= : { of") && !startsLine(text, tok.start)
}

// followsValue says whether the bracket at the offset calls or indexes what precedes it.
func (t *Text) followsValue(bracket int) bool {
	keywords := beforePythonValue
	if t.lang.has(lifetimes) {
		keywords = beforeRustValue
	} else if t.lang.has(templates) {
		keywords = beforeScriptValue
	}
	tok := previousToken(t.lf, bracket)
	switch word := tok.of(t.lf); {
	case startsLine(t.lf, bracket):
		return false
	case startsWord(word):
		return !oneOf(word, keywords) || strings.HasSuffix(t.lf[:tok.start], ".")
	case oneOf(word, "! >"):
		// m!(a) and f<T>(a), as against -> (a) and a > (b).
		return !t.lang.has(docstrings) && tok.end == bracket && tok.start > 0 && !strings.ContainsAny(t.lf[tok.start-1:tok.start], "-=(") &&
			(t.lf[tok.start-1] != ' ' || word == ">" && startsLine(t.lf, tok.start))
	default:
		return oneOf(word, `) ] } " ' . $`)
	}
}

// semicolonIsOptional says whether the statement that stops at the file's offset
// start ends there with or without a semicolon, given what follows from end.
func (a *aligner) semicolonIsOptional(start, end int) bool {
	text := a.t.lf
	last := previousToken(text, start)
	if !a.t.lang.has(semicolons) || oneOf(last.of(text), "{ ; ( , : = else") || last.of(text) == ")" && a.t.closesHeader(last.start) {
		return false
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

// closesHeader says whether the parenthesis at the offset ends the header of a
// condition or loop, for which a semicolon would be an empty body.
func (t *Text) closesHeader(closer int) bool {
	e := t.enclosing(closer, maxHeader)
	return e.found && t.isHeader(e.opener)
}

func (t *Text) isHeader(opener int) bool {
	keyword := previousToken(t.lf, opener)
	before := previousToken(t.lf, keyword.start)
	switch keyword.of(t.lf) {
	case "if", "for", "switch":
		return before.of(t.lf) != "."
	case "while":
		// After the brace of a do loop, on its line, it ends the loop.
		return before.of(t.lf) != "}" || startsLine(t.lf, keyword.start)
	}
	return keyword.of(t.lf) == "await" && before.of(t.lf) == "for"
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
		// Without them, an arrow's object is a block. A line break after return ends the statement.
		if strings.HasSuffix(before, "=>") && nextToken(text, tok.end).of(text) == "{" || startsWord(keyword) && startsLine(text, tok.start) {
			return 0, false
		}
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
