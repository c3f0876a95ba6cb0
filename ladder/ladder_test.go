package ladder_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/ladder"
)

// Whole edits are tested by the cases in package corpus. These tests cover what a case cannot say.

func resolve(path, text string, e edit.Edit, scope ladder.Scope) (string, ladder.Result, *edit.Refusal) {
	result, err := ladder.Resolve(ladder.NewText(path, text), e, scope)
	var refusal *edit.Refusal
	if errors.As(err, &refusal) {
		return text, result, refusal
	}
	if err != nil {
		panic(fmt.Sprintf("not a refusal: %v", err))
	}
	edited, err := edit.Apply(text, result.Splices)
	if err != nil {
		panic(err)
	}
	return edited, result, nil
}

func Example() {
	const file = "func total(prices []int) (sum int) {\n\tfor _, p := range prices {\n\t\tsum += p\n\t}\n\treturn sum\n}\n"
	result, err := ladder.Resolve(ladder.NewText("till.go", file), edit.Edit{
		Old: "for _, p := range prices {\n    sum += p\n}",
		New: "for _, p := range prices {\n    sum += max(p, 0)\n}",
	}, ladder.Scope{})
	if err != nil {
		fmt.Println(err)
		return
	}
	edited, _ := edit.Apply(file, result.Splices)
	fmt.Println(result.Matches[0].Rung, ladder.ShortestPair(file, edited).New)
	// Output: indent max(p, 0)
}

func TestEachRungSaysWhatItForgave(t *testing.T) {
	const file = "func open() {\n\tsay(\"it’s open\") \n\n\tunlock(door, 1)\n}\n"
	for _, c := range []struct {
		old  string
		want ladder.Match
	}{
		{"unlock(door, 1)", ladder.Match{Rung: edit.Exact, StartLine: 4, EndLine: 4}},
		{`say("it's open")`, ladder.Match{Rung: edit.Canon, Forgave: []string{"Unicode punctuation, spaces or accents"}, StartLine: 2, EndLine: 2}},
		{"4→\tunlock(door, 1)", ladder.Match{Rung: edit.Canon, Forgave: []string{"copied line numbers"}, StartLine: 4, EndLine: 4}},
		{"open\")\n\n\tunlock", ladder.Match{Rung: edit.Rstrip, Forgave: []string{"trailing whitespace"}, StartLine: 2, EndLine: 4}},
		{"open() {\n\tsay(\"it’s open\") \n\n\t\tunlock(door, 1)", ladder.Match{Rung: edit.Fuzzy, Forgave: []string{"uneven indentation"}, StartLine: 1, EndLine: 4}},
		{"\t\tunlock(door, 1)\n\t}", ladder.Match{Rung: edit.Indent, Forgave: []string{"one tab shallower"}, StartLine: 4, EndLine: 5}},
		{"unlock( door,1 )", ladder.Match{Rung: edit.Fuzzy, Forgave: []string{"spacing between tokens"}, StartLine: 4, EndLine: 4}},
	} {
		got, err := ladder.FindBlock(ladder.NewText("a.go", file), edit.Edit{Old: c.old}, ladder.Scope{})
		if diff := cmp.Diff([]ladder.Match{c.want}, got); err != nil || diff != "" {
			t.Errorf("%q: %v (-want +got)\n%s", c.old, err, diff)
		}
		if c.want.Rung == edit.Exact {
			continue
		}
		_, _, refusal := resolve("a.go", file, edit.Edit{Old: c.old, New: c.old + " ", MaxRung: c.want.Rung - 1}, ladder.Scope{})
		if refusal == nil || !strings.Contains(refusal.Message, "only on the "+c.want.Rung.String()) {
			t.Errorf("%q one rung higher: %v", c.old, refusal)
		}
	}
}

