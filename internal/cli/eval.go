package cli

import "github.com/spf13/cobra"

// evalCommands returns the verbs of offline evaluation.
func (a *app) evalCommands() []*cobra.Command { return nil }
