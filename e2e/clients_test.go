//go:build e2e

package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/darn/darn/edit"
)

// secret has twins, so a hook that may speak of it shows both lines.
const secret = "first:\n\tkey: hunter2\n\tshared\nsecond:\n\tkey: hunter2\n\tshared\n"

const codexRules = `default_permissions = "work"
[permissions.work.filesystem]
":root" = "read"
":workspace_roots" = { "." = "write", "keys.txt" = "deny", "asked.go" = "read" }
`

const copilotRules = "--allow-tool write(server.go) --allow-tool write(dos.txt) --allow-tool write(list.txt) --allow-tool write(short.txt) --deny-tool write(keys.txt)"

// piGuard stands in for permissions, of which pi has none. Its name makes it run after darn's extension.
const piGuard = `export default (pi) => pi.on("tool_call", async ({ input }, { ui }) => {
  if (input.path.endsWith("keys.txt")) return { block: true, reason: "closed by the owner" };
  if (input.path.endsWith("asked.go") && !(await ui.confirm("Edit?", input.path))) return { block: true, reason: "not confirmed" };
});
`

// An agent is a real coding agent with settings that deny keys.txt, and ask about asked.go.
type agent struct {
	name, harness string
	// settings are files under the home folder.
	settings map[string]string
	edit     func(path, oldText, newText string) toolCall
	run      func(*agentBox, ...modelTurn) []string
	// asking, if set, runs the turn that needs approval. asked is what the model or the terminal then shows.
	asking func(*agentBox, ...modelTurn) []string
	asked  string
	// judgedTogether says that a call which builds on another of its turn is stopped.
	judgedTogether bool
}

func opencodeEdit(path, oldText, newText string) toolCall {
	return toolCall{"edit", object{"filePath": path, "oldString": oldText, "newString": newText}}
}

// asPatch spells an edit as one hunk, in which the lines that both texts start with are context.
func asPatch(path, oldText, newText string) toolCall {
	oldLines, newLines, hunk := strings.Split(oldText, "\n"), strings.Split(newText, "\n"), "@@\n"
	for len(oldLines) > 0 && len(newLines) > 0 && oldLines[0] == newLines[0] {
		hunk, oldLines, newLines = hunk+" "+oldLines[0]+"\n", oldLines[1:], newLines[1:]
	}
	for _, line := range oldLines {
		hunk += "-" + line + "\n"
	}
	for _, line := range newLines {
		hunk += "+" + line + "\n"
	}
	return codexUpdate(path, hunk)
}

