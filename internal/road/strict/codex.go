package strict

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/darn/darn/internal/engine/hunks"
	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/patchfmt"
)

// AsCodex returns what Codex's own applier makes of content, given the hunks of
// one V4A update. If it would fail, failed is the index of the hunk at fault,
// and otherwise -1.
//
// Codex takes the first match after the previous hunk, forgiving trailing white
// space, then all outer white space, then typographic punctuation. It puts a
// hunk without old lines at the end of the file, ends added lines as the first
// line ends, and always writes a final newline.
func AsCodex(content string, update []patchfmt.Hunk) (result string, failed int) {
	if !utf8.ValidString(content) || len(update) == 0 {
		return "", 0
	}
	c := codex{ending: "\n", raw: make([]string, 0, strings.Count(content, "\n")+1)}
	c.out.Grow(len(content))
	for n, line := range textfile.Lines(content) {
		bare := textfile.TrimEnding(line)
		if n == 1 && bare != line {
			c.ending = line[len(bare):]
		}
		if bare == line {
			line += c.ending
		}
		c.raw = append(c.raw, line)
	}
	for i, h := range update {
		if !c.apply(h) {
			return "", i
		}
	}
	c.copyUpTo(len(c.raw))
	return c.out.String() + c.appended.String(), -1
}

// AllAsCodex returns the files, by path, that Codex's applier would leave, or
// false if it would fail. It overwrites whatever is in the way of an addition or
// a move, and deletes a file that is moved onto itself.
func AllAsCodex(files map[string]string, ops []patchfmt.File) (map[string]string, bool) {
	files = maps.Clone(files)
	for _, op := range ops {
		content, exists := files[op.Path]
		if op.Action == patchfmt.Add {
			files[op.Path] = string(hunks.Content(op))
			continue
		}
		failed := -1
		if op.Action != patchfmt.Delete {
			files[cmp.Or(op.To, op.Path)], failed = AsCodex(content, op.Hunks)
		}
		if !exists || failed >= 0 {
			return nil, false
		}
		if op.Action != patchfmt.Update {
			delete(files, op.Path)
		}
	}
	return files, true
}

// A codex is the state of Codex's applier in one file. Lines count from 0.
type codex struct {
	raw    []string // lines, with their endings
	ending string
	// cursor is where the next search starts, and copied the first line that is not yet in out.
	cursor, copied int
	out, appended  strings.Builder
}

func (c *codex) apply(h patchfmt.Hunk) bool {
	unended := slices.ContainsFunc(h.Lines, func(line patchfmt.Line) bool { return !strings.HasSuffix(line.Text, "\n") })
	if len(h.Headers) > 1 || h.OldLine > 0 || unended || len(h.Unsigned) > 0 {
		return false
	}
	if len(h.Headers) == 1 {
		if c.cursor = c.seek(h.Headers, false) + 1; c.cursor == 0 {
			return false
		}
	}
	lines := h.Lines
	var old []string
	for _, line := range lines {
		if line.Op != patchfmt.Added {
			old = append(old, textfile.TrimEnding(line.Text))
		}
	}
	if len(old) == 0 {
		for _, line := range lines {
			c.appended.WriteString(textfile.TrimEnding(line.Text) + c.ending)
		}
		return true
	}
	at := c.seek(old, h.AtEnd)
	if at < 0 && old[len(old)-1] == "" {
		old, lines = old[:len(old)-1], withoutLastBlank(lines)
		at = c.seek(old, h.AtEnd && len(old) > 0)
	}
	if at < 0 {
		return false
	}
	c.replace(at, lines)
	return true
}

// replace makes the lines of a hunk that fits at the given line.
func (c *codex) replace(at int, lines []patchfmt.Line) {
	c.copyUpTo(at)
	runStart := at
	for _, line := range lines {
		switch {
		case line.Op == patchfmt.Context:
			c.copyUpTo(c.copied + 1)
			runStart = c.copied
		case line.Op == patchfmt.Removed:
			c.copied++
		case runStart == len(c.raw): // additions at the end keep the order of the patch
			c.appended.WriteString(textfile.TrimEnding(line.Text) + c.ending)
		default:
			c.out.WriteString(textfile.TrimEnding(line.Text) + c.ending)
		}
	}
	c.cursor = c.copied
}

// withoutLastBlank drops the blank line that ends the old side, and the one that ends the new side, if any.
func withoutLastBlank(lines []patchfmt.Line) []patchfmt.Line {
	lines = slices.Clone(lines)
	for _, other := range []patchfmt.Op{patchfmt.Removed, patchfmt.Added} {
		last := len(lines) - 1
		for last >= 0 && lines[last].Op == other {
			last--
		}
		switch {
		case last < 0 || textfile.TrimEnding(lines[last].Text) != "":
		case lines[last].Op == patchfmt.Context:
			lines[last].Op = other
		default:
			lines = slices.Delete(lines, last, last+1)
		}
	}
	return lines
}

func (c *codex) copyUpTo(line int) {
	for ; c.copied < line; c.copied++ {
		c.out.WriteString(c.raw[c.copied])
	}
}

// seek returns the first line from the cursor at which the pattern stands, or -1.
func (c *codex) seek(pattern []string, atEnd bool) int {
	last := len(c.raw) - len(pattern)
	first := c.cursor
	if atEnd {
		first = max(first, last)
	}
	for _, fold := range []func(string) string{
		func(s string) string { return s },
		func(s string) string { return strings.TrimRightFunc(s, unicode.IsSpace) },
		strings.TrimSpace,
		func(s string) string { return strings.Map(plainPunctuation, strings.TrimSpace(s)) },
	} {
		folded := make([]string, len(pattern))
		for i, line := range pattern {
			folded[i] = fold(line)
		}
		for at := first; at <= last; at++ {
			if slices.EqualFunc(c.raw[at:at+len(pattern)], folded, func(a, b string) bool { return fold(textfile.TrimEnding(a)) == b }) {
				return at
			}
		}
	}
	return -1
}

// plainPunctuation maps typographic dashes, quotes and spaces to ASCII.
func plainPunctuation(r rune) rune {
	switch {
	case r < utf8.RuneSelf:
	case r >= '\u2010' && r <= '\u2015', r == '\u2212':
		return '-'
	case r >= '\u2018' && r <= '\u201b':
		return '\''
	case r >= '\u201c' && r <= '\u201f':
		return '"'
	case r >= '\u2002' && r <= '\u200a', r == '\u00a0', r == '\u202f', r == '\u205f', r == '\u3000':
		return ' '
	}
	return r
}
