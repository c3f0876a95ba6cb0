package harness

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/ladder"
	"github.com/darn/darn/workspace"
)

const (
	// geminiNoteBytes keeps a refusal cheaper than reading the file again.
	geminiNoteBytes = 6000
	// repairMark starts the note of a repair. BeforeTool cannot speak to the model,
	// so the note travels in the call's instruction, and AfterTool passes it on.
	repairMark = "\n\ndarn: "
)

type geminiCall struct {
	event
	Tool  string `json:"tool_name"`
	Input object `json:"tool_input"`
}

func answerGemini(ctx context.Context, h Hook, payload []byte) object {
	var call geminiCall
	if json.Unmarshal(payload, &call) != nil || call.Tool != geminiTool {
		return nil
	}
	instruction, _ := call.Input["instruction"].(string)
	if at := strings.LastIndex(instruction, repairMark); call.Name == geminiAfter && at >= 0 {
		return object{"hookSpecificOutput": object{"hookEventName": geminiAfter, "additionalContext": strings.TrimSpace(instruction[at:])}}
	}
	var e edit.Edit
	name, _ := call.Input["file_path"].(string)
	newText, complete := call.Input["new_string"].(string)
	e.Old, _ = call.Input["old_string"].(string)
	e.ReplaceAll, _ = call.Input["allow_multiple"].(bool)
	if e.New = newText; call.Name != geminiBefore || name == "" || !complete || e.Old == "" || e.Old == e.New {
		return nil
	}
	path, project := call.abs(name), call.project("GEMINI_PROJECT_DIR")
	file, err := readText(path, "")
	if err != nil || geminiGetsRight(path, file, e) || geminiWithholds(project, path, call.Input) {
		return nil
	}
	w, err := h.open(project)
	if err != nil {
		return nil
	}
	defer func() { _ = w.Close() }()

	healed, err := w.Heal(ctx, workspace.HealRequest{FileEdit: workspace.FileEdit{Path: path, Edit: e}, ThisFileOnly: true})
	refusals := editRefusals(err, "Add a neighboring line to both strings so that old_string fits one place, or set allow_multiple.")
	switch {
	case len(refusals) > 0:
		return geminiStop(refusalNote(refusals, geminiNoteBytes))
	case err != nil:
		return nil
	case healed.Pair == nil:
		return geminiStop("darn: " + alreadyApplied(healed))
	case geminiDamage(file) != "":
		return geminiStop(fmt.Sprintf("darn: replace would %s in %s, so nothing was written. Call mcp_darn_edit with the same file_path, old_string and new_string.",
			geminiDamage(file), healed.Path))
	case healed.Rung == edit.Exact && len(healed.Warnings) > 0:
		// The match is exact, so only the model knows how deep its lines were meant to be.
		return geminiStop(fmt.Sprintf("darn: %s. Nothing was written. Send the edit again with both strings starting at the beginning of that line, its whole indent included.",
			strings.Join(healed.Warnings, "; ")))
	}
	note := fmt.Sprintf("old_string was not in %s as sent. darn corrected both strings to make the same change at %s.", healed.Path, placed(healed.Edits))
	pair := wholeLines(textfile.ToLF(file.Text), *healed.Pair)
	// The reply replaces the arguments whole, whatever the harness's manual says.
	call.Input["old_string"], call.Input["new_string"], call.Input["instruction"] = pair.Old, pair.New, instruction+repairMark+note
	return object{"systemMessage": "darn: " + note, "hookSpecificOutput": object{"hookEventName": geminiBefore, "tool_input": call.Input}}
}

// geminiGetsRight reports whether the edit matches exactly, trips no guard and loses no indentation.
// Gemini CLI's loose matching is never relied on: it pastes the new text over what it finds.
func geminiGetsRight(path string, file *textfile.File, e edit.Edit) bool {
	if geminiDamage(file) != "" {
		return false
	}
	e.MaxRung = edit.Exact
	res, err := ladder.Resolve(ladder.NewText(path, file.Text), e, ladder.Scope{})
	return err == nil && !res.AlreadyApplied && (len(res.Warnings) == 0 || startsNewBlock(e))
}

// startsNewBlock reports whether the edit appends a paragraph of its own, which may well stand left of the old text.
func startsNewBlock(e edit.Edit) bool {
	added, appends := strings.CutPrefix(e.New, e.Old)
	return appends && strings.Contains(added, "\n\n")
}

// geminiDamage says what any replace would do to the rest of the file, or "".
func geminiDamage(file *textfile.File) string {
	if file.Encoding != textfile.UTF8 {
		return "damage the text that is not UTF-8"
	}
	if crlf := strings.Count(file.Text, "\r\n"); crlf > 0 && crlf < strings.Count(file.Text, "\n") {
		return "turn every LF line ending into CRLF"
	}
	return ""
}

func geminiStop(reason string) object { return object{"decision": "deny", "reason": reason} }

func sampleGemini(dir, file string, p edit.Pair) object {
	return object{"hook_event_name": geminiBefore, "cwd": dir, "tool_name": geminiTool, "tool_input": object{
		"file_path": file, "instruction": "Change it.", "old_string": p.Old, "new_string": p.New,
	}}
}