func agents() []agent {
	opencodeRules := map[string]string{
		".config/opencode/opencode.json": `{"$schema": "https://opencode.ai/config.json", "permission": {"read": {"*keys.txt": "deny"}, "edit": {"*keys.txt": "deny", "asked.go": "ask"}}}`,
	}
	return []agent{{
		name: "claude", harness: "claude", edit: claudeEdit, asked: "requested permissions to write",
		settings: map[string]string{".claude/settings.json": `{"permissions": {"deny": ["Read(./keys.txt)"], "ask": ["Edit(./asked.go)"]}}`},
		run:      func(b *agentBox, turns ...modelTurn) []string { return b.claude("acceptEdits", turns...) },
	}, {
		name: "codex", harness: "codex", edit: asPatch, asked: "file change approval",
		settings: map[string]string{".codex/config.toml": codexRules},
		run:      func(b *agentBox, turns ...modelTurn) []string { return b.codex("-m gpt-5.5", turns...) },
	}, {
		name: "gemini", harness: "gemini", edit: geminiReplace, run: (*agentBox).gemini, asked: "confirmation",
		settings: map[string]string{".gemini/policies/user.toml": "[[rule]]\ntoolName = 'replace'\nargsPattern = 'keys'\ndecision = 'deny'\npriority = 100\n" +
			"[[rule]]\ntoolName = 'replace'\nargsPattern = 'asked'\ndecision = 'ask_user'\npriority = 100\n"},
	}, {
		name: "opencode", harness: "opencode", edit: opencodeEdit, settings: opencodeRules, asked: "permission requested: edit (asked.go)",
		run: func(b *agentBox, turns ...modelTurn) []string { return b.opencode("m", "", turns...) },
	}, {
		name: "opencode-patch", harness: "opencode", settings: opencodeRules, asked: "permission requested: edit (asked.go)",
		edit: func(path, oldText, newText string) toolCall {
			return toolCall{"apply_patch", object{"patchText": asPatch(path, oldText, newText).args}}
		},
		run: func(b *agentBox, turns ...modelTurn) []string { return b.opencode("gpt-5.5", "", turns...) },
	}, {
		name: "pi", harness: "pi", run: (*agentBox).pi, asked: "not confirmed",
		settings: map[string]string{".pi/agent/extensions/guard.ts": piGuard},
		edit: func(path, oldText, newText string) toolCall {
			return toolCall{"edit", object{"path": path, "edits": []object{{"oldText": oldText, "newText": newText}}}}
		},
	}, {
		name: "copilot", harness: "copilot", asked: "no interactive user response",
		edit: func(path, oldText, newText string) toolCall {
			return toolCall{"edit", object{"path": path, "old_str": oldText, "new_str": newText}}
		},
		run: func(b *agentBox, turns ...modelTurn) []string { return b.copilot("m", copilotRules, turns...) },
	}, {
		name: "copilot-patch", harness: "copilot", judgedTogether: true, asked: "no interactive user response",
		edit: func(path, oldText, newText string) toolCall {
			return toolCall{"apply_patch", object{"input": asPatch(path, oldText, newText).args}}
		},
		run: func(b *agentBox, turns ...modelTurn) []string { return b.copilot("gpt-5.5", copilotRules, turns...) },
	}, {
		name: "cline", harness: "cline", asked: "requires approval",
		edit: func(path, oldText, newText string) toolCall {
			return toolCall{"editor", object{"path": path, "old_text": oldText, "new_text": newText}}
		},
		run:    func(b *agentBox, turns ...modelTurn) []string { return b.cline("true", turns...) },
		asking: func(b *agentBox, turns ...modelTurn) []string { return b.cline("false", turns...) },
	}}
}

func (c agent) box(t *testing.T, files map[string]string) *agentBox {
	t.Helper()
	newBox := newAgentBox
	if c.harness == "gemini" {
		newBox = newGeminiBox
	}
	b := newBox(t, files)
	for name, text := range c.settings {
		b.write(filepath.Join(b.home, name), text)
	}
	return b
}

// homeFiles returns the named files of the home folder, or all of them.
func (b *agentBox) homeFiles(only map[string]string) map[string]string {
	files := map[string]string{}
	b.must(filepath.WalkDir(b.home, func(path string, entry fs.DirEntry, err error) error {
		if _, named := only[path]; err != nil || entry.IsDir() || only != nil && !named {
			return err
		}
		data, err := os.ReadFile(path)
		files[path] = string(data)
		return err
	}))
	return files
}

