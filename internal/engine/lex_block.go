package engine

import "strings"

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

// dollarQuoted reads the SQL string, if any, that $$ or $tag$ opens at the offset. Most hold a function's code.
func (l *lexer) dollarQuoted(at int) int {
	end := at + 1
	for end < len(l.text) && isWordByte(l.text[end]) {
		end++
	}
	if !strings.HasPrefix(l.text[end:], "$") || at > 0 && isWordByte(l.text[at-1]) {
		return end
	}
	return l.add(at, l.through(end+1, l.text[at:end+1]), fenced)
}
