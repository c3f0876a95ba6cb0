package workspace

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/review"
)

// A ruledSite is a workspace whose darn.toml counts as the user's, and a person who answers its questions.
type ruledSite struct {
	*testing.T
	w         *Workspace
	root      string
	answer    func(Question) (bool, error)
	questions []Question
}

func newRuledSite(t *testing.T, config string, files map[string]string, opts ...Option) *ruledSite {
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	s := &ruledSite{T: t, root: t.TempDir(), answer: func(Question) (bool, error) { return true, nil }}
	s.put("darn.toml", config)
	for name, content := range files {
		s.put(name, content)
	}
	s.w = s.open(append([]Option{WithConfig(s.path("darn.toml"))}, opts...)...)
	return s
}

func (s *ruledSite) open(opts ...Option) *Workspace {
	w, err := Open(s.root, append([]Option{WithStateDir(""), WithApprover(func(_ context.Context, q Question) (bool, error) {
		s.questions = append(s.questions, q)
		return s.answer(q)
	})}, opts...)...)
	s.must(err)
	s.Cleanup(func() { s.must(w.Close()) })
	return w
}

func (s *ruledSite) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *ruledSite) path(name string) string { return filepath.Join(s.root, name) }

func (s *ruledSite) put(name, content string) {
	s.must(os.MkdirAll(filepath.Dir(s.path(name)), 0o755))
	s.must(os.WriteFile(s.path(name), []byte(content), 0o644))
}

// holds checks a file's content; "" is no file.
func (s *ruledSite) holds(name, want string) {
	s.Helper()
	if got, _ := os.ReadFile(s.path(name)); string(got) != want {
		s.Errorf("%s holds %q, want %q", name, got, want)
	}
}

func replacing(path, from, to string) edit.Op {
	return edit.Op{Path: path, Edits: []edit.Edit{{Old: from, New: to}}}
}

func creating(path, content string) edit.Op {
	return edit.Op{Kind: edit.OpCreate, Path: path, Content: content}
}

func (s *ruledSite) apply(ops ...edit.Op) *Result {
	return resultOrFailure(s.w.Apply(s.Context(), ApplyRequest{Files: ops}))
}

func resultOrFailure(res *Result, err error) *Result {
	if err != nil {
		return Failure(err)
	}
	return res
}

// ends checks a result's status and code, spelled as in "refused denied".
func (s *ruledSite) ends(want string, res *Result) *Result {
	s.Helper()
	if got := strings.TrimSpace(string(res.Status) + " " + string(res.Code)); got != want {
		s.Fatalf("got %s (%s), want %s", got, res.Message, want)
	}
	return res
}

func TestDenyCoversEveryWayToAFile(t *testing.T) {
	const secret = "password = correct horse battery\n"
	s := newRuledSite(t, "[policy]\ndeny = ['secrets/**']", map[string]string{"secrets/a.txt": secret, "open.txt": "hello\n"})
	s.must(os.Symlink("secrets/a.txt", s.path("soft.txt")))
	s.must(os.Symlink("secrets", s.path("folder")))
	s.must(os.Link(s.path("secrets/a.txt"), s.path("hard.txt")))
	for _, path := range []string{"secrets/a.txt", "secrets/none", "SECRETS/a.txt", "x/../secrets/a.txt", s.path("secrets/a.txt"), "soft.txt", "folder/a.txt", "hard.txt"} {
		_, err := s.w.Read(t.Context(), ReadRequest{Path: path})
		s.ends("refused denied", resultOrFailure(&Result{}, err))
		for _, op := range []edit.Op{
			replacing(path, "password = correct", "x"), {Kind: edit.OpWrite, Path: path, Content: "x"}, {Kind: edit.OpMove, Path: "open.txt", To: path},
		} {
			if res := s.apply(op); res.Code != edit.Denied && (op.To != "soft.txt" || res.Status != StatusRefused) {
				t.Errorf("%+v: %s %s", op, res.Status, res.Code)
			}
		}
	}
	s.ends("refused denied", s.apply(edit.Op{Kind: edit.OpMove, Path: "secrets/a.txt", To: "out.txt"}))
	s.ends("refused denied", s.apply(creating("new.txt", "x"), edit.Op{Kind: edit.OpDelete, Path: "secrets/a.txt"}))
	if r := s.ends("refused no_match", s.apply(replacing("open.txt", secret, "x"))).Refusals[0]; r.OtherFile != "" {
		t.Errorf("the hint names %s", r.OtherFile)
	}
	s.holds("secrets/a.txt", secret)
	s.holds("new.txt", "")
}

