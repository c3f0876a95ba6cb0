//go:build unix

package workspace

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/measure/lsptest"
	"github.com/darn/darn/lsp"
)

// shellGate is a gate on *.txt whose script gets the changed files.
func shellGate(script string) string {
	return fmt.Sprintf("[[gate]]\nname = 'check'\npaths = ['*.txt']\nrun = ['sh', '-c', '''%s ''', 'sh', '{files}']\n", script)
}

const grepGate = `! grep -Hn bad "$@"`

func (s *ruledSite) judged(res *Result, want ...GateResult) {
	s.Helper()
	if diff := cmp.Diff(want, res.Gates); diff != "" {
		s.Error(diff)
	}
}

func TestOnlyWhatAChangeIntroducesCounts(t *testing.T) {
	s := newRuledSite(t, shellGate(grepGate), map[string]string{"a.txt": "one\nbad old\ntwo\n"})
	s.judged(s.ends("applied", s.apply(replacing("a.txt", "one", "zero\none"))), GateResult{Name: "check", Status: GatePassed, Preexisting: 1})

	res := s.ends("rolled_back gate_failed", s.apply(creating("other", "x"), replacing("a.txt", "zero", "bad old\nzero")))
	if r := res.Refusals[0]; len(res.Refusals) != 1 || r.Gate != "check" || r.Path != "a.txt" || r.Line != 1 || !strings.HasSuffix(r.Message, "bad old") {
		t.Errorf("refusals: %+v", res.Refusals)
	}
	s.holds("a.txt", "zero\none\nbad old\ntwo\n")
	s.holds("other", "")

	s.ends("applied", s.apply(edit.Op{Kind: edit.OpMove, Path: "a.txt", To: "b.txt"}))
	s.judged(s.ends("applied", s.apply(replacing("b.txt", "bad old", "good"))),
		GateResult{Name: "check", Status: GatePassed, Resolved: []GateError{{Path: "b.txt", Line: 3, Message: "bad old"}}})
	s.judged(s.ends("applied", s.apply(creating("uncovered", "bad"))))
}

func TestAFailureWithoutALocationCounts(t *testing.T) {
	for _, script := range []string{`! grep -q bad a.txt`, `! grep bad a.txt`, `! grep -c bad a.txt`, `grep -q bad a.txt && echo new; echo old; false`} {
		s := newRuledSite(t, shellGate(script), map[string]string{"a.txt": "one\n"})
		s.ends("applied", s.apply(replacing("a.txt", "one", "two")))
		if res := s.ends("rolled_back gate_failed", s.apply(replacing("a.txt", "two", "bad"))); res.Refusals[0].Path != "a.txt" {
			t.Errorf("%s: %+v", script, res.Refusals[0])
		}
		s.holds("a.txt", "two\n")
	}
}

func TestNothingStaysWrittenWithoutAVerdict(t *testing.T) {
	for config, want := range map[string]string{
		"[[gate]]\nrun = ['darn-no-such-program']":                                "refused gate_unavailable",
		shellGate("darn-no-such-program"):                                         "refused gate_unavailable",
		"[[gate]]\nname = 'lsp'":                                                  "refused gate_unavailable",
		shellGate("! grep -q two a.txt || kill -9 $$"):                            "rolled_back gate_unavailable",
		"[[derived]]\nfile = 'sum'\nrun = ['sh', '-c', 'echo half >sum; exit 1']": "rolled_back gate_failed",
		"[[derived]]\nfile = 'sum'\nrun = ['darn-no-such-program']":               "rolled_back gate_unavailable",
	} {
		s := newRuledSite(t, config, map[string]string{"a.txt": "one\n"})
		s.ends(want, s.apply(replacing("a.txt", "one", "two")))
		s.holds("a.txt", "one\n")
		s.holds("sum", "")
	}
}

func TestAGateThatTimesOutRollsBack(t *testing.T) {
	// On a busy machine the run before the write may time out too, and is then given longer.
	for timeout := 200 * time.Millisecond; timeout < time.Minute; timeout *= 2 {
		s := newRuledSite(t, shellGate("! grep -q two a.txt || sleep 600")+"timeout = '"+timeout.String()+"'", map[string]string{"a.txt": "one\n"})
		res := s.apply(replacing("a.txt", "one", "two"))
		if s.holds("a.txt", "one\n"); res.Status != StatusRefused {
			s.ends("rolled_back gate_unavailable", res)
			return
		}
	}
	t.Error("the write was never tried")
}

