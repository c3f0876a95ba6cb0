package drift

import (
	"fmt"
	"go/format"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/darn/darn/corpus"
)

// ownSources is a real tree that is always at hand.
const ownSources = "../../../corpus"

func generate(t *testing.T, dir string, opts Options) (cases []*corpus.Case, summary *Summary) {
	t.Helper()
	summary, err := Generate(t.Context(), dir, opts, func(c *corpus.Case) error {
		cases = append(cases, c)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return cases, summary
}

func TestTheSeedDecidesTheCases(t *testing.T) {
	first, _ := generate(t, ownSources, Options{Count: 30, Seed: 1, Ways: []Way{Text, Formatter}})
	again, _ := generate(t, ownSources, Options{Count: 30, Seed: 1, Ways: []Way{Text, Formatter}})
	other, _ := generate(t, ownSources, Options{Count: 30, Seed: 2, Ways: []Way{Text, Formatter}})
	if len(first) != 30 || !cmp.Equal(first, again) || first[0].Old == other[0].Old {
		t.Errorf("%d cases; the same seed differs by:\n%s", len(first), cmp.Diff(first, again))
	}
}

// TestAnswersHold checks each answer again with whitespace taken out, which the generator never does.
func TestAnswersHold(t *testing.T) {
	tight := func(text string) string { return strings.Join(strings.Fields(text), "") }
	cases, summary := generate(t, ownSources, Options{Count: 400, Ways: []Way{Text}})
	if len(summary.Kinds) != 8 {
		t.Errorf("kinds: %v", summary.Kinds)
	}
	for _, c := range cases {
		file, places := tight(c.File), strings.Count(tight(c.File), tight(c.Old))
		ok := c.Expected == c.File
		switch c.Kind {
		case "whitespace":
			ok = places == 1 && strings.Replace(file, tight(c.Old), tight(c.New), 1) == tight(c.Expected) && !strings.Contains(c.File, c.Old)
		case "unicode", "copying", "context":
			ok = !ok && !strings.Contains(c.File, c.Old)
		case "trap-twin":
			ok = ok && places == 2
		case "trap-rival", "trap-sibling":
			ok = ok && places == 0 && !strings.Contains(file, tight(c.New))
		case "trap-resend":
			ok = ok && strings.Count(file, tight(c.New)) == 1
		}
		if !ok {
			t.Errorf("%s (%s) does not hold:\n%s\n=>\n%s", c.ID, c.Why, c.Old, c.New)
		}
	}
}

func TestFormatterHasChangedTheQuotedLines(t *testing.T) {
	cases, _ := generate(t, ownSources, Options{Count: 20, Ways: []Way{Formatter}})
	for _, c := range cases {
		formatted, err := format.Source([]byte(c.Expected))
		if err != nil || string(formatted) != c.Expected || strings.Contains(c.File, c.Old) || c.Formatter.Name != "gofmt" {
			t.Errorf("%s: %v\n%s", c.ID, err, c.Old)
		}
	}
}

func TestSmallTreeSaysWhatIsMissing(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "a.py"), "if a_name_that_is_long_enough:\n    if b_name:\n        pass\n")
	t.Setenv("PATH", "")
	_, summary := generate(t, dir, Options{Count: 100_000})
	want := []string{"no history cases: git is not on PATH", "no hunks cases: repository does not exist", "no cases with black: it is not on PATH", fmt.Sprintf("the tree gave only %d of 100000 cases", summary.Cases)}
	if diff := cmp.Diff(want, summary.Notes); diff != "" {
		t.Error(diff)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// commit makes a repository in which a.py has had these versions.
func commit(t *testing.T, versions ...string) string {
	dir := t.TempDir()
	git := func(args ...string) {
		cmd := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=t", "-c", "user.email=t@example.test"}, args...)...)
		cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("git %v: %v\n%s", args, err, out)
		}
	}
	git("init")
	for _, text := range versions {
		write(t, filepath.Join(dir, "a.py"), text)
		git("add", ".")
		git("commit", "-m", "Change")
	}
	return dir
}

func TestWholeHunks(t *testing.T) {
	const before = "def serve(config):\n    listener = bind(config)\n    log(listener)\n    workers = spawn(config)\n    limit = threshold(80)\n    run(listener, workers)\n"
	after := strings.Replace(before, "threshold(80)", "ceiling(workers)", 1)
	dir := commit(t, before, after)
	kinds := map[string]bool{}
	for seed := range uint64(80) {
		_, _ = Generate(t.Context(), dir, Options{Count: 1, Seed: seed, Ways: []Way{Hunks}}, func(c *corpus.Case) error {
			file, expected := c.Before()["a.py"], c.Expected+c.ExpectedFiles["a.py"]
			ok := c.Want == corpus.WantRefuse && expected == file && !strings.Contains(file, "limit = threshold(80)\n")
			switch kinds[c.Kind] = true; c.Kind {
			case "hunk-dedented", "hunk-misquoted":
				ok = file == before && expected == after && (c.IsPatch() || !strings.Contains(file, c.Old))
			case "hunk-resent":
				ok = file == after && expected == after && c.Want == corpus.WantAlreadyApplied
			}
			if !ok || !strings.Contains(c.New+c.Patch, "ceiling(workers)") {
				t.Errorf("got %+v", c)
			}
			return nil
		})
	}
	if len(kinds) != 5 {
		t.Errorf("kinds: %v", kinds)
	}
}

func TestHistory(t *testing.T) {
	version := func(host, port string) string {
		return fmt.Sprintf("host = %q\nuser = 'www'\nport = %s\nserve(host, port)\n", host, port)
	}
	dir := commit(t, version("old", "80"), version("new", "80"), version("new", "81"), version("new", "92"))
	cases, _ := generate(t, dir, Options{Count: 10, Ways: []Way{History}})
	got := map[string][2]string{}
	for _, c := range cases {
		got[fmt.Sprintf("%s %s %v", c.Kind, c.Want, c.MayRefuse)] = [2]string{c.File, c.Expected}
	}
	want := map[string][2]string{
		"history apply true":            {version("old", "80"), version("old", "81")},
		"history-conflict refuse false": {version("new", "80"), version("new", "80")},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
