package cli

import "github.com/spf13/cobra"

// mineCommands returns the verb of eval that makes cases from transcripts.
func (a *app) mineCommands() []*cobra.Command { return nil }
