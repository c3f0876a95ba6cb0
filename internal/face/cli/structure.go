package cli

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/darn/darn/internal/face/render"
	"github.com/darn/darn/workspace"
)

// structureCommands returns the verbs for outlines and anchors.
func (a *app) structureCommands() []*cobra.Command {
	return []*cobra.Command{a.outlineCommand(), a.anchorCommand()}
}

func (a *app) outlineCommand() *cobra.Command {
	var req workspace.OutlineRequest
	cmd := &cobra.Command{
		Use:   "outline PATH",
		Short: "List a file's functions, types, headings or keys, with their lines",
		Example: `  darn outline server.go
  darn outline package.json --symbol scripts
  darn outline compose.yaml --depth 2`,
		Args: takes,
		RunE: func(cmd *cobra.Command, args []string) error {
			req.Path = fromHere(args[0])
			return runVerb(a, cmd, (*workspace.Workspace).Outline, req, render.Outline)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&req.Symbol, "symbol", "", "list only `NAME` and what is inside it")
	flags.IntVar(&req.Depth, "depth", 0, "list only `N` levels")
	flags.IntVar(&req.Offset, "offset", 0, "list only what starts at `LINE` or later")
	flags.IntVar(&req.MaxBytes, "max-bytes", 0, "fit into `N` bytes: drop the deepest levels, then the end")
	flags.StringVar(&req.Plan, "plan", "", planUsage)
	encodingFlag(flags, &req.Encoding)
	return cmd
}

func (a *app) anchorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "anchor",
		Short: "Keep hold of a place while its file changes",
		Example: `  darn anchor add server.go --symbol Server.Close --label closing
  darn edit server.go --anchor closing --old 'return nil' --new 'return err'
  darn anchor resolve closing`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				return usage(cmd, "%.60q is not add, resolve, list or rm", args[0])
			}
			return usage(cmd, "add, resolve, list or rm is missing")
		},
	}
	cmd.AddCommand(a.addAnchorCommand(), &cobra.Command{
		Use:     "resolve ID",
		Short:   "Print where an anchored block is now, and whether it moved or was modified",
		Example: "  darn anchor resolve k3x7qa",
		Args:    takes,
		RunE: func(cmd *cobra.Command, args []string) error {
			return runVerb(a, cmd, (*workspace.Workspace).ResolveAnchor, workspace.AnchorRequest{ID: args[0]}, render.Anchor)
		},
	}, &cobra.Command{
		Use:     "list [PATH]",
		Short:   "List the anchors, and where each is now",
		Example: "  darn anchor list\n  darn anchor list server.go",
		Args:    takes,
		RunE: func(cmd *cobra.Command, args []string) error {
			var req workspace.ListAnchorsRequest
			if len(args) > 0 {
				req.Path = fromHere(args[0])
			}
			return runVerb(a, cmd, (*workspace.Workspace).ListAnchors, req, render.Anchors)
		},
	}, &cobra.Command{
		Use:     "rm ID",
		Short:   "Forget an anchor",
		Example: "  darn anchor rm k3x7qa",
		Args:    takes,
		RunE: func(cmd *cobra.Command, args []string) error {
			return runVerb(a, cmd, (*workspace.Workspace).RemoveAnchor, workspace.AnchorRequest{ID: args[0]}, render.RemovedAnchor)
		},
	})
	return cmd
}

func (a *app) addAnchorCommand() *cobra.Command {
	var req workspace.AddAnchorRequest
	cmd := &cobra.Command{
		Use:   "add PATH",
		Short: "Anchor lines, a symbol or a quoted block, and print its id",
		Example: `  darn anchor add server.go --lines 40:52
  darn anchor add server.go --symbol Server.Close --label closing
  darn anchor add server.go --old 'defer conn.Close()' --occurrence 2`,
		Args: takes,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			req.Path = fromHere(args[0])
			if cmd.Flags().Changed("old") || cmd.Flags().Changed("old-file") {
				if req.Old, err = a.textOf(cmd, "old"); err != nil {
					return err
				}
			}
			return runVerb(a, cmd, (*workspace.Workspace).AddAnchor, req, render.AddedAnchor)
		},
	}
	flags := cmd.Flags()
	flags.Func("lines", "anchor the lines `A:B`, both included, or the line A", func(value string) (err error) {
		req.StartLine, req.EndLine, err = parseLines(value)
		return err
	})
	flags.StringVar(&req.Symbol, "symbol", "", "anchor the function, type, heading or key `NAME`")
	textFlags(flags, "old", "to anchor; --lines or --symbol then limits the search for it")
	flags.IntVar(&req.Occurrence, "occurrence", 0, "pick place `N` of --old, counting from 1")
	flags.StringVar(&req.Label, "label", "", "a `NAME` to use in place of the id")
	encodingFlag(flags, &req.Encoding)
	return cmd
}

func parseLines(value string) (first, last int, err error) {
	from, to, isRange := strings.Cut(value, ":")
	if !isRange {
		to = from
	}
	if first, err = strconv.Atoi(from); err == nil {
		last, err = strconv.Atoi(to)
	}
	if err != nil || first < 1 || last < first {
		return 0, 0, fmt.Errorf("expected A:B with 1 <= A <= B, such as 40:52")
	}
	return first, last, nil
}
