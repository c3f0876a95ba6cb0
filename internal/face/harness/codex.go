package harness

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/checkpoint"
)

const (
	codexBefore = "PreToolUse"
	codexAfter  = "PostToolUse"
	codexTool   = "apply_patch"
)

func codex() Harness {
	return Harness{
		Name: "codex", Title: "Codex", client: "codex-mcp-client", wire: wireCodex, rules: codexRules,
		hook: &protocol{answerCodex, sampleCodex}, turns: codexTurns(),
	}
}

func codexTurns() turnProtocol {
	return turnProtocol{events: turnEvents{"UserPromptSubmit": checkpoint.Start, "Stop": checkpoint.End, "Interrupt": checkpoint.End, "SessionEnd": checkpoint.Quit}}
}

func codexUserFile(name string) string { return inHome("CODEX_HOME", ".codex", name) }

func wireCodex(s Site, o Options) wiring {
	hooks, argv := s.pick(o, codexUserFile("hooks.json"), ".codex/hooks.json"), []string{s.Program, "hook", "codex"}
	w := wiring{
		server: server{
			file: s.pick(o, codexUserFile("config.toml"), ".codex/config.toml"), table: "mcp_servers", argv: s.serverArgv(o, "--harness", "codex"),
			// Codex empties a server's environment. These lead to the user's policy, trust, state and Codex's own rules.
			passEnv: []string{"XDG_CONFIG_HOME", "XDG_STATE_HOME", "DARN_STATE_DIR", "CODEX_HOME"},
		},
		hooks: []hookEntry{{hooks, codexBefore, codexTool, argv}, {hooks, codexAfter, codexTool, argv}},
		turns: codexTurns().hooks(hooks, argv),
	}
	if !o.User {
		w.todo = []string{"Start Codex here and trust the project: it ignores .codex/ until then."}
	}
	w.todo = append(w.todo, "In Codex, open /hooks and trust darn's hooks. Codex skips a new or changed hook without a word.")
	w.obstacle = func() *Finding {
		var trusted object
		readSetting(codexUserFile("config.toml"), &trusted, "hooks", "state")
		for key := range trusted {
			if strings.Contains(key, hooks) {
				return nil
			}
		}
		return &Finding{Level: Note, Detail: "Codex has no record that you trust the hook", Remedy: strings.Join(w.todo, " ")}
	}
	return w
}

func answerCodex(ctx context.Context, h Hook, payload []byte) object {
	var sent struct {
		shimCall
		// Project is set for a patch in a shell command, whose Cwd is wherever the command went.
		Project string `json:"workspace_cwd"`
		// Remote says that the files are on another machine.
		Remote bool `json:"tool_target_is_remote"`
	}
	if json.Unmarshal(payload, &sent) != nil || sent.Remote {
		return nil
	}
	c := h.call(tools{patch: codexTool, patchText: "command"}, sent.event, sent.Tool, sent.Input)
	if c.start = c.abs(sent.Project); sent.Name == codexAfter {
		c.record(ctx)
	}
	if sent.Name != codexBefore {
		return nil
	}
	switch v := c.before(ctx); {
	case v.stop:
		return object{"hookSpecificOutput": object{"hookEventName": codexBefore, "permissionDecision": "deny", "permissionDecisionReason": v.note}}
	case v.input != nil:
		// Codex takes a new input only together with "allow", which skips neither its sandbox nor its approval.
		return object{"hookSpecificOutput": object{"hookEventName": codexBefore, "permissionDecision": "allow", "updatedInput": v.input, "additionalContext": v.note}}
	}
	return nil
}

func sampleCodex(dir, file string, p edit.Pair) object {
	marked := func(sign, text string) string { return sign + strings.ReplaceAll(text, "\n", "\n"+sign) + "\n" }
	patch := "*** Begin Patch\n*** Update File: " + file + "\n@@\n" + marked("-", p.Old) + marked("+", p.New) + "*** End Patch\n"
	return object{"hook_event_name": codexBefore, "cwd": dir, "tool_name": codexTool, "tool_input": object{"command": patch}}
}
