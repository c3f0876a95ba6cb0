package source

import "strings"

// preformatted reads the markup element, if any, that starts at the offset and keeps its whitespace.
func (l *lexer) preformatted(at int) int {
	if !l.lang.Has(markupComment) {
		return at + 1
	}
	if strings.HasPrefix(l.text[at:], "<![CDATA[") {
		return l.add(at, l.through(at, "]]>"), Literal)
	}
	if name := NextToken(l.text, at+1).Of(l.text); OneOf(name, "pre textarea") {
		return l.add(at, l.through(at, "</"+name), Literal)
	} else if name == "script" && (len(l.brackets) == 0 || int(l.brackets[len(l.brackets)-1].End) <= at) && l.lang.Wrap == WrapMarkup {
		l.brackets = append(l.brackets, Region{Start: int32(at), End: int32(l.through(at, "</script"))})
	}
	return at + 1
}

// leadingOutput reads what a PHP page has before its first code.
func (l *lexer) leadingOutput() int {
	if !l.lang.Has(codeTags) {
		return 0
	}
	head, _, found := strings.Cut(l.text, "<?")
	if !found || strings.Contains(head, "?>") || !strings.HasPrefix(Trim(head), "<") {
		return 0
	}
	return l.add(0, len(head), Fenced)
}

// output reads what a PHP page has between a ?> at the offset and its next code.
func (l *lexer) output(at int) int {
	if !strings.HasPrefix(l.text[at:], "?>") {
		return at + 1
	}
	return l.add(at+1, l.through(at, "<?"), Fenced)
}

// An element is how far the lexer is in a JSX expression.
type element struct {
	open           int // elements whose children are being read
	inTag, closing bool
	arguments      int // the open brackets of <List<Item> />
}

// opensElement says whether the < at the offset starts JSX, and not a comparison or type parameters.
func (l *lexer) opensElement(at int) bool {
	if !l.lang.Has(elements) {
		return false
	}
	before := PreviousToken(l.text, at)
	for r := l.At(before.Start); r.Class.IsComment() && before.End > before.Start; r = l.At(before.Start) {
		before = PreviousToken(l.text, int(r.Start))
	}
	if !OneOf(before.Of(l.text), "( , = : [ ? { & | return default yield") && !strings.HasSuffix(l.text[:before.End], "=>") {
		return false
	}
	name := NextToken(l.text, at+1)
	if name.Start > at+1 || !StartsWord(name.Of(l.text)) {
		return strings.HasPrefix(l.text[at:], "<>")
	}
	return !OneOf(NextToken(l.text, name.End).Of(l.text), ", = extends") && !strings.HasPrefix(l.text[name.End:], ">(")
}

// markup reads JSX from the offset, up to its end or to a brace that opens code.
func (l *lexer) markup(at int, e *element) int {
	for at < len(l.text) && (e.inTag || e.open > 0) {
		if !e.inTag {
			start := at
			for at < len(l.text) && strings.IndexByte("<>{}", l.text[at]) < 0 {
				at++
			}
			// A text cannot hold these, so it was code.
			if at == len(l.text) || l.text[at] == '>' || l.text[at] == '}' {
				return start
			}
			l.texts = append(l.texts, Region{Start: int32(start - 1), End: int32(at + 1)})
		}
		if l.text[at] == '{' {
			l.holes = append(l.holes, hole{l.depth, e})
			return at + 1
		}
		at = l.tagPart(at, e)
	}
	return at
}

// tagPart reads one string, comment or byte of a tag.
func (l *lexer) tagPart(at int, e *element) int {
	if !e.inTag {
		e.inTag, e.closing = true, strings.HasPrefix(l.text[at:], "</")
		return at + 1
	}
	switch l.text[at] {
	case '"', '\'':
		return l.add(at, l.through(at+1, l.text[at:at+1]), Literal)
	case '/':
		return max(at+1, l.comment(at))
	case '<':
		e.arguments++
	case '>':
		switch {
		case e.arguments > 0:
			e.arguments--
		case e.closing:
			e.inTag, e.open = false, e.open-1
		case l.text[at-1] == '/':
			e.inTag = false
		default:
			e.inTag, e.open = false, e.open+1
		}
	case ';', '(', ')', '}':
		*e = element{} // a tag cannot hold these, so it was code
		return at
	}
	return at + 1
}
