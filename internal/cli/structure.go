package cli

import "github.com/spf13/cobra"

// structureCommands returns the verbs for outlines and anchors.
func (a *app) structureCommands() []*cobra.Command { return nil }
