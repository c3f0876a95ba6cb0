package workspace

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/measure/lsptest"
)

// openGoModule returns a workspace in which a.go already has an error, and another package calls its function.
func openGoModule(t *testing.T) *Workspace {
	t.Helper()
	lsptest.UseGopls(t)
	for _, key := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME"} {
		t.Setenv(key, t.TempDir())
	}
	root := t.TempDir()
	for name, text := range map[string]string{
		"go.mod":   "module m\n\ngo 1.22\n",
		"a/a.go":   "package a\n\nfunc Twice(n int) int {\n\treturn 2 * n\n}\n\nvar _ = old\n",
		"b/use.go": "package b\n\nimport \"m/a\"\n\nvar _ = a.Twice(1)\n\nvar _ = older\n",
	} {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	w, err := Open(root, WithStateDir(""))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = w.Close() })
	return w
}

func TestThePauseForASlowServerDoubles(t *testing.T) {
	var b backoff
	now, python := time.Now(), stagesOf(changedFiles, []string{"a.py"})
	for _, pause := range []time.Duration{firstPause, 2 * firstPause, 4 * firstPause} {
		if b.timedOut(python, now); !b.paused(python, now.Add(pause-time.Second)) || b.paused(python, now.Add(pause)) {
			t.Errorf("the pause is not %v", pause)
		}
	}
	if b.paused(stagesOf(changedFiles, []string{"a.go"}), now) || b.paused(stagesOf(theirUsers, []string{"a.py"}), now) {
		t.Error("another check is paused too")
	}
}

func TestIntroducedDiagnostics(t *testing.T) {
	w := openGoModule(t)
	introduces := func(op edit.Op, want ...string) {
		t.Helper()
		written, err := w.Apply(t.Context(), ApplyRequest{Files: []edit.Op{op}})
		if err != nil {
			t.Fatal(err)
		}
		// Without the time limit, so that the outcome does not depend on the machine's load.
		res := w.introduced(t.Context(), written)
		got := res.Warnings
		for _, d := range res.Diagnostics {
			got = append(got, fmt.Sprintf("%s:%d %s", d.Path, d.Line, d.Code))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%+v (-want +got):\n%s", op, diff)
		}
	}
	replacing := func(old, text string) edit.Op {
		return edit.Op{Path: "a/a.go", Edits: []edit.Edit{{Old: old, New: text}}}
	}

	introduces(replacing("2 * n", "cold * n"))
	if w.serverIsWarm("a/a.go") {
		t.Fatal("an edit started a server")
	}
	if _, err := w.Diag(t.Context(), DiagRequest{}); err != nil {
		t.Fatal(err)
	}
	introduces(replacing("\treturn cold", "\t// This moves the old error down.\n\treturn 2"))
	introduces(replacing("2 * n", "old * n"), "a/a.go:5 UndeclaredName")
	introduces(replacing("(n int)", "(n, m int)"), "b/use.go:5 WrongArgCount")
	introduces(edit.Op{Kind: edit.OpCreate, Path: "a/new.go", Content: "package a\n\nvar _ = missing\n"}, "a/new.go:3 UndeclaredName")
	introduces(edit.Op{Kind: edit.OpMove, Path: "a/a.go", To: "a/moved.go"})
	introduces(edit.Op{Kind: edit.OpDelete, Path: "a/moved.go"}, "b/use.go:5 UndeclaredImportedName")

	// A check that runs out of time says so, and the next write does not wait for the server until it has been quick again.
	written, err := w.Apply(t.Context(), ApplyRequest{Files: []edit.Op{{Kind: edit.OpCreate, Path: "b/late.go", Content: "package b\n"}}})
	if err != nil {
		t.Fatal(err)
	}
	late, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	for _, ctx := range []context.Context{late, t.Context()} {
		if res := w.introduced(ctx, written); res.Checked != 0 || len(res.Warnings) != 1 || !strings.HasPrefix(res.Warnings[0], "not checked") {
			t.Errorf("got %+v", res)
		}
	}
	w.slow.recovered(stagesOf(changedFiles, []string{"any.go"}))
	if res := w.introduced(t.Context(), written); res.Checked != 1 || len(res.Warnings) > 0 {
		t.Errorf("got %+v", res)
	}

	// The texts from before, which the server was shown, leave no trace.
	res, err := w.Diag(t.Context(), DiagRequest{Path: "b"})
	if err != nil || len(res.Diagnostics) != 2 || res.Diagnostics[0].Message != "undefined: a.Twice" {
		t.Errorf("%+v, %v", res, err)
	}
}
