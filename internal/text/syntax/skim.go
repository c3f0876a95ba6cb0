package syntax

import "strings"

// skimPython is the skimmer for Python. A block opens at the end of its header.
func skimPython(text string, from int, visit func(cut) bool) bool {
	type block struct {
		indent indent
		at     int
	}
	open := []block{{at: topLevel}}
	lexer, previous := pythonLexer{text: text, at: from}, logicalLine{start: from}
	for line, ok := lexer.next(); ok; line, ok = lexer.next() {
		if line.indent.wide > open[len(open)-1].indent.wide {
			open = append(open, block{line.indent, previous.end})
		}
		for line.indent.wide < open[len(open)-1].indent.wide {
			open = open[:len(open)-1]
		}
		inner, at := open[len(open)-1], line.start-line.indent.narrow
		if line.indent != inner.indent || at > 0 && text[at-1] != '\n' || strings.HasSuffix(strings.TrimRight(text[:at], "\r\n"), `\`) {
			return false
		}
		decorated := text[previous.start] == '@'
		if !decorated && !continuesStatement(wordAt(text, line.start)) && !visit(cut{at, inner.at}) {
			return true
		}
		previous = line
	}
	return lexer.problem == nil
}

// continuesStatement reports whether, in any skimmed language, a line that starts with the word may belong to the statement above.
func continuesStatement(word string) bool {
	switch word {
	case "else", "elif", "except", "catch", "finally", "while", "as", "satisfies", "in", "instanceof", "extends", "implements", "from", "where":
		return true
	}
	return false
}

// A braceSkimmer skims a language whose blocks stand in braces. A cut is a line
// that starts with a word, after a line that ends with ";" or "}". It looks
// only at brackets and at what may hide them, which is several times as fast as
// telling all tokens apart, and gives up where it is unsure.
type braceSkimmer struct {
	// script is JavaScript, with its templates and regular expressions.
	script bool
	// rust has lifetimes, strings of several lines and nested comments.
	rust bool
	// c has a preprocessor, whose conditionals count as blocks, and 1'000.
	c bool
}

// lost is the offset that a step returns when the text is not as expected.
const lost = -1

var braceMarks = [256]bool{'(': true, ')': true, '[': true, ']': true, '{': true, '}': true, '"': true, '\'': true, '`': true, '/': true, '#': true, '\n': true}

// A braceScan is the state of one pass.
type braceScan struct {
	braceSkimmer
	text string
	// open holds the offsets of the open brackets. "$" stands for a template's "${", and "#" for a conditional.
	open []int
	// last is the offset of the last byte of code, as of the latest mark.
	last int
}

func (b braceSkimmer) skim(text string, from int, visit func(cut) bool) bool {
	s := braceScan{braceSkimmer: b, text: text, last: -1}
	for i := from; i != lost; {
		plain := i
		for i < len(text) && !braceMarks[text[i]] {
			i++
		}
		if i == len(text) {
			return len(s.open) == 0
		}
		for end := i; end > plain; end-- {
			if text[end-1] > ' ' {
				s.last = end - 1
				break
			}
		}
		if text[i] != '\n' {
			i = s.step(i)
			continue
		}
		i++
		if k, ok := s.cutAt(i); ok && !visit(k) {
			return true
		}
	}
	return false
}

// cutAt returns the cut at the start of a line, if there is one.
func (s *braceScan) cutAt(line int) (cut, bool) {
	if s.last < 0 || s.text[s.last] != ';' && s.text[s.last] != '}' {
		return cut{}, false
	}
	block := topLevel
	if len(s.open) > 0 {
		if block = s.open[len(s.open)-1]; s.text[block] != '{' && s.text[block] != '#' {
			return cut{}, false
		}
	}
	start := line
	for start < len(s.text) && (s.text[start] == ' ' || s.text[start] == '\t') {
		start++
	}
	word, rest := wordAt(s.text, start), s.text[start:]
	starts := word != "" || strings.HasPrefix(rest, "@") || s.rust && strings.HasPrefix(rest, "#[")
	return cut{line, block}, starts && !continuesStatement(word)
}

// step returns the offset after the token or comment that starts with the mark at i.
func (s *braceScan) step(i int) int {
	end := i + 1
	switch c := s.text[i]; c {
	case '(', '[', '{':
		s.open = append(s.open, i)
	case ')', ']', '}':
		switch opener := s.pop(); {
		case opener == '$' && c == '}':
			end = s.template(end)
		case opener != "([{"[strings.IndexByte(")]}", c)]:
			return lost
		}
	case '"', '\'':
		end = s.quoted(i)
	case '`':
		end = s.template(end)
	case '#':
		if s.c {
			return s.directive(i)
		}
	case '/':
		if after := skipComment(s.text, i); after > i {
			return s.comment(i, after)
		}
		if s.script && s.expectsValue() {
			end = s.regexp(i)
		}
	}
	s.last = end - 1
	return end
}

func (s *braceScan) pop() byte {
	if len(s.open) == 0 {
		return 0
	}
	opener := s.text[s.open[len(s.open)-1]]
	s.open = s.open[:len(s.open)-1]
	return opener
}

// comment returns end, unless the comment may go on beyond it.
func (s *braceScan) comment(start, end int) int {
	body := s.text[start+2 : end]
	nested := s.rust && s.text[start+1] == '*' && strings.Contains(body, "/*")
	if continued := s.c && strings.HasSuffix(strings.TrimSuffix(body, "\r"), `\`); nested || continued {
		return lost
	}
	return end
}

// quoted returns the offset after the string or character whose quote is at i.
func (s *braceScan) quoted(i int) int {
	before, rest := s.text[:i], s.text[i+1:]
	if s.text[i] == '\'' {
		word := wordAt(rest, 0)
		lifetime := s.rust && word != "" && !strings.HasPrefix(rest[len(word):], "'")
		if separator := s.c && i > 0 && '0' <= before[i-1] && before[i-1] <= '9'; lifetime || separator {
			return i + 1
		}
	} else if hashes := len(strings.TrimRight(before, "#")); s.rust && strings.HasSuffix(before[:hashes], "r") {
		return skipPast(s.text, i+1, `"`+before[hashes:])
	} else if tag, _, _ := strings.Cut(rest[:min(len(rest), maxRawTag)], "("); s.c && strings.HasSuffix(before, "R") {
		return skipPast(s.text, i+1, ")"+tag+`"`)
	}
	// Java's text blocks end up here too, as a string that runs over its line.
	if end := skipQuoted(s.text, i); s.rust || strings.IndexByte(s.text[i:end], '\n') < 0 {
		return end
	}
	return lost
}

// maxRawTag is the longest delimiter of a raw string in C++, with its parenthesis.
const maxRawTag = 17

// template returns the offset after the end of a template, or after its next "${".
func (s *braceScan) template(i int) int {
	for ; s.script && i < len(s.text); i++ {
		switch {
		case s.text[i] == '\\':
			i++
		case s.text[i] == '`':
			return i + 1
		case s.text[i] == '$' && strings.HasPrefix(s.text[i:], "${"):
			s.open = append(s.open, i)
			return i + 2
		}
	}
	return lost
}

// expectsValue reports whether a slash here starts a regular expression. After "<" and ">" it belongs to JSX.
func (s *braceScan) expectsValue() bool {
	if s.last < 0 {
		return true
	}
	code := s.text[:s.last+1]
	switch wordBefore(code, len(code)) {
	case "return", "case", "typeof", "yield", "await", "throw", "else", "void", "in", "of", "default":
		return true
	}
	postfix := strings.HasSuffix(code, "++") || strings.HasSuffix(code, "--")
	return strings.IndexByte("(,=:[!&|?{;+-*%~^", code[s.last]) >= 0 && !postfix || strings.HasSuffix(code, "=>")
}

func (s *braceScan) regexp(i int) int {
	inClass := false
	for i++; i < len(s.text) && s.text[i] != '\n'; i++ {
		switch c := s.text[i]; {
		case c == '\\':
			i++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			return i + 1
		}
	}
	return lost
}

// directive returns the end of the preprocessor's line that starts at i.
func (s *braceScan) directive(i int) int {
	word := wordAt(strings.TrimLeft(s.text[i+1:], " \t"), 0)
	branches := strings.HasPrefix(word, "el")
	if (branches || word == "endif") && s.pop() != '#' {
		return lost
	}
	if branches || strings.HasPrefix(word, "if") {
		s.open = append(s.open, i)
	}
	for ; i < len(s.text) && s.text[i] != '\n'; i++ {
		switch rest := s.text[i:]; {
		case strings.HasPrefix(rest, "\\\r\n"):
			i += 2
		case rest[0] == '\\':
			i++
		case strings.HasPrefix(rest, "/*"):
			i = skipComment(s.text, i) - 1
		}
	}
	return min(i, len(s.text))
}
