package harness

import (
	"context"
	"encoding/json"
	"runtime"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/face/settings"
	"github.com/darn/darn/internal/road/checkpoint"
	"github.com/darn/darn/internal/text/textfile"
)

const (
	geminiBefore = "BeforeTool"
	geminiAfter  = "AfterTool"
	geminiTool   = "replace"
	// repairMark starts the note of a repair. BeforeTool cannot speak to the model,
	// so the note travels in the call's instruction, and AfterTool passes it on.
	repairMark = "\n\ndarn: "
)

func gemini() Harness {
	return Harness{
		Name: "gemini", Title: "Gemini CLI", client: "gemini-cli-mcp-client", wire: wireGemini, rules: geminiRules,
		hook: &protocol{answerGemini, sampleGemini}, turns: geminiTurns(),
	}
}

func geminiTurns() turnProtocol {
	return turnProtocol{project: geminiTools().project, events: turnEvents{"BeforeAgent": checkpoint.Start, "AfterAgent": checkpoint.End, "SessionEnd": checkpoint.Quit}}
}

func geminiTools() tools {
	return tools{
		read: "read_file", write: "write_file", edit: geminiTool,
		path: "file_path", content: "content", old: "old_string", new: "new_string", all: "allow_multiple",
		project: "GEMINI_PROJECT_DIR", guesses: always, damage: geminiDamage, ownTool: "mcp_darn_edit",
	}
}

func geminiDamage(file *textfile.File) string {
	if crlf := strings.Count(file.Text, "\r\n"); crlf > 0 && crlf < strings.Count(file.Text, "\n") {
		return "turn every LF line ending into CRLF"
	}
	return encodingDamage(file)
}

func geminiUserFile(name string) string { return inHome("GEMINI_CLI_HOME", "", ".gemini/"+name) }

func wireGemini(s Site, o Options) wiring {
	file := s.pick(o, geminiUserFile("settings.json"), ".gemini/settings.json")
	argv := []string{s.Program, "hook", "gemini"}
	if runtime.GOOS != "windows" {
		// Gemini CLI denies the call on a status above 1, which a POSIX shell gives for a missing program.
		argv = append(argv, "||", "true")
	}
	return wiring{
		server: server{file: file, table: "mcpServers", argv: s.serverArgv(o, "--harness", "gemini")},
		hooks:  []hookEntry{{file, geminiBefore, "^" + geminiTool + "$", argv}, {file, geminiAfter, "^(replace|read_file|write_file)$", argv}},
		turns:  geminiTurns().hooks(file, argv),
		hider:  hider{file, settings.Path{"tools", "exclude"}, geminiTool},
		todo:   []string{"Restart Gemini CLI, and trust the folder when it asks. It asks before it runs one of darn's MCP tools."},
		obstacle: func() *Finding {
			if on := true; readSetting(file, &on, "hooksConfig", "enabled") && !on {
				return &Finding{Level: Problem, Detail: "hooksConfig.enabled is false in " + file, Remedy: "Remove that setting."}
			}
			return nil
		},
	}
}

func answerGemini(ctx context.Context, h Hook, payload []byte) object {
	var sent struct {
		shimCall
		Response struct{ Error any } `json:"tool_response"`
	}
	if json.Unmarshal(payload, &sent) != nil {
		return nil
	}
	c := h.call(geminiTools(), sent.event, sent.Tool, sent.Input)
	instruction := c.text("instruction")
	if sent.Name == geminiAfter && sent.Response.Error == nil {
		c.record(ctx)
		if at := strings.LastIndex(instruction, repairMark); at >= 0 {
			return object{"hookSpecificOutput": object{"hookEventName": geminiAfter, "additionalContext": strings.TrimSpace(instruction[at:])}}
		}
	}
	if sent.Name != geminiBefore {
		return nil
	}
	switch v := c.before(ctx); {
	case v.stop:
		return object{"decision": "deny", "reason": v.note}
	case v.input != nil:
		// The reply replaces the arguments whole, whatever the harness's manual says.
		v.input["instruction"] = instruction + "\n\n" + v.note
		return object{"systemMessage": v.note, "hookSpecificOutput": object{"hookEventName": geminiBefore, "tool_input": v.input}}
	}
	return nil
}

func sampleGemini(dir, file string, p edit.Pair) object {
	return object{"hook_event_name": geminiBefore, "cwd": dir, "tool_name": geminiTool, "tool_input": object{
		"file_path": file, "instruction": "Change it.", "old_string": p.Old, "new_string": p.New,
	}}
}
