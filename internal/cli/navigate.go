package cli

import "github.com/spf13/cobra"

// navigateCommands returns the verbs that ask a language server.
func (a *app) navigateCommands() []*cobra.Command { return nil }
