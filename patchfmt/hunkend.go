package patchfmt

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// countedSize returns how many lines of the patch the header's counts take,
// and whether the hunk really ends there.
func (p *parser) countedSize(header hunkHeader, fromGit bool) (int, bool) {
	oldLeft, newLeft := header.old.count, header.new.count
	n, hasContext := 0, false
	for ; header.numbered && p.at+n < len(p.lines) && (oldLeft > 0 || newLeft > 0 || isNoNewline(p.peek(n))); n++ {
		switch line := p.peek(n); {
		case isNoNewline(line):
		case line == "" || line[0] == ' ':
			oldLeft, newLeft, hasContext = oldLeft-1, newLeft-1, true
		case !isBodyLine(line):
			return 0, false
		// Removing "-- x" and adding "++ x" looks like a file header. Only a
		// hunk without context has such a pair right above the next hunk.
		case !fromGit && p.atFileHeader(n) && (hasContext || isToolHeader(line, p.peek(n+1))):
			return 0, false
		case line[0] == '-':
			oldLeft--
		default:
			newLeft--
		}
	}
	return n, header.numbered && oldLeft == 0 && newLeft == 0 && !p.continues(n)
}

// continues reports whether the lines from n on are more of a hunk, rather than prose.
func (p *parser) continues(n int) bool {
	if isBodyLine(p.peek(n)) && !isBlank(p.peek(n)) {
		return p.bodySize(n) > 0
	}
	for i := range p.bodySize(n) {
		if isChange(p.peek(n + i)) {
			return true
		}
	}
	return false
}

// bodySize returns how many lines from n on can belong to a hunk.
func (p *parser) bodySize(n int) int {
	end := n
	for ; p.at+end < len(p.lines) && !p.atFileHeader(end) && !p.atSignature(end); end++ {
		if line := p.peek(end); line != "" && !isBodyLine(line) && !isNoNewline(line) {
			break
		}
	}
	// Outside a fence, a list after an empty line is prose.
	for i := end - 1; i >= n && p.fence == 0 && (!isChange(p.peek(i)) || isListItem(p.peek(i), '-')); i-- {
		if p.peek(i) == "" && isListItem(p.peek(i+1), '-') {
			end = i + 1
		}
	}
	return end - n
}

func (p *parser) atFileHeader(n int) bool {
	return isFileHeader(p.peek(n), p.peek(n+1)) && (strings.HasPrefix(p.peek(n+2), "@@") || isToolHeader(p.peek(n), p.peek(n+1)))
}

// atSignature recognizes the line above the signature of a mail.
func (p *parser) atSignature(n int) bool {
	line, next := p.peek(n), p.peek(n+1)
	return (line == "-- " || line == "--") && next != "" && !isBodyLine(next) && !isNoNewline(next) &&
		!strings.HasPrefix(next, "@@") && !startsDiff(next) && !isFence(next)
}

func isChange(line string) bool { return isBodyLine(line) && line[0] != ' ' }

// isListItem recognizes an item of a Markdown list, and a horizontal rule.
func isListItem(line string, bullet byte) bool {
	text, isItem := strings.CutPrefix(line, string(bullet)+" ")
	first, _ := utf8.DecodeRuneInString(strings.TrimPrefix(text, "**"))
	return line == "---" || (isItem && (unicode.IsLetter(first) || first == '`'))
}

// endsHunk reports whether the line n below the current one is surely outside the hunk.
func (p *parser) endsHunk(n int) bool {
	line := p.peek(n)
	return strings.HasPrefix(line, "@@") || isFence(line) && line[0] != ' ' || startsDiff(line) || startsCommit(line) || isFileHeader(line, p.peek(n+1))
}

// checkNoStrayChange refuses a hunk that is interrupted by prose. Skipping the
// rest would apply a part of the change.
func (p *parser) checkNoStrayChange(counted bool) error {
	if p.atSignature(0) {
		return nil
	}
	for n := 0; p.at+n < len(p.lines); n++ {
		line := p.peek(n)
		if p.endsHunk(n) || isFence(line) {
			return nil
		}
		isProse := p.fence == 0 && (counted || p.peek(-1) == "") && (isListItem(line, '-') || isListItem(line, '+'))
		if isChange(line) && !isProse {
			p.skipBlanks()
			return p.unexpected(wantBodyLine)
		}
	}
	return nil
}

// checkNotCut refuses a last hunk that shows signs of having been cut off.
func (p *parser) checkNotCut(h *Hunk, header hunkHeader) error {
	if len(h.Lines) == h.Spacing {
		return p.unexpected(wantBodyLine)
	}
	oldCount, newCount := h.sizes()
	last := h.Lines[len(h.Lines)-1-h.Spacing].Op
	lacksAdditions := h.Short && header.new.count-newCount > header.old.count-oldCount
	switch {
	case p.atBareLine() && (lacksAdditions || (p.fence != 0 && !header.numbered) || last == Added && statement().MatchString(p.line())): // it may be an added line
		return p.unexpected(wantBodyLine)
	case !p.isLastHunk():
	case h.Short && (last == Removed || !h.Changes() || (p.done() && p.unterminated && lacksAdditions)):
		return cutOff(p.number(), fmt.Sprintf("the last hunk has %d old and %d new lines; expected %d and %d, as line %d says",
			oldCount, newCount, header.old.count, header.new.count, h.Line))
	case p.done() && p.fence != 0:
		return p.unexpected(fmt.Sprintf("the end of the fence that line %d opens", p.fence))
	}
	return nil
}

// atBareLine reports whether a hunk is directly followed by a line that is no part of a diff.
func (p *parser) atBareLine() bool {
	line := p.line()
	return line != "" && p.peek(-1) != "" && !isBodyLine(line) && !isFence(line) && !startsOtherText(line)
}

// statement matches the start of a line that is more likely code than prose.
var statement = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:[a-z_\t})\]]|[\w.]+(?: = |\())`) })

// startsOtherText recognizes what tools and shells put after a hunk.
func startsOtherText(line string) bool {
	return line == "EOF" ||
		slices.ContainsFunc([]string{"@@", "diff ", "Index: ", "=====", "*** "}, func(start string) bool { return strings.HasPrefix(line, start) })
}

func (p *parser) isLastHunk() bool {
	for _, line := range p.lines[p.at:] {
		if strings.HasPrefix(strings.TrimSpace(line), "@@") || startsDiff(line) {
			return false
		}
	}
	return true
}
