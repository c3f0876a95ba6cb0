package workspace_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"testing"

	"github.com/darn/darn/anchors"
	"github.com/darn/darn/edit"
	"github.com/darn/darn/workspace"
)

func ExampleWorkspace_AddAnchor() {
	root, _ := os.MkdirTemp("", "darn-example")
	defer func() { _ = os.RemoveAll(root) }()
	path, ctx := filepath.Join(root, "jobs.py"), context.Background()
	_ = os.WriteFile(path, []byte("def stop(job):\n    queue.remove(job)\n"), 0o644)
	w, err := workspace.Open(root, workspace.WithStateDir(""))
	if err != nil {
		log.Panic(err)
	}
	defer func() { _ = w.Close() }()

	added, err := w.AddAnchor(ctx, workspace.AddAnchorRequest{Path: "jobs.py", Symbol: "stop"})
	if err != nil {
		log.Panic(err)
	}
	_ = os.WriteFile(path, []byte("import queue\n\ndef stop(job):\n    queue.remove(job)\n"), 0o644)
	now, err := w.ResolveAnchor(ctx, workspace.AnchorRequest{ID: added.ID})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(now.State, "to lines", now.StartLine, "to", now.EndLine)
	// Output: moved to lines 3 to 4
}

// anchoredAt opens a new root with one file, and anchors a line of it.
func anchoredAt(t *testing.T, stateDir, content string, line int) (*workspace.Workspace, string) {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	root := t.TempDir()
	if err := os.WriteFile(filepath.Join(root, "a.txt"), []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	w, err := workspace.Open(root, workspace.WithStateDir(stateDir))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = w.Close() })
	added, err := w.AddAnchor(t.Context(), workspace.AddAnchorRequest{Path: "a.txt", StartLine: line})
	if err != nil {
		t.Fatal(err)
	}
	return w, added.ID
}

func TestAnchorServesEveryStepOfOneRequest(t *testing.T) {
	w, id := anchoredAt(t, "", "[a]\nretries = 3\n[b]\nretries = 3\n", 4)
	_, err := w.Apply(t.Context(), workspace.ApplyRequest{Files: []edit.Op{
		{Kind: edit.OpMove, Path: "a.txt", To: "b.txt"},
		{Kind: edit.OpCreate, Path: "a.txt", Content: "[b]\nretries = 3\n"},
		{Path: "b.txt", Edits: []edit.Edit{{Old: "[a]", New: "# top\n[a]"}, {Anchor: id, Old: "3", New: "5"}}},
	}})
	if err != nil {
		t.Fatal(err)
	}
	now, err := w.ResolveAnchor(t.Context(), workspace.AnchorRequest{ID: id})
	if err != nil || now.Path != "b.txt" || now.StartLine != 5 || now.Text != "retries = 5" {
		t.Errorf("got %+v, %v", now, err)
	}
}

func TestAnchorInOtherEncodings(t *testing.T) {
	for name, c := range map[string]struct{ content, encoding string }{
		"UTF-16":                    {"\xff\xfea\x00\n\x00\xe9\x00\n\x00", ""},
		"legacy":                    {"a\r\n\xe9\r\n", ""},
		"legacy, stated only later": {"a\r\n\xe9\r\n", "latin1"},
	} {
		w, id := anchoredAt(t, "", c.content, 2)
		_, err := w.Apply(t.Context(), workspace.ApplyRequest{Files: []edit.Op{{Path: "a.txt", Edits: []edit.Edit{{Old: "a", New: "a\nb"}}}}})
		if err != nil {
			t.Fatal(err)
		}
		if now, err := w.ResolveAnchor(t.Context(), workspace.AnchorRequest{ID: id}); err != nil || now.StartLine != 3 || now.State != anchors.Moved {
			t.Errorf("%s: got %+v, %v", name, now, err)
		}
		if c.encoding != "" {
			if _, err := w.Find(t.Context(), workspace.FindRequest{Path: "a.txt", Old: "é", Anchor: id, Encoding: c.encoding}); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func TestAnchorsOfRootsThatShareAStateStayApart(t *testing.T) {
	state := t.TempDir()
	_, id := anchoredAt(t, state, "one\n", 1)
	other, _ := anchoredAt(t, state, "one\n", 1)
	_, err := other.ResolveAnchor(t.Context(), workspace.AnchorRequest{ID: id})
	if err == nil || workspace.Failure(err).Code != edit.NotFound {
		t.Errorf("got %v", err)
	}
}
