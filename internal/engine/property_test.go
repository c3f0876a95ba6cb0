package engine

import (
	"iter"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/measure/seeded"
)

// A past has both versions and writes.
type past struct {
	Known
	ledger
}

func (p past) Versions() iter.Seq[Version] { return p.Known.Versions() }
func (p past) Writes() iter.Seq[Write]     { return p.ledger.Writes() }

func drawLines(t *rapid.T, most int) []string {
	code := rapid.SampledFrom([]string{
		"", "}", "x = 1", "x = 10", "open(door)", "return total", "if gate.shut:", "def north(gate):", "func south() {", "# note", "// ...", "...",
		"total = compute(values, 'all')", "report_failure(reply,", "limit)", `"""`, "import os",
	})
	return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) string {
		line := code.Draw(t, "code")
		if line != "" {
			line = strings.Repeat("\t", rapid.IntRange(0, 2).Draw(t, "depth")) + line
		}
		return line + "\n"
	}), 0, most).Draw(t, "lines")
}

func drawRange(t *rapid.T, size int) (int, int) {
	start := rapid.IntRange(0, size).Draw(t, "start")
	return start, rapid.IntRange(start, size).Draw(t, "end")
}

func drawChanged(t *rapid.T, lines []string) []string {
	start, end := drawRange(t, len(lines))
	return slices.Concat(lines[:start], drawLines(t, 2), lines[end:])
}

// drawEdit draws a change of some of the lines, as it may be misquoted.
func drawEdit(t *rapid.T, lines []string) edit.Edit {
	start, end := drawRange(t, len(lines))
	slip := rapid.SampledFrom([][]string{{}, {}, {"\t", "    "}, {"\t", ""}, {"\n", " \n"}, {"\n\n", "\n"}, {"door", "gate"}, {"\n", `\n`}}).Draw(t, "slip")
	cut := rapid.SampledFrom([]string{"", "\n"}).Draw(t, "cut")
	quote := func(lines []string) string {
		return strings.NewReplacer(slip...).Replace(strings.TrimSuffix(strings.Join(lines, ""), cut))
	}
	return edit.Edit{Old: quote(lines[start:end]), New: quote(drawChanged(t, lines[start:end]))}
}

// Edits are quoted from the present text or from the one before, and others write in between.
func TestARecordedEditIsNeverMadeTwice(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		path := rapid.SampledFrom([]string{"a.py", "a.go", "a.md", "a.yaml"}).Draw(t, "path")
		var history past
		send := func(text string, e edit.Edit) string {
			res, err := Resolve(NewText(path, text), Change{Edit: e}, history)
			if err != nil {
				return text
			}
			after, err := edit.Apply(text, res.Splices)
			if err != nil {
				t.Fatal(err)
			}
			return after
		}
		text, sent := strings.Join(drawLines(t, 10), ""), []edit.Edit{}
		for range rapid.IntRange(1, 4).Draw(t, "edits") {
			lines := slices.Collect(strings.Lines(text))
			history.Known = slices.Insert(history.Known, 0, Version{Text: text, Name: "a read", Seen: true})
			if sent = append(sent, drawEdit(t, lines)); rapid.Bool().Draw(t, "meddled") {
				text = strings.Join(drawChanged(t, lines), "")
			}
			e := rapid.SampledFrom(sent).Draw(t, "edit")
			after := send(text, e)
			if after == text {
				continue
			}
			history = history.record(text, after)
			if twice := send(after, e); twice != after {
				t.Fatalf("%s: %q to %q made %q of %q, and then %q", path, e.Old, e.New, after, text, twice)
			}
			text = after
		}
	})
}
