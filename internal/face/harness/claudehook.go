package harness

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/face/render"
	"github.com/darn/darn/internal/road/history"
	"github.com/darn/darn/workspace"
)

const (
	// claudeBatchEvent is the only command hook that sees a failed Edit, and claudeDoneEvent sees each success.
	claudeBatchEvent = "PostToolBatch"
	claudeDoneEvent  = "PostToolUse"

	// claudeContextBytes is Claude Code's cap, in characters, on a hook's text.
	claudeContextBytes = 10_000
	// leastNoteBytes holds a note that says where the edit belongs, with no text.
	leastNoteBytes = 500

	claudeNotFound = "String to replace not found in file"
	claudeRepeated = " matches of the string to replace"
	claudeModified = "File has been modified since read"
)

func claudeTools() tools {
	return tools{
		read: "Read", write: "Write", edit: "Edit",
		path: "file_path", content: "content", old: "old_string", new: "new_string", all: "replace_all",
		project: "CLAUDE_PROJECT_DIR", replace: claudeEdit, ownTool: "mcp__darn__edit",
	}
}

type claudeCall struct {
	Tool     string          `json:"tool_name"`
	Input    object          `json:"tool_input"`
	Response json.RawMessage `json:"tool_response"`
}

// answerClaude serves the plugin's module and both command hooks. An Edit that the module corrected or
// stopped does not fail as a miss, so no note is given twice.
func answerClaude(ctx context.Context, h Hook, payload []byte) object {
	// The batch's hook runs after every turn, and nearly always ends here.
	holds := func(s string) bool { return bytes.Contains(payload, []byte(s)) }
	if holds(`"tool_calls":`) && !slices.ContainsFunc([]string{claudeNotFound, claudeRepeated, claudeModified}, holds) {
		return nil
	}
	var sent struct {
		event
		claudeCall
		Calls []claudeCall `json:"tool_calls"`
	}
	if json.Unmarshal(payload, &sent) != nil {
		return nil
	}
	switch sent.Name {
	case claudeBatchEvent:
		return claudeMisses(ctx, h, sent.event, sent.Calls)
	case claudeDoneEvent:
		sent.record(ctx, h.call(claudeTools(), sent.event, sent.Tool, sent.Input))
		return nil
	}
	return answerShim(claudeTools())(ctx, h, payload)
}

// record takes an Edit's result from the text that it met, since a formatter's hook may be running beside this one.
func (done claudeCall) record(ctx context.Context, c call) {
	var response struct{ OriginalFile, OldString, NewString string }
	if c.is(c.edit) && json.Unmarshal(done.Response, &response) == nil {
		if after, ok := claudeEdit(c.file())(response.OriginalFile, edit.Pair{Old: response.OldString, New: response.NewString}); ok {
			c.witness(ctx, history.Event{Path: c.file(), Text: []byte(after), Before: []byte(response.OriginalFile)})
			return
		}
	}
	c.record(ctx)
}

// missed goes by the start of the response alone: the rest echoes the model's own text.
// A denied file has a message of its own, and so is never a miss.
func (done claudeCall) missed() bool {
	var text string
	var blocks []struct{ Text string }
	if json.Unmarshal(done.Response, &text) != nil && json.Unmarshal(done.Response, &blocks) == nil && len(blocks) > 0 {
		text = blocks[0].Text
	}
	text = strings.TrimPrefix(text, "<tool_use_error>")
	count, found := strings.CutPrefix(text, "Found ")
	repeated := found && strings.HasPrefix(strings.TrimLeft(count, "0123456789"), claudeRepeated)
	return done.Tool == "Edit" && (repeated || strings.HasPrefix(text, claudeNotFound) || strings.HasPrefix(text, claudeModified))
}

func claudeMisses(ctx context.Context, h Hook, e event, calls []claudeCall) object {
	misses := slices.DeleteFunc(calls, func(c claudeCall) bool { return !c.missed() })
	if len(misses) == 0 {
		return nil
	}
	notes := within(h.call(claudeTools(), e, "", nil), func(w *workspace.Workspace) (notes string) {
		for i, m := range misses {
			// Each miss leaves the others their share.
			if left := claudeContextBytes - len(notes); left >= leastNoteBytes {
				room := max(leastNoteBytes, left/(len(misses)-i))
				notes += render.Clip(h.call(claudeTools(), e, m.Tool, m.Input).missNote(ctx, w, room), room)
			}
		}
		return notes
	})
	if notes == "" {
		return nil
	}
	return object{"hookSpecificOutput": object{"hookEventName": claudeBatchEvent, "additionalContext": notes}}
}

func sampleClaude(dir, file string, p edit.Pair) object {
	return object{"hook_event_name": claudeBatchEvent, "cwd": dir, "tool_calls": []object{{
		"tool_name":     "Edit",
		"tool_input":    object{"file_path": file, "old_string": p.Old, "new_string": p.New},
		"tool_response": "<tool_use_error>" + claudeNotFound + ".</tool_use_error>",
	}}}
}
