package hunks

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/text/source"
)

// blockEnd returns the line after the block that line n opens, and whether it
// opens one. It goes by layout, so that it works for any language and for a
// file that does not parse.
func (p *placer) blockEnd(n int) (end int, opens bool) {
	if level := p.sectionLevel(p.line(n)); level > 0 {
		return p.sectionEnd(n, level), true
	}
	opener, depth := strings.TrimSpace(p.line(n)), source.Depth(p.line(n))
	braced := strings.HasSuffix(opener, "{")
	end = n + 1
	for at := n + 1; at < p.end(); at++ {
		line := strings.TrimSpace(p.line(at))
		switch {
		case line == "":
		case p.isQuoted(at) || source.Depth(p.line(at)) > depth:
			end, opens = at+1, true
		case isComment(line) && !isComment(opener): // commented-out code is often flush left
		case continuesBlock(opener, line, braced) && source.Depth(p.line(at)) == depth:
			end, braced = at+1, braced || strings.HasSuffix(line, "{")
			opens = opens || strings.HasPrefix(line, "- ")
		case isCloser(line) && source.Depth(p.line(at)) == depth && (opens || braced):
			return at + 1, true
		default:
			return end, opens
		}
	}
	return end, opens
}

// continuesBlock recognizes a line that belongs to a block although it is no deeper than its opener.
func continuesBlock(opener, line string, braced bool) bool {
	switch first, _, _ := strings.Cut(line, " "); {
	case line == "{", first == "where", first == "rescue", first == "ensure":
		return true
	case line[0] == ')' || line[0] == ']': // the end of a long signature
		return strings.HasSuffix(line, "{") || strings.HasSuffix(line, ":")
	case first == "-": // the items under a key in YAML
		return strings.HasSuffix(opener, ":")
	}
	return braced && (strings.HasSuffix(line, ":") || strings.HasPrefix(line, "case ")) // a label
}

func isCloser(line string) bool {
	word := strings.TrimRight(line, ";)")
	return strings.IndexByte("})]", line[0]) >= 0 || strings.HasPrefix(line, "</") || slices.Contains([]string{"end", "fi", "done", "esac"}, word)
}

func isComment(line string) bool {
	return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//") || strings.HasPrefix(line, "/*") || strings.HasPrefix(line, "-- ")
}

// isQuoted reports whether line n starts inside a string or a fence, where its indent means nothing.
func (t *text) isQuoted(n int) bool {
	if t.lexed == nil {
		t.lexed = source.Lex(t.lang, t.raw)
	}
	return t.lexed.Between(t.starts[n]) != source.Code
}

// sectionLevel returns the level of a Markdown heading, 1 for a line such as "[server]" in a settings file, and otherwise zero.
func (p *placer) sectionLevel(line string) int {
	if marks, _, _ := strings.Cut(line, " "); p.lang.Has(source.LazyParagraphs) && strings.Trim(marks, "#") == "" {
		return len(marks)
	}
	if line = strings.TrimSpace(line); p.lang.Has(source.Sections) && strings.HasPrefix(line, "[") && strings.HasSuffix(line, "]") {
		return 1
	}
	return 0
}

func (p *placer) sectionEnd(n, level int) int {
	for n++; n < p.end(); n++ {
		if next := p.sectionLevel(p.line(n)); !p.isQuoted(n) && next > 0 && next <= level {
			break
		}
	}
	return n
}

// nextOpener returns how far a hunk may start past the end of its header's
// block. Git's headers name the block before a hunk that starts between two.
func (p *placer) nextOpener(end int) int {
	for end < p.end() && isBlank(p.line(end)) {
		end++
	}
	if end+1 < p.end() && source.Depth(p.line(end+1)) > source.Depth(p.line(end)) {
		return end + 1
	}
	return end
}
