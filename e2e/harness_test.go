//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// The file that every client works on. Its two functions end alike.
const serverGo = `package main

func start(port int) error {
	if port == 0 {
		port = defaultPort
	}
	log("checking the port")
	return nil
}

func stop() error {
	log("checking the port")
	return nil
}
`

// A drifted edit has spaces where the file has tabs.
const (
	driftedOld = "    if port == 0 {\n        port = defaultPort\n    }"
	driftedNew = "    if port == 0 {\n        port = defaultPort\n        warn(\"using the default port\")\n    }"
	twinOld    = "\tlog(\"checking the port\")"
	twinNew    = "\tlog(\"checked\")"
)

var healedGo = strings.Replace(serverGo, "defaultPort\n", "defaultPort\n\t\twarn(\"using the default port\")\n", 1)

func wantCandidates(t *testing.T, request string) {
	t.Helper()
	wantShown(t, request, "darn: ambiguous", "Candidate 1, line", "Candidate 2, line", "in start", "in stop")
}

// resend is a model that sends the pair of darn's latest note, if there is one.
func resend(path string) modelTurn {
	return func(request string) []toolCall {
		pairs := regexp.MustCompile(`(?s)<old_string>(.*?)</old_string>\n<new_string>(.*?)</new_string>`).FindAllStringSubmatch(request, -1)
		if len(pairs) == 0 {
			return nil
		}
		return []toolCall{claudeEdit(path, pairs[len(pairs)-1][1], pairs[len(pairs)-1][2])}
	}
}

func TestClaudeHookAdvises(t *testing.T) {
	b := newAgentBox(t, map[string]string{"server.go": serverGo, "notes.txt": "first:  \r\n\tkeep this line short\r\nlast\r\n"})
	b.darn("install", "claude")
	shown := b.claude("acceptEdits",
		calling(claudeEdit("server.go", twinOld, twinNew)),
		calling(claudeEdit("server.go", driftedOld, driftedNew)),
		func(request string) []toolCall {
			b.wantFile("server.go", serverGo)
			return resend("server.go")(request)
		},
		calling(claudeEdit("server.go", driftedOld, driftedNew)),
		calling(claudeEdit("notes.txt", "first:\n    keep this line short", "first:\n    keep this line very short")),
		resend("notes.txt"),
	)
	wantCandidates(t, shown[1])
	wantShown(t, shown[4], "darn: already applied")
	b.wantFile("server.go", healedGo)
	b.wantFile("notes.txt", "first:  \r\n\tkeep this line very short\r\nlast\r\n")
}

func TestClaudeHookApplies(t *testing.T) {
	b := newAgentBox(t, map[string]string{"server.go": serverGo})
	b.darn("install", "claude", "--user", "--apply")
	drifted := calling(claudeEdit("server.go", driftedOld, driftedNew))

	wantShown(t, b.claude("default", drifted)[1], "Nothing was written")
	b.wantFile("server.go", serverGo)

	// After the hook's write, a miss comes as "modified since read".
	read := calling(toolCall{"Read", object{"file_path": filepath.Join(b.project, "server.go")}})
	shown := b.claude("acceptEdits", read, drifted, drifted)
	wantShown(t, shown[2], "healed and applied by darn")
	wantShown(t, shown[3], "darn: already applied")
	b.wantFile("server.go", healedGo)

	b.darn("undo")
	b.wantFile("server.go", serverGo)
}

func TestClaudeHookKeepsADeniedFileHidden(t *testing.T) {
	b := newAgentBox(t, map[string]string{
		"open.txt":              "the signing key is public\n",
		"keys.txt":              "the signing key is hunter2\n",
		".claude/settings.json": `{"permissions": {"deny": ["Read(./keys.txt)"]}}`,
	})
	b.darn("install", "claude", "--apply")
	shown := b.claude("acceptEdits", calling(claudeEdit("keys.txt", "the signing key is x", "gone"), claudeEdit("open.txt", "the signing key is x", "gone")))[1]
	if wantShown(t, shown, "key is public"); strings.Contains(shown, "hunter2") {
		t.Errorf("the model saw the file: %s", darnNotes(shown))
	}
}

func TestClaudeThroughMCPAlone(t *testing.T) {
	b := newAgentBox(t, map[string]string{"server.go": serverGo})
	b.darn("install", "claude", "--replace-builtin")
	edit := calling(toolCall{"mcp__darn__edit", claudeEdit("server.go", driftedOld, driftedNew).args})

	b.claude("acceptEdits", edit) // the install approved nothing
	b.wantFile("server.go", serverGo)

	shown := b.claude("acceptEdits --allowedTools mcp__darn",
		calling(claudeEdit("server.go", "defaultPort", "builtin")),
		calling(toolCall{"mcp__darn__read", object{"file_path": "server.go"}}),
		edit,
	)
	wantShown(t, shown[2], "func stop() error {")
	b.wantFile("server.go", healedGo)
}

