package source

import "strings"

// codeIndent is the depth from which Markdown takes a line outside a list for code.
const codeIndent = 4

// fences finds the code blocks of prose, and its front matter.
func (l *lexer) fences() {
	fence, start := "", 0
	var plain, afterBlank bool // the last paragraph at the margin is no list item; no paragraph is open
	for at := l.frontMatter(); at < len(l.text); {
		end := l.lineEnd(at)
		line := strings.TrimLeft(l.text[at:end], " \t")
		switch depth := Width(l.text[at : end-len(line)]); {
		case fence != "":
			if strings.HasPrefix(line, fence) && strings.Trim(line, fence[:1]+" \t") == "" {
				l.add(start, end-len(line)+len(fence), Fenced)
				fence = ""
			}
		case line == "":
			afterBlank = true
		case strings.HasPrefix(line, "```"), strings.HasPrefix(line, "~~~"):
			if info := strings.TrimLeft(line, line[:1]); !strings.Contains(info, "`") {
				fence, start = line[:len(line)-len(info)], end-len(line)
			}
		case depth >= codeIndent && plain && afterBlank && l.lang.Has(LazyParagraphs):
			l.indentedCode(end-len(line), end)
		default:
			item := OpensProseBlock(line) && line[0] != '#'
			plain, afterBlank = !item && (plain || depth == 0 && (afterBlank || at == 0)), false
		}
		at = end + 1
	}
	if fence != "" {
		l.add(start, len(l.text), Fenced)
	}
}

// indentedCode adds a line of code, to the block above it if only blanks lie between them.
func (l *lexer) indentedCode(start, end int) {
	if n := len(l.regions) - 1; n >= 0 && int(l.regions[n].End) >= SkipBlankBack(l.text, start) {
		l.regions[n].End = int32(end)
		return
	}
	l.add(start, end, Fenced)
}

// frontMatter reads the settings, if any, with which the text starts.
func (l *lexer) frontMatter() int {
	rule := l.text[:l.lineEnd(0)]
	if !OneOf(rule, "--- +++") || len(rule) == len(l.text) {
		return 0
	}
	end := strings.Index(l.text, "\n"+rule)
	if first := l.text[len(rule)+1 : l.lineEnd(len(rule)+1)]; end < 0 || !strings.ContainsAny(first, ":=") {
		return 0
	}
	return l.add(0, end+1+len(rule), Fenced)
}
