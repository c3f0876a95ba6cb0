package cli

import (
	"github.com/spf13/cobra"

	"github.com/darn/darn/edit"
)

// patchCommands returns the verb that applies a patch.
func (a *app) patchCommands() []*cobra.Command { return nil }

// healPatch runs `heal --patch [FILE]`. Of the edit flags, only Strict, Force and MaxRung can be set.
func (a *app) healPatch(_ *cobra.Command, _ []string, _ *editFlags) error {
	return edit.Refuse(edit.Unsupported, "this build does not read patches")
}