func TestCodexHookRepairs(t *testing.T) {
	// Codex finds these lines, and would write the new one with spaces.
	drifted := codexUpdate("server.go", "@@\n     if port == 0 {\n         port = defaultPort\n+        warn(\"using the default port\")\n     }\n")
	twin := codexUpdate("server.go", "@@\n-"+twinOld+"\n+"+twinNew+"\n")
	for model, send := range map[string]func(toolCall) toolCall{"gpt-5.5": func(c toolCall) toolCall { return c }, "gpt-6.2-sol": inScript} {
		t.Run(model, func(t *testing.T) {
			b := newAgentBox(t, map[string]string{"server.go": serverGo, "a.py": "def f():\n    a()\n\n\ndef g():\n    total = b(1, 2)\n"})
			if model == "gpt-5.5" {
				b.darn("install", "codex", "--user")
			} else {
				b.darn("install", "codex")
				b.write(filepath.Join(b.home, ".codex/config.toml"), fmt.Sprintf("[projects.%q]\ntrust_level = \"trusted\"\n", b.project))
			}
			shown := b.codex("-s workspace-write -m "+model,
				calling(send(twin)),
				func(string) []toolCall {
					b.wantFile("server.go", serverGo)
					return []toolCall{send(drifted)}
				},
				calling(send(drifted)),
				calling(send(codexUpdate("a.py", "@@ def f():\n+    first()\n"))),
				calling(send(codexUpdate("a.py", "@@\n def g():\n-    total = b(1,2)\n+    total = b(1,3)\n"))),
			)
			wantCandidates(t, shown[1])
			wantShown(t, shown[2], "darn: corrected the patch")
			wantShown(t, shown[3], "darn: already applied")
			b.wantFile("server.go", healedGo)
			b.wantFile("a.py", "def f():\n    first()\n    a()\n\n\ndef g():\n    total = b(1, 3)\n")
		})
	}
}

func TestCodexHookKeepsADeniedFileHidden(t *testing.T) {
	b := newAgentBox(t, map[string]string{"keys.txt": "the signing key is hunter2\n", "open.txt": "the signing key is public\n"})
	b.write(filepath.Join(b.home, ".codex/config.toml"), `default_permissions = "work"
[permissions.work.filesystem]
":root" = "read"
":workspace_roots" = { "." = "write", "keys.txt" = "deny" }
`)
	b.darn("install", "codex", "--user")
	const miss = "@@\n-the signing key is x\n+gone\n"
	shown := b.codex("-m gpt-5.5", calling(codexUpdate("keys.txt", miss)), calling(codexUpdate("open.txt", miss)))[2]
	if wantShown(t, shown, "key is public"); strings.Contains(shown, "hunter2") {
		t.Errorf("the model saw the file: %s", darnNotes(shown))
	}
}

func TestGeminiHookRepairs(t *testing.T) {
	b := newGeminiBox(t, map[string]string{"server.go": serverGo, "list.txt": "one\n"})
	b.darn("install", "gemini")
	shown := b.gemini(
		calling(geminiReplace("server.go", twinOld, twinNew)),
		func(string) []toolCall {
			b.wantFile("server.go", serverGo)
			return []toolCall{geminiReplace("server.go", driftedOld, driftedNew)}
		},
		calling(geminiReplace("server.go", driftedOld, driftedNew)),
		// The second call of a turn is judged after the first has run.
		calling(geminiReplace("list.txt", "one", "two"), geminiReplace("list.txt", "two", "three")),
	)
	wantCandidates(t, shown[1])
	wantShown(t, shown[2], "darn corrected both strings")
	wantShown(t, shown[3], "darn: already applied")
	b.wantFile("server.go", healedGo)
	b.wantFile("list.txt", "three\n")
}

func TestGeminiHookKeepsADeniedFileHidden(t *testing.T) {
	b := newGeminiBox(t, map[string]string{"keys.txt": "key: hunter2\nkey: hunter3\n", "open.txt": "key: public\nkey: common\n"})
	b.write(filepath.Join(b.home, ".gemini/policies/user.toml"), "[[rule]]\ntoolName = \"replace\"\nargsPattern = \"keys\"\ndecision = \"deny\"\npriority = 100\n")
	b.darn("install", "gemini")
	shown := b.gemini(calling(geminiReplace("keys.txt", "key:", "k:")), calling(geminiReplace("open.txt", "key:", "k:")))[2]
	if wantShown(t, shown, "key: public"); strings.Contains(shown, "hunter2") {
		t.Errorf("the model saw the file: %s", darnNotes(shown))
	}
}

func TestGeminiThroughMCPAlone(t *testing.T) {
	b := newGeminiBox(t, map[string]string{"server.go": serverGo})
	b.darn("install", "gemini", "--user", "--replace-builtin")
	b.write(filepath.Join(b.home, ".gemini/policies/user.toml"), "[[rule]]\nmcpName = \"darn\"\ntoolName = \"*\"\ndecision = \"allow\"\npriority = 100\n")
	b.gemini(
		calling(geminiReplace("server.go", "defaultPort", "builtin")),
		calling(toolCall{"mcp_darn_edit", claudeEdit("server.go", driftedOld, driftedNew).args}),
	)
	b.wantFile("server.go", healedGo)
}
