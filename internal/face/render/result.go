package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/txn"
	"github.com/darn/darn/workspace"
)

// Failure shows the result of a request that failed. It starts with a code.
func Failure(res *workspace.Result) string {
	text := Refusals(res.Refusals)
	if res.Status == workspace.StatusRolledBack {
		text += "rolled_back: the files are as they were\n"
	}
	return text + reviewNotes(res) + warnings(res.Warnings)
}

// Result shows a write with its diffs, for a person.
func Result(res *workspace.Result) string {
	return result(res, func(f workspace.FileResult) string {
		if f.DiffClipped {
			return fileLine(f) + terminated(f.Diff) + "[the rest of the diff is not shown]\n"
		}
		return fileLine(f) + f.Diff
	})
}

// briefDiffBytes is for all the diffs of a brief result: enough to check a heal.
const briefDiffBytes = 8000

// Brief shows a write to a model: the start of each file's new hash, and a diff only where
// the model cannot know the outcome from what it sent.
func Brief(res *workspace.Result) string {
	room := briefDiffBytes
	return result(res, func(f workspace.FileResult) string {
		text := strings.TrimSuffix(fileLine(f), "\n")
		if f.SHA256 != "" {
			text += fmt.Sprintf(", sha256 %.12s", f.SHA256)
		}
		text += "\n"
		healed := slices.ContainsFunc(f.Edits, func(p txn.Placed) bool { return p.Rung > edit.Exact && !p.AlreadyApplied })
		if at := strings.Index(f.Diff, "\n@@"); at >= 0 && room > 0 && (healed || res.Status == workspace.StatusWouldApply) {
			diff := f.Diff[at+1:]
			if f.Replacements > 0 {
				diff = changedLines(diff)
			}
			diff = Clip(diff, room)
			text, room = text+diff, room-len(diff)
		}
		return text
	})
}

// changedLines leaves the context out of a diff's hunks, and numbers the lines that go.
func changedLines(hunks string) string {
	var out strings.Builder
	n := 0
	for line := range strings.Lines(hunks) {
		switch line[0] {
		case '@':
			_, _ = fmt.Sscanf(line, "@@ -%d", &n) // the header is darn's own
			continue
		case '+':
			out.WriteString(line)
			continue
		case '-':
			fmt.Fprintf(&out, "%d%s", n, line)
		}
		n++
	}
	return out.String()
}

func result(res *workspace.Result, file func(workspace.FileResult) string) string {
	var out strings.Builder
	out.WriteString(string(res.Status))
	switch {
	case res.Status == workspace.StatusAlreadyApplied:
		out.WriteString(": nothing to write")
	case res.Txn != "":
		out.WriteString(": transaction " + res.Txn)
	}
	if res.Reverts != "" && res.Status != workspace.StatusAlreadyApplied {
		out.WriteString(", which reverts " + res.Reverts)
	}
	if res.IdempotentReplay {
		out.WriteString(" (the recorded result of an earlier request)")
	}
	// Warnings come first, where clipping a long result cannot lose them.
	out.WriteString("\n" + warnings(res.Warnings) + reviewNotes(res))
	for _, f := range res.Files {
		out.WriteString(file(f))
	}
	return out.String()
}

// maxRanges is how many changed ranges, and how many forgiven things, a line lists.
const maxRanges = 8

func fileLine(f workspace.FileResult) string {
	parts := []string{string(f.Action)}
	if f.From != "" {
		parts[0] += " from " + oneLine(f.From)
	}
	if f.Replacements > 0 {
		parts = append(parts, fmt.Sprint(f.Replacements, " replaced"))
	}
	if f.Derived {
		parts = append(parts, "derived")
	}
	if f.Mode != "" {
		parts = append(parts, "mode "+f.Mode)
	}
	if f.Additions+f.Removals > 0 {
		parts[0] += fmt.Sprintf(" +%d -%d", f.Additions, f.Removals)
	}
	if f.Action == workspace.ActionModified && len(f.ChangedRanges) > 0 {
		var ranges []string
		for _, r := range f.ChangedRanges[:min(len(f.ChangedRanges), maxRanges)] {
			_, numbers, _ := strings.Cut(lineRange(r[0], r[1]), " ")
			ranges = append(ranges, numbers)
		}
		if len(f.ChangedRanges) > maxRanges {
			ranges = append(ranges, "...")
		}
		parts[0] += " at " + strings.Join(ranges, ",")
	}
	return oneLine(f.Path) + ": " + strings.Join(append(parts, placements(f.Edits)...), ", ") + "\n"
}

// placements says what is notable about where edits went: a heal, or a change that was already there.
func placements(placed []txn.Placed) (notes []string) {
	var rung edit.Rung
	var forgave []string
	for _, p := range placed {
		if p.AlreadyApplied {
			if len(notes) < maxRanges {
				notes = append(notes, "already at "+lineRange(p.StartLine, p.EndLine))
			}
			continue
		}
		rung = max(rung, p.Rung)
		for _, what := range p.Forgave {
			if len(forgave) < maxRanges && !slices.Contains(forgave, what) {
				forgave = append(forgave, what)
			}
		}
	}
	if rung > edit.Exact {
		notes = append(notes, "healed on "+onRung(rung, forgave))
	}
	return notes
}

// onRung returns "rung indent (one tab deeper)".
func onRung(rung edit.Rung, forgave []string) string {
	if len(forgave) == 0 {
		return "rung " + rung.String()
	}
	return fmt.Sprintf("rung %s (%s)", rung, strings.Join(forgave, "; "))
}

func warnings(all []string) string {
	var out strings.Builder
	for _, warning := range all {
		out.WriteString("warning: " + terminated(warning))
	}
	return out.String()
}
