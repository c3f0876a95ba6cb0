package cli

import (
	"github.com/spf13/cobra"

	"github.com/darn/darn/internal/face/render"
	"github.com/darn/darn/workspace"
)

func (a *app) editCommands() []*cobra.Command {
	return []*cobra.Command{a.editCommand(), a.checkCommand(), a.healCommand(), a.replaceCommand()}
}

func (a *app) editCommand() *cobra.Command {
	var flags editFlags
	var options workspace.WriteOptions
	cmd := &cobra.Command{
		Use:   "edit PATH --old TEXT --new TEXT",
		Short: "Heal an edit and write it",
		Long: `Find where the old text belongs, forgiving wrong whitespace and drifted context,
and make there the change from old to new. If the place or the change is in
doubt, write nothing and show the candidates.

In place of --old, name a symbol, or lines of the version that --expected-sha256
names. In place of --new, --from names text to copy or move.`,
		Example: `  darn edit server.go --old 'timeout := 5' --new 'timeout := 30'
  darn edit server.go --old 'return nil' --new 'return err' --within Server.Close
  darn edit app.py --old-file before.txt --new-file after.txt --json
  darn edit app.py --symbol Cart.total --new-file total.py
  darn edit app.py --lines 40:52 --expected-sha256 9f86d081884c --new ''
  darn edit fees.py --at end --from '{"path": "app.py", "symbol": "fee", "cut": true}'`,
		Args: takes,
		RunE: func(cmd *cobra.Command, args []string) error {
			e, err := flags.fileEdit(a, cmd, args[0])
			if err != nil {
				return err
			}
			return runVerb(a, cmd, (*workspace.Workspace).Edit, workspace.EditRequest{FileEdit: e, WriteOptions: options}, render.Result)
		},
	}
	flags.register(cmd)
	writeFlags(cmd.Flags(), &options)
	return cmd
}

func (a *app) checkCommand() *cobra.Command {
	var flags editFlags
	cmd := &cobra.Command{
		Use:     "check PATH --old TEXT --new TEXT",
		Short:   "Show what edit would do, and write nothing",
		Example: `  darn check server.go --old 'timeout := 5' --new 'timeout := 30'`,
		Args:    takes,
		RunE: func(cmd *cobra.Command, args []string) error {
			e, err := flags.fileEdit(a, cmd, args[0])
			if err != nil {
				return err
			}
			return runVerb(a, cmd, (*workspace.Workspace).Check, workspace.EditRequest{FileEdit: e}, render.Result)
		},
	}
	flags.register(cmd)
	return cmd
}

func (a *app) healCommand() *cobra.Command {
	var flags editFlags
	var patch bool
	cmd := &cobra.Command{
		Use:   "heal PATH --old TEXT --new TEXT",
		Short: "Correct an edit or a patch for another editor, and write nothing",
		Long: `Print the old_string and new_string that an exact, unique-match editor accepts
and that give the healed result. With --patch, read a patch from FILE or standard
input, and print the one that a strict applier accepts.`,
		Example: `  darn heal server.go --old '  timeout := 5' --new '  timeout := 30' --json
  darn heal --patch drifted.diff | git apply`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if patch {
				if name := flags.firstNotForPatches(cmd); name != "" {
					return usage(cmd, "--%s cannot be combined with --patch", name)
				}
				return a.healPatch(cmd, args, &flags)
			}
			if cmd.Flags().Changed("path") {
				return usage(cmd, "--path goes with --patch; the file of an edit is the argument")
			}
			if err := takes(cmd, args); err != nil {
				return usage(cmd, "%v", err)
			}
			e, err := flags.fileEdit(a, cmd, args[0])
			if err != nil {
				return err
			}
			return runVerb(a, cmd, (*workspace.Workspace).Heal, workspace.HealRequest{FileEdit: e}, render.Heal)
		},
	}
	flags.register(cmd)
	cmd.Flags().BoolVar(&patch, "patch", false, "correct a patch instead; the argument is then its file")
	cmd.Flags().String("path", "", "with --patch, the `FILE` of a fenced pair")
	return cmd
}
