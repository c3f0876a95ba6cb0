package hunks

import (
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/linediff"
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
	return withNext(edit.Refuse(edit.Unsupported, "no strict applier takes this patch: %s", why), "Let darn apply it.")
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
			if s == before.all() || enough(s, c) {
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
	unpadded := func(s span) string {
		size := len(before.raw) - before.padding
		return before.raw[min(size, before.starts[s.start]):min(size, before.starts[s.end])]
	}
	at := g.start
	for _, c := range g.changes {
		add(patchfmt.Context, unpadded(span{at, c.OldLine}))
		at = c.OldLine + c.Removed
		add(patchfmt.Removed, unpadded(span{c.OldLine, at}))
		add(patchfmt.Added, c.Text)
	}
	add(patchfmt.Context, unpadded(span{at, g.end}))
	return h
}

func changesOf(before, after string) []linediff.Hunk {
	return linediff.Hunks(before, linediff.Diff(before, after))
}

func writeLines(out *strings.Builder, lines []patchfmt.Line) {
	for _, line := range lines {
		out.WriteByte(byte(line.Op))
		out.WriteString(line.Text)
		if lacksEnding(line.Text) {
			out.WriteString("\n\\ No newline at end of file\n")
		}
	}
}
