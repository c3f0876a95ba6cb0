package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/darn/darn/internal/face/render"
	"github.com/darn/darn/workspace"
)

// sessionCommands returns the verbs that show what an agent's session did.
func (a *app) sessionCommands() []*cobra.Command {
	return []*cobra.Command{a.checkpointCommand(), a.diffCommand(), a.statsCommand()}
}

// filled refuses a flag that is given without a value: an unset variable in a script must not pick something else.
func filled(cmd *cobra.Command, flags ...string) error {
	for _, name := range flags {
		if flag := cmd.Flags().Lookup(name); flag != nil && flag.Changed && flag.Value.String() == "" {
			return usage(cmd, "--%s is empty", name)
		}
	}
	return nil
}

func (a *app) checkpointCommand() *cobra.Command {
	var req workspace.CheckpointRequest
	cmd := &cobra.Command{
		Use:   "checkpoint",
		Short: "Record what other programs have changed, so that it can be undone",
		Long: `Record, as a transaction, what other programs have changed, created, deleted or
renamed since the last checkpoint. The first sets the baseline. Ignored and denied
files are left out, and so is what a switch of branch, a pull or a stash did.

"darn install HARNESS --checkpoints" takes one before and after each of an agent's turns.`,
		Example: `  darn checkpoint
  sed -i s/colour/color/ *.md
  darn checkpoint --session spelling
  darn undo --session spelling`,
		Args: takes,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := filled(cmd, "session"); err != nil {
				return err
			}
			return runVerb(a, cmd, (*workspace.Workspace).Checkpoint, req, render.Checkpoint)
		},
	}
	cmd.Flags().StringVar(&req.Session, "session", "", "the changes are those of session `ID`, not the owner's")
	cmd.Flags().StringVar(&req.Intent, "intent", "", "record `TEXT` in the ledger as the reason")
	return cmd
}

func (a *app) diffCommand() *cobra.Command {
	var req workspace.DiffRequest
	var page string
	cmd := &cobra.Command{
		Use:   "diff",
		Short: "Print the net change of a session, or since a transaction",
		Example: `  darn diff --session last
  darn diff --since 12
  darn diff --session last --html session.html`,
		Args: takes,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := filled(cmd, "session", "since", "html"); err != nil {
				return err
			} else if page != "" {
				return a.writePage(cmd, req, page)
			}
			return runVerb(a, cmd, (*workspace.Workspace).Diff, req, render.Diff)
		},
	}
	cmd.Flags().StringVar(&req.Session, "session", "", "show what session `ID` changed (default: last)")
	cmd.Flags().StringVar(&req.Since, "since", "", "show what changed after transaction `TXN`")
	cmd.Flags().BoolVar(&req.Turns, "turns", false, "show it turn by turn")
	cmd.Flags().StringVar(&page, "html", "", "write it to `FILE` as one page, turn by turn and with the totals")
	return cmd
}

func (a *app) writePage(cmd *cobra.Command, req workspace.DiffRequest, file string) error {
	w, err := a.open(cmd)
	if err != nil {
		return err
	}
	req.Turns = true
	res, err := w.Diff(cmd.Context(), req)
	if err != nil {
		return err
	}
	var session *workspace.StatsResult
	project, err := w.Stats(cmd.Context(), workspace.StatsRequest{})
	if err == nil && res.Session != "" {
		session, err = w.Stats(cmd.Context(), workspace.StatsRequest{Session: res.Session})
	}
	if err != nil {
		return err
	}
	if err := os.WriteFile(file, []byte(render.Page(res, session, project)), 0o666); err != nil {
		return fmt.Errorf("writing the page: %w", err)
	}
	return a.show(res, "ok: wrote "+file+"\n")
}

func (a *app) statsCommand() *cobra.Command {
	var req workspace.StatsRequest
	cmd := &cobra.Command{
		Use:     "stats",
		Short:   "Count the edits that darn has seen, healed, stopped and refused",
		Example: "  darn stats\n  darn stats --session last --json",
		Args:    takes,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := filled(cmd, "session"); err != nil {
				return err
			}
			return runVerb(a, cmd, (*workspace.Workspace).Stats, req, render.Stats)
		},
	}
	cmd.Flags().StringVar(&req.Session, "session", "", "count only in session `ID`, or the last")
	return cmd
}
