package source

import "strings"

func (l *lexer) noteHeredoc(at int) {
	rest, ok := strings.CutPrefix(l.text[at:], "<<")
	if !ok || !l.lang.Has(heredocs) {
		return
	}
	shell := l.lang.Wrap == WrapEscaped
	if shell && (strings.HasPrefix(rest, "<") || at > 0 && l.text[at-1] == '<') {
		return
	}
	if rest = strings.TrimLeft(rest[:min(len(rest), 100)], `<-~\'"`); shell {
		rest = strings.TrimLeft(rest, ` \'"`)
	}
	if tag := NextToken(rest, 0); tag.Start == 0 && StartsWord(rest) && rest[0] > '9' {
		l.heredoc = tag.Of(rest)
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
			return l.add(at, next, Literal)
		}
		end = next
	}
	return l.add(at, len(l.text), Literal)
}

// blockScalar reads the YAML block scalar, if any, whose indicator is at the offset.
func (l *lexer) blockScalar(at int) int {
	if rest := strings.TrimLeft(l.text[at+1:], "+-0123456789 "); !l.lang.Has(BlockScalars) || rest != "" && rest[0] != '\n' && rest[0] != '#' {
		return at + 1
	}
	line := strings.LastIndexByte(l.text[:at], '\n') + 1
	header := properties().ReplaceAllString(l.text[line:at], "")
	if !OneOf(PreviousToken(l.text, line+len(header)).Of(l.text), ": -") {
		return at + 1
	}
	depth := len(IndentOf(header))
	if key := strings.TrimLeft(header, " -"); key != "" {
		depth = len(header) - len(key)
	}
	start := l.lineEnd(at)
	end := start
	for from := start; from < len(l.text); {
		next := l.lineEnd(from + 1)
		if line := l.text[from+1 : next]; Trim(line) != "" {
			if len(IndentOf(line)) <= depth {
				break
			}
			end = next
		}
		from = next
	}
	if end == start {
		return start
	}
	return l.add(start, end, Scalar)
}

// properties are the tag and the anchor in front of a YAML value.
var properties = lazily(`( +[!&]\S+)+ +$`)

// manual reads the documentation, if any, that a line such as =begin or =head1 starts at the offset.
func (l *lexer) manual(at int) int {
	if at > 0 && l.text[at-1] != '\n' || !StartsWord(l.text[at+1:]) {
		return at + 1
	}
	closer := "\n=cut"
	if l.lang.Name == "Ruby" {
		closer = "\n=end"
	}
	return l.add(at, l.through(max(0, at-1), closer), BlockComment)
}

// dollarQuoted reads the SQL string, if any, that $$ or $tag$ opens at the offset. Most hold a function's code.
func (l *lexer) dollarQuoted(at int) int {
	end := at + 1
	for end < len(l.text) && IsWordByte(l.text[end]) {
		end++
	}
	if !strings.HasPrefix(l.text[end:], "$") || at > 0 && IsWordByte(l.text[at-1]) {
		return end
	}
	return l.add(at, l.through(end+1, l.text[at:end+1]), Fenced)
}
