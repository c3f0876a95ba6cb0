package workspace_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/workspace"
)

func TestBorrowedRulesRestrict(t *testing.T) {
	root := t.TempDir()
	var broken error
	w, err := workspace.Open(root, workspace.WithoutConfig(), workspace.WithStateDir(""), workspace.WithRules(func(string) ([]workspace.Rules, error) {
		return []workspace.Rules{{
			Name: "theirs", Deny: []string{"denied"}, DenyWrite: []string{"frozen"}, Ask: []string{"asked"},
			Hides: func(abs string) bool { return filepath.Base(abs) == "hidden" },
		}}, broken
	}))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = w.Close() }()
	code := func(_ any, err error) edit.Code {
		if err == nil {
			return ""
		}
		return workspace.Failure(err).Refusals[0].Code
	}
	for name, want := range map[string][2]edit.Code{
		"denied": {edit.Denied, edit.Denied}, "hidden": {edit.Denied, edit.Denied}, "frozen": {"", edit.Denied},
		"asked": {"", edit.ApprovalUnavailable}, "open": {},
	} {
		if err := os.WriteFile(filepath.Join(root, name), []byte("one\n"), 0o644); err != nil {
			t.Fatal(err)
		}
		change := workspace.EditRequest{FileEdit: workspace.FileEdit{Path: name, Edit: edit.Edit{Old: "one", New: "two"}}}
		if got := [2]edit.Code{code(w.Read(t.Context(), workspace.ReadRequest{Path: name})), code(w.Edit(t.Context(), change))}; got != want {
			t.Errorf("reading and writing %s: got %q, want %q", name, got, want)
		}
	}
	broken = errors.New("unreadable")
	if got := code(w.Read(t.Context(), workspace.ReadRequest{Path: "open"})); got != edit.BadConfig {
		t.Errorf("with unreadable rules: got %q", got)
	}
}
