package harness

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/face/render"
	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/workspace"
)

const (
	// claudeContextBytes is Claude Code's cap, in characters, on a hook's text.
	claudeContextBytes = 10_000
	// leastNoteBytes holds a note that says where the edit belongs, with no text.
	leastNoteBytes = 500

	claudeNotFound = "String to replace not found in file"
	claudeRepeated = " matches of the string to replace"
	claudeModified = "File has been modified since read"
)

type claudeBatch struct {
	event
	Mode  string       `json:"permission_mode"`
	Calls []claudeCall `json:"tool_calls"`
}

type claudeCall struct {
	Tool     string          `json:"tool_name"`
	Input    json.RawMessage `json:"tool_input"`
	Response json.RawMessage `json:"tool_response"`
}

// A claudeMiss is an Edit that found no place, or several.
type claudeMiss struct {
	Path string `json:"file_path"`
	edit.Pair
	All      bool `json:"replace_all"`
	repeated bool
}

// miss goes by the start of the response alone: the rest echoes the model's own text.
// A denied file has a message of its own, and so is never a miss.
func (c claudeCall) miss() (m claudeMiss, ok bool) {
	if c.Tool != "Edit" || json.Unmarshal(c.Input, &m) != nil || m.Path == "" || m.Old == "" {
		return m, false
	}
	var text string
	var blocks []struct{ Text string }
	if json.Unmarshal(c.Response, &text) != nil && json.Unmarshal(c.Response, &blocks) == nil && len(blocks) > 0 {
		text = blocks[0].Text
	}
	text = strings.TrimPrefix(text, "<tool_use_error>")
	count, found := strings.CutPrefix(text, "Found ")
	m.repeated = found && strings.HasPrefix(strings.TrimLeft(count, "0123456789"), claudeRepeated)
	return m, m.repeated || strings.HasPrefix(text, claudeNotFound) || strings.HasPrefix(text, claudeModified)
}

func answerClaude(ctx context.Context, h Hook, payload []byte) object {
	// This runs after every turn, and nearly always ends here.
	if !slices.ContainsFunc([]string{claudeNotFound, claudeRepeated, claudeModified}, func(s string) bool { return bytes.Contains(payload, []byte(s)) }) {
		return nil
	}
	var batch claudeBatch
	if json.Unmarshal(payload, &batch) != nil || batch.Name != claudeEvent {
		return nil
	}
	var misses []claudeMiss
	for _, call := range batch.Calls {
		if m, ok := call.miss(); ok {
			m.Path = batch.abs(m.Path)
			misses = append(misses, m)
		}
	}
	if len(misses) == 0 {
		return nil
	}
	project := batch.project("CLAUDE_PROJECT_DIR")
	rules, err := loadClaudeRules(project, batch.abs(""))
	if err != nil {
		return nil
	}
	w, err := h.open(project)
	if err != nil {
		return nil
	}
	defer func() { _ = w.Close() }()

	var notes strings.Builder
	for i, m := range misses {
		// Each miss leaves the others their share. A write that could not be reported is not made.
		left := claudeContextBytes - notes.Len()
		if left < leastNoteBytes || covered(rules.unseen, m.Path) {
			continue
		}
		room := max(leastNoteBytes, left/(len(misses)-i))
		// An edit that fitted twice is never written, even if a later call has left one match.
		write := h.Apply && !m.repeated && rules.acceptsUnasked(batch.Mode, project, m.Path)
		notes.WriteString(render.Clip(m.note(ctx, w, write, room), room))
	}
	if notes.Len() == 0 {
		return nil
	}
	return object{"hookSpecificOutput": object{"hookEventName": claudeEvent, "additionalContext": notes.String()}}
}

// note heals the miss, and returns what to tell the model in about room bytes.
func (m claudeMiss) note(ctx context.Context, w *workspace.Workspace, write bool, room int) string {
	request := workspace.FileEdit{Path: m.Path, Edit: edit.Edit{Old: m.Old, New: m.New, ReplaceAll: m.All}}
	healed, err := w.Heal(ctx, workspace.HealRequest{FileEdit: request, ThisFileOnly: true})
	refusals := editRefusals(err, "Add a neighboring line to both strings so that old_string fits one place, or set replace_all.")
	switch {
	case len(refusals) > 0:
		return refusalNote(refusals, room)
	case err != nil:
		return ""
	case healed.Pair == nil:
		return "darn: " + alreadyApplied(healed)
	}
	if write && len(healed.Warnings) == 0 {
		res, err := w.Edit(ctx, workspace.EditRequest{FileEdit: request, WriteOptions: workspace.WriteOptions{Intent: "heal a failed Edit of Claude Code"}})
		if err == nil && res.Status == workspace.StatusApplied {
			return fmt.Sprintf("darn: the failed Edit was healed and applied by darn. Do not send it again. `darn undo %s` takes it back.\n", res.Txn) + render.Brief(res)
		}
	}
	file, err := readText(m.Path, healed.SHA256)
	if err != nil {
		return ""
	}
	head := fmt.Sprintf("darn: the failed Edit of %s belongs at %s. Nothing was written.\n", healed.Path, placed(healed.Edits))
	for _, warning := range healed.Warnings {
		head += "warning: " + warning + "\n"
	}
	const ownTool = "call mcp__darn__edit with the failed Edit's arguments"
	text := textfile.ToLF(file.Text)
	pair, fits := claudeEdit(m.Path).fit(text, wholeLines(text, *healed.Pair))
	note := head + "Send Edit again with exactly these strings; no Read is needed:\n" + render.Pair(pair)
	switch {
	case file.Encoding == textfile.Legacy:
		return head + "The file is not UTF-8, and Edit would damage it: " + ownTool + ".\n"
	case !fits:
		note += "Edit will drop trailing spaces that these lines have. To keep them, " + ownTool + " instead.\n"
	}
	if len(note) > room {
		return head + "The corrected strings are too long to show. Read those lines and retry, or " + ownTool + ".\n"
	}
	return note
}

func sampleClaude(dir, file string, p edit.Pair) object {
	return object{"hook_event_name": claudeEvent, "cwd": dir, "permission_mode": "default", "tool_calls": []object{{
		"tool_name":     "Edit",
		"tool_input":    object{"file_path": file, "old_string": p.Old, "new_string": p.New},
		"tool_response": "<tool_use_error>" + claudeNotFound + ".</tool_use_error>",
	}}}
}
