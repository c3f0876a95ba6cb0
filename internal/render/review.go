package render

import "github.com/darn/darn/workspace"

// reviewNotes shows what previews, approval and gates add to a result, whether it succeeded or failed.
func reviewNotes(_ *workspace.Result) string { return "" }