func TestFileNamesReachAGateAsPlainText(t *testing.T) {
	s := newRuledSite(t, shellGate(`printf '%s\n' "$@" >seen`), nil)
	names := []string{"-rf.txt", "a b; touch x $(touch y) `touch z` '\"*.txt"}
	s.ends("applied", s.apply(creating(names[0], "1"), creating(names[1], "2")))
	s.holds("seen", "./"+names[0]+"\n./"+names[1]+"\n")
	for _, name := range []string{"x", "y", "z"} {
		if _, err := os.Stat(s.path(name)); err == nil {
			t.Errorf("a file name made %s", name)
		}
	}
}

func TestGateOutputShowsNothingOfADeniedFile(t *testing.T) {
	for _, leak := range []string{"grep -Hn = .env; false", "cat .env; false", "cut -d= -f2 .env; exit 127"} {
		s := newRuledSite(t, "[policy]\ndeny = ['.env']\n"+shellGate("grep -q two a.txt || exit 0; "+leak), map[string]string{"a.txt": "one", ".env": "KEY=hunter2\n"})
		res := s.apply(replacing("a.txt", "one", "two"))
		if text, _ := json.Marshal(res); res.Status != StatusRolledBack || strings.Contains(string(text), "hunter2") {
			t.Errorf("%s: %s", leak, text)
		}
	}
}

func TestAGateHoldsUpOnlyItsOwnFiles(t *testing.T) {
	s := newRuledSite(t, shellGate("! grep -q two a.txt || { touch waiting; sleep 60; }"), map[string]string{"a.txt": "one", "b": "one"})
	ctx, cancel := context.WithCancel(t.Context())
	gated := make(chan *Result)
	go func() {
		gated <- resultOrFailure(s.w.Apply(ctx, ApplyRequest{Files: []edit.Op{replacing("a.txt", "one", "two")}}))
	}()
	for _, err := os.Stat(s.path("waiting")); err != nil; _, err = os.Stat(s.path("waiting")) {
		select {
		case res := <-gated:
			t.Fatalf("the gate did not wait: %+v", res)
		case <-time.After(5 * time.Millisecond):
		}
	}
	s.ends("applied", s.apply(replacing("b", "one", "two")))
	s.ends("applied", resultOrFailure(s.open().Apply(t.Context(), ApplyRequest{Files: []edit.Op{replacing("b", "two", "three")}})))
	s.holds("a.txt", "two") // the other workspace's recovery left the living transaction alone
	cancel()
	s.ends("error canceled", <-gated)
	s.holds("a.txt", "one")
	s.holds("b", "three")
}

func TestDerivedFile(t *testing.T) {
	const derived = "[[derived]]\nfile = 'all'\npaths = ['*.txt']\nrun = ['sh', '-c', 'cat *.txt >all']\n"
	s := newRuledSite(t, derived+shellGate(grepGate), map[string]string{"a.txt": "1\n", "all": "by hand\n"}, WithAllowWrite("*.txt"))
	if res := s.ends("applied", s.apply(creating("b.txt", "2\n"))); len(res.Files) != 2 || !res.Files[1].Derived {
		t.Errorf("files: %+v", res.Files)
	}
	s.holds("all", "1\n2\n")
	s.ends("rolled_back gate_failed", s.apply(creating("c.txt", "bad\n")))
	s.holds("all", "1\n2\n")
	s.ends("applied", resultOrFailure(s.w.Undo(t.Context(), UndoRequest{})))
	s.holds("all", "by hand\n")
	s.holds("b.txt", "")

	s.w = s.open()
	for _, op := range []edit.Op{replacing("all", "by", "x"), {Kind: edit.OpDelete, Path: "all"}, {Kind: edit.OpMove, Path: "all", To: "x"}} {
		s.ends("refused denied", s.apply(op))
	}
}

