// Package strict knows the appliers that heal nothing: it writes patches that
// they accept, and foretells what Codex's makes of one. It does no I/O.
package strict

import (
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/text/linediff"
	"github.com/darn/darn/internal/text/passage"
	"github.com/darn/darn/patchfmt"
)

// An Effect is what a whole patch does to one file.
type Effect struct {
	// Action is never a copy, which has the effect of an addition.
	Action patchfmt.Action
	// Path is the file before, and To the file after a move.
	Path, To      string
	Before, After string
	// OldMode and NewMode are empty where there is no file.
	OldMode, NewMode patchfmt.Mode
}

// Write returns a patch that has the effects, and that a strict applier of the
// format accepts. Each hunk quotes the file exactly.
func Write(format patchfmt.Format, effects []Effect) (string, error) {
	write := map[patchfmt.Format]func(*strings.Builder, Effect) error{
		patchfmt.V4A: writeV4A, patchfmt.Unified: writeGit, patchfmt.SearchReplace: writeBlocks, patchfmt.FencedPair: writePair,
	}[format]
	var out strings.Builder
	for _, e := range effects {
		if err := write(&out, e); err != nil {
			edit.Refusals(err)[0].Path = e.Path
			return "", err
		}
	}
	if format == patchfmt.V4A {
		return "*** Begin Patch\n" + out.String() + "*** End Patch\n", nil
	}
	return out.String(), nil
}

func inexpressible(why string) error {
	return refuse.Next(edit.Refuse(edit.Unsupported, "no strict applier takes this patch: %s", why), "Let darn apply it.")
}

// A span is the lines from start up to, but without, end.
type span struct{ start, end int }

// A text is a file's content by lines, which count from 1.
type text struct {
	raw    string
	lines  *passage.Text
	engine *engine.Text
}

func newText(content string) *text {
	return &text{content, passage.New("", content), engine.NewText("", content)}
}

// end returns the number of the line after the last.
func (t *text) end() int { return t.lines.Len() + 1 }

func (t *text) slice(s span) string {
	start, end := t.lines.Span(s.start, s.end-1)
	return t.raw[start:end]
}

// contextLines is what git and models put around a change.
const contextLines = 3

// A group is the changes of one written hunk, and the old lines that it quotes.
type group struct {
	span
	changes []linediff.Hunk
}

// groupChanges gives each change of before its context, and more of it until
// that is enough. Changes whose contexts meet share a hunk.
func groupChanges(before *text, changes []linediff.Hunk, enough func(span, linediff.Hunk) bool) []group {
	var groups []group
	for _, c := range changes {
		for size := contextLines; ; size *= 2 {
			s := span{max(1, c.OldLine-size), min(before.end(), c.OldLine+c.Removed+size)}
			// What holds an earlier hunk has enough context, as that one has.
			if last := len(groups) - 1; last >= 0 && s.start <= groups[last].end {
				groups[last].end = max(groups[last].end, min(before.end(), c.OldLine+c.Removed+contextLines))
				groups[last].changes = append(groups[last].changes, c)
				break
			}
			if s == (span{1, before.end()}) || enough(s, c) {
				groups = append(groups, group{s, []linediff.Hunk{c}})
				break
			}
		}
	}
	return groups
}

// hunk returns the group as lines of a hunk.
func (g group) hunk(before *text) patchfmt.Hunk {
	h := patchfmt.Hunk{OldLine: g.start, NewLine: g.start + g.changes[0].NewLine - g.changes[0].OldLine}
	add := func(op patchfmt.Op, lines string) {
		for line := range strings.Lines(lines) {
			h.Lines = append(h.Lines, patchfmt.Line{Op: op, Text: line})
		}
	}
	at := g.start
	for _, c := range g.changes {
		add(patchfmt.Context, before.slice(span{at, c.OldLine}))
		at = c.OldLine + c.Removed
		add(patchfmt.Removed, before.slice(span{c.OldLine, at}))
		add(patchfmt.Added, c.Text)
	}
	add(patchfmt.Context, before.slice(span{at, g.end}))
	return h
}

func changesOf(before, after string) []linediff.Hunk {
	return linediff.Hunks(before, linediff.Diff(before, after))
}

func writeLines(out *strings.Builder, lines []patchfmt.Line) {
	for _, line := range lines {
		out.WriteByte(byte(line.Op))
		out.WriteString(line.Text)
		if !strings.HasSuffix(line.Text, "\n") {
			out.WriteString("\n\\ No newline at end of file\n")
		}
	}
}
