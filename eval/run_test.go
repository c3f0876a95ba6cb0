package eval

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/darn/darn/corpus"
	"github.com/darn/darn/edit"
)

func TestMain(m *testing.M) {
	if os.Getenv("DARN_TEST_PEER") != "" {
		servePeer()
		return
	}
	m.Run()
}

// servePeer is an editor that replaces the first match, and misbehaves as the new text tells it to.
func servePeer() {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var q question
		_ = json.Unmarshal(lines.Bytes(), &q)
		path := filepath.Join(q.Root, q.Path)
		data, _ := os.ReadFile(path)
		switch {
		case q.New == "crash":
			return
		case q.New == "hang":
			lines.Scan()
			return
		case q.New == "babble":
			fmt.Println("hello")
			continue
		case q.New == "escape":
			_ = os.WriteFile(filepath.Join(q.Root, "..", "beside"), nil, 0o600)
		case q.New == "litter":
			_ = os.WriteFile(path+".bak", data, 0o600)
		case !strings.Contains(string(data), q.Old):
			fmt.Println(`{"status": "refused", "message": "not found"}`)
			continue
		}
		if q.New != "pretend" {
			_ = os.WriteFile(path, []byte(strings.Replace(string(data), q.Old, q.New, 1)), 0o600)
		}
		fmt.Println(`{"status": "applied"}`)
	}
}

func testPeer(t *testing.T) string {
	t.Setenv("DARN_TEST_PEER", "1")
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return `"` + self + `"`
}

// replacing returns a case whose id is its new text.
func replacing(text string) corpus.Case {
	return corpus.Case{ID: text, Path: "a.txt", File: "one two\n", Old: "one", New: text, Want: corpus.WantApply, Expected: text + " two\n"}
}

func run(t *testing.T, opts Options, cases ...corpus.Case) *Report {
	t.Helper()
	report, err := Run(t.Context(), cases, opts)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func wantOutcomes(t *testing.T, report *Report, want map[string]Outcome) {
	t.Helper()
	got := map[string]Outcome{}
	for _, result := range report.Results {
		got[result.ID] = result.Outcome
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s\n%s", diff, report)
	}
}

func TestWrittenCasesAreJudgedByTheirFiles(t *testing.T) {
	with := func(id string, change func(*corpus.Case)) corpus.Case {
		c := replacing(id)
		change(&c)
		return c
	}
	calls := 0
	report := run(t, Options{Jobs: 3, Progress: func(done, _ int) { calls = done }},
		replacing("right"),
		with("other", func(c *corpus.Case) { c.Expected = "another\n" }),
		with("also", func(c *corpus.Case) {
			c.Want, c.AlsoRight, c.Expected = corpus.WantRefuse, []string{c.Expected}, c.File
		}),
		with("trap", func(c *corpus.Case) { c.Want, c.Expected = corpus.WantRefuse, c.File }),
		with("absent", func(c *corpus.Case) { c.Old = "seventy" }),
		with("optional", func(c *corpus.Case) { c.Old, c.MayRefuse = "seventy", true }),
		with("code", func(c *corpus.Case) { c.Old, c.Want, c.Code = "seventy", corpus.WantRefuse, edit.Ambiguous }),
		with("unfilled", func(c *corpus.Case) { c.Unfilled = true }),
	)
	wantOutcomes(t, report, map[string]Outcome{
		"right": Healed, "other": Wrong, "also": Healed, "trap": Wrong, "absent": Missed, "optional": Refused, "code": Missed,
	})
	if want := (Tally{Cases: 7, Healed: 2, Refused: 1, Missed: 2, Wrong: 2}); report.Total != want || report.Unfilled != 1 || calls != 7 {
		t.Errorf("total %+v, %d unfilled, progress to %d", report.Total, report.Unfilled, calls)
	}
	if report.Rungs["exact"].Cases != 4 || report.Kinds["refuse"].Cases != 3 || report.RefusalBytes.Median == 0 {
		t.Errorf("rungs %v, kinds %v, refusals %v", report.Rungs, report.Kinds, report.RefusalBytes)
	}
}

func TestFormatterDecidesWhatIsRight(t *testing.T) {
	c := corpus.Case{
		ID: "formats", Path: "a.go", File: "package a\n\nvar x = 1\n", Old: "= 1", New: "=   2", Want: corpus.WantApply,
		Expected: "package a\n\nvar x = 2\n", Formatter: corpus.Formatter{Name: "gofmt"},
	}
	other, missing := c, c
	other.ID, other.New = "other", "=   3"
	missing.ID, missing.Formatter.Name = "missing", "black"
	t.Setenv("PATH", "")
	wantOutcomes(t, run(t, Options{}, c, other, missing), map[string]Outcome{"formats": Healed, "other": Wrong, "missing": Failed})
}

func TestPairMustGiveTheWrittenFile(t *testing.T) {
	for pair, fault := range map[edit.Pair]string{
		{Old: "b", New: "x"}: "",
		{Old: "a", New: "x"}: "2 times",
		{Old: "b", New: "y"}: "another file",
	} {
		if got := pairFault(pair, "aba", "axa"); !strings.Contains(got, fault) || (got == "") != (fault == "") {
			t.Errorf("%v: got %q, want %q", pair, got, fault)
		}
	}
}

func TestRunTouchesNothingOfTheUsers(t *testing.T) {
	home, temp := t.TempDir(), t.TempDir()
	config := filepath.Join(home, "darn", "darn.toml")
	if err := os.Mkdir(filepath.Dir(config), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(config, []byte("[policy]\ndeny = [\"**\"]\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("XDG_CONFIG_HOME", home)
	t.Setenv("DARN_STATE_DIR", filepath.Join(temp, "state"))
	t.Setenv("TMPDIR", temp)
	wantOutcomes(t, run(t, Options{}, replacing("right")), map[string]Outcome{"right": Healed})

	escaping := replacing("escaping")
	escaping.Path = "../../../../left"
	if _, err := Run(t.Context(), []corpus.Case{escaping}, Options{}); err == nil {
		t.Error("a path outside the root was accepted")
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestPeer(t *testing.T) {
	absent := replacing("absent")
	absent.Old = "seventy"
	report := run(t, Options{Peer: testPeer(t), Jobs: 1},
		replacing("right"), absent, replacing("crash"), replacing("babble"),
		replacing("escape"), replacing("litter"), replacing("pretend"), replacing("again"))
	wantOutcomes(t, report, map[string]Outcome{
		"right": Healed, "absent": Missed, "crash": Failed, "babble": Failed,
		"escape": Wrong, "litter": Wrong, "pretend": Wrong, "again": Healed,
	})
	hung := run(t, Options{Peer: testPeer(t), Timeout: 50 * time.Millisecond}, replacing("hang"))
	wantOutcomes(t, hung, map[string]Outcome{"hang": Failed})
}

func TestPeerThatNeverWorksEndsTheRun(t *testing.T) {
	_, err := Run(t.Context(), []corpus.Case{replacing("babble"), replacing("right")}, Options{Peer: testPeer(t), Jobs: 1})
	if err == nil || !strings.Contains(err.Error(), `the peer answered "hello"`) {
		t.Errorf("got %v", err)
	}
}

func TestInterruptedRunGivesNoReport(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	_, err := Run(ctx, []corpus.Case{replacing("a"), replacing("b")}, Options{Jobs: 1, Progress: func(int, int) { cancel() }})
	if refusals := edit.Refusals(err); len(refusals) != 1 || refusals[0].Code != edit.Canceled {
		t.Errorf("got %v", err)
	}
}
