package engine

import (
	"strings"

	"github.com/darn/darn/internal/text/source"
)

// BlockEnd returns the line after the block that line n opens, and whether it opens one. Both lines count
// from 1. It goes by layout, so that it works for any language and for a file that does not parse.
func BlockEnd(t *Text, n int) (end int, opens bool) {
	line := func(n int) string { return t.lineText(n - 1) }
	last := t.linesOf(span{0, len(t.lf)}).end
	if level := t.lang.SectionLevel(line(n)); level > 0 {
		for end = n + 1; end <= last; end++ {
			if next := t.lang.SectionLevel(line(end)); next > 0 && next <= level && !IsQuoted(t, end) {
				break
			}
		}
		return end, true
	}
	opener, depth := strings.TrimSpace(line(n)), source.Depth(line(n))
	braced := strings.HasSuffix(opener, "{")
	end = n + 1
	for at := n + 1; at <= last; at++ {
		text, level := strings.TrimSpace(line(at)), source.Depth(line(at)) == depth
		switch {
		case text == "":
		case IsQuoted(t, at) || source.Depth(line(at)) > depth:
			end, opens = at+1, true
		case source.IsAside(text) && !source.IsAside(opener): // commented-out code is often flush left
		case level && source.ContinuesBlock(opener, text, braced):
			end, braced = at+1, braced || strings.HasSuffix(text, "{")
			opens = opens || strings.HasPrefix(text, "- ")
		case level && source.Ends(text) && (opens || braced):
			return at + 1, true
		default:
			return end, opens
		}
	}
	return end, opens
}

// IsQuoted says whether line n, which counts from 1, starts inside a string or a fence, where its indent means nothing.
func IsQuoted(t *Text, n int) bool { return t.layout().Between(t.line(n-1).start) != source.Code }
