package render

import (
	"fmt"
	"strings"

	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/workspace"
)

// Outline shows a symbol a line, indented under the one that encloses it.
func Outline(res *workspace.OutlineResult) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s: %s, %s\n%s", oneLine(res.Path), counted(res.TotalLines, "line"), counted(len(res.Symbols), "symbol"), warnings(res.Warnings))
	for _, s := range res.Symbols {
		fmt.Fprintf(&out, "%s%d", strings.Repeat("  ", s.Depth), s.StartLine)
		if s.EndLine > s.StartLine {
			fmt.Fprintf(&out, "-%d", s.EndLine)
		}
		if fmt.Fprintf(&out, " %s%s", kindWord(s.Kind), oneLine(s.Label)); s.Summary != "" {
			out.WriteString(": " + oneLine(s.Summary))
		}
		out.WriteString("\n")
	}
	if res.NextOffset > 0 {
		fmt.Fprintf(&out, "[more: outline with offset %d]\n", res.NextOffset)
	}
	return out.String()
}

// kindWord leaves out the kinds that fill most of an outline, and those that the label tells.
func kindWord(kind string) string {
	switch kind {
	case "function", "method", "key", "item", "heading", "impl":
		return ""
	}
	return kind + " "
}

// AddedAnchor shows the new id and the place that it holds.
func AddedAnchor(res *workspace.AnchorResult) string {
	return anchorLine(res.Anchor, res.Symbol) + "\n"
}

// Anchor shows where a block is, what became of it, and its numbered lines.
func Anchor(res *workspace.AnchorResult) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s, %s\n", anchorLine(res.Anchor, res.Symbol), res.State)
	last := res.StartLine
	for n, line := range textfile.Lines(res.Text + "\n") {
		last = res.StartLine + n - 1
		fmt.Fprintf(&out, "%d\t%s", last, line)
	}
	if res.Clipped {
		fmt.Fprintf(&out, "[more: read with offset %d]\n", last)
	}
	return out.String()
}

// Anchors shows an anchor a line.
func Anchors(res *workspace.ListAnchorsResult) string {
	if len(res.Anchors) == 0 {
		return "no anchors\n"
	}
	var out strings.Builder
	for _, a := range res.Anchors {
		fmt.Fprintf(&out, "%s, %s", anchorLine(a.Anchor, ""), a.State)
		if a.Code != "" {
			fmt.Fprintf(&out, " (%s: %s)", a.Code, oneLine(a.Message))
		}
		out.WriteString("\n")
	}
	return out.String()
}

// RemovedAnchor names the anchor that is gone.
func RemovedAnchor(res *workspace.RemoveAnchorResult) string {
	return "removed anchor " + res.ID + "\n"
}

func anchorLine(a workspace.Anchor, symbol string) string {
	line := "anchor " + a.ID
	if a.Label != "" {
		line += fmt.Sprintf(" %q", a.Label)
	}
	if line += ": " + oneLine(a.Path); a.From != "" {
		line += " (was " + oneLine(a.From) + ")"
	}
	if a.StartLine > 0 {
		line += ", " + lineRange(a.StartLine, a.EndLine)
	}
	if symbol != "" {
		line += ", in " + oneLine(symbol)
	}
	return line
}
