package syntax

import (
	"fmt"
	"strings"
)

// A logicalLine is a line of Python with its continuations, without comments.
type logicalLine struct {
	start, end int
	indent     indent
	// colon says that the line has a colon outside all brackets.
	colon bool
}

// An indent is measured with tabs of eight columns and of one. CPython demands
// that both measures put the lines in the same order.
type indent struct{ wide, narrow int }

// A pythonLexer splits a prepared text into logical lines as CPython's tokenizer does.
type pythonLexer struct {
	text string
	at   int
	// problem is the error that ended the scan.
	problem []Problem
	// onBreak, if set, is given each line ending inside brackets, from the comment before it.
	onBreak func(start, end int)
}

func (l *pythonLexer) fail(offset int, format string, args ...any) {
	if l.problem == nil {
		l.problem = problemAt(l.text, offset, fmt.Sprintf(format, args...))
	}
	l.at = len(l.text)
}

// next returns the next line that has code, and false at the end or at an error.
func (l *pythonLexer) next() (logicalLine, bool) {
	for l.at < len(l.text) {
		line := logicalLine{indent: l.indentation()}
		line.start = l.at
		if l.code(&line); line.end > line.start {
			return line, l.problem == nil
		}
	}
	return logicalLine{}, false
}

func (l *pythonLexer) indentation() indent {
	var in indent
	continued := 0 // a backslash inside the indentation fixes the column
	for ; l.at < len(l.text); l.at++ {
		switch l.text[l.at] {
		case ' ':
			in = indent{in.wide + 1, in.narrow + 1}
		case '\t':
			in = indent{in.wide/8*8 + 8, in.narrow + 1}
		case '\f':
			in = indent{}
		case '\\':
			if continued == 0 {
				continued = in.wide
			}
			l.continuation()
			l.at--
		default:
			if continued > 0 {
				return indent{continued, continued}
			}
			return in
		}
	}
	return in
}

// continuation steps over a backslash and the line ending that must follow it.
func (l *pythonLexer) continuation() {
	rest, ok := strings.CutPrefix(strings.TrimPrefix(l.text[l.at+1:], "\r"), "\n")
	if !ok || rest == "" {
		l.fail(l.at, "a backslash must be followed by another line")
		return
	}
	l.at = len(l.text) - len(rest)
}

// maxBrackets is CPython's limit on open brackets.
const maxBrackets = 200

// code reads to the end of the logical line.
func (l *pythonLexer) code(line *logicalLine) {
	open := make([]int, 0, 8)
	for l.at < len(l.text) {
		switch c := l.text[l.at]; c {
		case '\n', '#':
			start := l.at
			if l.at = skipPast(l.text, l.at, "\n"); len(open) == 0 {
				return
			}
			if l.onBreak != nil {
				l.onBreak(start, l.at)
			}
			continue
		case ' ', '\t', '\f', '\r':
			l.at++
			continue
		case '\\':
			l.continuation()
			continue
		case '(', '[', '{':
			if open = append(open, l.at); len(open) > maxBrackets {
				l.fail(l.at, "too many nested brackets")
			}
		case ')', ']', '}':
			if len(open) == 0 || l.text[open[len(open)-1]] != "([{"[strings.IndexByte(")]}", c)] {
				l.fail(l.at, "unmatched '%c'", c)
				return
			}
			open = open[:len(open)-1]
		case ':':
			line.colon = line.colon || len(open) == 0
		case '"', '\'':
		default:
			line.end = l.plain()
			continue
		}
		l.token(0)
		line.end = l.at
	}
	if len(open) > 0 {
		l.fail(open[len(open)-1], "'%c' was never closed", l.text[open[len(open)-1]])
	}
}

var pythonMarks = [256]bool{'(': true, ')': true, '[': true, ']': true, '{': true, '}': true, '"': true, '\'': true, ':': true, '#': true, '\\': true, '\n': true}

// plain steps over words, operators and blanks, and returns the end of the last that is no blank.
func (l *pythonLexer) plain() int {
	text, end := l.text, l.at
	for end < len(text) && !pythonMarks[text[end]] {
		end++
	}
	for l.at = end; text[end-1] == ' ' || text[end-1] == '\t' || text[end-1] == '\f' || text[end-1] == '\r'; {
		end--
	}
	return end
}

// token steps over a string, or one other byte.
func (l *pythonLexer) token(nesting int) {
	switch {
	case l.at == len(l.text):
	case l.text[l.at] == '"' || l.text[l.at] == '\'':
		switch strings.ToLower(wordBefore(l.text, l.at)) {
		case "f", "fr", "rf", "t", "tr", "rt":
			l.literal(true, nesting)
		default:
			l.literal(false, nesting)
		}
	default:
		l.at++
	}
}

// literal steps over a string. The fields of a formatted one may hold any code, its own quotes too.
func (l *pythonLexer) literal(formatted bool, nesting int) {
	start, quote := l.at, l.text[l.at:l.at+1]
	if rest := l.text[start:]; strings.HasPrefix(rest, `"""`) || strings.HasPrefix(rest, "'''") {
		quote = rest[:3]
	}
	for l.at += len(quote); l.at < len(l.text) && (len(quote) == 3 || l.text[l.at] != '\n'); {
		switch rest := l.text[l.at:]; {
		case rest[0] == quote[0] && strings.HasPrefix(rest, quote):
			l.at += len(quote)
			return
		case strings.HasPrefix(rest, "\\\r\n"):
			l.at += 3
		case rest[0] == '\\' && (!formatted || !strings.HasPrefix(rest, `\{`)), formatted && strings.HasPrefix(rest, "{{"):
			l.at += 2
		case rest[0] == '{' && formatted:
			l.field(nesting + 1)
		default:
			l.at++
		}
	}
	l.fail(start, "the string is never closed")
}

// field steps over "{expression:format}" in a formatted string.
func (l *pythonLexer) field(nesting int) {
	if nesting > maxBrackets {
		l.fail(l.at, "too many nested brackets")
		return
	}
	depth, format := 0, false
	for l.at++; l.at < len(l.text); {
		switch c := l.text[l.at]; {
		case c == '}' && depth == 0:
			l.at++
			return
		case c == '{' && format:
			l.field(nesting + 1)
		case format || c == ':' && depth == 0:
			format = true
			l.at++
		case c == '#':
			l.at = skipPast(l.text, l.at, "\n")
		default:
			if strings.IndexByte("([{", c) >= 0 {
				depth++
			} else if strings.IndexByte(")]}", c) >= 0 {
				depth--
			}
			l.token(nesting)
		}
	}
}
