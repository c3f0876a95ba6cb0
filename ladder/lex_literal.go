package ladder

import "strings"

// maxRegexp bounds the search for the end of a regular expression, which may turn out to be a division.
const maxRegexp = 400

func (l *lexer) quoted(at int) int {
	quote := l.text[at]
	if strings.IndexByte(l.lang.quotes, quote) < 0 {
		return at + 1
	}
	if end := l.rawString(at); end > at {
		return l.add(at, end, literal)
	}
	if l.lang.has(tripleQuotes) && at+3 <= len(l.text) && l.text[at+1] == quote && l.text[at+2] == quote {
		return l.tripleQuoted(at)
	}
	if quote == '\'' && l.isApostrophe(at) {
		return at + 1
	}
	escapes := quote == '"' || l.lang.wrap != wrapEscaped
	if end, closed := l.closer(at+1, l.text[at:at+1], escapes, l.lang.has(longStrings)); closed || l.lang.has(longStrings) {
		return l.add(at, end, literal)
	}
	return at + 1
}

// closer returns the offset after the first delimiter from at that is not escaped.
func (l *lexer) closer(at int, delimiter string, escapes, multiline bool) (int, bool) {
	for ; at < len(l.text); at++ {
		switch b := l.text[at]; {
		case b == '\\' && escapes:
			at++
		case b == '\n' && !multiline:
			return at, false
		case b == delimiter[0] && strings.HasPrefix(l.text[at:], delimiter):
			return at + len(delimiter), true
		}
	}
	return len(l.text), false
}

// isApostrophe says whether the ' at the offset belongs to a word or a lifetime.
func (l *lexer) isApostrophe(at int) bool {
	if l.lang.has(lifetimes) {
		_, size := decode(l.text[at+1:])
		return !strings.HasPrefix(l.text[at+1:], `\`) && !strings.HasPrefix(l.text[at+1+size:], "'")
	}
	return at > 0 && isWordByte(l.text[at-1]) && !l.lang.has(docstrings|longStrings)
}

func (l *lexer) tripleQuoted(at int) int {
	end, _ := l.closer(at+3, l.text[at:at+3], true, true)
	prefix := len(strings.TrimRight(l.text[:at], "rRuU"))
	continued := strings.HasSuffix(l.text[:skipBlankBack(l.text, prefix)], `\`)
	if l.lang.has(docstrings) && l.depth == 0 && startsLine(l.text, prefix) && !continued {
		return l.add(prefix, end, docstring)
	}
	return l.add(at, end, literal)
}

// rawString returns the end of a Rust or C++ raw string whose quote is at the offset, or the offset.
func (l *lexer) rawString(at int) int {
	before := strings.TrimRight(l.text[:at], "#")
	switch {
	case l.text[at] != '"':
	case l.lang.has(lifetimes) && strings.HasSuffix(before, "r"):
		return l.through(at+1, `"`+l.text[len(before):at])
	case l.lang.has(rawParens) && strings.HasSuffix(before, "R"):
		// The standard allows a delimiter of 16 characters.
		if tag, _, ok := strings.Cut(l.text[at+1:min(at+18, len(l.text))], "("); ok {
			return l.through(at+1, ")"+tag+`"`)
		}
	}
	return at
}

// backtick reads a raw string, or a template up to its end or its next ${.
func (l *lexer) backtick(at int) int {
	if l.lang.has(rawBackticks) {
		return l.add(at, l.through(at+1, "`"), literal)
	}
	if !l.lang.has(templates) {
		return at + 1
	}
	for i := at + 1; i < len(l.text); i++ {
		switch {
		case l.text[i] == '\\':
			i++
		case l.text[i] == '`':
			return l.add(at, i+1, literal)
		case strings.HasPrefix(l.text[i:], "${"):
			l.templates = append(l.templates, l.depth)
			return l.add(at, i+2, literal)
		}
	}
	return l.add(at, len(l.text), literal)
}

func (l *lexer) regexp(at int) int {
	if !l.lang.has(templates) && (!l.lang.has(heredocs) || l.lang.wrap != wrapInLists) {
		return at + 1
	}
	if !oneOf(previousToken(l.text, at).of(l.text), "( , = : [ ! & | ? { ; ~ return case when") {
		return at + 1
	}
	inClass := false
	for i := at + 1; i < min(len(l.text), at+maxRegexp) && l.text[i] != '\n'; i++ {
		switch b := l.text[i]; {
		case b == '\\':
			i++
		case b == '[' || b == ']':
			inClass = b == '['
		case b == '/' && !inClass:
			return l.add(at, i+1, literal)
		}
	}
	return at + 1
}

func (l *lexer) noteHeredoc(at int) {
	rest, ok := strings.CutPrefix(l.text[at:], "<<")
	if !ok || !l.lang.has(heredocs) {
		return
	}
	shell := l.lang.wrap == wrapEscaped
	if shell && (strings.HasPrefix(rest, "<") || at > 0 && l.text[at-1] == '<') {
		return
	}
	if rest = strings.TrimLeft(rest[:min(len(rest), 100)], `<-~\'"`); shell {
		rest = strings.TrimLeft(rest, ` \'"`)
	}
	if tag := nextToken(rest, 0); tag.start == 0 && startsWord(rest) && rest[0] > '9' {
		l.heredoc = tag.of(rest)
	}
}

// heredocBody reads the heredoc, if any, that follows the newline at the offset.
func (l *lexer) heredocBody(at int) int {
	tag := l.heredoc
	if tag == "" {
		return at + 1
	}
	l.heredoc = ""
	for end := at; end < len(l.text); {
		next := l.lineEnd(end + 1)
		if strings.Trim(l.text[end+1:next], " \t;,)") == tag {
			return l.add(at, next, literal)
		}
		end = next
	}
	return l.add(at, len(l.text), literal)
}

// blockScalar reads the YAML block scalar, if any, whose indicator is at the offset.
func (l *lexer) blockScalar(at int) int {
	if !l.lang.has(blockScalars) || !oneOf(previousToken(l.text, at).of(l.text), ": -") {
		return at + 1
	}
	if rest := strings.TrimLeft(l.text[at+1:], "+-0123456789 "); rest != "" && rest[0] != '\n' && rest[0] != '#' {
		return at + 1
	}
	header := l.text[strings.LastIndexByte(l.text[:at], '\n')+1 : at]
	depth := len(indentOf(header))
	if key := strings.TrimLeft(header, " -"); key != "" {
		depth = len(header) - len(key)
	}
	start := l.lineEnd(at)
	end := start
	for from := start; from < len(l.text); {
		next := l.lineEnd(from + 1)
		if line := l.text[from+1 : next]; trim(line) != "" {
			if len(indentOf(line)) <= depth {
				break
			}
			end = next
		}
		from = next
	}
	if end == start {
		return start
	}
	return l.add(start, end, scalar)
}

// preformatted reads the markup element, if any, that starts at the offset and keeps its whitespace.
func (l *lexer) preformatted(at int) int {
	if !l.lang.has(markupComment) {
		return at + 1
	}
	if strings.HasPrefix(l.text[at:], "<![CDATA[") {
		return l.add(at, l.through(at, "]]>"), literal)
	}
	if name := nextToken(l.text, at+1).of(l.text); oneOf(name, "pre textarea") {
		return l.add(at, l.through(at, "</"+name), literal)
	} else if name == "script" && (len(l.brackets) == 0 || int(l.brackets[len(l.brackets)-1].end) <= at) && l.lang.wrap == wrapMarkup {
		l.brackets = append(l.brackets, region{start: int32(at), end: int32(l.through(at, "</script"))})
	}
	return at + 1
}
