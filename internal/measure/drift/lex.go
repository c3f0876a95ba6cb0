package drift

import (
	"bytes"
	"path"
	"strings"
)

// A language is what the generator must know to keep drift out of strings.
type language struct {
	lineComment string
	// longQuotes open and close strings that may span lines.
	longQuotes []string
	// script says that it has regular expression literals and nested templates.
	script bool
	// prose says that it is Markdown, whose only strings are code blocks and spans.
	prose bool
	// guard and endGuard wrap a statement in a condition.
	guard, endGuard string
	formatter       string
}

func languageOf(name string) *language {
	switch path.Ext(name) {
	case ".go":
		return &language{lineComment: "//", longQuotes: []string{"`"}, guard: "if featureEnabled {", endGuard: "}", formatter: "gofmt"}
	case ".py":
		return &language{lineComment: "#", longQuotes: []string{`"""`, `'''`}, guard: "if feature_enabled:", formatter: "black"}
	case ".ts", ".js":
		return &language{lineComment: "//", longQuotes: []string{"`"}, script: true, guard: "if (featureEnabled) {", endGuard: "}", formatter: "prettier"}
	case ".c", ".h", ".cc", ".cpp", ".java", ".cs", ".rs":
		return &language{lineComment: "//", longQuotes: []string{`"""`}, guard: "if (featureEnabled) {", endGuard: "}"}
	case ".md":
		return &language{prose: true, formatter: "prettier"}
	}
	return nil
}

// The marks of a line's bytes.
const (
	inCode    = 'c' // or in prose
	inComment = '/'
	inString  = '"'
)

// A line has no line ending, and a mark for each byte.
type line struct {
	text, marks string
	// before and after are the marks of the line breaks around it.
	before, after byte
}

// verbatim reports whether the line's whitespace may be content.
func (l line) verbatim() bool {
	return l.before == inString || l.after == inString || strings.HasSuffix(l.text, `\`)
}

func (l line) blank() bool { return strings.TrimSpace(l.text) == "" }

// starts returns the mark of the first byte after the indent, or zero for a blank line.
func (l line) starts() byte {
	if l.blank() {
		return 0
	}
	return l.marks[len(indentOf(l.text))]
}

func indentOf(text string) string { return text[:len(text)-len(strings.TrimLeft(text, " \t"))] }

func isWordByte(b byte) bool {
	return b == '_' || b >= 0x80 || '0' <= b && b <= '9' || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z'
}

// lex returns the lines of a text that ends with a line feed, or nil if a string never ends.
func (l *language) lex(text string) []line {
	marks := bytes.Repeat([]byte{inCode}, len(text))
	if l.prose {
		markCodeBlocks(text, marks)
	} else if !l.markCode(text, marks) {
		return nil
	}
	var lines []line
	start, before := 0, byte(inCode)
	for whole := range strings.Lines(text) {
		end := start + len(whole) - 1
		lines = append(lines, line{text: text[start:end], marks: string(marks[start:end]), before: before, after: marks[end]})
		start, before = end+1, marks[end]
	}
	return lines
}

func (l *language) markCode(text string, marks []byte) bool {
	for i := 0; i < len(text); {
		mark, size := l.next(text, i)
		if size <= 0 {
			return false
		}
		fill(marks[i:i+size], mark)
		i += size
	}
	return true
}

func fill(marks []byte, mark byte) {
	for i := range marks {
		marks[i] = mark
	}
}

// next returns the mark and size of the comment, string or byte of code at i.
func (l *language) next(text string, i int) (mark byte, size int) {
	rest := text[i:]
	switch {
	case strings.HasPrefix(rest, l.lineComment):
		return inComment, strings.IndexByte(rest, '\n')
	case l.lineComment == "//" && strings.HasPrefix(rest, "/*"):
		body, _, closed := strings.Cut(rest[2:], "*/")
		if !closed {
			return inComment, 0
		}
		return inComment, len(body) + 4
	case l.script && rest[0] == '/' && startsOperand(text[:i]):
		return inString, regexpSize(rest)
	}
	for _, quote := range l.longQuotes {
		if strings.HasPrefix(rest, quote) {
			return inString, l.stringSize(rest, quote, true)
		}
	}
	if rest[0] == '"' || rest[0] == '\'' {
		return inString, l.stringSize(rest, rest[:1], false)
	}
	return inCode, 1
}

// stringSize measures the string that starts text, and returns zero if it does not end.
func (l *language) stringSize(text, quote string, long bool) int {
	escapes := quote != "`" || l.script
	for i := len(quote); i < len(text) && (long || text[i] != '\n'); i++ {
		switch {
		case strings.HasPrefix(text[i:], quote):
			return i + len(quote)
		case escapes && text[i] == '\\':
			i++
		case l.script && long && strings.HasPrefix(text[i:], "${"):
			// A template inside a template would be taken for code: give the file up.
			if inner, _, _ := strings.Cut(text[i:], "}"); strings.Contains(inner, "`") {
				return 0
			}
		}
	}
	return 0
}

func startsOperand(before string) bool {
	before = strings.TrimRight(before, " \t\n")
	return before == "" || strings.ContainsAny(before[len(before)-1:], "(,=:[!&|?{};>") || strings.HasSuffix(before, "return")
}

func regexpSize(text string) int {
	class := false
	for i := 1; i < len(text) && text[i] != '\n'; i++ {
		switch {
		case text[i] == '\\':
			i++
		case text[i] == '[' || text[i] == ']':
			class = text[i] == '['
		case text[i] == '/' && !class:
			return i + 1
		}
	}
	return 0
}

// markCodeBlocks marks as strings what is not prose in Markdown: front matter,
// fenced and indented code, code spans, and lines that start with a tag.
func markCodeBlocks(text string, marks []byte) {
	fence, start := "", 0
	for whole := range strings.Lines(text) {
		own, content := marks[start:start+len(whole)], strings.TrimLeft(whole, " \t>")
		switch {
		case fence != "":
			fill(own, inString)
			if strings.HasPrefix(content, fence) {
				fence = ""
			}
		case start == 0 && whole == "---\n", strings.HasPrefix(content, "```"), strings.HasPrefix(content, "~~~"):
			fill(own, inString)
			fence = content[:len(content)-len(strings.TrimLeft(content, content[:1]))]
		case strings.HasPrefix(whole, "    "), whole[0] == '\t', strings.HasPrefix(content, "<"), strings.Count(whole, "`")%2 == 1:
			fill(own, inString)
		default:
			at := 0
			for n, part := range strings.SplitAfter(whole, "`") {
				if n%2 == 1 {
					fill(own[at-1:at+len(part)], inString)
				}
				at += len(part)
			}
		}
		start += len(whole)
	}
}
