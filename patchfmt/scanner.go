package patchfmt

import (
	"fmt"
	"strings"

	"github.com/darn/darn/edit"
)

// A scanner walks the lines of a patch.
type scanner struct {
	// lines all end with "\n".
	lines []string
	at    int
	// unterminated says that the last line's "\n" is the scanner's own.
	unterminated bool
}

func newScanner(text string) scanner {
	text = strings.TrimPrefix(text, "\ufeff")
	lines := strings.SplitAfter(text, "\n")
	last := len(lines) - 1
	if lines[last] == "" {
		return scanner{lines: lines[:last]}
	}
	lines[last] += "\n"
	return scanner{lines: lines, unterminated: true}
}

func (s *scanner) done() bool { return s.at >= len(s.lines) }

// number returns the number of the current line, or of the last one at the end.
func (s *scanner) number() int { return max(1, min(s.at+1, len(s.lines))) }

// line returns the current line without its ending.
func (s *scanner) line() string { return s.peek(0) }

// peek returns the line n below the current one without its ending, or "" outside the text.
func (s *scanner) peek(n int) string {
	if i := s.at + n; i >= 0 && i < len(s.lines) {
		return trimEnding(s.lines[i])
	}
	return ""
}

func trimEnding(line string) string {
	return strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
}

// withLF returns line with "\n" in place of "\r\n".
func withLF(line string) string {
	if text, ok := strings.CutSuffix(line, "\r\n"); ok {
		return text + "\n"
	}
	return line
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

func (s *scanner) skipBlanks() {
	for !s.done() && isBlank(s.line()) {
		s.at++
	}
}

// dedent removes the current line's indent from it and from the lines below
// that share it, as in a patch that is part of a Markdown list.
func (s *scanner) dedent() {
	line := s.line()
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	for i := s.at; indent != "" && i < len(s.lines); i++ {
		rest, ok := strings.CutPrefix(s.lines[i], indent)
		if !ok && !isBlank(rest) {
			return
		}
		s.lines[i] = rest
	}
}

// unexpected says what should have stood at the current line.
func (s *scanner) unexpected(want string) *edit.Refusal {
	if s.done() {
		return cutOff(s.number(), "the patch ends here; expected "+want)
	}
	return malformed(s.number(), fmt.Sprintf("found %.60q; expected %s", s.line(), want))
}

func cutOff(line int, message string) *edit.Refusal {
	r := malformed(line, message)
	r.Next = "The patch may have been cut off: send all of it."
	return r
}

func malformed(line int, message string) *edit.Refusal {
	return refuse(edit.Malformed, line, message)
}

func refuse(code edit.Code, line int, message string) *edit.Refusal {
	r := edit.Refuse(code, "line %d of the patch: %s", line, message)
	r.Line = line
	return r
}
