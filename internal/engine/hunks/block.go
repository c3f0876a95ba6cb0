package hunks

import (
	"path"
	"slices"
	"strings"
)

// blockEnd returns the line after the block that line n opens, and whether it
// opens one. It goes by layout, so that it works for any language and for a
// file that does not parse.
func (p *placer) blockEnd(n int) (end int, opens bool) {
	if level := p.sectionLevel(n); level > 0 {
		return p.sectionEnd(n, level), true
	}
	opener, depth := strings.TrimSpace(p.line(n)), indentOf(p.line(n))
	braced, quoted := strings.HasSuffix(opener, "{"), togglesQuote(opener)
	end = n + 1
	for at := n + 1; at < p.end(); at++ {
		line := strings.TrimSpace(p.line(at))
		wasQuoted := quoted
		quoted = quoted != togglesQuote(line)
		switch {
		case line == "":
		case wasQuoted || indentOf(p.line(at)) > depth:
			end, opens = at+1, true
		case isComment(line) && !isComment(opener): // commented-out code is often flush left
		case continuesBlock(opener, line, braced) && indentOf(p.line(at)) == depth:
			end, braced = at+1, braced || strings.HasSuffix(line, "{")
			opens = opens || strings.HasPrefix(line, "- ")
		case isCloser(line) && indentOf(p.line(at)) == depth && (opens || braced):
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

// togglesQuote reports whether the line opens or closes a string of many lines, whose indent means nothing.
func togglesQuote(line string) bool {
	if isComment(line) || strings.Contains(line, "\"`\"") || strings.Contains(line, "'`'") {
		return false
	}
	return (strings.Count(line, `"""`)+strings.Count(line, "'''")+strings.Count(line, "`"))%2 == 1
}

func leadingBlanks(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// indentOf returns the width of a line's indent.
func indentOf(line string) int {
	const tabWidth = 4
	indent := leadingBlanks(line)
	return len(indent) + (tabWidth-1)*strings.Count(indent, "\t")
}

// sectionLevel returns the level of a Markdown heading, 1 for a line such as "[server]" in a settings file, and otherwise zero.
func (p *placer) sectionLevel(n int) int {
	line := strings.TrimSpace(p.line(n))
	switch strings.ToLower(path.Ext(p.Path)) {
	case ".md", ".markdown", ".mdx":
		if marks, _, _ := strings.Cut(p.line(n), " "); strings.Trim(marks, "#") == "" {
			return len(marks)
		}
	case ".toml", ".ini", ".cfg", ".conf", ".service", ".editorconfig", ".gitconfig":
		if strings.HasPrefix(line, "[") && strings.HasSuffix(line, "]") {
			return 1
		}
	}
	return 0
}

func (p *placer) sectionEnd(n, level int) int {
	fenced := false
	for n++; n < p.end(); n++ {
		fenced = fenced != strings.HasPrefix(p.line(n), "```")
		if next := p.sectionLevel(n); !fenced && next > 0 && next <= level {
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
	if end+1 < p.end() && indentOf(p.line(end+1)) > indentOf(p.line(end)) {
		return end + 1
	}
	return end
}
