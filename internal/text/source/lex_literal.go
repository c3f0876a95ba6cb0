package source

import "strings"

// maxTentative bounds the search for the end of what may turn out to be something
// else: a regular expression a division, and code in a string only a bracket.
const maxTentative = 400

func (l *lexer) quoted(at int) int {
	quote := l.text[at]
	if strings.IndexByte(l.lang.quotes, quote) < 0 {
		return at + 1
	}
	if end := l.rawString(at); end > at {
		return l.add(at, end, Literal)
	}
	if l.lang.Has(hereStrings) && strings.HasSuffix(l.text[:at], "@") && strings.HasPrefix(l.text[at+1:], "\n") {
		return l.add(at, l.through(at, "\n"+string(quote)+"@"), Literal)
	}
	if l.lang.Has(tripleQuotes) && at+3 <= len(l.text) && l.text[at+1] == quote && l.text[at+2] == quote {
		return l.tripleQuoted(at)
	}
	if quote == '\'' && l.isApostrophe(at) {
		return at + 1
	}
	if end, closed := l.closer(at+1, l.quotingAt(at)); closed || l.lang.Has(longStrings) {
		return l.add(at, end, Literal)
	}
	return at + 1
}

// A quoting says how one string is read.
type quoting struct {
	delimiter          string
	escapes, multiline bool
	embeds             string
}

// quotingAt returns how the string is read whose one quote is at the offset.
func (l *lexer) quotingAt(at int) quoting {
	q := quoting{delimiter: l.text[at : at+1], escapes: true, multiline: l.lang.Has(longStrings), embeds: l.lang.embeds}
	switch {
	case q.embeds == "{":
		// A bare brace opens code only in a string whose prefix asks for it.
		head := l.text[max(0, at-2):at]
		prefix := head[len(strings.TrimRight(head, "@$fFrRtT")):]
		q.escapes = !l.lang.Has(verbatim) || !strings.Contains(prefix, "@")
		if !strings.ContainsAny(prefix, "$fFtT") {
			q.embeds = ""
		}
	case l.lang.Has(dollarQuotes):
		// Only some dialects of SQL have escapes, and in the others this is common.
		q.escapes = !strings.HasPrefix(l.text[at:], `'\'`) || strings.HasPrefix(l.text[at:], `'\''`)
	case q.delimiter == "'":
		q.escapes = !l.lang.Has(rawSingles) || l.lang.Wrap == WrapEscaped && strings.HasSuffix(l.text[:at], "$")
		if l.lang.Spacing == SpacingWidth {
			q.embeds = ""
		}
	}
	return q
}

// closer returns the offset after the first delimiter from at that is neither escaped nor in embedded code.
func (l *lexer) closer(at int, q quoting) (int, bool) {
	for ; at < len(l.text); at++ {
		switch b := l.text[at]; {
		case b == q.delimiter[0] && strings.HasPrefix(l.text[at:], q.delimiter):
			// Without escapes, a quote is written twice.
			if q.escapes || !strings.HasPrefix(l.text[at+1:], q.delimiter) {
				return at + len(q.delimiter), true
			}
			at++
		case b == '\n' && !q.multiline:
			return at, false
		case b == '\\' && q.escapes && !strings.HasPrefix(l.text[at+1:], "("):
			at++
		case b != '{' && b != '(':
		case q.embeds == "{" && strings.HasPrefix(l.text[at:], "{{"):
			at++
		case q.embeds == l.text[at:at+1], OneOf(l.text[at-1:at+1], q.embeds):
			if end, closed := l.embedded(at, q.multiline); closed {
				at = end
			} else {
				q.embeds = ""
			}
		}
	}
	return len(l.text), false
}

// embedded returns the partner of the bracket at the offset, which opens code in a string. That code may hold strings.
func (l *lexer) embedded(at int, multiline bool) (int, bool) {
	closers := []byte{closerOf(l.text[at])}
	for i := at + 1; i < min(len(l.text), at+maxTentative) && (multiline || l.text[i] != '\n'); i++ {
		switch b, last := l.text[i], closers[len(closers)-1]; {
		case b == '\\':
			i++
		case b == last:
			if closers = closers[:len(closers)-1]; len(closers) == 0 {
				return i, true
			}
		case last != '"' && last != '\'' && strings.IndexByte(`"'({`, b) >= 0:
			closers = append(closers, closerOf(b))
		}
	}
	return at, false
}

func closerOf(opener byte) byte {
	if i := strings.IndexByte("([{<", opener); i >= 0 {
		return ")]}>"[i]
	}
	return opener
}

