package cli

import (
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/darn/darn/internal/face/mcpserver"
	"github.com/darn/darn/internal/face/render"
	"github.com/darn/darn/workspace"
)

// reviewFlags are the global flags that say what may be written.
type reviewFlags struct {
	config, auditLog string
	readOnly         bool
	allowWrite       []string
}

func (f *reviewFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.config, "config", "", "also read the configuration in `FILE`")
	flags.BoolVar(&f.readOnly, "read-only", false, "deny every write")
	flags.StringArrayVar(&f.allowWrite, "allow-write", nil, "write only paths that match `GLOB`, from the root; may be repeated")
	flags.StringVar(&f.auditLog, "audit-log", "", "append each decision to `FILE` as a line of JSON")
}

// reviewOptions returns the options of every workspace that the command opens. cmd is the verb being run.
func (a *app) reviewOptions(cmd *cobra.Command) ([]workspace.Option, error) {
	f := a.review
	// An unset shell variable must not turn the rules off.
	for name, value := range map[string]string{"config": f.config, "audit-log": f.auditLog} {
		if value == "" && cmd.Flags().Changed(name) {
			return nil, usage(cmd, "--%s needs a file", name)
		}
	}
	options := []workspace.Option{workspace.WithConfig(f.config), workspace.WithAuditLog(f.auditLog), workspace.WithAllowWrite(f.allowWrite...)}
	if f.readOnly {
		options = append(options, workspace.WithReadOnly())
	}
	switch {
	case cmd.Name() == "mcp":
		options = append(options, workspace.WithApprover(mcpserver.Elicit))
	case cmd.Name() != "hook": // a hook's terminal is its harness's
		options = append(options, workspace.WithApprover(a.prompt))
	}
	return options, nil
}

// reviewCommands returns the verbs for review before writing.
func (a *app) reviewCommands() []*cobra.Command {
	return []*cobra.Command{a.previewCommand(), a.commitCommand(), a.planCommand(), a.policyCommand(), a.trustCommand()}
}

func (a *app) policyCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "policy",
		Short:   "Show the path rules, gates and derived files in force",
		Example: `  darn policy --json`,
		Args:    takes,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return runVerb(a, cmd, func(w *workspace.Workspace, _ context.Context, _ struct{}) (*workspace.PolicyResult, error) {
				res := w.Policy()
				if len(res.Errors) > 0 {
					return nil, res.Errors[0]
				}
				return res, nil
			}, struct{}{}, render.Policy)
		},
	}
}

func (a *app) trustCommand() *cobra.Command {
	var req workspace.TrustRequest
	cmd := &cobra.Command{
		Use:   "trust",
		Short: "Let the repository's darn.toml start its commands",
		Long: `Show the repository's darn.toml and ask, at a terminal, whether it may start its
gates, derived-file commands and language servers. The answer holds for this
content at this place. Where there is no terminal, as in CI, name the file
yourself with --config darn.toml.`,
		Example: `  darn trust
  darn trust --revoke`,
		Args: takes,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return runVerb(a, cmd, (*workspace.Workspace).Trust, req, render.Trust)
		},
	}
	cmd.Flags().BoolVar(&req.Revoke, "revoke", false, "withdraw the trust")
	return cmd
}
