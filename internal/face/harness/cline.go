package harness

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/checkpoint"
)

func cline() Harness {
	turns := turnProtocol{events: turnEvents{
		"agent_start": checkpoint.Start, "agent_resume": checkpoint.Start, "agent_end": checkpoint.End, "agent_abort": checkpoint.End, "agent_error": checkpoint.End,
	}}
	return Harness{Name: "cline", Title: "Cline", wire: wireCline, hook: &protocol{answerCline, sampleCline}, turns: turns, rules: func(b *rulebook) {
		for _, dir := range b.dirs {
			b.addIgnoreFile(dir, filepath.Join(dir, ".clineignore"))
		}
	}}
}

func clineTools() tools {
	return tools{
		read: "read_files", edit: "editor", path: "path", old: "old_text", new: "new_text",
		missed: []string{"Editor operation failed: No replacement performed"},
	}
}

// clineStopped takes the place of both strings of a stopped edit, which then fails or changes nothing. To cancel it would end the whole run.
const clineStopped = "(darn stopped this edit)"

func wireCline(s Site, o Options) wiring {
	w := wiring{todo: []string{"Restart Cline."}}
	dir := s.pick(o, inHome("CLINE_DIR", ".cline", ""), ".cline")
	text := fmt.Sprintf("#!/bin/sh\n# %s, which replaces it.\n# darn = %s\n%s || true\n", mark, jsonText(s.Program), shellCommand([]string{s.Program, "hook", "cline"}))
	file := func(name string) ownFile {
		// Cline knows a hook by its name, and runs this one beside a user's own.
		own := ownFile{dir: dir, name: name + ".sh", text: text, executable: true}
		taken, err := readRegular(filepath.Join(dir, name))
		if second, _ := readRegular(own.path()); !strings.Contains(string(second), mark) && (err != nil || strings.Contains(string(taken), mark)) {
			own.name = name
		}
		return own
	}
	w.own = []ownFile{file("hooks/PreToolUse"), file("hooks/PostToolUse")}
	for _, event := range []string{"Start", "Resume", "Complete", "Cancel", "Error"} {
		w.turnFiles = append(w.turnFiles, file("hooks/Task"+event))
	}
	return w
}

type clineCall struct {
	Name   string
	Input  object
	Output json.RawMessage
}

func answerCline(ctx context.Context, h Hook, payload []byte) object {
	var sent struct {
		WorkspaceRoots []string
		Call           clineCall `json:"tool_call"`
		Result         clineCall `json:"tool_result"`
	}
	if json.Unmarshal(payload, &sent) != nil || len(sent.WorkspaceRoots) == 0 {
		return nil
	}
	t, e := clineTools(), event{Cwd: sent.WorkspaceRoots[0]}
	if done := sent.Result; done.Name == t.read {
		files, _ := done.Input["files"].([]any)
		for _, file := range files {
			input, _ := file.(object)
			h.call(t, e, t.read, input).record(ctx)
		}
		return nil
	} else if done.Name == t.edit {
		var output struct{ Error string }
		if json.Unmarshal(done.Output, &output) != nil || done.Input[t.old] == clineStopped {
			return nil
		}
		if note := h.call(t, e, done.Name, done.Input).after(ctx, output.Error); note != "" {
			return object{"contextModification": note}
		}
	}
	if sent.Call.Input["insert_line"] != nil {
		return nil
	}
	switch v := h.call(t, e, sent.Call.Name, sent.Call.Input).before(ctx); {
	case v.stop:
		return object{"overrideInput": t.spell(sent.Call.Input, edit.Pair{Old: clineStopped, New: clineStopped}), "contextModification": v.note}
	case v.input != nil:
		return object{"overrideInput": v.input, "contextModification": v.note}
	}
	return nil
}

func sampleCline(dir, file string, p edit.Pair) object {
	return object{"hookName": "tool_call", "workspaceRoots": []string{dir}, "tool_call": object{"name": "editor", "input": clineTools().spell(object{"path": file}, p)}}
}
