package cli

import (
	"cmp"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/darn/darn/internal/face/harness"
	"github.com/darn/darn/internal/face/mcpserver"
	"github.com/darn/darn/workspace"
)

func (a *app) mcpCommand() *cobra.Command {
	var (
		options mcpserver.Options
		agent   string
	)
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve the verbs to a coding agent over MCP, on standard input and output",
		Long: `Serve the verbs to a coding agent over MCP, on standard input and output.

The root is --root, else that of the project around the client's root, $CLAUDE_PROJECT_DIR
or the current directory. "darn install" registers the server with an agent.`,
		Example: `  darn mcp
  darn mcp --profile heal --root ~/src/shop`,
		Args: takes,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if _, err := harness.Lookup(agent); agent != "" && err != nil {
				return err
			}
			// The harness's settings are where it was started, which may be below the root.
			follows, start := a.root == "", fromHere(cmp.Or(a.root, os.Getenv("CLAUDE_PROJECT_DIR"), "."))
			if follows && os.Getenv("CLAUDE_PROJECT_DIR") != "" {
				a.root = projectRoot(start)
			}
			root, err := a.rootDir()
			if err != nil {
				return err
			}
			shared, err := a.reviewOptions(cmd)
			if err != nil {
				return err
			}
			var server *mcpserver.Server
			client := func() string { return server.Client() }
			shared = append(shared, workspace.WithRoots(a.extraRoots...), harness.ServerRules(agent, start, client), harness.ServerSession(agent, client))
			open := func(root string) (*workspace.Workspace, error) { return workspace.Open(root, shared...) }
			if a.opened, err = open(root); err != nil {
				return err
			}
			if options.Version = version(); follows {
				options.Open = open
			}
			if server, err = mcpserver.New(a.opened, options); err != nil {
				return err
			}
			a.shown = true // standard output now belongs to the protocol
			return server.Serve(cmd.Context(), a.stdin, a.stdout)
		},
	}
	cmd.Flags().StringVar(&options.Profile, "profile", "default", "offer the tools of `PROFILE`: "+strings.Join(mcpserver.Profiles(), ", "))
	cmd.Flags().StringVar(&agent, "harness", "", "obey the path rules of `HARNESS`, besides those of a client that darn knows by name")
	cmd.Flags().BoolVar(&options.Structured, "structured", false, "add output schemas, and each result as JSON")
	_ = cmd.RegisterFlagCompletionFunc("profile", cobra.FixedCompletions(mcpserver.Profiles(), cobra.ShellCompDirectiveNoFileComp))
	return cmd
}