// delimited reads the string, if any, that Ruby's % or Perl's q opens at the offset with a delimiter of its own choice.
func (l *lexer) delimited(at int) int {
	if at > 0 && (IsWordByte(l.text[at-1]) || strings.IndexByte(`$@%)]"'`, l.text[at-1]) >= 0) {
		return at + 1
	}
	from := at + 1
	if from < len(l.text) && strings.IndexByte("qQwWiIrsx", l.text[from]) >= 0 {
		from++
	}
	if from >= len(l.text) || strings.IndexByte("([{<|/!", l.text[from]) < 0 {
		return at + 1
	}
	opener, depth := l.text[from], 0
	for i := from + 1; i < len(l.text); i++ {
		switch l.text[i] {
		case '\\':
			i++
		case closerOf(opener):
			if depth--; depth < 0 {
				return l.add(at, i+1, delimitedClass(l.text[at+1]))
			}
		case opener:
			depth++
		}
	}
	return l.add(at, len(l.text), Literal)
}

// delimitedClass tells a list of words, whose indents mean nothing, from a string.
func delimitedClass(letter byte) Class {
	if strings.IndexByte("wWiI", letter) >= 0 {
		return Fenced
	}
	return Literal
}

// isApostrophe says whether the ' at the offset belongs to a word or a lifetime.
func (l *lexer) isApostrophe(at int) bool {
	if l.lang.Has(Lifetimes) {
		_, size := Decode(l.text[at+1:])
		return !strings.HasPrefix(l.text[at+1:], `\`) && !strings.HasPrefix(l.text[at+1+size:], "'")
	}
	return at > 0 && IsWordByte(l.text[at-1]) && !l.lang.Has(Docstrings|longStrings)
}

func (l *lexer) tripleQuoted(at int) int {
	triple := l.text[at : at+3]
	if l.lang.Has(rawTriples) || l.lang.Has(rawSingles) && triple == "'''" {
		// Of more than three quotes, the last three end it.
		return l.add(at, len(l.text)-len(strings.TrimLeft(l.text[l.through(at+3, triple):], triple)), Literal)
	}
	end, _ := l.closer(at+3, quoting{delimiter: triple, escapes: true, multiline: true})
	prefix := len(strings.TrimRight(l.text[:at], "rRuU"))
	continued := strings.HasSuffix(l.text[:SkipBlankBack(l.text, prefix)], `\`)
	if l.lang.Has(Docstrings) && l.depth == 0 && StartsLine(l.text, prefix) && !continued {
		return l.add(prefix, end, Docstring)
	}
	return l.add(at, end, Literal)
}

// rawString returns the end of a raw string whose quote is at the offset, or the offset.
func (l *lexer) rawString(at int) int {
	before := strings.TrimRight(l.text[:at], "#")
	switch {
	case l.lang.Has(rawPrefix) && PreviousToken(l.text, at).Of(l.text) == "r":
		if triple := strings.Repeat(l.text[at:at+1], 3); strings.HasPrefix(l.text[at:], triple) {
			return l.through(at+3, triple)
		}
		return l.through(at+1, l.text[at:at+1])
	case l.text[at] != '"':
	case l.lang.Has(Lifetimes) && strings.HasSuffix(before, "r"):
		return l.through(at+1, `"`+l.text[len(before):at])
	case l.lang.Has(rawParens) && strings.HasSuffix(before, "R"):
		// The standard allows a delimiter of 16 characters.
		if tag, _, ok := strings.Cut(l.text[at+1:min(at+18, len(l.text))], "("); ok {
			return l.through(at+1, ")"+tag+`"`)
		}
	}
	return at
}

// backtick reads a raw string, or a template up to its end or its next ${.
func (l *lexer) backtick(at int) int {
	if l.lang.Has(rawBackticks) {
		return l.add(at, l.through(at+1, "`"), Literal)
	}
	if !l.lang.Has(Templates) {
		return at + 1
	}
	for i := at + 1; i < len(l.text); i++ {
		switch {
		case l.text[i] == '\\':
			i++
		case l.text[i] == '`':
			return l.add(at, i+1, Literal)
		case strings.HasPrefix(l.text[i:], "${"):
			l.holes = append(l.holes, hole{depth: l.depth})
			return l.add(at, i+2, Literal)
		}
	}
	return l.add(at, len(l.text), Literal)
}

func (l *lexer) regexp(at int) int {
	if !l.lang.Has(regexps) || at+1 == len(l.text) {
		return at + 1
	}
	// A division has a blank on both sides, or on neither.
	lopsided := at > 0 && IsSpaceByte(l.text[at-1]) && strings.IndexByte(" =>", l.text[at+1]) < 0
	if !lopsided && !OneOf(PreviousToken(l.text, at).Of(l.text), "( , = : [ ! & | ? { ; ~ return case when") {
		return at + 1
	}
	inClass := false
	for i := at + 1; i < min(len(l.text), at+maxTentative) && l.text[i] != '\n'; i++ {
		switch b := l.text[i]; {
		case b == '\\':
			i++
		case b == '[' || b == ']':
			inClass = b == '['
		case b == '/' && !inClass:
			return l.add(at, i+1, Literal)
		}
	}
	return at + 1
}
