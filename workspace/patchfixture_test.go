package workspace_test

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/darn/darn/workspace"
)

// A patchFile is a file as git sees it.
type patchFile struct {
	Content    string
	Executable bool
}

// A patchTree is the files below a folder, by slash-separated path.
type patchTree map[string]patchFile

func plainPatchTree(files map[string]string, executable ...string) patchTree {
	tree := patchTree{}
	for name, content := range files {
		tree[name] = patchFile{Content: content}
	}
	for _, name := range executable {
		tree[name] = patchFile{files[name], true}
	}
	return tree
}

func (tree patchTree) write(t testing.TB, dir string) string {
	t.Helper()
	for name, f := range tree {
		path, mode := filepath.Join(dir, name), fs.FileMode(0o644)
		if f.Executable {
			mode = 0o755
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(f.Content), mode); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func readPatchTree(t testing.TB, dir string) patchTree {
	t.Helper()
	tree := patchTree{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			if name == ".darn" || name == ".git" {
				return fs.SkipDir
			}
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		tree[name] = patchFile{string(data), info.Mode()&0o100 != 0}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func openForPatches(t testing.TB, dir string) *workspace.Workspace {
	t.Helper()
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"} {
		t.Setenv(name, home)
	}
	w, err := workspace.Open(dir, workspace.WithStateDir(""))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = w.Close() })
	return w
}

func patchOf(text string) workspace.PatchRequest {
	return workspace.PatchRequest{PatchInput: workspace.PatchInput{Patch: text}}
}

func healingOf(text string) workspace.HealPatchRequest {
	return workspace.HealPatchRequest{PatchInput: workspace.PatchInput{Patch: text}}
}

// plainGit runs git with no configuration, and returns what it prints.
func plainGit(t testing.TB, dir, stdin string, args ...string) string {
	t.Helper()
	cmd := exec.Command("git", args...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stdin, cmd.Stderr = dir, strings.NewReader(stdin), &stderr
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CEILING_DIRECTORIES=" + filepath.Dir(dir)}
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("git %v: %v\n%s\n%.2000s", args, err, &stderr, stdin)
	}
	return string(out)
}
