package eval

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"
	"unicode/utf8"

	"github.com/darn/darn/edit"
)

// These keep a report to about a screen; its JSON and HTML hold the rest.
const (
	listedCases     = 20
	listedFileTypes = 8
)

// A breakdown is a table of a report.
type breakdown struct {
	title string
	names []string
	rows  map[string]Tally
}

func (r *Report) breakdowns() (kinds, rungs, fileTypes breakdown) {
	byRung := func(a, b string) int { return cmp.Or(cmp.Compare(depth(a), depth(b)), cmp.Compare(a, b)) }
	return breakdown{"kind", slices.Sorted(maps.Keys(r.Kinds)), r.Kinds},
		breakdown{"rung", slices.SortedFunc(maps.Keys(r.Rungs), byRung), r.Rungs},
		breakdown{"file type", slices.Sorted(maps.Keys(r.FileTypes)), r.FileTypes}
}

// depth is zero for a peer's own name of a rung.
func depth(name string) (rung edit.Rung) {
	_ = rung.UnmarshalText([]byte(name))
	return rung
}

// columns are the outcomes that a table shows: the rare ones only if they occurred.
func (r *Report) columns() []Outcome {
	return slices.DeleteFunc(outcomes(), func(o Outcome) bool {
		return (o == Unverified || o == Failed) && *r.Total.counter(o) == 0
	})
}

func (o Outcome) words() string { return strings.ReplaceAll(string(o), "_", " ") }

func percent(part, whole int) string {
	// Rounding down never shows 100% while a case is missing.
	return fmt.Sprintf("%.1f%%", float64(1000*part/max(whole, 1))/10)
}

// String returns the report for a terminal: its tables, the cases that are amiss, and the totals.
func (r *Report) String() string {
	var out strings.Builder
	kinds, rungs, fileTypes := r.breakdowns()
	r.writeTable(&out, kinds)
	r.writeTable(&out, rungs)
	if n := len(fileTypes.names); 1 < n && n <= listedFileTypes {
		r.writeTable(&out, fileTypes)
	}
	var amiss []string
	for _, result := range r.amiss() {
		amiss = append(amiss, result.headline())
	}
	writeList(&out, "To look at, with --case ID:", amiss)
	if b := r.Baseline; b != nil {
		writeList(&out, "Worse than the baseline:", describeChanges(b.Worse))
		writeList(&out, "Better than the baseline:", describeChanges(b.Better))
	}
	return out.String() + strings.Join(r.totals(), "\n") + "\n"
}

