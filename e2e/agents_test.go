//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// agentTimeout is far above a run's few seconds, for a busy CI machine.
const agentTimeout = 4 * time.Minute

// An agentBox is a new home and git project, in which a real client runs with an
// emptied environment and a made-up key. darn is not on its PATH.
type agentBox struct {
	t             *testing.T
	home, project string
	// program is the darn binary, under a name that a shell would split.
	program string
	// quits says that the client may end the run early, and with an error, when it cannot ask its user.
	quits bool
	// env is added to the environment of every program.
	env []string
	// printed is the output of the latest client.
	printed string
}

func newAgentBox(t *testing.T, files map[string]string) *agentBox {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	b := &agentBox{t: t, home: filepath.Join(dir, "home"), project: filepath.Join(dir, "project"), program: filepath.Join(dir, "it's my bin", "darn")}
	for _, dir := range []string{b.home, b.project, filepath.Dir(b.program)} {
		b.must(os.Mkdir(dir, 0o755))
	}
	b.must(os.Symlink(darnBin, b.program))
	b.run(nil, "git", "init", "-q")
	for name, text := range files {
		b.write(filepath.Join(b.project, name), text)
	}
	return b
}

func (b *agentBox) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *agentBox) write(path, text string) {
	b.t.Helper()
	b.must(os.MkdirAll(filepath.Dir(path), 0o755))
	b.must(os.WriteFile(path, []byte(text), 0o644))
}

func (b *agentBox) wantFile(name, want string) {
	b.t.Helper()
	got, err := os.ReadFile(filepath.Join(b.project, name))
	if err != nil || string(got) != want {
		b.t.Errorf("%s is %q (%v), want %q", name, got, err, want)
	}
}

