package source

import "strings"

// A lexer finds the strings and comments of a text in one pass. It never fails:
// the text may be a fragment, or not parse at all.
type lexer struct {
	Layout
	lang *Language
	text string

	depth   int    // open brackets
	opened  int    // where the outermost of them is
	holes   []hole // the ${ of templates and the { of elements that are open
	heredoc string // the tag of a heredoc that starts on the next line
}

// A hole is code inside a template or an element, which goes on when the code ends.
type hole struct {
	depth   int
	element *element // nil in a template
}

// Lex finds the strings and comments of a text.
func Lex(lang *Language, text string) *Layout {
	l := &lexer{lang: lang, text: text}
	if lang.Has(fences) {
		l.fences()
		return &l.Layout
	}
	stops := lang.stops()
	for at := l.leadingOutput(); at < len(text); {
		if stops[text[at]] {
			at = l.stepInNest(at)
		} else {
			at++
		}
	}
	if l.depth > 0 {
		l.closeBrackets(len(text))
	}
	return &l.Layout
}

// stops returns the bytes that may start something the lexer must read in this language.
func (l *Language) stops() (stops [256]bool) {
	mark := func(bytes string, matter bool) {
		for i := 0; matter && i < len(bytes); i++ {
			stops[bytes[i]] = true
		}
	}
	mark("\"'`\\/", true)
	mark("([{}])", l.Wrap == WrapInBrackets || l.Has(Templates|longBrackets))
	mark("<\n", l.Has(heredocs|markupComment))
	mark("|>", l.Has(BlockScalars))
	mark("<", l.Has(elements))
	mark("%", l.Has(percentQuotes))
	mark("q", l.Has(wordQuotes))
	mark("$", l.Has(dollarQuotes))
	mark("?", l.Has(codeTags))
	mark("=", l.Has(manuals))
	for _, leader := range l.Comments {
		mark(leader[:1], true)
	}
	return stops
}

func (l *lexer) add(start, end int, c Class) int {
	l.regions = append(l.regions, Region{int32(start), int32(end), c})
	return end
}

// through returns the offset after the next closer, or the end of the text.
func (l *lexer) through(from int, closer string) int {
	if i := strings.Index(l.text[from:], closer); i >= 0 {
		return from + i + len(closer)
	}
	return len(l.text)
}

func (l *lexer) lineEnd(from int) int {
	if i := strings.IndexByte(l.text[from:], '\n'); i >= 0 {
		return from + i
	}
	return len(l.text)
}

// stepInNest takes a step, and notes the nest that it starts or goes on with.
func (l *lexer) stepInNest(at int) int {
	inside, texts := len(l.holes) > 0, len(l.texts)
	end := min(l.step(at), len(l.text))
	if inside {
		l.nests[len(l.nests)-1].End = int32(end)
	} else if len(l.holes) > 0 || len(l.texts) > texts {
		l.nests = append(l.nests, Region{Start: int32(at), End: int32(end)})
	}
	return end
}

// step reads what starts with the punctuation at the offset, and returns the offset after it.
func (l *lexer) step(at int) int {
	if end := l.comment(at); end > at {
		return end
	}
	switch l.text[at] {
	case '"', '\'':
		return l.quoted(at)
	case '`':
		return l.backtick(at)
	case '\\':
		return at + 2
	case '/':
		return l.regexp(at)
	case '(', '[', '{':
		return l.open(at)
	case ')', ']', '}':
		return l.close(at)
	case '%', 'q':
		return l.delimited(at)
	case '$':
		return l.dollarQuoted(at)
	case '?':
		return l.output(at)
	case '=':
		return l.manual(at)
	case '<':
		if l.opensElement(at) {
			return l.markup(at+1, &element{inTag: true})
		}
		l.noteHeredoc(at)
		return l.preformatted(at)
	case '|', '>':
		return l.blockScalar(at)
	case '\n':
		return l.heredocBody(at)
	}
	return at + 1
}

func (l *lexer) comment(at int) int {
	rest := l.text[at:]
	for _, leader := range l.lang.Comments {
		if rest[0] != leader[0] || !strings.HasPrefix(rest, leader) {
			continue
		}
		// Where spaces separate words, $# and a#b are not comments; nor is the // of a URL.
		if at > 0 && (l.text[at-1] == ':' && leader == "//" || l.lang.Spacing != SpacingFree && !IsSpaceByte(l.text[at-1])) {
			continue
		}
		return l.add(at, l.lineEnd(at), LineComment)
	}
	switch {
	case l.lang.Has(cComments) && strings.HasPrefix(rest, "/*"):
		return l.add(at, l.through(at+2, "*/"), BlockComment)
	case l.lang.Has(markupComment) && strings.HasPrefix(rest, "<!--"):
		return l.add(at, l.through(at, "-->"), BlockComment)
	}
	return at
}

func (l *lexer) open(at int) int {
	if l.lang.Has(longBrackets) && l.text[at] == '[' {
		if rest := strings.TrimLeft(l.text[at+1:], "="); strings.HasPrefix(rest, "[") {
			return l.add(at, l.through(at, "]"+l.text[at+1:len(l.text)-len(rest)]+"]"), Literal)
		}
	}
	if l.depth++; l.depth == 1 {
		l.opened = at
	}
	return at + 1
}

func (l *lexer) close(at int) int {
	if n := len(l.holes); n > 0 && l.holes[n-1].depth == l.depth && l.text[at] == '}' {
		around := l.holes[n-1].element
		if l.holes = l.holes[:n-1]; around != nil {
			return l.markup(at+1, around)
		}
		return l.backtick(at)
	}
	if l.depth == 1 {
		l.closeBrackets(at + 1)
	}
	l.depth = max(0, l.depth-1)
	return at + 1
}

func (l *lexer) closeBrackets(end int) {
	if l.lang.Wrap == WrapInBrackets {
		l.brackets = append(l.brackets, Region{Start: int32(l.opened), End: int32(end)})
	}
}
