package harness

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine/hunks"
	"github.com/darn/darn/internal/face/render"
	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/patchfmt"
	"github.com/darn/darn/workspace"
)

// codexNoteBytes stays under Codex's limit of about 2,500 tokens, also for dense code.
const codexNoteBytes = 6000

type codexCall struct {
	event
	Tool  string                   `json:"tool_name"`
	Input struct{ Command string } `json:"tool_input"`
	// Project is set for a patch in a shell command, whose Cwd is wherever the command went.
	Project string `json:"workspace_cwd"`
	// Remote says that the files are on another machine.
	Remote bool `json:"tool_target_is_remote"`
}

func answerCodex(ctx context.Context, h Hook, payload []byte) object {
	var call codexCall
	if json.Unmarshal(payload, &call) != nil || call.Name != codexEvent || call.Tool != codexTool || call.Remote {
		return nil
	}
	patch, err := patchfmt.Parse(call.Input.Command, "")
	if err != nil || patch.Format != patchfmt.V4A || call.getsRight(patch.Files) {
		return nil
	}
	cwd, project := call.abs(""), call.abs(call.Project)
	w, err := h.open(project)
	if err != nil {
		return nil
	}
	defer func() { _ = w.Close() }()
	rules, err := loadCodexRules(realPath(project), w.Root())
	if err != nil || slices.ContainsFunc(patch.Files, func(f patchfmt.File) bool {
		return covered(rules, call.abs(f.Path)) || f.To != "" && covered(rules, call.abs(f.To))
	}) {
		return nil
	}

	healed, err := w.HealPatch(ctx, workspace.HealPatchRequest{PatchInput: workspace.PatchInput{Patch: call.Input.Command, Dir: cwd}, TheseFilesOnly: true})
	refusals := editRefusals(err, "Add context lines, or an @@ line that names the function, so that the hunk fits one place.")
	switch {
	case len(refusals) > 0:
		return codexStop(refusalNote(refusals, codexNoteBytes))
	case err != nil || healed.CodexAgrees:
		return nil
	case healed.Status == workspace.StatusAlreadyApplied:
		return codexStop("darn: already applied: the files have every change of this patch. Do not send it again.")
	}
	// Codex takes a new input only together with "allow", which skips neither its sandbox nor its approval.
	return object{"hookSpecificOutput": object{
		"hookEventName": codexEvent, "permissionDecision": "allow",
		"updatedInput": object{"command": healed.Patch}, "additionalContext": codexRepairNote(healed),
	}}
}

// getsRight is the quick answer for most patches, with no workspace and no parser:
// it reports whether every hunk matches exactly, and Codex makes of it what darn
// would. Adding and deleting files is Codex's own business.
func (c codexCall) getsRight(files []patchfmt.File) bool {
	updated := map[string]string{}
	for _, f := range files {
		path := c.abs(f.Path)
		if f.Action == patchfmt.Add {
			updated[path] = string(hunks.Content(f))
		}
		if f.Action == patchfmt.Add || f.Action == patchfmt.Delete {
			continue
		}
		text, ok := updated[path]
		if !ok {
			data, err := readRegular(path)
			if text = string(data); err != nil {
				return false
			}
		}
		want, err := hunks.Apply([]byte(text), f, hunks.Options{Path: path, Format: patchfmt.V4A, MaxRung: edit.Exact})
		got, failed := hunks.AsCodex(text, f.Hunks)
		// Codex always writes a final newline, whatever the patch.
		if err != nil || failed >= 0 || got != string(want.Data) && textfile.TrimEnding(got) != string(want.Data) {
			return false
		}
		updated[path] = got
	}
	return true
}

func codexStop(reason string) object {
	return object{"hookSpecificOutput": object{"hookEventName": codexEvent, "permissionDecision": "deny", "permissionDecisionReason": reason}}
}

// codexRepairNote tells the model what runs in place of its patch, since it sees only an ordinary success.
func codexRepairNote(healed *workspace.HealPatchResult) string {
	var note strings.Builder
	note.WriteString("darn: corrected the patch, which would have failed or written something else.\n")
	for _, warning := range healed.Warnings {
		fmt.Fprintf(&note, "warning: %s\n", warning)
	}
	for _, f := range healed.Files {
		if len(f.Edits) > 0 {
			fmt.Fprintf(&note, "%s: %s\n", f.Path, placed(f.Edits))
		}
	}
	return render.Clip(note.String()+"It now reads:\n"+healed.Patch, codexNoteBytes)
}

func sampleCodex(dir, file string, p edit.Pair) object {
	marked := func(mark, text string) string { return mark + strings.ReplaceAll(text, "\n", "\n"+mark) + "\n" }
	patch := "*** Begin Patch\n*** Update File: " + file + "\n@@\n" + marked("-", p.Old) + marked("+", p.New) + "*** End Patch\n"
	return object{"hook_event_name": codexEvent, "cwd": dir, "tool_name": codexTool, "tool_input": object{"command": patch}}
}