func TestSelectors(t *testing.T) {
	file := "def a():\n    stop()\n" + strings.Repeat("\n", 10) + "def b():\n    stop()\n" + strings.Repeat("\n", 10) + "def c():\n    stop()\n"
	for name, c := range map[string]struct {
		edit  edit.Edit
		scope ladder.Scope
		lines []int
		code  edit.Code
	}{
		"none":                  {code: edit.Ambiguous},
		"all":                   {edit: edit.Edit{ReplaceAll: true}, lines: []int{2, 14, 26}},
		"occurrence":            {edit: edit.Edit{Occurrence: 2}, lines: []int{14}},
		"occurrence beyond":     {edit: edit.Edit{Occurrence: 4}, code: edit.NoMatch},
		"occurrence and all":    {edit: edit.Edit{Occurrence: 1, ReplaceAll: true}, code: edit.Malformed},
		"near":                  {edit: edit.Edit{Near: 24}, lines: []int{26}},
		"near, midway":          {edit: edit.Edit{Near: 9}, code: edit.Ambiguous},
		"after":                 {edit: edit.Edit{After: "def c("}, lines: []int{26}},
		"after, two remain":     {edit: edit.Edit{After: "def b("}, code: edit.Ambiguous},
		"before":                {edit: edit.Edit{Before: "def b("}, lines: []int{2}},
		"between":               {edit: edit.Edit{After: "def b(", Before: "def  c ("}, lines: []int{14}},
		"after what is missing": {edit: edit.Edit{After: "def d("}, code: edit.NoMatch},
		"all after many":        {edit: edit.Edit{After: "def ", ReplaceAll: true}, code: edit.Ambiguous},
		"scope":                 {scope: ladder.Scope{FirstLine: 13, LastLine: 14}, lines: []int{14}},
		"scope beyond the end":  {scope: ladder.Scope{FirstLine: 99}, code: edit.NoMatch},
	} {
		for _, old := range []string{"    stop()", "\tstop()"} {
			c.edit.Old, c.edit.New = old, strings.Replace(old, "stop", "halt", 1)
			edited, result, refusal := resolve("a.py", file, c.edit, c.scope)
			var lines []int
			for _, m := range result.Matches {
				lines = append(lines, m.StartLine)
			}
			if refusal != nil && refusal.Code != c.code || !cmp.Equal(lines, c.lines) || strings.Count(edited, "    halt()") != len(c.lines) {
				t.Errorf("%s, %q: changed lines %v, refusal %v", name, old, lines, refusal)
			}
		}
	}
}

func TestWholeLines(t *testing.T) {
	edited, _, refusal := resolve("a.txt", "recount\ncount", edit.Edit{Old: "count\n", New: "count\ntally\n"}, ladder.Scope{WholeLines: true})
	if want := "recount\ncount\ntally"; edited != want {
		t.Errorf("got %q, %v; want %q", edited, refusal, want)
	}
}

func TestForceLiftsBothGuards(t *testing.T) {
	for _, c := range []struct{ file, old, new string }{
		{"start()\nregister(handler)\n", "start()\n", "start()\nregister(handler)\n"},
		{"a()\nb()\nc()\n", "a()\nb()\nc()\n", "a()\n// ... rest unchanged\n"},
	} {
		if guarded, _, _ := resolve("a.js", c.file, edit.Edit{Old: c.old, New: c.new}, ladder.Scope{}); guarded != c.file {
			t.Errorf("unguarded: %q", guarded)
		}
		if forced, _, _ := resolve("a.js", c.file, edit.Edit{Old: c.old, New: c.new, Force: true}, ladder.Scope{}); forced != strings.Replace(c.file, c.old, c.new, 1) {
			t.Errorf("forced: %q", forced)
		}
	}
}

func TestOnlyAnEditOfLineEndingsChangesThem(t *testing.T) {
	for updated, want := range map[string]string{"b\n": "a\r\nb\nc\r\n", "x\n": "a\r\nx\r\nc\r\n"} {
		if edited, _, _ := resolve("a.txt", "a\r\nb\r\nc\r\n", edit.Edit{Old: "b\r\n", New: updated}, ladder.Scope{}); edited != want {
			t.Errorf("%q: got %q, want %q", updated, edited, want)
		}
	}
}

func TestRefusalShowsWhatIsInvisible(t *testing.T) {
	_, _, refusal := resolve("a.py", "x = 1\r\nlabel = \"net\u00a0\ttotal\"\r\n", edit.Edit{Old: "label = \"net total\"", New: "label = \"sum\""}, ladder.Scope{})
	if refusal == nil {
		t.Fatal("not refused")
	}
	if want := []edit.Candidate{{StartLine: 2, EndLine: 2, Text: "label = \"net\u00a0\ttotal\""}}; !cmp.Equal(refusal.Candidates, want) {
		t.Errorf("candidates %+v", refusal.Candidates)
	}
	if want := "- label = \"net total\"\n+ label = \"net<U+00A0>→total\""; refusal.Difference != want {
		t.Errorf("difference %q", refusal.Difference)
	}
}

func TestRefusalDoesNotSpellOutWhatBothLinesHave(t *testing.T) {
	_, _, refusal := resolve("a.md", "Rest the dough — one hour, it’s enough.\n", edit.Edit{Old: "Rest the dough — two hours, it's enough.", New: "Bake."}, ladder.Scope{})
	if want := "- Rest the dough — two hours, it's enough.\n+ Rest the dough — one hour, it<U+2019>s enough."; refusal == nil || refusal.Difference != want {
		t.Errorf("refusal %+v", refusal)
	}
}

