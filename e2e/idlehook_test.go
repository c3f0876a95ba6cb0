//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// BenchmarkIdleHook reports each hook's median time with nothing to heal, as a
// multiple of that of `darn --version`. The two take turns, so load weighs on both.
func BenchmarkIdleHook(b *testing.B) {
	dir := b.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "server.go"), []byte(serverGo), 0o644); err != nil {
		b.Fatal(err)
	}
	timed := func(payload string, args ...string) time.Duration {
		cmd := exec.Command(darnBin, args...)
		cmd.Dir, cmd.Env, cmd.Stdin = dir, []string{"HOME=" + dir}, strings.NewReader(payload)
		start := time.Now()
		if out, err := cmd.Output(); err != nil || (len(out) == 0) != (args[0] == "hook") {
			b.Fatalf("darn %s: %q, %v", args, out, err)
		}
		return time.Since(start)
	}
	exact := geminiReplace("server.go", "defaultPort", "otherPort").args
	for name, payload := range map[string]object{
		"claude": {"hook_event_name": "PostToolBatch", "tool_calls": []object{
			{"tool_name": "Read", "tool_response": strings.Repeat(serverGo, 100)},
			{"tool_name": "Edit", "tool_input": exact, "tool_response": "The file server.go has been updated successfully."},
		}},
		"codex": {"hook_event_name": "PreToolUse", "tool_name": "apply_patch", "tool_input": object{
			"command": codexUpdate("server.go", "@@ func start(port int) error {\n-\t\tport = defaultPort\n+\t\tport = otherPort\n").args,
		}},
		"gemini": {"hook_event_name": "BeforeTool", "tool_name": "replace", "tool_input": exact},
	} {
		payload["cwd"] = dir
		b.Run(name, func(b *testing.B) {
			var hook, version []time.Duration
			for b.Loop() {
				hook, version = append(hook, timed(jsonText(payload), "hook", name)), append(version, timed("", "--version"))
			}
			slices.Sort(hook)
			slices.Sort(version)
			b.ReportMetric(float64(hook[len(hook)/2]), "ns/op")
			b.ReportMetric(float64(hook[len(hook)/2])/float64(version[len(version)/2]), "×version")
		})
	}
}
