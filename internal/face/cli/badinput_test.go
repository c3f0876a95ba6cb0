//go:build unix

package cli

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/darn/darn/edit"
)

func runMain(args ...string) (status int, stdout, stderr string) {
	var out, errOut strings.Builder
	status = Main(args, strings.NewReader(""), &out, &errOut)
	return status, out.String(), errOut.String()
}

func TestBadInputGetsOneLineAndWritesNothing(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	t.Setenv("DARN_STATE_DIR", t.TempDir())
	outside := filepath.Join(t.TempDir(), "outside.txt")
	t.Chdir(t.TempDir())
	if err := errors.Join(
		os.Mkdir("folder", 0o755),
		os.WriteFile("binary", []byte("a\x00"), 0o644),
		os.WriteFile("huge", nil, 0o644),
		os.Truncate("huge", edit.MaxFileBytes+1),
		syscall.Mkfifo("fifo", 0o644),
		os.WriteFile(outside, []byte("a"), 0o644),
		os.Symlink(outside, "link"),
	); err != nil {
		t.Fatal(err)
	}
	change := []string{"--old", "a", "--new", "b"}
	for verb, flags := range map[string][]string{"edit": change, "check": change, "heal": change, "find": change[:2], "read": nil} {
		for argument, code := range map[string]edit.Code{
			"folder": edit.NotAFile, "fifo": edit.NotAFile, "binary": edit.Binary, "huge": edit.TooLarge,
			"missing": edit.NotFound, "line\nbreak": edit.NotFound, outside: edit.OutsideRoot, "link": edit.OutsideRoot,
			"../up": edit.OutsideRoot, "": edit.Malformed, "--bogus": edit.Malformed,
		} {
			args := append([]string{verb, argument, "--root", "."}, flags...)
			status, stdout, stderr := runMain(args...)
			if status != code.ExitStatus() || stdout != "" || !strings.HasPrefix(stderr, string(code)+": ") || strings.Count(stderr, "\n") != 1 {
				t.Errorf("%q: status %d, stdout %q, stderr %q; want one line of %s", args, status, stdout, stderr, code)
			}
			var result struct{ Code edit.Code }
			status, stdout, stderr = runMain(append(args, "--json")...)
			if err := json.Unmarshal([]byte(stdout), &result); err != nil || result.Code != code || status != code.ExitStatus() || stderr != "" {
				t.Errorf("%q --json: status %d, stdout %q, stderr %q; want one object of %s", args, status, stdout, stderr, code)
			}
		}
	}
	names, _ := filepath.Glob("*")
	binary, _ := os.ReadFile("binary")
	beyond, _ := os.ReadFile(outside)
	if !slices.Equal(names, []string{"binary", "fifo", "folder", "huge", "link"}) || string(binary) != "a\x00" || string(beyond) != "a" {
		t.Errorf("something was written: %q, %q, %q", names, binary, beyond)
	}
}
