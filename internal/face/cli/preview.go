package cli

import (
	"cmp"
	"encoding/hex"

	"github.com/spf13/cobra"

	"github.com/darn/darn/internal/face/render"
	"github.com/darn/darn/workspace"
)

func (a *app) previewCommand() *cobra.Command {
	var flags workspace.PreviewRequest
	cmd := &cobra.Command{
		Use:   "preview [FILE] [--onto PLAN]",
		Short: "Store a request or a patch as a plan, and show what it would write",
		Long: `Read a JSON request, as apply does, or a patch. Show the diff and whether it needs
approval, and give a token for "darn commit". No file changes.

A plan is a private working copy: read, find and outline look into it with --plan.
With --onto, the edits are added to that plan; without any, its token is renewed.`,
		Example: `  darn preview request.json
  git diff main topic | darn preview --intent 'take the topic branch'
  darn preview --onto 3f1c0a9e5b7d2c4e8a60 </dev/null`,
		Args: takes,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			var data []byte
			if len(args) > 0 || flags.Onto == "" || !isTerminal(a.stdin) {
				if data, err = a.input(cmd.Context(), args); err != nil {
					return err
				}
			}
			req, err := workspace.ParsePreviewRequest(data)
			if err != nil {
				return err
			}
			req.Onto, req.Intent = cmp.Or(flags.Onto, req.Onto), cmp.Or(flags.Intent, req.Intent)
			req.Path = cmp.Or(fromHere(flags.Path), req.Path)
			req.Strict, req.DryRun = flags.Strict || req.Strict, flags.DryRun || req.DryRun
			return runVerb(a, cmd, (*workspace.Workspace).Preview, req, render.Preview)
		},
	}
	cmd.Flags().StringVar(&flags.Onto, "onto", "", "build on the stored plan `PLAN`")
	cmd.Flags().StringVar(&flags.Path, "path", "", "the `FILE` of a patch that names none")
	cmd.Flags().StringVar(&flags.Intent, "intent", "", "record `TEXT` in the ledger as the reason")
	cmd.Flags().BoolVar(&flags.Strict, "strict", false, "allow only exact matches, and make expected hashes binding")
	cmd.Flags().BoolVar(&flags.DryRun, "dry-run", false, "store no plan, and give no token")
	return cmd
}

// planDigits is the length of a plan's id. A token is longer.
const planDigits = 20

func (a *app) commitCommand() *cobra.Command {
	var req workspace.CommitRequest
	cmd := &cobra.Command{
		Use:   "commit TOKEN|PLAN",
		Short: "Write exactly the plan that a preview showed",
		Long: `Write the plan that the token was issued for, after asking for approval and running
the gates where the policy says so. A token lasts 15 minutes and works once.

Given a plan's id, it shows the plan and asks at the terminal, whatever the policy.`,
		Example: `  darn commit "$(darn preview request.json --json | jq -r .token)"`,
		Args:    takes,
		RunE: func(cmd *cobra.Command, args []string) error {
			if _, err := hex.DecodeString(args[0]); err == nil && len(args[0]) == planDigits {
				return runVerb(a, cmd, (*workspace.Workspace).CommitPlan, workspace.CommitPlanRequest{WriteOptions: req.WriteOptions, Plan: args[0]}, render.Result)
			}
			req.Token = args[0]
			return runVerb(a, cmd, (*workspace.Workspace).Commit, req, render.Result)
		},
	}
	writeFlags(cmd.Flags(), &req.WriteOptions)
	return cmd
}

func (a *app) planCommand() *cobra.Command {
	list := func(cmd *cobra.Command, _ []string) error {
		return runVerb(a, cmd, (*workspace.Workspace).Plans, workspace.PlansRequest{}, render.Plans)
	}
	cmd := &cobra.Command{
		Use:     "plan",
		Aliases: []string{"plans"},
		Short:   "List, show and drop stored plans",
		Example: "  darn plan list\n  darn plan drop 3f1c0a9e5b7d2c4e8a60",
		Args:    takes,
		RunE:    list,
	}
	cmd.AddCommand(&cobra.Command{
		Use:     "list",
		Short:   "List the plans that were previewed and not committed",
		Example: `  darn plan list --json`,
		Args:    takes,
		RunE:    list,
	}, &cobra.Command{
		Use:     "show PLAN",
		Short:   "Print what committing a plan would write",
		Example: `  darn plan show 3f1c0a9e5b7d2c4e8a60`,
		Args:    takes,
		RunE: func(cmd *cobra.Command, args []string) error {
			return runVerb(a, cmd, (*workspace.Workspace).ShowPlan, workspace.ShowPlanRequest{Plan: args[0]}, render.Preview)
		},
	}, &cobra.Command{
		Use:     "drop PLAN...",
		Aliases: []string{"rm"},
		Short:   "Forget plans and their tokens",
		Example: `  darn plan drop 3f1c0a9e5b7d2c4e8a60`,
		Args:    takes,
		RunE: func(cmd *cobra.Command, args []string) error {
			return runVerb(a, cmd, (*workspace.Workspace).DropPlans, workspace.DropPlansRequest{Plans: args}, render.DroppedPlans)
		},
	})
	return cmd
}
