//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// shellOf returns how an agent is run with every permission, and its call of a shell command.
func shellOf(c agent) (run func(*agentBox, ...modelTurn) []string, shell func(command string) toolCall) {
	run, tool, argument := c.run, "bash", "command"
	switch c.harness {
	case "claude":
		tool, run = "Bash", func(b *agentBox, turns ...modelTurn) []string {
			return b.claude("acceptEdits --allowedTools Bash,mcp__darn", turns...)
		}
	case "codex":
		tool, argument = "exec_command", "cmd"
		run = func(b *agentBox, turns ...modelTurn) []string {
			return b.codex("-s danger-full-access -m gpt-5.5", turns...)
		}
	case "gemini":
		tool, run = "run_shell_command", func(b *agentBox, turns ...modelTurn) []string {
			b.write(filepath.Join(b.home, ".gemini/policies/user.toml"), "[[rule]]\ntoolName = 'run_shell_command'\ndecision = 'allow'\npriority = 100\n")
			return b.gemini(turns...)
		}
	case "copilot":
		run = func(b *agentBox, turns ...modelTurn) []string { return b.copilot("m", "--allow-all-tools", turns...) }
	case "cline":
		return run, func(command string) toolCall { return toolCall{"run_commands", object{"commands": []string{command}}} }
	}
	return run, func(command string) toolCall {
		return toolCall{tool, object{argument: command, "description": "Tidy up"}}
	}
}

// waitFor reads the log until it has the text. Cline does not wait for the hooks of a turn.
func (b *agentBox) waitFor(text string) {
	b.t.Helper()
	for deadline := time.Now().Add(agentTimeout / 8); !strings.Contains(b.darn("log"), text); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.t.Fatalf("the log lacks %q:\n%s\n%s", text, b.darn("log"), tail(b.printed))
		}
	}
}

func TestASessionOfEveryClientIsTakenBack(t *testing.T) {
	const list = "apples\r\nmilk\r\neggs\r\nbread"
	for _, c := range agents() {
		if c.name != c.harness {
			continue
		}
		t.Run(c.name, func(t *testing.T) {
			if c.name != "opencode" { // which would write settings of its own
				c.settings = nil
			}
			b := c.box(t, map[string]string{"server.go": serverGo, "list.txt": list, "old.bin": "\x00\x01", "notes.txt": "one\n"})
			b.run(nil, "git", "add", ".")
			b.run(nil, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "Start")
			before := b.homeFiles(nil)
			b.darn("install", c.harness, "--user", "--checkpoints")
			installed := b.homeFiles(nil)
			b.darn("checkpoint")
			b.write(filepath.Join(b.project, "notes.txt"), "one\nthe owner's\n")

			run, shell := shellOf(c)
			edits := calling(c.edit(filepath.Join(b.project, "server.go"), driftedOld, driftedNew))
			run(b, func(request string) []toolCall { b.waitFor("[owner]"); return edits(request) },
				calling(shell("sed -i s/apples/pears/ list.txt")), calling(shell("rm old.bin")))
			b.waitFor("old.bin")
			b.wantFile("server.go", healedGo)
			b.write(filepath.Join(b.project, "list.txt"), strings.NewReplacer("apples", "pears", "bread", "rolls").Replace(list))

			diff := b.darn("diff", "--session", "last")
			if wantShown(t, diff, c.harness+" session ", "3 files", "+\t\twarn(", "+pears", "old.bin: deleted"); strings.Contains(diff, "owner's") {
				t.Errorf("the session has the owner's edit:\n%s", diff)
			}
			wantShown(t, b.darn("stats", "--session", "last", "--json"), `"by_harness":{"`+c.harness+`":{"seen":1,"exact":0,"healed":1,`)
			b.darn("undo", "--session", "last")
			b.wantFile("server.go", serverGo)
			b.wantFile("list.txt", strings.Replace(list, "bread", "rolls", 1))
			b.wantFile("old.bin", "\x00\x01")
			b.wantFile("notes.txt", "one\nthe owner's\n")

			b.darn("uninstall", c.harness, "--user")
			after := b.homeFiles(installed)
			if state := filepath.Join(b.home, ".claude.json"); !strings.Contains(after[state], `"darn"`) {
				delete(after, state) // Claude Code keeps its own state there too
			}
			if diff := cmp.Diff(before, after); diff != "" {
				t.Errorf("uninstall left:\n%s", diff)
			}
		})
	}
}

func TestAnOwnersEditBetweenTwoTurnsStays(t *testing.T) {
	resumes := map[string]func(*agentBox, ...modelTurn) []string{
		"claude": func(b *agentBox, turns ...modelTurn) []string {
			return b.claude("acceptEdits --continue --allowedTools Bash,mcp__darn", turns...)
		},
		"codex": func(b *agentBox, turns ...modelTurn) []string {
			return b.codex("-s danger-full-access -m gpt-5.5 resume --last", turns...)
		},
	}
	for _, c := range agents()[:2] {
		t.Run(c.name, func(t *testing.T) {
			b := newAgentBox(t, map[string]string{"server.go": serverGo, "old.txt": "old\n"})
			b.darn("install", c.harness, "--user", "--checkpoints")
			run, shell := shellOf(c)
			path, owners := filepath.Join(b.project, "server.go"), strings.NewReplacer("func stop()", "func halt()")
			run(b, calling(c.edit(path, driftedOld, driftedNew)), calling(shell("rm old.txt")))
			b.write(path, owners.Replace(healedGo))
			turns := []modelTurn{calling(shell("sed -i s/checking/testing/ server.go; echo new > new.txt"))}
			if c.name == "claude" {
				turns = append(turns, calling(toolCall{"mcp__darn__edit", claudeEdit("new.txt", "new", "newer").args}), calling(toolCall{"mcp__darn__log", object{}}))
			}
			if shown := resumes[c.name](b, turns...); c.name == "claude" {
				wantShown(t, shown[3], "edit  applied  new.txt")
			}

			diff := b.darn("diff", "--session", "last")
			if wantShown(t, diff, "3 files", "+\t\twarn(", `+	log("testing the port")`, "old.txt: deleted"); strings.Contains(diff, "+func halt") {
				t.Errorf("the session has the owner's edit:\n%s", diff)
			}
			b.darn("undo", "--session", "last")
			b.wantFile("server.go", owners.Replace(serverGo))
			b.wantFile("old.txt", "old\n")
			if _, err := os.Stat(filepath.Join(b.project, "new.txt")); err == nil {
				t.Error("the agent's new file is still there")
			}
		})
	}
}