func TestARunningWorkspaceObeysANewRule(t *testing.T) {
	s := newRuledSite(t, "", map[string]string{"a": "1"})
	s.ends("applied", s.apply(replacing("a", "1", "2")))
	s.put("darn.toml", "[policy]\nread_only = true")
	s.ends("refused denied", s.apply(replacing("a", "2", "3")))
	s.put("darn.toml", "[policy]\nread_only = yes")
	if r := s.ends("error bad_config", s.apply(replacing("a", "2", "3"))).Refusals[0]; r.Line != 2 {
		t.Errorf("the error is on line %d", r.Line)
	}
	s.holds("a", "2")
}

func TestApproval(t *testing.T) {
	s := newRuledSite(t, "[policy]\nask = ['db/**']", map[string]string{"db/a": "1\n", "free": "1\n"})
	s.must(os.MkdirAll(s.path("db/deep"), 0o755))
	s.must(os.Symlink("../../free", s.path("db/deep/link")))
	change := replacing("db/a", "1", "2")

	res := s.ends("would_apply", resultOrFailure(s.w.Apply(t.Context(), ApplyRequest{WriteOptions: WriteOptions{DryRun: true}, Files: []edit.Op{change}})))
	if len(s.questions) > 0 || len(res.Asks) != 1 {
		t.Errorf("a dry run asked %v, and noted %v", s.questions, res.Asks)
	}
	s.answer = func(Question) (bool, error) { return true, errors.New("nobody is there") }
	s.ends("refused approval_unavailable", s.apply(change))
	s.answer = func(Question) (bool, error) { return false, nil }
	for _, op := range []edit.Op{
		change, replacing("db/deep/link", "1", "2"), creating(".mcp.json", "{}"), {Kind: edit.OpDelete, Path: "db/a"},
		{Kind: edit.OpMove, Path: "db/a", To: "out"}, {Kind: edit.OpMove, Path: "free", To: "db/in"},
	} {
		s.ends("refused approval_declined", s.apply(op))
	}
	s.holds("db/a", "1\n")

	s.answer, s.questions = func(Question) (bool, error) { return true, nil }, nil
	res = s.ends("applied", s.apply(replacing("free", "1", "3"), change))
	if q := s.questions[0]; !res.Approved || len(s.questions) != 1 || len(q.Files) != 2 || !strings.HasSuffix(q.Files[0].Diff, "-1\n+2\n") {
		t.Errorf("approved %v after %+v", res.Approved, s.questions)
	}

	s.answer = func(Question) (bool, error) { return false, nil }
	s.ends("refused approval_declined", resultOrFailure(s.w.Undo(t.Context(), UndoRequest{})))
	s.holds("db/a", "2\n")
}

func TestAYesIsOnlyForThePlanThatWasShown(t *testing.T) {
	s := newRuledSite(t, "[policy]\nask = ['a']", map[string]string{"a": "one\n"})
	s.answer = func(Question) (bool, error) {
		s.put("a", "one\nmore\n")
		return len(s.questions) == 1, nil
	}
	s.ends("refused approval_declined", s.apply(replacing("a", "one", "two")))
	if len(s.questions) != 2 || s.questions[0].Digest == s.questions[1].Digest {
		t.Errorf("asked %+v", s.questions)
	}
	s.holds("a", "one\nmore\n")
}

func TestAuditLog(t *testing.T) {
	log := filepath.Join(t.TempDir(), "audit.jsonl")
	s := newRuledSite(t, "[policy]\nask = ['a']\ndeny = ['b']\n[[gate]]\nname = 'syntax'", map[string]string{"a": "1"}, WithAuditLog(log))
	const intent = "x\x1b[2J\u009b\u202e\n{}"
	p, err := s.w.Preview(t.Context(), PreviewRequest{ApplyRequest: ApplyRequest{WriteOptions: WriteOptions{Intent: intent}, Files: []edit.Op{replacing("a", "1", "2")}}})
	s.must(err)
	s.ends("applied", s.commit(p))
	s.ends("refused denied", s.apply(creating("b", "x")))
	_, _ = s.w.Read(t.Context(), ReadRequest{Path: "b"})

	data, err := os.ReadFile(log)
	s.must(err)
	var got []string
	for line := range strings.Lines(string(data)) {
		var d review.Decision
		s.must(json.Unmarshal([]byte(line), &d))
		if got = append(got, d.Event+" "+d.Decision); d.Plan != "" && d.Intent != intent {
			t.Errorf("the intent is %q", d.Intent)
		}
	}
	if diff := cmp.Diff([]string{"preview previewed", "approval approved", "gate passed", "write applied", "write refused", "read refused"}, got); diff != "" {
		t.Error(diff)
	}
	if strings.ContainsAny(string(data), "\x1b\u009b\u202e") || strings.Contains(string(data), p.Token) {
		t.Errorf("the log holds an escape or the token:\n%q", data)
	}

	s.must(errors.Join(os.Remove(log), os.Mkdir(log, 0o755)))
	s.ends("error io_failed", s.apply(creating("c", "x")))
	s.holds("c", "")
}
