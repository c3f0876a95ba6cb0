package syntax

import (
	"slices"
	"strings"
)

// maxIndents is CPython's limit on nested blocks.
const maxIndents = 100

// A suite is an open block of Python.
type suite struct {
	indent indent
	// opener is the keyword of the clause that the block belongs to.
	opener string
	// last is the clause or decorator that the block's latest statement ends
	// with, which says what may follow it. An else is "else", or "try else".
	last string
	// inFunction and inLoop say whether return and break are allowed.
	inFunction, inLoop bool
}

// A pythonLayout checks logical lines against the blocks that are open.
type pythonLayout struct {
	suites []suite
	// expects is the keyword of the line before, if that line asked for a block.
	expects string
}

// pythonProblems finds the first error in the strings, brackets, indentation
// or order of clauses. Tree-sitter's grammar lets the last two pass.
func pythonProblems(text string) ([]Problem, error) {
	lexer, layout := pythonLexer{text: text}, pythonLayout{suites: []suite{{}}}
	for line, ok := lexer.next(); ok; line, ok = lexer.next() {
		message := layout.enter(line.indent)
		if message == "" {
			message = layout.statement(text[line.start:line.end], line.colon)
		}
		if message != "" {
			return problemAt(text, line.start, message), nil
		}
	}
	if lexer.problem != nil {
		return lexer.problem, nil
	}
	message := layout.enter(indent{})
	if message == "" {
		message = layout.top().unfinished()
	}
	if message != "" {
		return problemAt(text, len(text), message), nil
	}
	return nil, nil
}

func (p *pythonLayout) top() *suite { return &p.suites[len(p.suites)-1] }

// enter opens or closes blocks for a line with this indent, and returns what is wrong with it.
func (p *pythonLayout) enter(in indent) string {
	const mixed = "inconsistent use of tabs and spaces in indentation"
	outer := *p.top()
	switch deeper := in.wide > outer.indent.wide; {
	case deeper && in.narrow <= outer.indent.narrow:
		return mixed
	case deeper && p.expects == "":
		return "unexpected indent"
	case deeper && len(p.suites) >= maxIndents:
		return "too many levels of indentation"
	case deeper:
		inner := suite{in, p.expects, "", outer.inFunction, outer.inLoop || p.expects == "for" || p.expects == "while"}
		if p.expects == "def" || p.expects == "class" {
			inner.inFunction, inner.inLoop = p.expects == "def", false
		}
		p.suites = append(p.suites, inner)
		return ""
	case p.expects != "":
		return "expected an indented block after '" + p.expects + "'"
	}
	for ; in.wide < p.top().indent.wide; p.suites = p.suites[:len(p.suites)-1] {
		if message := p.top().unfinished(); message != "" {
			return message
		}
	}
	switch {
	case in.wide != p.top().indent.wide:
		return "unindent does not match any outer indentation level"
	case in.narrow != p.top().indent.narrow:
		return mixed
	}
	return ""
}

// unfinished says what the block's latest statement still needs.
func (s *suite) unfinished() string {
	switch s.last {
	case "try":
		return "expected 'except' or 'finally' after 'try'"
	case "@":
		return "expected 'def' or 'class' after a decorator"
	}
	return ""
}

// statement takes the code of a logical line, and returns what is wrong with it at this place.
func (p *pythonLayout) statement(code string, colon bool) string {
	s := p.top()
	keyword, _ := pythonKeyword(code)
	opens := strings.HasSuffix(code, ":")
	compound := isCompound(keyword) || keyword == "match" && opens || keyword == "case" && s.opener == "match"
	switch {
	case s.opener == "match" && keyword != "case":
		return "expected 'case' in a 'match' block"
	case compound && !colon:
		return "expected ':' after '" + keyword + "'"
	case opens && !compound:
		return "unexpected ':' at the end of the line"
	case keyword == "return" && !s.inFunction:
		return "'return' outside a function"
	case (keyword == "break" || keyword == "continue") && !s.inLoop:
		return "'" + keyword + "' outside a loop"
	}
	if message := s.follow(keyword); message != "" {
		return message
	}
	if p.expects = ""; opens {
		p.expects = keyword
	}
	return ""
}

// follow records the keyword of the block's next line, or says why it cannot come next.
func (s *suite) follow(keyword string) string {
	var after []string
	switch keyword {
	case "elif":
		after = []string{"if", "elif"}
	case "else":
		after = []string{"if", "elif", "for", "while", "except"}
	case "except":
		after = []string{"try", "except"}
	case "finally":
		after = []string{"try", "except", "try else"}
	default:
		decorated := s.last == "@" && (keyword == "@" || keyword == "def" || keyword == "class")
		if message := s.unfinished(); message != "" && !decorated {
			return message
		}
	}
	if after != nil && !slices.Contains(after, s.last) {
		return "'" + keyword + "' does not continue a statement at its indentation"
	}
	if keyword == "else" && s.last == "except" {
		keyword = "try else"
	}
	s.last = keyword
	return ""
}

func isCompound(keyword string) bool {
	switch keyword {
	case "if", "elif", "else", "for", "while", "try", "except", "finally", "with", "def", "class":
		return true
	}
	return false
}

// pythonKeyword returns the word or "@" that code starts with, after any "async", and the code that follows it.
func pythonKeyword(code string) (keyword, rest string) {
	if strings.HasPrefix(code, "@") {
		return "@", code[1:]
	}
	for range 2 {
		keyword = wordAt(code, 0)
		if code = strings.TrimLeft(code[len(keyword):], " \t\f\r\n\\"); keyword != "async" {
			break
		}
	}
	return keyword, code
}

// pythonOutline lists classes, functions, and the names that the module or a class
// assigns. It forgives bad indentation, and stops at a string or bracket that is not closed.
func pythonOutline(text string) ([]Symbol, error) {
	type openSymbol struct{ index, indent int }
	var symbols []Symbol
	var open []openSymbol
	lexer, decorated := pythonLexer{text: text}, -1
	for line, ok := lexer.next(); ok; line, ok = lexer.next() {
		for len(open) > 0 && open[len(open)-1].indent >= line.indent.wide {
			open = open[:len(open)-1]
		}
		if len(open) > maxNesting {
			return nil, errTooDeep
		}
		for _, o := range open {
			symbols[o.index].End = line.end
		}
		keyword, rest := pythonKeyword(text[line.start:line.end])
		s := Symbol{Label: wordAt(rest, 0), Kind: "function", Start: line.start, End: line.end, at: line.end - len(rest)}
		if decorated >= 0 {
			s.Start = decorated
		}
		inClass := len(open) > 0 && symbols[open[len(open)-1].index].Kind == "class"
		switch decorated = -1; {
		case keyword == "@":
			decorated = s.Start
		case keyword == "def" || keyword == "class":
			if keyword == "class" {
				s.Kind = "class"
			} else if inClass {
				s.Kind = "method"
			}
			open = append(open, openSymbol{len(symbols), line.indent.wide})
			symbols = append(symbols, s)
		case isCompound(keyword) || !assigns(rest):
		case line.indent.wide == 0:
			s.Label, s.Kind, s.at = keyword, "var", line.start
			symbols = append(symbols, s)
		case inClass:
			s.Label, s.Kind, s.at = keyword, "field", line.start
			symbols = append(symbols, s)
		}
	}
	return symbols, nil
}

// assigns reports whether a name followed by rest is being assigned or annotated.
func assigns(rest string) bool {
	return strings.HasPrefix(rest, ":") || strings.HasPrefix(rest, "=") && !strings.HasPrefix(rest, "==")
}
