package cli

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/darn/darn/internal/face/mcpserver"
)

func (a *app) mcpCommand() *cobra.Command {
	var options mcpserver.Options
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve the verbs to a coding agent over MCP, on standard input and output",
		Long: `Serve the verbs to a coding agent over MCP, on standard input and output.

The root is --root, else that of the project around $CLAUDE_PROJECT_DIR or the
current directory. "darn install" registers the server with an agent.`,
		Example: `  darn mcp
  darn mcp --profile heal --root ~/src/shop`,
		Args: takes,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if project := os.Getenv("CLAUDE_PROJECT_DIR"); a.root == "" && project != "" {
				a.root = projectRoot(project)
			}
			w, err := a.open(cmd)
			if err != nil {
				return err
			}
			options.Version = version()
			server, err := mcpserver.New(w, options)
			if err != nil {
				return err
			}
			a.shown = true // standard output now belongs to the protocol
			return server.Serve(cmd.Context(), a.stdin, a.stdout)
		},
	}
	cmd.Flags().StringVar(&options.Profile, "profile", "default", "offer the tools of `PROFILE`: "+strings.Join(mcpserver.Profiles(), ", "))
	cmd.Flags().BoolVar(&options.Structured, "structured", false, "add output schemas, and each result as JSON")
	_ = cmd.RegisterFlagCompletionFunc("profile", cobra.FixedCompletions(mcpserver.Profiles(), cobra.ShellCompDirectiveNoFileComp))
	return cmd
}
