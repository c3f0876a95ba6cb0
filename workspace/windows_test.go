//go:build windows

package workspace_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/workspace"
)

func TestWindowsPathsMeanWhatTheySay(t *testing.T) {
	root := t.TempDir()
	w, err := workspace.Open(root)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = w.Close() }()
	create := func(path string) error {
		_, err := w.Apply(t.Context(), workspace.ApplyRequest{Files: []edit.Op{{Kind: edit.OpCreate, Path: path, Content: "x"}}})
		return err
	}
	for path, want := range map[string]edit.Code{
		"/elsewhere/a.txt": edit.OutsideRoot,
		`\elsewhere\a.txt`: edit.OutsideRoot,
		"C:elsewhere.txt":  edit.OutsideRoot,
		"GIT~1/config":     edit.Denied,
		"darn.toml::$DATA": edit.Denied,
		".env.":            edit.Denied,
	} {
		if r := edit.Refusals(create(path)); len(r) != 1 || r[0].Code != want {
			t.Errorf("%s: got %v, want %s", path, r, want)
		}
	}
	inside := filepath.Join(w.Root(), "a.txt")
	if err := create(filepath.ToSlash(inside[len(filepath.VolumeName(inside)):])); err != nil {
		t.Error(err)
	}
	if _, err := os.Stat(inside); err != nil {
		t.Error(err)
	}
}

func TestAWriteWaitsForAReader(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.txt")
	if err := os.WriteFile(path, []byte("old\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	w, err := workspace.Open(filepath.Dir(path))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = w.Close() }()
	reader, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	time.AfterFunc(time.Second, func() { _ = reader.Close() })
	if _, err := w.Apply(t.Context(), workspace.ApplyRequest{Files: []edit.Op{{Path: path, Edits: []edit.Edit{{Old: "old", New: "new"}}}}}); err != nil {
		t.Error(err)
	}
}
