package render

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/darn/darn/workspace"
)

// Checkpoint shows what a checkpoint recorded, a line a file.
func Checkpoint(res *workspace.CheckpointResult) string {
	var out strings.Builder
	switch {
	case res.Baseline:
		out.WriteString("ok: baseline set; the next checkpoint records what changes from here\n")
	case res.Txn == "":
		out.WriteString("ok: nothing to record\n")
	default:
		fmt.Fprintf(&out, "applied: transaction %s, by %s\n", res.Txn, author(res.Author, "", res.Session))
	}
	if len(res.ByGit) > 0 {
		fmt.Fprintf(&out, "git changed %s, which is nobody's edit\n", counted(len(res.ByGit), "file"))
	}
	out.WriteString(warnings(res.Warnings))
	for _, f := range res.Files {
		out.WriteString(fileLine(f))
	}
	return Inert(out.String())
}

// author names who made an entry.
func author(who, harness, session string) string {
	switch who {
	case "unknown":
		return "an unknown author"
	case "owner":
		return "the owner"
	case "git":
		return who
	}
	return oneLine(strings.TrimSpace(harness + " session " + session))
}

// Diff shows a net change, or that of each turn if it has them.
func Diff(res *workspace.DiffResult) string {
	var out strings.Builder
	out.WriteString(Inert(diffTitle(res)+": "+diffSummary(res)) + "\n" + Inert(warnings(res.Warnings)))
	if res.Turns == nil {
		out.WriteString(diffs(res.Files))
	}
	for _, turn := range res.Turns {
		out.WriteString("\n" + Inert(turnTitle(turn)+": "+diffSummary(turn)) + "\n" + diffs(turn.Files))
	}
	return out.String()
}

func diffTitle(res *workspace.DiffResult) string {
	if res.Session == "" {
		return "all authors"
	}
	return author("", res.Harness, res.Session)
}

func turnTitle(turn *workspace.DiffResult) string {
	return turn.Time.Local().Format("2006-01-02 15:04:05") + ", " + author(turn.Author, turn.Harness, turn.Session)
}

func diffSummary(res *workspace.DiffResult) string {
	paths := map[string]bool{}
	for _, f := range res.Files {
		paths[f.Path] = true
	}
	text := fmt.Sprintf("%s, +%d -%d", counted(len(paths), "file"), res.Additions, res.Removals)
	if len(res.Txns) == 1 {
		return text + ", in transaction " + res.Txns[0]
	}
	return text + ", in " + counted(len(res.Txns), "transaction")
}

func diffs(files []workspace.FileResult) string {
	var out strings.Builder
	for _, f := range files {
		if out.WriteString(Inert(fileLine(f)) + f.Diff); f.DiffClipped {
			out.WriteString("\n[the rest of the diff is not shown]\n")
		}
		if note := noLines(f); note != "" {
			out.WriteString("(" + note + ")\n")
		}
	}
	return out.String()
}

// noLines says why a file whose content changed has no diff.
func noLines(f workspace.FileResult) string {
	if f.Diff != "" || f.SHA256 == f.BaseSHA256 {
		return ""
	}
	return "no line of text to show: the file is empty or binary, or only its encoding changes"
}

// Stats shows the totals as a table, a row for each harness.
func Stats(res *workspace.StatsResult) string {
	if res.Seen == 0 {
		return "no edits seen\n" + warnings(res.Warnings)
	}
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, row := range statsRows(res, "all") {
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	_ = table.Flush() // a Builder takes all
	if kinds := healedKinds(res.Totals); kinds != "" {
		out.WriteString("healed by kind: " + kinds + "\n")
	}
	return Inert(out.String() + warnings(res.Warnings))
}

func statsRows(res *workspace.StatsResult, all string) [][]string {
	row := func(name string, t workspace.Totals) []string {
		return append([]string{oneLine(name)}, strings.Fields(fmt.Sprint(t.Seen, t.Exact, t.Healed, t.AlreadyApplied, t.Stopped, t.Refused))...)
	}
	rows := [][]string{{"harness", "seen", "exact", "healed", "already applied", "stopped", "refused"}}
	for _, name := range slices.Sorted(maps.Keys(res.ByHarness)) {
		rows = append(rows, row(name, *res.ByHarness[name]))
	}
	return append(rows, row(all, res.Totals))
}

func healedKinds(t workspace.Totals) string {
	var kinds []string
	for _, kind := range slices.Sorted(maps.Keys(t.HealedByKind)) {
		kinds = append(kinds, fmt.Sprint(kind, " ", t.HealedByKind[kind]))
	}
	return strings.Join(kinds, ", ")
}
