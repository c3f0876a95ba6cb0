package harness

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/darn/darn/internal/face/settings"
	"github.com/darn/darn/internal/road/checkpoint"
)

func claude() Harness {
	return Harness{
		Name: "claude", Title: "Claude Code", client: "claude-code", wire: wireClaude, rules: claudeRules,
		hook: &protocol{answerClaude, sampleClaude}, turns: claudeTurns(),
	}
}

// Claude Code has no event for a turn that the user interrupts.
func claudeTurns() turnProtocol {
	return turnProtocol{project: claudeTools().project, events: turnEvents{
		"UserPromptSubmit": checkpoint.Start, "Stop": checkpoint.End, "StopFailure": checkpoint.End, "SessionEnd": checkpoint.Quit,
	}}
}

func claudeHome() string { return inHome("CLAUDE_CONFIG_DIR", ".claude", "") }

func claudeHooks(file, program string) []hookEntry {
	argv := []string{program, "hook", "claude"}
	return []hookEntry{{file, claudeBatchEvent, "", argv}, {file, claudeDoneEvent, "^(Read|Edit|Write)$", argv}}
}

func wireClaude(s Site, o Options) wiring {
	dir := s.pick(o, claudeHome(), ".claude")
	file := filepath.Join(dir, "settings.json")
	w := wiring{
		server: server{
			file:  s.pick(o, inHome("CLAUDE_CONFIG_DIR", "", ".claude.json"), ".mcp.json"),
			table: "mcpServers", kind: "stdio", argv: s.serverArgv(o, "--harness", "claude"), alwaysLoad: o.ReplaceBuiltin,
		},
		hooks: claudeHooks(file, s.Program),
		turns: claudeTurns().hooks(file, []string{s.Program, "hook", "claude"}),
		hider: hider{file, settings.Path{"permissions", "deny"}, "Edit"},
		todo:  []string{"Restart Claude Code."},
		obstacle: func() *Finding {
			for _, file := range []string{filepath.Join(s.Root, ".claude", "settings.local.json"), filepath.Join(s.Root, ".claude", "settings.json"), filepath.Join(claudeHome(), "settings.json")} {
				var off bool
				if !readSetting(file, &off, "disableAllHooks") {
					continue
				} else if off {
					return &Finding{Level: Problem, Detail: "disableAllHooks is set in " + file, Remedy: "Remove that setting."}
				}
				break
			}
			return nil
		},
	}
	// Claude Code loads a plugin from its skills folder with no marketplace.
	plugin := claudeModule(s.Program, nil)
	for _, name := range slices.Sorted(maps.Keys(plugin)) {
		w.own = append(w.own, ownFile{dir: dir, name: "skills/darn/" + name, text: plugin[name]})
	}
	if !o.User {
		w.todo = []string{"Start Claude Code here, or restart it. Trust the folder, which loads darn's plugin, and the darn MCP server when it asks."}
	}
	w.todo = append(w.todo, "Approve darn's MCP tools when the model first calls them: none is pre-approved. The hooks need no approval.")
	return w
}

// claudeModule returns the files of the plugin that corrects an Edit, with these command hooks beside it.
func claudeModule(program string, entries []hookEntry) map[string]string {
	hooks := object{"description": mark + ".", "modules": []string{"./register.js"}}
	if events := (object{}); entries != nil {
		for _, h := range entries {
			events[h.event] = []hookGroup{h.group()}
		}
		hooks["hooks"] = events
	}
	return map[string]string{
		".claude-plugin/plugin.json": jsonText(object{
			"name": "darn", "description": "Corrects a drifted Edit before it runs. " + mark + ".", "license": "MIT", "author": object{"name": "darn"},
		}) + "\n",
		"hooks/hooks.json":  jsonText(hooks) + "\n",
		"hooks/register.js": shimText(program, "claude", "", "claude.js"),
	}
}

// ClaudePlugin returns, by path, the files of a Claude Code plugin that does all that `darn install claude` does.
func ClaudePlugin(program string) map[string][]byte {
	files := map[string][]byte{".mcp.json": []byte(jsonText(object{"mcpServers": object{
		serverName: object{"command": program, "args": []string{"mcp", "--harness", "claude"}},
	}}) + "\n")}
	for name, text := range claudeModule(program, claudeHooks("", program)) {
		files[name] = []byte(text)
	}
	return files
}
