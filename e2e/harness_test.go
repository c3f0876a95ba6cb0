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

// Without its folder's trust, Claude Code loads no plugin from a project, and only the command hooks run.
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

func TestClaudeMergesAnEditOnWhatWasRead(t *testing.T) {
	const (
		read      = "def total(items):\n    net = sum(item.price for item in items)\n    return round(net*rate('vat'),2)\n"
		formatted = "def total(items):\n    net = sum(item.price for item in items)\n    audit(net)\n    return round(\n        net * rate(\"vat\"),\n        2,\n    )\n"
	)
	b := newAgentBox(t, map[string]string{"shop.py": read})
	b.write(filepath.Join(b.home, ".claude.json"), jsonText(object{"projects": object{b.project: object{"hasTrustDialogAccepted": true}}}))
	b.darn("install", "claude")
	path := filepath.Join(b.project, "shop.py")
	shown := b.claude("acceptEdits", calling(toolCall{"Read", object{"file_path": path}}), func(string) []toolCall {
		b.write(path, formatted)
		return []toolCall{claudeEdit(path, read, strings.Replace(read, "item.price", "item.cost", 1))}
	})
	wantShown(t, shown[2], "darn corrected the edit")
	b.wantFile("shop.py", strings.Replace(formatted, "item.price", "item.cost", 1))
}

func TestClaudeRunsItsFormatterAfterACorrectedEdit(t *testing.T) {
	b := newAgentBox(t, map[string]string{
		"server.go":             serverGo,
		".claude/settings.json": `{"hooks": {"PostToolUse": [{"matcher": "Edit", "hooks": [{"type": "command", "command": "echo ran >> formatter.log"}]}]}}`,
	})
	b.darn("install", "claude", "--user", "--apply")
	b.claude("acceptEdits", calling(claudeEdit("server.go", driftedOld, driftedNew)))
	b.wantFile("server.go", healedGo)
	b.wantFile("formatter.log", "ran\n")
}

func TestTheServerFollowsClaudeIntoAWorkTree(t *testing.T) {
	b := newAgentBox(t, map[string]string{"server.go": serverGo, "keys.txt": secret})
	b.run(nil, "git", "add", ".")
	b.run(nil, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "Start")
	b.write(filepath.Join(b.project, ".claude/settings.local.json"), `{"permissions": {"deny": ["Read(./keys.txt)"]}}`)
	b.darn("install", "claude")
	readKeys := toolCall{"mcp__darn__read", object{"file_path": "keys.txt"}}
	shown := b.claude("acceptEdits --allowedTools mcp__darn,EnterWorktree",
		calling(readKeys),
		calling(toolCall{"EnterWorktree", object{"name": "side"}}),
		calling(toolCall{"mcp__darn__edit", claudeEdit("server.go", driftedOld, driftedNew).args}, readKeys),
	)
	wantDenied(t, shown[3])
	b.wantFile("server.go", serverGo)
	b.wantFile(".claude/worktrees/side/server.go", healedGo)
}

func wantDenied(t *testing.T, request string) {
	t.Helper()
	if wantShown(t, request, "denied: "); strings.Contains(request, "hunter2") {
		t.Error("the model saw the denied file")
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

func TestTheServerKeepsCodexsRulesAndTheUsersPolicy(t *testing.T) {
	// Codex mounts each file that its rules name, and its sandbox may fail to start if one is missing.
	b := newAgentBox(t, map[string]string{"keys.txt": secret, "asked.go": serverGo, "mine.txt": secret, "open.txt": "it is public\n"})
	b.write(filepath.Join(b.home, ".codex/config.toml"), codexRules)
	b.write(filepath.Join(b.home, "elsewhere/darn/config.toml"), "[policy]\ndeny = ['mine.txt']\n")
	b.env = []string{"XDG_CONFIG_HOME=" + filepath.Join(b.home, "elsewhere")}
	b.darn("install", "codex", "--user")
	shown := b.codex("-m gpt-6.2-sol", calling(toolCall{"exec", `for (const file_path of ["keys.txt", "mine.txt", "open.txt"]) text(await tools.mcp__darn__read({file_path}));`}))
	wantDenied(t, shown[1])
	wantShown(t, shown[1], "it is public")
}

func TestGeminiThroughMCPAlone(t *testing.T) {
	b := newGeminiBox(t, map[string]string{
		"server.go": serverGo, "keys.txt": secret, ".private": "keys.txt\n",
		".gemini/settings.json": `{"context": {"fileFiltering": {"customIgnoreFilePaths": [".private"]}}}`,
	})
	b.darn("install", "gemini", "--user", "--replace-builtin")
	b.write(filepath.Join(b.home, ".gemini/policies/user.toml"), "[[rule]]\nmcpName = \"darn\"\ntoolName = \"*\"\ndecision = \"allow\"\npriority = 100\n")
	shown := b.gemini(
		calling(toolCall{"mcp_darn_read", object{"file_path": "keys.txt", "wait_for_previous": true}}),
		calling(geminiReplace("server.go", "defaultPort", "builtin")),
		calling(toolCall{"mcp_darn_edit", claudeEdit("server.go", driftedOld, driftedNew).args}),
	)
	wantDenied(t, shown[1])
	b.wantFile("server.go", healedGo)
}

func TestOpencodeThroughMCPAlone(t *testing.T) {
	b := newAgentBox(t, map[string]string{"server.go": serverGo, ".env": secret})
	b.darn("install", "opencode", "--replace-builtin")
	edit := toolCall{"darn_edit", claudeEdit("server.go", driftedOld, driftedNew).args}
	readEnv := toolCall{"darn_read", object{"file_path": ".env"}}

	if shown := b.opencode("m", "--agent plan", calling(edit, readEnv)); strings.Contains(shown[1], "hunter2") {
		t.Error("the plan agent saw .env")
	}
	b.wantFile("server.go", serverGo)

	shown := b.opencode("m", "", calling(opencodeEdit("server.go", "defaultPort", "builtin")), calling(edit, readEnv, toolCall{"write", object{"filePath": "new.txt", "content": "new\n"}}))
	wantDenied(t, shown[2])
	b.wantFile("server.go", healedGo)
	b.wantFile("new.txt", "new\n")
}
