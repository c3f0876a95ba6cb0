package linediff

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/measure/seeded"
)

func TestDiffTurnsOneTextIntoTheOther(t *testing.T) {
	text := rapid.StringOf(rapid.RuneFrom([]rune("ab\n\n\r")))
	seeded.Check(t, func(t *rapid.T) {
		a, b := text.Draw(t, "a"), text.Draw(t, "b")
		splices := Diff(a, b)
		if got, err := edit.Apply(a, splices); got != b {
			t.Fatalf("got %q, %v", got, err)
		}
		for i, s := range splices {
			if !startsLine(a, s.Start) || (s.End < len(a) && !startsLine(a, s.End)) || (i > 0 && splices[i-1].End == s.Start) {
				t.Fatalf("%+v is not whole lines, apart from the rest", s)
			}
		}
	})
}

func lines(count int, line func(int) string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(line(i) + "\n")
	}
	return text.String()
}

func TestLongTextsKeepShortDifferences(t *testing.T) {
	const count = 200_000
	for name, c := range map[string]struct {
		line  func(int) string
		every int
	}{
		"distinct lines":      {func(i int) string { return fmt.Sprint("line ", i) }, 100},
		"identical lines":     {func(int) string { return "same" }, count / 4},
		"identical, and many": {func(int) string { return "same" }, 100},
	} {
		a := lines(count, c.line)
		b := lines(count, func(i int) string {
			if i%c.every == 1 {
				return "changed"
			}
			return c.line(i)
		})
		splices := Diff(a, b)
		added := 0
		for _, h := range Hunks(a, splices) {
			added += h.Added
		}
		if got, _ := edit.Apply(a, splices); got != b || added != count/c.every {
			t.Errorf("%s: %d lines added, want %d", name, added, count/c.every)
		}
	}
}

func TestGitAppliesTheUnifiedForm(t *testing.T) {
	dir := t.TempDir()
	text := rapid.StringOf(rapid.RuneFrom([]rune("abc\n\n")))
	middle := lines(9, func(i int) string { return fmt.Sprint(i) })
	seeded.Check(t, func(t *rapid.T) {
		a, b := text.Draw(t, "a")+middle+text.Draw(t, "a's end"), text.Draw(t, "b")+middle+text.Draw(t, "b's end")
		diff, _ := Unified(a, Hunks(a, Diff(a, b)), 1<<20)
		if err := os.WriteFile(filepath.Join(dir, "f"), []byte(a), 0o644); err != nil {
			t.Fatal(err)
		}
		git := exec.Command("git", "apply", "--allow-empty", "--whitespace=nowarn")
		git.Dir, git.Stdin = dir, strings.NewReader("--- a/f\n+++ b/f\n"+diff)
		out, _ := git.CombinedOutput()
		if got, _ := os.ReadFile(filepath.Join(dir, "f")); string(got) != b {
			t.Fatalf("%s\n%s", diff, out)
		}
	})
}
