package hunks

import (
	"strings"

	"github.com/darn/darn/internal/text/source"
)

// blockEnd returns the line after the block that line n opens, and whether it
// opens one. It goes by layout, so that it works for any language and for a
// file that does not parse.
func (p *placer) blockEnd(n int) (end int, opens bool) {
	if level := p.lang.SectionLevel(p.line(n)); level > 0 {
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
		case source.Ends(line) && source.Depth(p.line(at)) == depth && (opens || braced):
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
	case line[0] == ')' || line[0] == ']' || line[0] == '}': // the end of a long signature, or the next clause
		return strings.HasSuffix(line, "{") || strings.HasSuffix(line, ":")
	case first == "-": // the items under a key in YAML
		return strings.HasSuffix(opener, ":")
	}
	return braced && (strings.HasSuffix(line, ":") || strings.HasPrefix(line, "case ")) // a label
}

// isComment reports whether a line is a comment or a directive.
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

func (p *placer) sectionEnd(n, level int) int {
	for n++; n < p.end(); n++ {
		if next := p.lang.SectionLevel(p.line(n)); !p.isQuoted(n) && next > 0 && next <= level {
			break
		}
	}
	return n
}

// nextOpener returns how far a hunk may start past the end of its header's
// block. Git's headers name the block before a hunk that starts between two.
func (p *placer) nextOpener(end int) int {
	for end < p.end() && source.IsEmpty(p.line(end)) {
		end++
	}
	if end+1 < p.end() && source.Depth(p.line(end+1)) > source.Depth(p.line(end)) {
		return end + 1
	}
	return end
}
