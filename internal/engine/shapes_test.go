package engine

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/darn/darn/edit"
)

// scraps are lines that open and close blocks, strings and comments in no order.
type scraps struct{ *rand.Rand }

func (s scraps) oneOf(all ...string) string { return all[s.IntN(len(all))] }

func (s scraps) lines(most int) string {
	lines := make([]string, 1+s.IntN(most))
	for i := range lines {
		lines[i] = s.oneOf("", "", "  ", "    ", "\t", "\t\t", " ") + s.oneOf("", "", "dock(a, b)", "if (tide) {", "}", "});", "x = 1;", "depth: 1", "- buoy", "berths:",
			"def moor():", "# steps:", "/*", " * note", "*/", `"""`, "`", `"open`, "last,", ".then()", "...", "<ul>", "</ul>", "else:", "|| calm", "[port]", "```", "#if DEEP")
	}
	return strings.Join(lines, "\n")
}

// An edit may start and stop anywhere. Whatever it cuts, an exact one changes its text as it was sent or in depth alone, or says why not.
func TestAnExactEditOfAnyShapeWritesItsOwnTokens(t *testing.T) {
	s, written := scraps{rand.New(rand.NewPCG(11, 0))}, 0
	for range 20_000 {
		path, text := s.oneOf("a.go", "a.py", "a.ts", "a.yaml", "a.md", "a.rb", "a.svelte", "Makefile"), s.lines(8)+"\n"
		start := s.IntN(len(text))
		old := text[start:min(len(text), start+1+s.IntN(30))]
		e := edit.Edit{Old: old, New: s.oneOf("", old, old+"\n", "\n\n") + s.oneOf("", s.lines(3)) + s.oneOf("", old, "\n"+old)}
		res, err := Resolve(NewText(path, text), Change{Edit: e}, nil)
		if err != nil || res.AlreadyApplied || len(res.Warnings) > 0 {
			continue
		}
		written++
		got, err := edit.Apply(text, res.Splices)
		want := strings.Replace(text, e.Old, e.New, 1)
		if res.Matches[0].Rung != edit.Exact {
			got, want = strings.Join(strings.Fields(got), " "), strings.Join(strings.Fields(want), " ")
		}
		if err != nil || got != want {
			t.Fatalf("%s: %q to %q in %q: got %q, %v", path, e.Old, e.New, text, got, err)
		}
	}
	if written < 10_000 {
		t.Errorf("only %d were written", written)
	}
}
