package harness

import (
	"path/filepath"

	"github.com/darn/darn/internal/face/settings"
)

func opencode() Harness {
	t := tools{
		read: "read", write: "write", edit: "edit", patch: "apply_patch",
		path: "filePath", content: "content", old: "oldString", new: "newString", all: "replaceAll", patchText: "patchText",
		guesses: always, damage: encodingDamage, ownTool: "darn_edit", literalEndings: true,
	}
	return Harness{
		Name: "opencode", Title: "opencode", client: "opencode", wire: wireOpencode, rules: opencodeRules,
		hook: &protocol{answerShim(t), sampleShim(t)}, turns: shimTurns(),
	}
}

func opencodeHome() string { return inHome("XDG_CONFIG_HOME", ".config", "opencode") }

func wireOpencode(s Site, o Options) wiring {
	file := s.pick(o, filepath.Join(opencodeHome(), "opencode.json"), "opencode.json")
	if exists(file + "c") {
		file += "c"
	}
	// No setting hides edit and keeps write, so the plugin does it.
	hidden := "const hidden = [];\n"
	if o.ReplaceBuiltin {
		hidden = `const hidden = ["edit", "apply_patch"];` + "\n"
	}
	return wiring{
		server: server{file: file, table: "mcp", kind: "local", argv: s.serverArgv(o, "--harness", "opencode"), joined: true},
		// The plan agent may not edit, and a server cannot tell which agent calls.
		values: []value{{file, settings.Path{"agent", "plan", "permission", "darn_*"}, "deny"}},
		own: []ownFile{{
			dir: s.pick(o, opencodeHome(), ".opencode"), name: "plugins/darn.js", text: shimText(s.Program, "opencode", hidden+shimConstants(o), "ask.js", "opencode.js"),
		}},
		hider: hider{file: file, path: settings.Path{"tools", "edit"}}, hiddenByShim: true,
		todo: []string{"Restart opencode. It runs darn's MCP tools without asking, within its read and edit permissions."},
	}
}
