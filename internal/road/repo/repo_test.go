package repo

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func git(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir = dir
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("git %v: %v", args, err)
	}
	return strings.TrimSpace(string(out))
}

func tree(t *testing.T, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(root, "xdg"))
	git(t, root, "init")
	for name, content := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func list(root, start string, maxEntries int) (names []string) {
	for path := range Files(root, filepath.Join(root, start), maxEntries) {
		names = append(names, filepath.ToSlash(path[len(root)+1:]))
	}
	return names
}

func TestIgnoreRulesAgreeWithGit(t *testing.T) {
	files := map[string]string{
		".gitignore": "*.log\r\n/build/\n# a.go\n", "src/.gitignore": "!keep.log\ngen\n",
		".git/info/exclude": "local.go\n", "xdg/git/ignore": "*.swp\n",
		"a.go": "", "a.log": "", "a.swp": "", "local.go": "", "gen/b.go": "", "build/c.go": "",
		"src/keep.log": "", "src/x.log": "", "src/gen/d.go": "", "src/build/e.go": "",
	}
	root := tree(t, files)
	want := strings.Fields(git(t, root, "ls-files", "--others", "--exclude-standard"))
	if got := slices.Sorted(slices.Values(list(root, ".", 100))); !slices.Equal(got, want) {
		t.Errorf("Files = %v, git lists %v", got, want)
	}
	for name := range files {
		if got := Ignored(filepath.Join(root, "src"), filepath.Join(root, name)); got == slices.Contains(want, name) {
			t.Errorf("Ignored(%s) = %t", name, got)
		}
	}
}

func TestFilesStartNearAndStop(t *testing.T) {
	root := tree(t, map[string]string{"a": "", "m/b": "", "z/c": "", "z/y/d": ""})
	if got := list(root, "z/y", 100); !slices.Equal(got, []string{"z/y/d", "z/c", "a", "m/b"}) {
		t.Errorf("order = %v", got)
	}
	if got := list(root, "z/y", 2); !slices.Equal(got, []string{"z/y/d", "z/c"}) {
		t.Errorf("two entries gave %v", got)
	}
}

func TestRootAndBlobs(t *testing.T) {
	root := tree(t, map[string]string{"sub/a.txt": "alpha\n"})
	git(t, root, "add", ".")
	git(t, root, "commit", "-m", "first")
	id := git(t, root, "rev-parse", "HEAD:sub/a.txt")
	if data, ok := Blob(root, id); string(data) != "alpha\n" || !ok {
		t.Errorf("loose blob = %q, %t", data, ok)
	}
	git(t, root, "gc")
	linked := filepath.Join(t.TempDir(), "linked")
	git(t, root, "worktree", "add", linked)
	if got, ok := Root(filepath.Join(linked, "sub")); got != linked || !ok {
		t.Errorf("Root = %s, %t; want %s", got, ok, linked)
	}
	if data, ok := Blob(filepath.Join(linked, "sub"), id[:7]); string(data) != "alpha\n" || !ok {
		t.Errorf("packed blob from a linked work tree = %q, %t", data, ok)
	}
	for _, id := range []string{"0000000", "xyz", id[:3], git(t, root, "rev-parse", "HEAD")} {
		if _, ok := Blob(root, id); ok {
			t.Errorf("Blob(%s) found something", id)
		}
	}
}
