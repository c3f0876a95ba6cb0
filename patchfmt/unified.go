package patchfmt

import (
	"fmt"
	"strings"
)

func isFileHeader(line, next string) bool {
	return strings.HasPrefix(line, "--- ") && strings.HasPrefix(next, "+++ ")
}

// parseDiff reads one file of a unified diff, or more hunks for the last one.
func (p *parser) parseDiff() error {
	file := File{Action: Update, Commit: p.commit, Line: p.number()}
	fromGit := strings.HasPrefix(p.line(), "diff --git ")
	switch {
	case fromGit:
		if err := p.parseGitHeader(&file); err != nil {
			return err
		}
	case startsDiff(p.line()):
		return p.refuseNonText()
	case isFileHeader(p.line(), p.peek(1)):
		file.name(parseSide(p.line()), parseSide(p.peek(1)))
		p.at += 2
		if err := p.expectHunk(); err != nil {
			return err
		}
	case !strings.HasPrefix(p.line(), "@@"):
		return p.unexpected(`"+++ " directly below it`)
	case len(p.Files) > 0:
		last := len(p.Files) - 1
		file, p.Files = p.Files[last], p.Files[:last]
	case p.path == "":
		return p.unexpected(`"--- " and "+++ " with the file's name above it, or a path given with the patch`)
	default:
		file.Path = p.path
	}
	if file.Path == "" {
		return malformed(file.Line, "expected the name of a file")
	}
	known := len(file.Hunks)
	for strings.HasPrefix(p.line(), "@@") || (len(file.Hunks) == 0 && isFileHeader(p.peek(-2), p.peek(-1))) {
		h, err := p.parseUnifiedHunk(fromGit)
		if err != nil {
			return err
		}
		file.Hunks = append(file.Hunks, h)
	}
	p.Files = append(p.Files, file)
	file.Hunks = file.Hunks[known:]
	return checkWholeFile(&file)
}

// expectHunk moves to the first hunk of a file, whose "@@" line may be missing.
func (p *parser) expectHunk() error {
	if isBodyLine(p.line()) && !p.atFileHeader(0) {
		return nil
	}
	if p.skipBlanks(); !strings.HasPrefix(p.line(), "@@") {
		return p.unexpected(`a hunk that starts with "@@"`)
	}
	return nil
}

// parseUnifiedHunk reads a hunk by its header's counts where they are right,
// and otherwise up to the first line that cannot belong to it.
func (p *parser) parseUnifiedHunk(fromGit bool) (Hunk, error) {
	h := Hunk{Line: p.number()}
	var header hunkHeader
	// A carriage return on the header was added on the way, and so were the others.
	converted := strings.HasSuffix(p.lines[p.at], "\r\n")
	if strings.HasPrefix(p.line(), "@@") {
		header = parseHunkHeader(p.line())
		h.Heading = header.text
		converted = converted && (header.text == "" || strings.HasSuffix(p.lines[max(0, p.at-1)], "\r\n"))
		p.at++
	}
	size, counted := p.countedSize(header, fromGit)
	if !counted {
		size = p.bodySize(0)
	}
	for _, line := range p.lines[p.at : p.at+size] {
		if converted {
			line = withLF(line)
		}
		h.add(line)
	}
	p.at += size
	if size == 0 {
		return h, p.unexpected(wantBodyLine)
	}
	h.finish()
	h.number(header)
	if err := p.checkNoStrayChange(counted); err != nil {
		return h, err
	}
	if counted {
		p.skipEmpty()
		return h, nil
	}
	return h, p.checkNotCut(&h, header)
}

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
		if line := p.peek(n + i); isChange(line) && (p.fence != 0 || !isListItem(line, '-')) {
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
	return line == "---" || (len(line) > 2 && line[0] == bullet && line[1] == ' ' && line[2] != ' ')
}

// checkNoStrayChange refuses a hunk that is interrupted by a line without a
// sign. Skipping the rest as prose would apply a part of the change.
func (p *parser) checkNoStrayChange(counted bool) error {
	if p.atSignature(0) {
		return nil
	}
	for n := 0; p.at+n < len(p.lines); n++ {
		line := p.peek(n)
		if strings.HasPrefix(line, "@@") || isFence(line) || startsDiff(line) || startsCommit(line) || isFileHeader(line, p.peek(n+1)) {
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
	if !p.isLastHunk() {
		return nil
	}
	oldCount, newCount := h.sizes()
	last := h.Lines[len(h.Lines)-1-h.Spacing].Op
	lacksAdditions := header.new.count-newCount > header.old.count-oldCount
	switch {
	case h.Short && (last == Removed || !h.Changes() || (p.done() && p.unterminated && lacksAdditions)):
		return cutOff(p.number(), fmt.Sprintf("the last hunk has %d old and %d new lines; expected %d and %d, as line %d says",
			oldCount, newCount, header.old.count, header.new.count, h.Line))
	case p.done() && p.fence != 0:
		return p.unexpected(fmt.Sprintf("the end of the fence that line %d opens", p.fence))
	}
	return nil
}

func (p *parser) isLastHunk() bool {
	for _, line := range p.lines[p.at:] {
		if strings.HasPrefix(strings.TrimSpace(line), "@@") || startsDiff(line) {
			return false
		}
	}
	return true
}
