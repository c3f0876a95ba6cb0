package render

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/darn/darn/workspace"
)

// reviewNotes shows what approval and gates add to a result. The errors that a
// change introduced are its refusals, and are shown with those.
func reviewNotes(res *workspace.Result) string {
	var out strings.Builder
	switch {
	case res.Approved:
		out.WriteString("approved by the user\n")
	case res.Status == workspace.StatusWouldApply:
		out.WriteString(asks("needs approval", res.Asks))
	}
	for _, g := range res.Gates {
		if g.Status == workspace.GatePending && res.Status != workspace.StatusWouldApply {
			continue
		}
		fmt.Fprintf(&out, "gate %s: %s", oneLine(g.Name), g.Status)
		if g.Preexisting > 0 {
			fmt.Fprintf(&out, " (not counting %s from before the change)", counted(g.Preexisting, "error"))
		}
		out.WriteString("\n")
		if res.Status != workspace.StatusApplied {
			continue // a rollback brings the resolved errors back
		}
		for _, e := range g.Resolved {
			place := e.Path
			if e.Line > 0 {
				place += ":" + strconv.Itoa(e.Line)
			}
			fmt.Fprintf(&out, "  resolved: %s\n", oneLine(strings.TrimPrefix(place+": "+e.Message, ": ")))
		}
	}
	return out.String()
}

// maxAsks is how many files are listed as needing approval; the diffs name them all.
const maxAsks = 20

func asks(label string, all []workspace.Ask) string {
	var out strings.Builder
	for _, ask := range all[:min(len(all), maxAsks)] {
		fmt.Fprintf(&out, "%s: %s (%s)\n", label, oneLine(ask.Path), oneLine(ask.Reason))
	}
	if len(all) > maxAsks {
		fmt.Fprintf(&out, "%s: %s\n", label, counted(len(all)-maxAsks, "more file"))
	}
	return out.String()
}

// Question shows what a person is asked to approve, made inert. The intent is
// quoted on one line, so that it cannot pass for darn's own words or for a diff.
func Question(q workspace.Question) string {
	var out strings.Builder
	if q.Config != nil {
		fmt.Fprintf(&out, "%s:\n\n", oneLine(q.Config.Name))
		for line := range strings.Lines(q.Config.Text) {
			out.WriteString("    " + terminated(line))
		}
		out.WriteString("\nOnce you trust it, darn runs these with your rights:\n" + steps(q.Config.Steps))
		return Inert(out.String())
	}
	fmt.Fprintf(&out, "darn %s would change %s.\n", q.Verb, counted(len(q.Files), "file"))
	if q.Intent != "" {
		fmt.Fprintf(&out, "intent, in the caller's words: %s\n", quotedIntent(q.Intent))
	}
	out.WriteString(asks("needs your approval", q.Asks) + "\n")
	for _, f := range q.Files {
		out.WriteString(fileLine(f) + f.Diff)
		if f.Diff == "" && f.SHA256 != "" && f.SHA256 != f.BaseSHA256 {
			out.WriteString("(no line of text to show: the file is empty or binary, or only its encoding changes)\n")
		}
	}
	return Inert(out.String())
}

func quotedIntent(intent string) string {
	const maxIntent = 300 // a few lines, so that it cannot push the diff off the screen
	if len(intent) > maxIntent {
		return strconv.Quote(strings.ToValidUTF8(intent[:maxIntent], "")) + "..."
	}
	return strconv.Quote(intent)
}

// Trust shows whether the configuration is trusted.
func Trust(res *workspace.TrustResult) string { return res.Message + "\n" }

// Policy shows the policy in force, one source after another.
func Policy(res *workspace.PolicyResult) string {
	var out strings.Builder
	out.WriteString(Refusals(res.Errors))
	for _, s := range res.Sources {
		out.WriteString(oneLine(s.Name) + ":")
		if s.Untrusted {
			out.WriteString(" not trusted, so a write that sets off one of its commands is refused (see `darn trust`)")
		}
		out.WriteString("\n")
		if s.ReadOnly {
			out.WriteString("  read-only\n")
		}
		for _, list := range []struct {
			name  string
			globs []string
		}{{"deny", s.Deny}, {"deny writing", s.DenyWrite}, {"ask", s.Ask}, {"allow", s.Allow}, {"write only", s.AllowWrite}} {
			if list.globs != nil {
				fmt.Fprintf(&out, "  %s: %s\n", list.name, words(list.globs))
			}
		}
		out.WriteString(steps(s.Steps))
	}
	if len(res.Sources)+len(res.Errors) == 0 {
		out.WriteString("no configuration: files inside the root may be read and written\n")
	}
	out.WriteString("by default:\n  ask: files that make a harness run commands, such as .mcp.json\n  never written: darn's own configuration\n")
	return Inert(out.String())
}

func steps(all []workspace.PolicyStep) string {
	var out strings.Builder
	for _, step := range all {
		fmt.Fprintf(&out, "  %s %s", step.Kind, oneLine(step.Name))
		if len(step.Paths) > 0 {
			out.WriteString(" for " + words(step.Paths))
		}
		if len(step.Run) > 0 {
			out.WriteString(": " + words(step.Run))
		}
		out.WriteString("\n")
	}
	return out.String()
}

// words joins a list with spaces, and quotes each item that would be misread.
func words(list []string) string {
	if len(list) == 0 {
		return "(nothing)"
	}
	spelled := make([]string, len(list))
	for i, word := range list {
		if spelled[i] = strconv.Quote(word); word != "" && !strings.ContainsAny(spelled[i], ` \`) {
			spelled[i] = word
		}
	}
	return strings.Join(spelled, " ")
}
