package harness

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/checkpoint"
)

const (
	copilotStart = "userPromptSubmitted"
	copilotEnd   = "agentStop"
	copilotQuit  = "sessionEnd"
)

func copilot() Harness {
	return Harness{
		Name: "copilot", Title: "Copilot CLI", wire: wireCopilot, hook: &protocol{answerCopilot, sampleCopilot},
		turns: turnProtocol{events: turnEvents{copilotStart: checkpoint.Start, copilotEnd: checkpoint.End, copilotQuit: checkpoint.Quit}},
	}
}

func copilotTools() tools {
	return tools{
		read: "view", write: "create", edit: "edit", patch: "apply_patch",
		path: "path", content: "file_text", old: "old_str", new: "new_str", patchText: "patch",
		missed: []string{"No match found", "Multiple matches found"}, guesses: sameWords,
		// Its deny rules are given on its command line, and it reports a miss before it looks at them.
		placesOnly: true,
	}
}

func wireCopilot(s Site, o Options) wiring {
	// Copilot CLI denies a call whose hook fails, so the hook never does.
	run := func(matcher string) []object {
		return []object{{
			"type": "command", "matcher": matcher, "timeoutSec": 10,
			"bash":       shellCommand([]string{s.Program, "hook", "copilot"}) + " || true",
			"powershell": "try { & '" + strings.ReplaceAll(s.Program, "'", "''") + "' hook copilot } catch {}; exit 0",
		}}
	}
	hooks := object{"preToolUse": run("edit|apply_patch"), "postToolUse": run("view|create|edit|apply_patch"), "postToolUseFailure": run("edit")}
	if always := run(""); o.Checkpoints {
		delete(always[0], "matcher")
		hooks[copilotStart], hooks[copilotEnd], hooks[copilotQuit] = always, always, always
	}
	w := wiring{
		own: []ownFile{{dir: s.pick(o, inHome("COPILOT_HOME", ".copilot", ""), ".github"), name: "hooks/darn.json", text: jsonText(object{
			"version": 1, "description": mark + ".", "darn": s.Program, "hooks": hooks,
		}) + "\n"}},
		todo: []string{"Restart Copilot CLI."},
	}
	if !o.User {
		w.todo = []string{"Start Copilot CLI here and trust the folder: it ignores .github/hooks until then."}
	}
	return w
}

// answerCopilot tells the events apart by their fields, since the payload names none.
func answerCopilot(ctx context.Context, h Hook, payload []byte) object {
	var sent struct {
		event
		ToolName, Error string
		// ToolArgs is an object, or the bare text of a patch.
		ToolArgs, ToolResult any
	}
	if json.Unmarshal(payload, &sent) != nil {
		return nil
	}
	t := copilotTools()
	input, named := sent.ToolArgs.(object)
	if !named {
		input = object{t.patchText: sent.ToolArgs}
	}
	c := h.call(t, sent.event, sent.ToolName, input)
	if sent.ToolResult != nil || sent.Error != "" {
		if note := c.after(ctx, sent.Error); note != "" {
			return object{"additionalContext": note}
		}
		return nil
	}
	switch v := c.before(ctx); {
	case v.stop:
		return object{"permissionDecision": "deny", "permissionDecisionReason": v.note}
	case v.input != nil && !named:
		return object{"modifiedArgs": v.input[t.patchText], "additionalContext": v.note}
	case v.input != nil:
		return object{"modifiedArgs": v.input, "additionalContext": v.note}
	}
	return nil
}

func sampleCopilot(dir, file string, p edit.Pair) object {
	return object{"cwd": dir, "toolName": "edit", "toolArgs": copilotTools().spell(object{"path": file}, p)}
}