func TestSuggestionOnlyForWeakContext(t *testing.T) {
	const file = "def fetch(url):\n    if attempts_remaining > 3:\n        response = download(url)\n    return response\n"
	for old, suggested := range map[string]bool{
		strings.Replace(file, "> 3", "> 5", 1):         true,
		strings.Replace(file, "fetch", "fetch2", 1):    false,
		strings.Replace(file, "(url)\n", "(uri)\n", 1): false,
	} {
		_, _, refusal := resolve("a.py", file, edit.Edit{Old: old, New: strings.Replace(old, "download", "stream", 1)}, ladder.Scope{})
		if refusal == nil || (refusal.Suggestion != nil) != suggested {
			t.Fatalf("%q: %+v", old, refusal)
		}
		if suggested && strings.Replace(file, refusal.Suggestion.Old, refusal.Suggestion.New, 1) != strings.Replace(file, "download", "stream", 1) {
			t.Errorf("suggestion %+v", refusal.Suggestion)
		}
	}
}

func TestRefusalOfAHugeLineIsShortAndShowsThePlace(t *testing.T) {
	filler := strings.Repeat("pad(1),", 100_000)
	_, _, refusal := resolve("a.js", filler+"retryLimit:7,"+filler, edit.Edit{Old: "retryLimit:3", New: "retryLimit:4"}, ladder.Scope{})
	if refusal == nil || len(refusal.Candidates) != 1 {
		t.Fatalf("%+v", refusal)
	}
	if c := refusal.Candidates[0]; len(c.Text)+len(refusal.Difference) > 4000 || !c.Clipped || !strings.Contains(c.Text, "retryLimit:7") {
		t.Errorf("%d bytes: %.100q", len(c.Text), c.Text)
	}
}

func TestATextAnswersAlikeOnceIndexed(t *testing.T) {
	file := sourceOf(3000)
	shared := ladder.NewText("a.go", file)
	for i := range 200 {
		e := edit.Edit{Old: fmt.Sprintf("%stotal%d += weigh(item, %d)", []string{"\t\t", "    ", "  sub"}[i%3], i, i)}
		got, _ := ladder.FindBlock(shared, e, ladder.Scope{})
		want, _ := ladder.FindBlock(ladder.NewText("a.go", file), e, ladder.Scope{})
		if !cmp.Equal(got, want) || len(want) != min(1, 2-i%3) {
			t.Fatalf("%q: got %v, want %v", e.Old, got, want)
		}
	}
}

func TestShortestPair(t *testing.T) {
	for _, c := range []struct {
		before, after string
		want          edit.Pair
	}{
		{"size = 10\n", "size = 12\n", edit.Pair{Old: "10", New: "12"}},
		{"a = 1\r\nb = 1\r\n", "a = 1\r\nb = 2\r\n", edit.Pair{Old: "b = 1", New: "b = 2"}},
		{"one\r\ntwo\r\n", "one\r\nmid\r\ntwo\r\n", edit.Pair{Old: "two", New: "mid\ntwo"}},
		{"keep\ndrop\n", "keep\n", edit.Pair{Old: "drop\n"}},
		{"", "first\n", edit.Pair{New: "first\n"}},
	} {
		if got := ladder.ShortestPair(c.before, c.after); got != c.want {
			t.Errorf("%q to %q: got %q, want %q", c.before, c.after, got, c.want)
		}
	}
}

func TestLinesAddedInsideAnIndentTakeItsDepthOrWarnWhenStrict(t *testing.T) {
	const file = "func f() {\n\tif x {\n\t\tgo1()\n\t}\n}\n"
	for updated, warnings := range map[string]int{"\tgo1()\n\tgo2()": 1, "\tgo1()\n\t\tgo2()": 0} {
		e := edit.Edit{Old: "\tgo1()", New: updated}
		if edited, _, _ := resolve("a.go", file, e, ladder.Scope{}); !strings.Contains(edited, "\n\t\tgo1()\n\t\tgo2()\n") {
			t.Errorf("%q: got %q", updated, edited)
		}
		e.MaxRung = edit.Exact
		if edited, result, _ := resolve("a.go", file, e, ladder.Scope{}); len(result.Warnings) != warnings || !strings.Contains(edited, updated) {
			t.Errorf("%q, strictly: got %q, %q", updated, edited, result.Warnings)
		}
	}
}

func TestAFarCopyOfAnAddedFunctionIsACandidateOfItsOwn(t *testing.T) {
	const added, last = "def to_kelvin(celsius):\n    return celsius + 273.15\n\n", "def to_pounds(kilograms):\n"
	text := added + strings.Repeat("x = 1\n", 40) + "LIMIT = read_limit(settings)\n\n" + last + "    # Not troy.\n    return kilograms * 2.205\n"
	old := "LIMIT = read_limit(settings)\n\n" + last + "    return kilograms * 2.205\n"
	_, err := ladder.Resolve(ladder.NewText("units.py", text), edit.Edit{Old: old, New: strings.Replace(old, last, added+last, 1)}, ladder.Scope{})
	if r := edit.Refusals(err); len(r) != 1 || len(r[0].Candidates) != 2 || r[0].Candidates[0].StartLine != 44 || r[0].Candidates[1].StartLine != 1 {
		t.Errorf("got %+v", r)
	}
}
