package cli

import (
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/darn/darn/internal/face/render"
	"github.com/darn/darn/lsp"
	"github.com/darn/darn/workspace"
)

// navigateCommands returns the verbs that ask a language server.
func (a *app) navigateCommands() []*cobra.Command {
	return []*cobra.Command{
		symbolCommand(a, "def", "Show where a symbol is defined", (*workspace.Workspace).Def, render.Locations),
		symbolCommand(a, "refs", "List where a symbol is declared and used", (*workspace.Workspace).Refs, render.Locations),
		symbolCommand(a, "hover", "Show a symbol's signature and documentation", (*workspace.Workspace).Hover, render.Hover),
		a.symCommand(), a.diagCommand(), a.renameCommand(),
	}
}

func symbolCommand[Result any](
	a *app, verb, short string,
	method func(*workspace.Workspace, context.Context, workspace.NavigateRequest) (Result, error), text func(Result) string,
) *cobra.Command {
	var req workspace.NavigateRequest
	cmd := &cobra.Command{
		Use:     verb + " NAME",
		Short:   short,
		Example: "  darn " + verb + " Server.Close\n  darn " + verb + " timeout --path server.go --line 40",
		Args:    takes,
		RunE: func(cmd *cobra.Command, args []string) error {
			req.Name, req.Path = args[0], fromHere(req.Path)
			return runVerb(a, cmd, method, req, text)
		},
	}
	targetFlags(cmd.Flags(), &req.Target)
	if verb == "refs" {
		listLimitFlag(cmd.Flags(), &req.Limit)
	}
	return cmd
}

func (a *app) symCommand() *cobra.Command {
	var req workspace.SymRequest
	cmd := &cobra.Command{
		Use:     "sym QUERY",
		Short:   "Search the project's declarations by name",
		Example: "  darn sym handler",
		Args:    takes,
		RunE: func(cmd *cobra.Command, args []string) error {
			req.Query = args[0]
			return runVerb(a, cmd, (*workspace.Workspace).Sym, req, render.Sym)
		},
	}
	listLimitFlag(cmd.Flags(), &req.Limit)
	return cmd
}

func (a *app) diagCommand() *cobra.Command {
	var req workspace.DiagRequest
	cmd := &cobra.Command{
		Use:   "diag [PATH]",
		Short: "Show the errors and warnings that language servers find",
		Long: `Show the current errors and warnings in a file, a folder or the whole workspace.
The exit status is 0 whenever the servers answered, whatever they found.`,
		Example: "  darn diag server.go\n  darn diag --json",
		Args:    takes,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				req.Path = fromHere(args[0])
			}
			return runVerb(a, cmd, (*workspace.Workspace).Diag, req, render.Diag)
		},
	}
	listLimitFlag(cmd.Flags(), &req.Limit)
	return cmd
}

func (a *app) renameCommand() *cobra.Command {
	var req workspace.RenameRequest
	cmd := &cobra.Command{
		Use:   "rename NAME NEW",
		Short: "Rename a symbol in every file, through its language server",
		Long: `Make the language server's rename as one transaction, which undo takes back.
Without a server this refuses: it never replaces text by itself.`,
		Example: "  darn rename Server.Close Stop --dry-run\n  darn rename n count --path server.go --line 40",
		Args:    takes,
		RunE: func(cmd *cobra.Command, args []string) error {
			req.Name, req.NewName, req.Path = args[0], args[1], fromHere(req.Path)
			return runVerb(a, cmd, (*workspace.Workspace).Rename, req, render.Result)
		},
	}
	targetFlags(cmd.Flags(), &req.Target)
	cmd.Flags().BoolVar(&req.Force, "force", false, "rename even if that breaks the syntax or brings new errors")
	writeFlags(cmd.Flags(), &req.WriteOptions)
	return cmd
}

func targetFlags(flags *pflag.FlagSet, t *lsp.Target) {
	flags.SortFlags = false
	flags.StringVar(&t.Path, "path", "", "the symbol is declared or used in the file, or declared in the folder, `PATH`")
	flags.IntVar(&t.Line, "line", 0, "the name stands on `LINE` of that file")
	flags.IntVar(&t.Column, "column", 0, "the name stands at character `N` of that line")
}

func listLimitFlag(flags *pflag.FlagSet, limit *int) {
	flags.IntVar(limit, "limit", 0, "list at most `N` (default 200)")
}
