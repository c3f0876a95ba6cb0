package engine

import (
	"strings"

	"github.com/darn/darn/internal/text/source"
)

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
	if !a.t.lang.Has(source.TrailingComma) || !source.OneOf(next, ") ] } >") || next == ">" && !a.t.lang.Has(source.Templates) {
		return false
	}
	if source.OneOf(previousToken(text, offset).of(text), ", ( [ {") {
		return false
	}
	if !a.t.lang.Has(source.Tuples | source.Templates) {
		return true
	}
	e := a.t.enclosing(offset, maxWrapped)
	rest := strings.HasPrefix(text[e.lastItem:], "..")
	switch {
	case a.t.lang.Has(source.Templates):
		pattern := endsPattern(text, offset)
		// Parentheses that only group take no trailing comma.
		return (!rest || !pattern) && (next != ")" || !e.found || a.t.followsValue(e.opener) || pattern && !a.t.isHeader(e.opener))
	case a.t.lang.Has(source.Lifetimes) && rest && next == "}", a.t.lang.Has(source.Docstrings) && e.generates:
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
		if !source.OneOf(tok.of(text), ") ] }") {
			break
		}
		tok = nextToken(text, tok.end)
	}
	return source.OneOf(tok.of(text), "= : { of") && !source.StartsLine(text, tok.start)
}

// followsValue says whether the bracket at the offset calls or indexes what precedes it.
func (t *Text) followsValue(bracket int) bool {
	keywords := beforePythonValue
	if t.lang.Has(source.Lifetimes) {
		keywords = beforeRustValue
	} else if t.lang.Has(source.Templates) {
		keywords = beforeScriptValue
	}
	tok := previousToken(t.lf, bracket)
	switch word := tok.of(t.lf); {
	case source.StartsLine(t.lf, bracket):
		return false
	case source.StartsWord(word):
		return !source.OneOf(word, keywords) || strings.HasSuffix(t.lf[:tok.start], ".")
	case source.OneOf(word, "! >"):
		// m!(a) and f<T>(a), as against -> (a) and a > (b).
		return !t.lang.Has(source.Docstrings) && tok.end == bracket && tok.start > 0 && !strings.ContainsAny(t.lf[tok.start-1:tok.start], "-=(") &&
			(t.lf[tok.start-1] != ' ' || word == ">" && source.StartsLine(t.lf, tok.start))
	default:
		return source.OneOf(word, `) ] } " ' . $`)
	}
}

// semicolonIsOptional says whether the statement that stops at the file's offset
// start ends there with or without a semicolon, given what follows from end.
func (a *aligner) semicolonIsOptional(start, end int) bool {
	text := a.t.lf
	last := previousToken(text, start)
	if !a.t.lang.Has(source.Semicolons) || source.OneOf(last.of(text), "{ ; ( , : = else") || last.of(text) == ")" && a.t.closesHeader(last.start) {
		return false
	}
	next := a.t.nextCode(end)
	if next.len() == 0 || next.of(text) == "}" {
		return true
	}
	if a.t.lang.Wrap == source.WrapScript && source.OneOf(next.of(text), "( [ ` + - * / . , ) < ? : | & = in instanceof") {
		return false
	}
	return source.BreaksIn(text, last.end, next.start) > 0
}

// nextCode returns the first token from the offset on that is in no comment.
func (t *Text) nextCode(offset int) span {
	next := nextToken(t.lf, offset)
	for r := t.layout().At(next.start); r.Class.IsComment(); r = t.layout().At(next.start) {
		next = nextToken(t.lf, int(r.End))
	}
	return next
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
		return before.of(t.lf) != "}" || source.StartsLine(t.lf, keyword.start)
	}
	return keyword.of(t.lf) == "await" && before.of(t.lf) == "for"
}

// wraps says whether the parenthesis at tok encloses a whole expression, and
// returns the offset of its partner.
func (a *aligner) wraps(text string, tok span, layout *source.Layout) (int, bool) {
	if !a.t.lang.Has(source.WrapParens) {
		return 0, false
	}
	before := text[:source.SkipBlankBack(text, tok.start)]
	keyword := previousToken(text, tok.start).of(text)
	closer, listed := partner(text, tok, layout)
	if closer < 0 || listed && keyword != "import" {
		return 0, false
	}
	after := nextToken(text, closer+1)
	if a.t.lang.Has(source.Templates) && strings.HasPrefix(text[after.start:], "=>") {
		// The one parameter of an arrow function.
		name := source.Trim(text[tok.end:closer])
		return closer, nextToken(name, 0).len() == len(name) && source.StartsWord(name)
	}
	assigns := keyword == "=" && !source.OneOf(before[max(0, len(before)-2):], "== != <= >=") || strings.HasSuffix(before, "=>")
	if a.t.lang.Has(source.Templates) {
		// Without them, an arrow's object is a block. A line break after return ends the statement.
		if strings.HasSuffix(before, "=>") && nextToken(text, tok.end).of(text) == "{" || source.StartsWord(keyword) && source.StartsLine(text, tok.start) {
			return 0, false
		}
		return closer, (assigns || source.OneOf(keyword, "return throw")) && endsScriptExpression(text, closer+1) ||
			source.OneOf(keyword, "& ? :") && strings.HasPrefix(source.Trim(text[tok.end:closer]), "<")
	}
	statement := source.OneOf(keyword, "return if elif while assert import") && (keyword == "import" || source.StartsLine(text, len(before)-len(keyword)))
	if keyword == "in" {
		return closer, after.of(text) == ":" && strings.HasPrefix(source.LineBefore(text, tok.start), "for ")
	}
	ends := source.OneOf(after.of(text), ": , #") && (after.of(text) != "," || keyword == "assert") || source.EndsLine(text, closer+1) && !layout.InBrackets(closer+1)
	return closer, (assigns || statement || keyword == "," && !layout.InBrackets(tok.start)) && ends
}

func endsScriptExpression(text string, at int) bool {
	next := nextToken(text, at).of(text)
	return source.OneOf(next, "; , ) }") || source.EndsLine(text, at) && (next == "" || source.StartsWord(next))
}
