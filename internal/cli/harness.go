package cli

import "github.com/spf13/cobra"

// harnessCommands returns the verbs that wire darn into a coding agent.
func (a *app) harnessCommands() []*cobra.Command { return nil }

// fastHook runs before any command is built or flag is parsed. If it reports
// true, it has done the whole job, and the exit status is 0.
func (a *app) fastHook(_ []string) bool { return false }