func (r *Report) writeTable(out *strings.Builder, b breakdown) {
	if len(b.names) == 0 {
		return
	}
	width := len(b.title)
	for _, name := range b.names {
		width = max(width, utf8.RuneCountInString(printable(name)))
	}
	var table strings.Builder
	cells := tabwriter.NewWriter(&table, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintf(cells, "%-*s\tcases\t", width, b.title)
	for _, o := range r.columns() {
		fmt.Fprint(cells, o.words(), "\t")
	}
	fmt.Fprint(cells, "heal rate\t\n")
	for _, name := range b.names {
		t := b.rows[name]
		fmt.Fprintf(cells, "%-*s\t%d\t", width, printable(name), t.Cases)
		for _, o := range r.columns() {
			fmt.Fprint(cells, *t.counter(o), "\t")
		}
		fmt.Fprint(cells, percent(t.Healed, t.Cases), "\t\n")
	}
	_ = cells.Flush() // a strings.Builder never fails
	for line := range strings.Lines(table.String()) {
		out.WriteString(strings.TrimPrefix(line, "  "))
	}
	out.WriteString("\n")
}

func writeList(out *strings.Builder, title string, lines []string) {
	if len(lines) == 0 {
		return
	}
	fmt.Fprintln(out, title)
	for _, line := range lines[:min(len(lines), listedCases)] {
		fmt.Fprintln(out, " ", line)
	}
	if len(lines) > listedCases {
		fmt.Fprintf(out, "  and %d more, which --json and --html list\n", len(lines)-listedCases)
	}
	fmt.Fprintln(out)
}

func describeChanges(changes []Change) (lines []string) {
	for _, c := range changes {
		lines = append(lines, printable(fmt.Sprintf("%s: was %s, is %s", c.ID, c.Was.words(), c.Now.words())))
	}
	return lines
}

// amiss returns the results that deserve a look, the worst first.
func (r *Report) amiss() []Result {
	results := slices.DeleteFunc(slices.Clone(r.Results), func(r Result) bool { return !r.Amiss() })
	slices.SortStableFunc(results, func(a, b Result) int {
		return slices.Index(outcomes(), b.Outcome) - slices.Index(outcomes(), a.Outcome)
	})
	return results
}

// totals returns the figures that no table has, a sentence each, and then the verdict.
func (r *Report) totals() (lines []string) {
	t := r.Total
	say := func(applies bool, format string, args ...any) {
		if applies {
			lines = append(lines, fmt.Sprintf(format, args...))
		}
	}
	say(r.Unfilled > 0, "Cases left out because they name their file only by a git blob: %d.", r.Unfilled)
	say(t.Confirmed > 0, "Heals that the agent's own retry confirms: %d.", t.Confirmed)
	say(t.RefusedRetries > 0, "Refused retry cases that show the target: %d of %d (%s).", t.ShowTarget, t.RefusedRetries, percent(t.ShowTarget, t.RefusedRetries))
	say(r.RefusalBytes.Largest > 0, "Refusals: median %d bytes, largest %d.", r.RefusalBytes.Median, r.RefusalBytes.Largest)
	say(t.BadPairs > 0, "Writes that the pair of heal does not reproduce: %d.", t.BadPairs)
	say(r.PythonCheck != "", "Python files were parsed by %s.", r.PythonCheck)
	if b := r.Baseline; b != nil {
		say(true, "Of %d cases that the baseline has too: %d better, %d worse.", b.Shared, len(b.Better), len(b.Worse))
	}
	var counts []string
	for _, o := range r.columns() {
		counts = append(counts, fmt.Sprintf("%d %s", *t.counter(o), o.words()))
	}
	noun := "cases"
	if t.Cases == 1 {
		noun = "case"
	}
	return append(lines, fmt.Sprintf("%d %s: %s.", t.Cases, noun, strings.Join(counts, ", ")))
}

func (r *Result) headline() string {
	line := r.ID + ": " + r.Outcome.words()
	if how := r.Rung + r.Code; how != "" {
		line += " (" + how + ")"
	}
	if r.Reason != "" {
		line += ": " + r.Reason
	}
	if r.ShowsTarget != nil && !*r.ShowsTarget {
		line += ": no candidate shows the target"
	}
	if r.BadPair != "" {
		line += "; " + r.BadPair
	}
	return printable(line)
}

// A section is a titled part of a result's detail.
type section struct {
	title, text string
	isDiff      bool
}

func (r *Result) sections() []section {
	d := cmp.Or(r.Detail, &Detail{})
	all := []section{
		{"why", printable(d.Why), false},
		{"old", visible(d.Old), false},
		{"new", visible(d.New), false},
		{"patch", visible(d.Patch), true},
		{"forgave", printable(strings.Join(r.Forgave, "; ")), false},
		{"wanted", visibleDiff(d.Wanted), true},
		{"written", visibleDiff(d.Written), true},
		{"answer", printable(d.Refusal), false},
	}
	return slices.DeleteFunc(all, func(s section) bool { return s.text == "" })
}

// String returns the result with its detail, for a terminal.
func (r *Result) String() string {
	var out strings.Builder
	for _, s := range r.sections() {
		fmt.Fprintf(&out, "%s:\n", s.title)
		for line := range strings.SplitSeq(strings.TrimSuffix(s.text, "\n"), "\n") {
			fmt.Fprintln(&out, strings.TrimRight("  "+line, " "))
		}
	}
	return out.String() + r.headline() + "\n"
}

// printable spells out what a terminal would hide or obey, but for tabs and line feeds.
func printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r == '\n' || r == '\t' || unicode.IsPrint(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(fmt.Sprintf("%+q", r), "'"))
		}
	}
	return out.String()
}

// visible is printable, and also shows tabs and trailing spaces.
func visible(text string) string {
	lines := strings.Split(printable(text), "\n")
	for i, line := range lines {
		kept := strings.TrimRight(line, " ")
		lines[i] = strings.ReplaceAll(kept, "\t", "→   ") + strings.Repeat("·", len(line)-len(kept))
	}
	return strings.Join(lines, "\n")
}

// visibleDiff does not take the mark of an empty context line for a trailing space.
func visibleDiff(diff string) string {
	var out strings.Builder
	for line := range strings.Lines(diff) {
		out.WriteString(line[:1] + visible(line[1:]))
	}
	return out.String()
}
