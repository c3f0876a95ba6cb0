package strict

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/darn/darn/internal/engine/hunks"
	"github.com/darn/darn/internal/text/linediff"
	"github.com/darn/darn/patchfmt"
)

// writeGit writes the effect as git diff prints it.
func writeGit(out *strings.Builder, e Effect) error {
	to := cmp.Or(e.To, e.Path)
	oldName, newName := quotePath("a/"+e.Path), quotePath("b/"+to)
	fmt.Fprintf(out, "diff --git %s %s\n", oldName, newName)
	oldID, newID := hunks.BlobID([]byte(e.Before)), hunks.BlobID([]byte(e.After))
	switch {
	case e.Action == patchfmt.Add:
		fmt.Fprintf(out, "new file mode %s\n", e.NewMode)
		oldName, oldID = "/dev/null", strings.Repeat("0", len(oldID))
	case e.Action == patchfmt.Delete:
		fmt.Fprintf(out, "deleted file mode %s\n", e.OldMode)
		newName, newID = "/dev/null", strings.Repeat("0", len(newID))
	case e.OldMode != e.NewMode:
		fmt.Fprintf(out, "old mode %s\nnew mode %s\n", e.OldMode, e.NewMode)
	}
	if e.Action == patchfmt.Move {
		fmt.Fprintf(out, "rename from %s\nrename to %s\n", quotePath(e.Path), quotePath(to))
	}
	if oldID != newID {
		fmt.Fprintf(out, "index %.12s..%.12s\n", oldID, newID)
	}
	if e.Before == e.After {
		return nil
	}
	if strings.Contains(e.Before, "\x00") || strings.Contains(e.After, "\x00") {
		return inexpressible("git takes the file for binary")
	}
	fmt.Fprintf(out, "--- %s\n+++ %s\n", endName(oldName), endName(newName))
	out.WriteString(gitHunks(e.Before, e.After))
	return nil
}

func gitHunks(before, after string) string {
	// For git a carriage return ends no line, so it is hidden as a byte that no text has.
	before, after = strings.ReplaceAll(before, "\r", "\x00"), strings.ReplaceAll(after, "\r", "\x00")
	t := newText(before)
	var out strings.Builder
	for _, g := range groupChanges(t, changesOf(before, after), func(span, linediff.Hunk) bool { return true }) {
		h := g.hunk(t)
		fmt.Fprintf(&out, "@@ -%s +%s @@\n",
			gitRange(h.OldLine, len(h.Lines)-h.Count(patchfmt.Added)), gitRange(h.NewLine, len(h.Lines)-h.Count(patchfmt.Removed)))
		writeLines(&out, h.Lines)
	}
	return strings.ReplaceAll(out.String(), "\x00", "\r")
}

func gitRange(start, count int) string {
	if count == 0 {
		start--
	}
	return fmt.Sprintf("%d,%d", start, count)
}

// endName ends a name that has a space with a tab, which tells it from a timestamp.
func endName(name string) string {
	if strings.Contains(name, " ") {
		return name + "\t"
	}
	return name
}

// quotePath quotes a name as git does, if it has a byte that a header cannot hold.
func quotePath(name string) string {
	var quoted strings.Builder
	for _, b := range []byte(name) {
		if b < ' ' || b == '"' || b == '\\' || b > '~' {
			fmt.Fprintf(&quoted, `\%03o`, b)
		} else {
			quoted.WriteByte(b)
		}
	}
	if quoted.Len() == len(name) {
		return name
	}
	return `"` + quoted.String() + `"`
}
