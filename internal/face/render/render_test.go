package render

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/darn/darn/edit"
)

func TestInertSpellsOutWhatSteersATerminal(t *testing.T) {
	got := Inert("é\t\x1b]0;title\a\rover\u202ewrite\u009b\xff\r\n")
	if want := "é\t" + `\x1b]0;title\x07\x0dover\u202ewrite\u009b\xff` + "\r\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestColorKeepsToDiffs(t *testing.T) {
	got := Color("- a list\n@@ -1 +1 @@\n same\n-old\n+new\nb.go: modified\n--- a/b.go\n")
	want := "- a list\n" + cyan + "@@ -1 +1 @@" + reset + "\n same\n" + red + "-old" + reset + "\n" + green + "+new" + reset + "\nb.go: modified\n--- a/b.go\n"
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRefusal(t *testing.T) {
	got := Refusal(&edit.Refusal{
		Code: edit.NoMatch, Path: "a.md", Message: "old_string fits nowhere", Next: "Copy the text.",
		Candidates: []edit.Candidate{{StartLine: 3, EndLine: 4, Symbol: "Usage", Text: "```sh\nrun"}},
		Difference: "-walk\n+run",
	})
	want := "no_match: a.md: old_string fits nowhere\nCandidate 1, lines 3-4, in Usage\n````\n```sh\nrun\n````\n" +
		differenceHeading + "-walk\n+run\nNext: Copy the text.\n"
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestRefusalsStayWithinTheirBudget(t *testing.T) {
	long := strings.Repeat("é", 50_000)
	r := &edit.Refusal{Code: edit.NoMatch, Message: long, Next: long, Difference: long, Suggestion: &edit.Pair{Old: long}}
	for line := range 5 {
		r.Candidates = append(r.Candidates, edit.Candidate{StartLine: line + 1, Text: long})
	}
	one := Refusal(r)
	if len(one) > maxRefusal || !utf8.ValidString(one) || !strings.Contains(one, "Candidate 5, line 5\n") || strings.Contains(one, "<old_string>") {
		t.Errorf("%d bytes:\n%s", len(one), one)
	}
	all := make([]*edit.Refusal, 1000)
	for i := range all {
		all[i] = r
	}
	if many := Refusals(all); len(many) > maxRefusals+50 || !strings.HasSuffix(many, " more refusals\n") {
		t.Errorf("%d bytes, ending %q", len(many), many[len(many)-50:])
	}
}
