package cli

import "github.com/spf13/cobra"

// journalCommands returns apply, undo and the other verbs of the journal.
func (a *app) journalCommands() []*cobra.Command { return nil }
