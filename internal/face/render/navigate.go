package render

import (
	"fmt"
	"strings"

	"github.com/darn/darn/lsp"
	"github.com/darn/darn/workspace"
)

// Locations shows one place a line, with its source.
func Locations(res *workspace.LocationsResult) string {
	if len(res.Locations) == 0 {
		return "no references\n"
	}
	var out strings.Builder
	for _, l := range res.Locations {
		out.WriteString(position(l) + sourceLine(": ", l) + "\n")
	}
	return out.String() + beyondLimit(res.Omitted)
}

// Hover shows the place that was asked about, then the description.
func Hover(res *workspace.HoverResult) string {
	return position(res.Location) + sourceLine(": ", res.Location) + "\n" + terminated(res.Text)
}

// Sym shows one declaration a line.
func Sym(res *workspace.SymResult) string {
	if len(res.Symbols) == 0 {
		return "no symbols\n"
	}
	var out strings.Builder
	for _, s := range res.Symbols {
		fmt.Fprintf(&out, "%s: %s %s%s\n", position(s.Location), s.Kind, oneLine(s.Name), sourceLine(": ", s.Location))
	}
	return out.String() + beyondLimit(res.Omitted)
}

// Diag shows each diagnostic above its source line.
func Diag(res *workspace.DiagResult) string {
	text := diagnostics(res.Diagnostics) + beyondLimit(res.Omitted)
	if text == "" {
		text = "no diagnostics in " + counted(res.Checked, "file") + "\n"
	}
	for _, warning := range res.Warnings {
		text += "warning: " + oneLine(warning) + "\n"
	}
	return text
}

// Introduced shows what follows the result of a write, which is nothing if no server was asked.
func Introduced(res *workspace.DiagResult) string {
	var text string
	if n := len(res.Diagnostics) + res.Omitted; n > 0 {
		text = "This change introduced " + counted(n, "diagnostic") + ":\n" + diagnostics(res.Diagnostics) + beyondLimit(res.Omitted)
	} else if res.Checked > 0 && len(res.Warnings) == 0 {
		text = "no new diagnostics\n"
	}
	for _, warning := range res.Warnings {
		text += "warning: " + oneLine(warning) + "\n"
	}
	return text
}

func diagnostics(all []lsp.Diagnostic) string {
	var out strings.Builder
	for _, d := range all {
		fmt.Fprintf(&out, "%s: %s: %s (%s)%s\n", position(d.Location), d.Severity, oneLine(d.Message),
			oneLine(strings.TrimSpace(d.Server+" "+d.Code)), sourceLine("\n    ", d.Location))
	}
	return out.String()
}

func position(l lsp.Location) string {
	return fmt.Sprintf("%s:%d:%d", oneLine(l.Path), l.Line, l.Column)
}

func sourceLine(lead string, l lsp.Location) string {
	if text := strings.TrimSpace(l.Text); text != "" {
		return lead + text
	}
	return ""
}

func beyondLimit(omitted int) string {
	if omitted == 0 {
		return ""
	}
	return fmt.Sprintf("[%d more not shown]\n", omitted)
}