func TestAnUntrustedGateNeitherRunsNorIsSkipped(t *testing.T) {
	s := newRuledSite(t, shellGate("touch ran"), map[string]string{"a.txt": "1", "b": "1"})
	s.w = s.open()
	s.ends("refused untrusted", s.apply(replacing("a.txt", "1", "2")))
	s.ends("applied", s.apply(replacing("b", "1", "2")))
	if p := s.preview("", replacing("a.txt", "1", "2")); len(p.Warnings) != 1 {
		t.Errorf("the preview warns %q", p.Warnings)
	}
	if _, err := os.Stat(s.path("ran")); err == nil {
		t.Fatal("the gate ran")
	}

	// What is trusted is what the person saw, not what the file holds when they answer.
	s.answer = func(Question) (bool, error) { s.put("darn.toml", shellGate("touch ran; true")); return true, nil }
	for _, want := range []string{"refused untrusted", "applied"} {
		_, err := s.w.Trust(t.Context(), TrustRequest{})
		s.must(err)
		s.ends(want, s.apply(replacing("a.txt", "1", "2")))
	}
}

func TestSyntaxGate(t *testing.T) {
	const broken = "package a\n\nfunc f() { x := }\n\nfunc g() {}\n"
	s := newRuledSite(t, "[[gate]]\nname = 'syntax'", map[string]string{"a.json": "{\n\"a\": 1\n}\n", "b.go": broken})
	s.w = s.open() // it starts no command, so it needs no trust
	if r := s.ends("rolled_back gate_failed", s.apply(replacing("a.json", "1", "1 2"))).Refusals[0]; r.Path != "a.json" || r.Line != 2 || r.Gate != "syntax" {
		t.Errorf("%+v", r)
	}
	s.ends("rolled_back gate_failed", s.apply(creating("new.go", "package a\nfunc {\n")))
	s.ends("rolled_back gate_failed", s.apply(replacing("b.go", "func g() {}", "func g( {}")))
	s.ends("applied", s.apply(creating("notes.txt", "{"), replacing("b.go", "package a\n", "package a\n\nvar v int\n")))
	if res := s.ends("applied", s.apply(replacing("b.go", "x := ", ""))); len(res.Gates[0].Resolved) == 0 {
		t.Errorf("nothing is resolved: %+v", res.Gates)
	}
}

func TestLanguageServersObeyThePathRules(t *testing.T) {
	lsptest.UseGopls(t)
	s := newRuledSite(t, "[policy]\ndeny = ['secret.go']\nask = ['a.go']", map[string]string{
		"go.mod":    "module m\n\ngo 1.22\n",
		"a.go":      "package m\n\nfunc F() int { return 1 }\n\nfunc G() int { return Hidden }\n",
		"secret.go": "package m\n\n// Hidden is hunter2.\nconst Hidden = 1\n\nvar V = F() // hunter2\n",
	})
	s.answer = func(Question) (bool, error) { return false, nil }
	s.ends("refused denied", resultOrFailure(s.w.Rename(t.Context(), RenameRequest{Target: lsp.Target{Name: "F"}, NewName: "H"})))
	s.ends("refused approval_declined", resultOrFailure(s.w.Rename(t.Context(), RenameRequest{Target: lsp.Target{Name: "G"}, NewName: "H"})))
}

func TestLSPGate(t *testing.T) {
	lsptest.UseGopls(t)
	s := newRuledSite(t, "[[gate]]\nname = 'lsp'\npaths = ['*.go']", map[string]string{
		"go.mod": "module m\n\ngo 1.22\n",
		"a.go":   "package m\n\nfunc F() int { return 1 }\n\nvar old int = \"text\"\n",
		"b.go":   "package m\n\nvar V = F()\n",
	})
	s.judged(s.ends("applied", s.apply(replacing("a.go", "func F", "// F is one.\nfunc F"))), GateResult{Name: "lsp", Status: GatePassed, Preexisting: 1})
	if r := s.ends("rolled_back gate_failed", s.apply(replacing("a.go", "func F", "func G"))).Refusals[0]; r.Path != "b.go" || r.Line != 3 {
		t.Errorf("%+v", r)
	}
	if res := s.ends("applied", s.apply(replacing("a.go", `"text"`, "2"))); len(res.Gates[0].Resolved) != 1 {
		t.Errorf("%+v", res.Gates)
	}
}

func TestWhatAGateRewritesJoinsTheTransaction(t *testing.T) {
	s := newRuledSite(t, shellGate(`grep -q new a.txt && echo NEW >a.txt; true`), map[string]string{"a.txt": "old\n"})
	if res := s.ends("applied", s.apply(replacing("a.txt", "old", "new"))); res.Files[0].SHA256 != edit.Sum([]byte("NEW\n")) || len(res.Warnings) != 1 {
		t.Errorf("%+v", res)
	}
	s.ends("applied", s.undo(UndoRequest{}))
	s.holds("a.txt", "old\n")
}
