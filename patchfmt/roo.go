package patchfmt

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Roo Code opens a block with the line at which it starts, and a rule below that:
//
//	:start_line:12
//	-------
//
// It also puts a backslash before a line of content that reads like a marker.
var (
	rooLine    = regexp.MustCompile(`^:(start|end)_line: *(\d{1,9})\s*$`)
	rooEscaped = regexp.MustCompile(`^\\(<{7}|={7}|>{7}|-{7}|:(start|end)_line:)`)
)

// rooBlock returns the hunk of a block that may have Roo's header. Models also
// repeat the header above the new text, from where it must not reach the file.
func rooBlock(before, after []string, line int) (Hunk, error) {
	oldText, start := cutRooHeader(before)
	newText, _ := cutRooHeader(after)
	if len(oldText) == len(before) {
		return replacement(oldText, newText, line), nil
	}
	if startsWithRule(newText) && !startsWithRule(oldText) && len(newText) == len(after) {
		return Hunk{}, malformed(line+len(before)+2, `found "-------", which may be a part of the header; expected the new text, with "\" before such a line`)
	}
	h := replacement(rooUnescape(oldText), rooUnescape(newText), line)
	h.OldLine, h.NewLine = start, start
	return h, nil
}

func cutRooHeader(lines []string) (rest []string, start int) {
	for rest = lines; len(rest) > 0 && rooLine.MatchString(rest[0]); rest = rest[1:] {
		if m := rooLine.FindStringSubmatch(rest[0]); m[1] == "start" {
			start, _ = strconv.Atoi(m[2])
		}
	}
	if len(rest) < len(lines) && startsWithRule(rest) {
		rest = rest[1:]
	}
	return rest, start
}

func startsWithRule(lines []string) bool {
	return len(lines) > 0 && signs(strings.TrimSpace(lines[0]), "-", "") > 0
}

func rooUnescape(lines []string) []string {
	lines = slices.Clone(lines)
	for i, line := range lines {
		lines[i] = rooEscaped.ReplaceAllString(line, "$1")
	}
	return lines
}