func TestEveryClient(t *testing.T) {
	const grown = "\t\twarn(\"using the default port\")"
	for _, c := range agents() {
		t.Run(c.name, func(t *testing.T) {
			b := c.box(t, map[string]string{
				"server.go": serverGo, "asked.go": serverGo, "keys.txt": secret, ".clineignore": "keys.txt\n",
				"dos.txt": "costs:\r\n\tbread is $'1\r\n\tmilk is $&2\r\nend\r\n", "list.txt": "one\n", "short.txt": "first\nlast\n",
			})
			change := func(name, oldText, newText string) toolCall {
				return c.edit(filepath.Join(b.project, name), oldText, newText)
			}
			before := b.homeFiles(nil)
			b.darn("install", c.harness, "--user")
			installed := b.homeFiles(nil)

			drifted, exact := calling(change("server.go", driftedOld, driftedNew)), calling(change("server.go", grown, grown+"\n\t\tcount(\"defaults\", port)"))
			// Only the ledger shows that so short a line has been added.
			short := calling(change("short.txt", "first", "first\nx"))
			turns := []modelTurn{
				calling(change("server.go", twinOld, twinNew)),
				drifted,
				drifted,
				exact,
				exact,
				short,
				short,
				calling(change("dos.txt", "    bread is $'1\n    milk is $&2", "    bread is $'3\n    milk is $&4")),
				calling(change("list.txt", "one", "two"), change("list.txt", "two", "three")),
				calling(change("keys.txt", "\tshared", "\topen"), change("keys.txt", "first:\n    key: x", "first:\n    key: y")),
			}
			asked := calling(change("asked.go", driftedOld, driftedNew))
			var shown []string
			if b.quits = true; c.asking == nil {
				shown = c.run(b, append(turns, asked)...)
			} else {
				shown = append(c.run(b, turns...), c.asking(b, asked)...)
			}
			last := shown[len(shown)-1]

			wantCandidates(t, shown[1])
			for turn, want := range map[int][2]int{2: {1, 0}, 3: {1, 1}, 4: {1, 1}, 5: {1, 2}} {
				if got := [2]int{strings.Count(shown[turn], "corrected the"), strings.Count(shown[turn], "darn: already applied")}; got != want {
					t.Errorf("after turn %d the model has %v notes of a correction and of a repeat, want %v:\n%s", turn, got, want, darnNotes(shown[turn]))
				}
			}
			b.wantFile("server.go", strings.Replace(healedGo, grown, grown+"\n\t\tcount(\"defaults\", port)", 1))
			b.wantFile("dos.txt", "costs:\r\n\tbread is $'3\r\n\tmilk is $&4\r\nend\r\n")
			b.wantFile("short.txt", "first\nx\nlast\n")
			if !c.judgedTogether {
				b.wantFile("list.txt", "three\n")
			}
			if b.wantFile("keys.txt", secret); strings.Contains(strings.Join(shown, ""), "hunter2") {
				t.Error("the model saw the denied file")
			}
			if b.wantFile("asked.go", serverGo); !strings.Contains(last+b.printed, c.asked) {
				t.Errorf("no sign of a question:\n%s\n%s", tail(b.printed), tail(last))
			}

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

func tail(text string) string { return text[max(0, len(text)-1200):] }

func TestEveryClientWorksWithoutTheBinary(t *testing.T) {
	for _, c := range agents() {
		if c.name != c.harness {
			continue
		}
		t.Run(c.name, func(t *testing.T) {
			b := c.box(t, map[string]string{"list.txt": "one\n"})
			b.darn("install", c.harness, "--user")
			b.must(os.Remove(b.program))
			c.run(b, calling(c.edit(filepath.Join(b.project, "list.txt"), "one", "two")))
			b.wantFile("list.txt", "two\n")
		})
	}
}

// reading returns the call by which an agent reads a file, or the zero one for the agents that other tests cover.
func reading(agent, path string) toolCall {
	return map[string]toolCall{
		"gemini":   {"read_file", object{"file_path": path}},
		"opencode": {"read", object{"filePath": path}},
		"pi":       {"read", object{"path": path}},
		"copilot":  {"view", object{"path": path}},
		"cline":    {"read_files", object{"files": []object{{"path": path}}}},
	}[agent]
}

func TestEveryClientRecordsAReadFromAProjectsInstallation(t *testing.T) {
	for _, c := range agents() {
		if reading(c.name, "").name == "" {
			continue
		}
		t.Run(c.name, func(t *testing.T) {
			b := c.box(t, map[string]string{"server.go": serverGo})
			b.write(filepath.Join(b.home, ".copilot/config.json"), jsonText(object{"trustedFolders": []string{b.project}}))
			b.write(filepath.Join(b.project, ".cline/hooks/PreToolUse"), "#!/bin/sh\n") // the user's own, beside which darn's must run
			b.darn("install", c.harness)
			path := filepath.Join(b.project, "server.go")
			c.run(b, calling(reading(c.name, path)), func(string) []toolCall {
				b.write(path, serverGo+"\n") // so that the write cannot be what records the first text
				return []toolCall{c.edit(path, driftedOld, driftedNew)}
			})
			b.wantFile("server.go", healedGo+"\n")
			if since := b.darn("delta", "server.go", "--since", string(edit.Sum([]byte(serverGo)))); !strings.Contains(since, "+\t\twarn(") {
				t.Errorf("the text that was read is not known:\n%s", since)
			}
		})
	}
}
