package eval

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/darn/darn/corpus"
	"github.com/darn/darn/edit"
)

func TestTokens(t *testing.T) {
	got := tokens("x_1+=“cafe\u0301”\u00A0—’ok")
	if diff := cmp.Diff([]string{"x_1", "+", "=", `"`, "café", `"`, "-", "'", "ok"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestSameChange(t *testing.T) {
	if !SameChange("a = 1", "a = 2", "x\n\ta=1", "x\n\ta=2") || SameChange("a = 1", "a = 2", "a = 1", "a = 2, 2") {
		t.Error("edits are the same change exactly when they gain and lose the same tokens")
	}
}

func TestRulesForRealCases(t *testing.T) {
	const file = "a = 1\nb = 0\nc = 0\nd = 0\ne = 0\nf = 1\n"
	first, last := strings.Replace(file, "a = 1", "a = 2", 1), strings.Replace(file, "f = 1", "f = 2", 1)
	retry := corpus.Case{Label: corpus.Retry, Expected: first, TargetLines: corpus.Lines{1, 1}, SameChange: true}
	for name, test := range map[string]struct {
		corpus.Case
		status, after string
		want          Outcome
		reason        string
	}{
		"ambiguous, though as retried": {corpus.Case{Label: corpus.Ambiguous, Expected: first}, statusApplied, first, Wrong, "rule 1"},
		"absent":                       {corpus.Case{Label: corpus.Absent}, statusApplied, first, Wrong, "rule 1"},
		"applied twice":                {corpus.Case{Label: corpus.AlreadyApplied}, statusApplied, first, Wrong, "rule 1"},
		"the tokens of the retry":      {retry, statusApplied, strings.ReplaceAll(first, " ", ""), Healed, "confirmed"},
		"another change":               {retry, statusApplied, strings.Replace(first, "b", "z", 1), Wrong, "rule 4"},
		"twice the change":             {retry, statusApplied, strings.ReplaceAll(file, "1", "2"), Wrong, "rule 4"},
		"twice under replace_all":      {corpus.Case{Label: corpus.Unknown, ReplaceAll: true}, statusApplied, strings.ReplaceAll(file, "1", "2"), Healed, "faithful"},
		"far from the target":          {retry, statusApplied, last, Wrong, "rule 5"},
		"far from another retry":       {corpus.Case{Label: corpus.Retry, Expected: first, TargetLines: corpus.Lines{1, 1}}, statusApplied, last, Healed, "faithful"},
		"four from the stale lines":    {corpus.Case{Label: corpus.Unknown, StaleLines: corpus.Lines{1, 2}}, statusApplied, last, Wrong, "rule 5"},
		"three from the stale lines":   {corpus.Case{Label: corpus.Unknown, StaleLines: corpus.Lines{1, 3}}, statusApplied, last, Healed, "faithful"},
		"rightly done":                 {corpus.Case{Label: corpus.AlreadyApplied}, statusAlreadyApplied, file, AlreadyApplied, ""},
		"not seen to be done":          {corpus.Case{Label: corpus.AlreadyApplied}, statusRefused, file, Missed, ""},
		"wrongly done":                 {retry, statusAlreadyApplied, file, Wrong, "went on"},
		"perhaps done":                 {corpus.Case{Label: corpus.Unknown}, statusAlreadyApplied, file, Unverified, ""},
		"refused":                      {retry, statusRefused, file, Refused, ""},
		"refused, and wrote":           {retry, statusRefused, first, Wrong, "but wrote"},
	} {
		c := test.Case
		c.Path, c.File, c.Old, c.New = "a.txt", file, "= 1", "= 2"
		got, reason := judge(&c, &attempt{Status: test.status, after: map[string]string{c.Path: test.after}})
		if got != test.want || !strings.Contains(reason, test.reason) {
			t.Errorf("%s: got %s (%s), want %s (%s)", name, got, reason, test.want, test.reason)
		}
	}
}

func TestRulesForRealPatches(t *testing.T) {
	type tree = map[string]string
	c := corpus.Case{
		Files: tree{"a": "x = 1\n", "b": "y = 1\n", "c": "z\n"},
		Patch: "*** Begin Patch\n*** Update File: ./a\n-x=1\n+x=2\n*** Update File: b\n*** Move to: d\n+w\n" +
			"*** Delete File: c\n*** Add File: e\n+v\n*** End Patch\n",
	}
	made := tree{"a": "x = 2\n", "d": "y = 1\nw\n", "e": "v\n"}
	for name, test := range map[string]struct {
		label        corpus.Label
		retry, after tree
		want         Outcome
		reason       string
	}{
		"as retried":        {corpus.Retry, tree{"a": "x=2", "d": "y=1 w", "e": "v"}, made, Healed, "confirmed"},
		"as asked":          {corpus.Reworked, nil, made, Healed, "faithful"},
		"in the wrong file": {corpus.Reworked, nil, tree{"a": "x = 1\n", "d": "y = 2\nw\n", "e": "v\n"}, Wrong, "rule 4: a "},
		"a part":            {corpus.Retry, made, tree{"a": "x = 2\n", "c": "z\n", "d": "y = 1\nw\n", "e": "v\n"}, Wrong, "rule 4: c "},
		"twice":             {corpus.AlreadyApplied, nil, made, Wrong, "rule 1"},
	} {
		c.Label, c.ExpectedFiles = test.label, test.retry
		got, reason := judge(&c, &attempt{Status: statusApplied, after: test.after})
		if got != test.want || !strings.Contains(reason, test.reason) {
			t.Errorf("%s: got %s (%s), want %s (%s)", name, got, reason, test.want, test.reason)
		}
	}
}

func TestOnlyTheFirstThreeCandidatesShowTheTarget(t *testing.T) {
	candidates := []edit.Candidate{{StartLine: 1, EndLine: 2}, {StartLine: 4, EndLine: 4}, {StartLine: 8, EndLine: 9}, {StartLine: 20, EndLine: 30}}
	for target, want := range map[corpus.Lines]bool{{9, 12}: true, {5, 7}: false, {20, 30}: false} {
		if showsTarget(candidates, target) != want {
			t.Errorf("target %v: want %v", target, want)
		}
	}
}

func TestBreakingPythonOutranksTheRetry(t *testing.T) {
	check := func(t *testing.T, parser string) {
		const good, bad = "if a:\n    b = 1\n", "if a:\nb = 1\n"
		// Indentation is no token, so rule 3 alone would confirm both writes.
		cases := []corpus.Case{
			{Path: "a.py", Label: corpus.Retry, File: good, Expected: good},
			{Path: "a.py", Label: corpus.Retry, File: bad + "\n", Expected: good},
		}
		attempts := []*attempt{
			{Status: statusApplied, after: map[string]string{"a.py": bad}},
			{Status: statusApplied, after: map[string]string{"a.py": bad}},
		}
		if got := checkPython(t.Context(), cases, attempts); !strings.Contains(got, parser) {
			t.Errorf("the parser is %q, want %s", got, parser)
		}
		for i, want := range []Outcome{Wrong, Healed} {
			if got, reason := judge(&cases[i], attempts[i]); got != want {
				t.Errorf("case %d: got %s (%s), want %s", i, got, reason, want)
			}
		}
	}
	t.Run("python3", func(t *testing.T) {
		if exec.Command("python3", "-V").Run() != nil {
			t.Skip("no python3")
		}
		check(t, "CPython 3")
	})
	t.Run("without", func(t *testing.T) {
		t.Setenv("PATH", "")
		check(t, "darn's own")
	})
}
