// Package render turns results into the compact text that the command line, the
// MCP server and the hooks share. Every function returns plain text that ends
// with a newline; [Inert] and [Color] fit it for a terminal.
package render

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Clip returns text if it has at most limit bytes. Otherwise it keeps the start,
// in whole lines where it can, and says how much is left out, all within limit.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	const noteBytes = 40
	end := max(0, limit-noteBytes)
	if line := strings.LastIndexByte(text[:end], '\n'); line >= end/2 {
		end = line + 1
	}
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return fmt.Sprintf("%s[%d more bytes not shown]\n", terminated(text[:end]), len(text)-end)
}

// terminated returns text with a final newline, unless it is empty.
func terminated(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}

// fenced returns text between lines of backticks that it cannot close itself.
func fenced(text string) string {
	longest, run := 2, 0
	for i := range len(text) {
		if run++; text[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1) + "\n"
	return fence + terminated(text) + fence
}

// lineRange returns "line 3" or "lines 3-5".
func lineRange(first, last int) string {
	if last <= first {
		return fmt.Sprintf("line %d", first)
	}
	return fmt.Sprintf("lines %d-%d", first, last)
}

// counted returns "1 file" or "2 files".
func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
