package strict

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/darn/darn/internal/measure/seeded"
	"github.com/darn/darn/patchfmt"
)

func written(t *rapid.T, format patchfmt.Format, before, after string) []patchfmt.Hunk {
	t.Helper()
	text, err := Write(format, []Effect{{Action: patchfmt.Update, Path: "f.py", Before: before, After: after}})
	if err != nil {
		t.Fatal(err)
	}
	patch, err := patchfmt.Parse(text, "f.py")
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return patch.Files[0].Hunks
}

// repetitive draws a text of few distinct lines, in which most context is ambiguous.
func repetitive(t *rapid.T, label string) string {
	line := rapid.SampledFrom([]string{"a\n", "a\n", "b\n", "  b\n", "\n", "=======\n", "@@\n", "```\n", "a b\n"})
	return strings.Join(rapid.SliceOfN(line, 1, 30).Draw(t, label), "")
}

func TestAWrittenPatchGivesItsResult(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		before := repetitive(t, "head") + repetitive(t, "tail")
		lines := strings.SplitAfter(before, "\n")
		for range rapid.IntRange(1, 3).Draw(t, "changes") {
			at := rapid.IntRange(0, len(lines)-1).Draw(t, "at")
			lines[at] = rapid.SampledFrom([]string{"", "new\n", lines[at] + "a\n"}).Draw(t, "line")
		}
		after := strings.Join(lines, "")
		if after == before || after == "" {
			t.Skip()
		}
		if got, failed := AsCodex(before, written(t, patchfmt.V4A, before, after)); got != after {
			t.Fatalf("V4A: hunk %d: got %q, want %q", failed, got, after)
		}
		for _, format := range []patchfmt.Format{patchfmt.SearchReplace, patchfmt.FencedPair} {
			got := before
			for _, h := range written(t, format, before, after) {
				got = strings.Replace(got, h.Old(), h.New(), 1)
			}
			if got != after {
				t.Fatalf("%s: got %q, want %q", format, got, after)
			}
		}
	})
}
