package patchfmt

import (
	"regexp"
	"strings"
)

// strayMarker matches a line that is, or was meant as, a marker inside a patch.
var strayMarker = regexp.MustCompile(`(?i)^(` +
	`(<{3,}|>{4,}) *(search|replace|original|updated)\b|[-+]{4,} *(search|replace)\W*$|` +
	`\*\*\* *(begin patch|end of file|(add|create|update|delete|move|rename) (file|to)\b))`)

// looksLikePatch reports whether the current line, which starts no part of the
// patch, is a piece of one all the same. To skip it would apply only the rest.
func (p *parser) looksLikePatch() bool {
	line, next := p.line(), p.peek(1)
	if quoted, ok := strings.CutPrefix(line, "> "); ok {
		next = strings.TrimPrefix(next, "> ")
		return strayMarker.MatchString(quoted) || strings.HasPrefix(quoted, "@@") && isBodyLine(next)
	}
	switch trimmed := strings.TrimSpace(line); {
	case strayMarker.MatchString(trimmed), strings.Contains(line, beginPatch+`\n`):
		return true
	case strings.HasPrefix(trimmed, "@@"):
		return isBodyLine(next) || strings.HasPrefix(next, "@@")
	case !isCode(line):
		return false
	}
	return isCode(next) && next[0] == '+' || isBodyLine(p.peek(-1)) || isMarker(p.peek(-1), endPatch)
}

// isCode reports whether line is signed as a change, and is no item of a list, rule or option.
func isCode(line string) bool {
	if !isChange(line) || strings.HasPrefix(line, "--") || strings.Trim(line, "+-= ") == "" {
		return false
	}
	return line[1] != ' ' || strings.HasPrefix(line[1:], "  ")
}

// signInterior gives the sign of context to the lines that lack one inside the
// unified hunk that starts here, and returns which they are.
//
// A hunk has no end marker, so such a line is inside it only if a change follows,
// or a fence holds a hunk that has no counts. Outside a fence, prose starts
// after an empty line.
func (p *parser) signInterior(header hunkHeader) map[int]bool {
	var waiting []int
	unsigned := map[int]bool{}
	accept := func() {
		for _, n := range waiting {
			p.lines[p.at+n], unsigned[n] = " "+p.lines[p.at+n], true
		}
		waiting = nil
	}
	for n := 0; p.at+n < len(p.lines) && !p.atSignature(n); n++ {
		switch line := p.peek(n); {
		case p.endsHunk(n):
			if p.fence != 0 && !header.numbered && (isFence(line) || strings.HasPrefix(line, "@@")) {
				accept()
			}
			return unsigned
		case isChange(line) && (p.fence != 0 || !isListItem(line, '-')):
			accept()
		case line == "" || isBodyLine(line) || isNoNewline(line):
		case p.fence == 0 && p.peek(n-1) == "", startsOtherText(line):
			return unsigned
		default:
			waiting = append(waiting, n)
		}
	}
	return unsigned
}
