//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/darn/darn/corpus"
	"github.com/darn/darn/internal/road/strict"
	"github.com/darn/darn/patchfmt"
	"github.com/darn/darn/workspace"
)

// An applierRun is what a program printed and left in a new folder of files.
type applierRun struct {
	stdout, stderr string
	failed         bool
	files          map[string]string
}

func runApplier(t *testing.T, files map[string]string, stdin, program string, args ...string) applierRun {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, strings.NewReader(stdin), &stdout, &stderr
	cmd.Env = []string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH"), "DARN_STATE_DIR=" + t.TempDir()}
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	run := applierRun{stdout.String(), stderr.String(), !cmd.ProcessState.Success(), map[string]string{}}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		run.files[name] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func runCodexApplier(t *testing.T, files map[string]string, patch string) applierRun {
	t.Helper()
	return runApplier(t, files, "", filepath.Join(npmBin, "codex"), "--codex-run-as-apply-patch", patch)
}

func TestCodexAppliesCorrectedPatches(t *testing.T) {
	cases, err := corpus.Embedded()
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		if patch, err := patchfmt.Parse(c.Patch, ""); err != nil || patch.Format != patchfmt.V4A || c.Want != corpus.WantApply {
			continue
		}
		t.Run(c.ID, func(t *testing.T) {
			t.Parallel()
			var healed workspace.HealPatchResult
			if run := runApplier(t, c.Files, c.Patch, darnBin, "heal", "--patch", "--json"); run.failed || json.Unmarshal([]byte(run.stdout), &healed) != nil {
				t.Fatal(run.stdout, run.stderr)
			}
			corrected := runCodexApplier(t, c.Files, healed.Patch)
			if sent := runCodexApplier(t, c.Files, c.Patch); !sent.failed && healed.CodexAgrees != cmp.Equal(sent.files, corrected.files) {
				t.Errorf("codex_agrees is %v, and Codex makes %q of the patch as sent", healed.CodexAgrees, sent.files)
			}
			for name, want := range c.ExpectedFiles {
				if healed.Approximate && corrected.files[name] == want+"\n" { // Codex always writes a final newline
					corrected.files[name] = want
				}
			}
			if diff := cmp.Diff(c.ExpectedFiles, corrected.files); corrected.failed || diff != "" {
				t.Errorf("%s(-darn +codex):\n%s\n%s", corrected.stderr, diff, healed.Patch)
			}
		})
	}
}

// randomUpdate returns a file of lines that Codex's fallbacks confuse, and hunks that quote it loosely.
func randomUpdate(random *rand.Rand) (content, body string) {
	pick := func(items ...string) string { return items[random.IntN(len(items))] }
	line := func() string { return pick("a", "a ", " a", "b", "b", "", "c - d", "c – d", "'e'", "‘e’") }
	lines := make([]string, 1+random.IntN(10))
	ending := pick("\n", "\n", "\r\n", "\r", "")
	for i := range lines {
		lines[i] = line()
		if content += lines[i] + ending; ending == "" {
			content += pick("\n", "\r\n")
		}
	}
	content += pick("", "", "last")
	for at, left := 0, 1+random.IntN(3); left > 0; left-- {
		body += "@@" + pick("", "", "", " b", " c - d") + "\n"
		at += random.IntN(3)
		for size := random.IntN(3); size > 0 && at < len(lines); size, at = size-1, at+1 {
			body += pick(" ", "-") + pick(lines[at], lines[at], strings.TrimSpace(lines[at]), line()) + "\n"
		}
		body += "+" + pick("new", "") + "\n" + pick("", "", "", "", "\n", "-\n", "*** End of File\n")
	}
	return content, body
}

func TestTheModelOfCodexsApplierAgreesWithIt(t *testing.T) {
	const accepted, refused = 1000, 30 // a refusal ends Codex's run, so each takes a process of its own
	random := rand.New(rand.NewPCG(1, 2))
	files, want, bodies := map[string]string{}, map[string]string{}, map[string]string{}
	var all strings.Builder
	for refusals := 0; len(files) < accepted || refusals < refused; {
		name := fmt.Sprint("f", len(files))
		content, body := randomUpdate(random)
		update := "*** Update File: " + name + "\n" + body
		text := "*** Begin Patch\n" + update + "*** End Patch\n"
		patch, err := patchfmt.Parse(text, "")
		if err != nil {
			t.Fatal(err)
		}
		if result, failed := strict.AsCodex(content, patch.Files[0].Hunks); failed < 0 {
			files[name], want[name], bodies[name] = content, result, body
			all.WriteString(update)
		} else if refusals++; refusals <= refused && !runCodexApplier(t, map[string]string{name: content}, text).failed {
			t.Errorf("Codex applies to %q:\n%s", content, body)
		}
	}
	run := runCodexApplier(t, files, "*** Begin Patch\n"+all.String()+"*** End Patch\n")
	if run.failed {
		t.Fatal(run.stderr)
	}
	for name := range files {
		if run.files[name] != want[name] {
			t.Errorf("of %q Codex makes %q, and the model %q:\n%s", files[name], run.files[name], want[name], bodies[name])
		}
	}
}

func TestTheStandInPrintsCodexsSummary(t *testing.T) {
	standIn := filepath.Join(t.TempDir(), "apply_patch")
	if err := os.Symlink(darnBin, standIn); err != nil {
		t.Fatal(err)
	}
	files := map[string]string{"gone": "1\n", "old": "2\n", "kept": "3\n"}
	patch := "*** Begin Patch\n*** Delete File: gone\n*** Update File: old\n*** Move to: d/new\n@@\n-2\n+two\n" +
		"*** Add File: z\n+4\n*** Update File: kept\n@@\n-3\n+three\n*** Add File: d/a\n+5\n*** End Patch"
	want := runCodexApplier(t, files, patch)
	runs := []applierRun{runApplier(t, files, "", standIn, patch), runApplier(t, files, patch, standIn)}
	if slices.ContainsFunc(runs, func(got applierRun) bool {
		return got.failed || got.stdout != want.stdout || !cmp.Equal(got.files, want.files)
	}) {
		t.Errorf("got %+v, want %+v", runs, want)
	}
}
