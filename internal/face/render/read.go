package render

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/workspace"
)

// Read shows a page: a heading with the hash, each line after its number and a
// tab, and where to go on.
func Read(res *workspace.ReadResult) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s: %s, ", oneLine(res.Path), counted(res.TotalLines, "line"))
	if res.Encoding != textfile.UTF8 {
		out.WriteString(res.Encoding + ", ")
	}
	if name, ok := map[string]string{"\r\n": "CRLF, ", "\r": "CR, "}[textfile.Ending(res.Text)]; ok {
		out.WriteString(name)
	}
	fmt.Fprintf(&out, "sha256 %s\n%s", res.SHA256, warnings(res.Warnings))
	if res.Diff != nil && *res.Diff == "" {
		out.WriteString("unchanged\n")
	} else if res.Diff != nil {
		out.WriteString(*res.Diff)
	}
	for _, s := range res.Sections {
		if s.Cell > 0 {
			// Its lines have no numbers, which would be taken for the file's.
			fmt.Fprintf(&out, "[%s, %s]\n%s", oneLine(s.Symbol), oneLine(s.CellType), textfile.ToLF(s.Text))
			continue
		}
		if s.Symbol != "" {
			fmt.Fprintf(&out, "[%s]\n", s.Symbol)
		}
		for n, line := range textfile.Lines(s.Text) {
			out.WriteString(strconv.Itoa(s.StartLine+n-1) + "\t" + textfile.TrimEnding(line) + "\n")
		}
	}
	switch {
	case res.NextColumn > 0:
		fmt.Fprintf(&out, "[the line goes on: read with offset %d and column %d]\n", res.NextOffset, res.NextColumn)
	case res.NextCell > 0:
		fmt.Fprintf(&out, "[more: read with cells and offset %d]\n", res.NextCell)
	case res.NextOffset > 0:
		fmt.Fprintf(&out, "[more: read with offset %d]\n", res.NextOffset)
	}
	return out.String()
}

// ReadMany shows each file's page, and then why the others could not be read.
func ReadMany(res *workspace.ReadManyResult) string {
	var out strings.Builder
	for _, page := range res.Files {
		out.WriteString(Read(page))
	}
	return out.String() + Refusals(res.Refusals)
}

// Find shows each place, numbered as occurrence counts them.
func Find(res *workspace.FindResult) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s: %s\n%s", oneLine(res.Path), counted(len(res.Matches), "place"), warnings(res.Warnings))
	for i, m := range res.Matches {
		fmt.Fprintf(&out, "%d. %s", i+1, lineRange(m.StartLine, m.EndLine))
		if m.Symbol != "" {
			out.WriteString(", in " + oneLine(m.Symbol))
		}
		out.WriteString(", " + onRung(m.Rung, m.Forgave))
		if m.Clipped {
			out.WriteString(" (in part)")
		}
		out.WriteString("\n")
		if m.Text != "" {
			out.WriteString(fenced(m.Text))
		}
	}
	return out.String()
}

// Heal shows the corrected pair, or that there is nothing to correct.
func Heal(res *workspace.HealResult) string {
	notes := strings.Join(append([]string{oneLine(res.Path)}, placements(res.Edits)...), ", ")
	if res.Pair == nil {
		return fmt.Sprintf("%s: %s. Do not send the edit again.\n%s", res.Status, notes, warnings(res.Warnings))
	}
	return fmt.Sprintf("%s: %s. Nothing was written; an exact editor accepts this pair:\n%s%s",
		res.Status, notes, Pair(*res.Pair), warnings(res.Warnings))
}
