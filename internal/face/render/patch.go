package render

import (
	"strings"

	"github.com/darn/darn/workspace"
)

// HealPatchNotes shows what a corrected patch does not say itself. It is empty if there is nothing to add.
func HealPatchNotes(res *workspace.HealPatchResult) string {
	if res.Status == workspace.StatusAlreadyApplied {
		return string(res.Status) + ": nothing to write\n" + warnings(res.Warnings)
	}
	return warnings(res.Warnings)
}

// Warnings shows the warnings of a write alone.
func Warnings(res *workspace.Result) string { return warnings(res.Warnings) }

// PatchSummary shows a write as Codex's apply_patch does: added, modified, then
// deleted files, with a moved file under its new name. Spell names each path.
func PatchSummary(res *workspace.Result, spell func(path string) string) string {
	var added, modified, deleted strings.Builder
	for _, f := range res.Files {
		switch name := oneLine(spell(f.Path)) + "\n"; f.Action {
		case workspace.ActionCreated:
			added.WriteString("A " + name)
		case workspace.ActionDeleted:
			deleted.WriteString("D " + name)
		case workspace.ActionModified, workspace.ActionMoved:
			modified.WriteString("M " + name)
		}
	}
	if res.Status == workspace.StatusAlreadyApplied {
		return "Success. The patch was already applied; no file changed.\n"
	}
	return "Success. Updated the following files:\n" + added.String() + modified.String() + deleted.String()
}