func (b *agentBox) run(env []string, program string, args ...string) string {
	b.t.Helper()
	node, err := exec.LookPath("node")
	b.must(err)
	ctx, cancel := context.WithTimeout(b.t.Context(), agentTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.WaitDelay = b.project, 5*time.Second
	cmd.Env = append([]string{"HOME=" + b.home, "PATH=" + filepath.Join(npmBin, "../../../.tools/node/bin") + ":" + filepath.Dir(node) + ":/usr/bin:/bin"}, env...)
	cmd.Env = append(cmd.Env, b.env...)
	out, err := cmd.CombinedOutput()
	if err != nil && (!b.quits || ctx.Err() != nil) {
		b.t.Fatalf("%s %s: %v\n%s", program, strings.Join(args, " "), err, out)
	}
	return string(out)
}

func (b *agentBox) darn(args ...string) string {
	b.t.Helper()
	return b.run(nil, b.program, args...)
}

// converse serves the turns while client runs, and returns the model's requests: one a turn, and a last.
func (b *agentBox) converse(turns []modelTurn, client func(url string) string) []string {
	b.t.Helper()
	isolated, err := leaveNetwork()
	b.must(err)
	if !isolated {
		b.t.Log("no network namespace is allowed here; the client runs on plain loopback")
	}
	model := &mockModel{turns: turns}
	server := httptest.NewServer(model)
	defer server.Close()
	out := client(server.URL)
	model.mu.Lock()
	defer model.mu.Unlock()
	if n := len(model.requests); n != len(turns)+1 && (!b.quits || n != len(turns)) {
		b.t.Fatalf("the client made %d requests for %d turns:\n%s", len(model.requests), len(turns), out)
	}
	b.printed = out
	return model.requests
}

// claude runs Claude Code with these flags, after "--permission-mode".
func (b *agentBox) claude(flags string, turns ...modelTurn) []string {
	b.t.Helper()
	return b.converse(turns, func(url string) string {
		return b.run([]string{
			"ANTHROPIC_BASE_URL=" + url, "ANTHROPIC_API_KEY=made-up", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
			"DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1", "DISABLE_AUTOUPDATER=1",
		}, filepath.Join(npmBin, "claude"), strings.Fields("-p go --permission-mode "+flags)...)
	})
}

// codex runs Codex with these flags. The model is named on the command line, so
// that the settings files hold only what darn and the test put there.
func (b *agentBox) codex(flags string, turns ...modelTurn) []string {
	b.t.Helper()
	return b.converse(turns, func(url string) string {
		// The flag stands in for the user's review of the hook in /hooks.
		args := strings.Fields("exec --dangerously-bypass-hook-trust " + flags)
		for _, setting := range []string{
			`model_provider="mock"`, "check_for_update_on_startup=false", "analytics.enabled=false", "feedback.enabled=false",
			"features.plugins=false", "features.apps=false", "features.daemon_auto_start=false", "features.daemon_updates=false",
			fmt.Sprintf(`model_providers.mock={name="mock",base_url="%s/v1",wire_api="responses",env_key="MOCK_KEY"}`, url),
		} {
			args = append(args, "-c", setting)
		}
		return b.run([]string{"MOCK_KEY=made-up"}, filepath.Join(npmBin, "codex"), append(args, "go")...)
	})
}

// geminiSettings go into the user's settings before darn is installed.
const geminiSettings = `{
  // An offline client.
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "privacy": {"usageStatisticsEnabled": false},
  "telemetry": {"enabled": false},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}
}
`

func newGeminiBox(t *testing.T, files map[string]string) *agentBox {
	t.Helper()
	b := newAgentBox(t, files)
	b.write(filepath.Join(b.home, ".gemini/settings.json"), geminiSettings)
	b.write(filepath.Join(b.home, ".gemini/trustedFolders.json"), jsonText(object{b.project: "TRUST_FOLDER"}))
	return b
}

func (b *agentBox) gemini(turns ...modelTurn) []string {
	b.t.Helper()
	return b.converse(turns, func(url string) string {
		return b.run([]string{"GOOGLE_GEMINI_BASE_URL=" + url, "GEMINI_API_KEY=made-up"},
			filepath.Join(npmBin, "gemini"), strings.Fields("-m gemini-2.5-pro --approval-mode auto_edit -p go")...)
	})
}

// slowClient returns a program of agents/package.json, which only `just e2e` installs.
func (b *agentBox) slowClient(name string) string {
	b.t.Helper()
	if testing.Short() {
		b.t.Skip(name + " is slow to install and to start")
	}
	return filepath.Join(npmBin, "../../agents/node_modules/.bin", name)
}

func (b *agentBox) opencode(model, flags string, turns ...modelTurn) []string {
	b.t.Helper()
	program := b.slowClient("opencode")
	// opencode would fetch a package for plugins, which darn's does not need, unless it seems to be there.
	for _, dir := range []string{filepath.Join(b.project, ".opencode"), filepath.Join(b.home, ".config/opencode")} {
		needs := object{"dependencies": object{"@opencode-ai/plugin": "*"}}
		b.write(filepath.Join(dir, "package.json"), jsonText(needs))
		b.write(filepath.Join(dir, "package-lock.json"), jsonText(object{"packages": object{"": needs}}))
		b.write(filepath.Join(dir, "node_modules/.keep"), "")
	}
	return b.converse(turns, func(url string) string {
		provider := object{"npm": "@ai-sdk/openai-compatible", "options": object{"baseURL": url + "/v1", "apiKey": "made-up"}, "models": object{model: object{}}}
		return b.run([]string{
			"OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1",
			"OPENCODE_CONFIG_CONTENT=" + jsonText(object{"model": "mock/" + model, "provider": object{"mock": provider}}),
		}, program, strings.Fields("run "+flags+" go")...)
	})
}

func (b *agentBox) pi(turns ...modelTurn) []string {
	b.t.Helper()
	program := b.slowClient("pi")
	return b.converse(turns, func(url string) string {
		b.write(filepath.Join(b.home, ".pi/agent/models.json"), jsonText(object{"providers": object{"mock": object{
			"baseUrl": url + "/v1", "api": "openai-completions", "apiKey": "made-up", "models": []object{{"id": "m"}},
		}}}))
		return b.run([]string{"PI_OFFLINE=1"}, program, strings.Fields("--provider mock --model m --approve -p go")...)
	})
}

func (b *agentBox) copilot(model, flags string, turns ...modelTurn) []string {
	b.t.Helper()
	program := b.slowClient("copilot")
	return b.converse(turns, func(url string) string {
		return b.run([]string{"COPILOT_OFFLINE=true", "COPILOT_PROVIDER_BASE_URL=" + url + "/v1", "COPILOT_MODEL=" + model}, program, strings.Fields("-p go "+flags)...)
	})
}

func (b *agentBox) cline(autoApprove string, turns ...modelTurn) []string {
	b.t.Helper()
	program := b.slowClient("cline")
	return b.converse(turns, func(url string) string {
		const provider = "openai-compatible"
		b.write(filepath.Join(b.home, ".cline/data/settings/providers.json"), jsonText(object{"version": 1, "lastUsedProvider": provider, "providers": object{provider: object{
			"settings":  object{"provider": provider, "apiKey": "made-up", "model": "m", "baseUrl": url + "/v1"},
			"updatedAt": "2026-01-01T00:00:00.000Z", "tokenSource": "manual",
		}}}))
		return b.run(nil, program, "--auto-approve", autoApprove, "go on")
	})
}

func claudeEdit(path, oldText, newText string) toolCall {
	return toolCall{"Edit", object{"file_path": path, "old_string": oldText, "new_string": newText}}
}

func geminiReplace(path, oldText, newText string) toolCall {
	return toolCall{"replace", object{"file_path": path, "instruction": "Make the change.", "old_string": oldText, "new_string": newText}}
}

func codexUpdate(path, hunks string) toolCall {
	return toolCall{"apply_patch", "*** Begin Patch\n*** Update File: " + path + "\n" + hunks + "*** End Patch\n"}
}

// inScript wraps a patch as Codex's newer models send it.
func inScript(patch toolCall) toolCall {
	return toolCall{"exec", "text(await tools.apply_patch(" + jsonText(patch.args) + "));"}
}

// wantShown checks that the request holds each of the texts.
func wantShown(t *testing.T, request string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(request, text) {
			t.Errorf("the model was not shown %q; darn said:\n%s", text, darnNotes(request))
		}
	}
}

// darnNotes returns the request from darn's first note on, clipped.
func darnNotes(request string) string {
	_, notes, _ := strings.Cut(request, "darn: ")
	return notes[:min(len(notes), 1500)]
}
