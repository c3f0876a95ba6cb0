package cli

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/darn/darn/internal/face/render"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/workspace"
)

func (a *app) replaceCommand() *cobra.Command {
	var req workspace.ReplaceRequest
	var expect int
	cmd := &cobra.Command{
		Use:   "replace PATTERN REPLACEMENT --glob GLOB",
		Short: "Change every match of a text or a regular expression in many files",
		Long: `Change every match in the files of the glob, as one transaction that can be undone.
Files that git ignores, that policy denies or that are not text are left out.`,
		Example: `  darn replace 'log.warn(' 'log.warning(' --glob 'src/**/*.py' --expect 66
  darn replace --regex 'assertEquals\((.*)\)' 'assertEqual($1)' --glob '**/*_test.py' --dry-run
  darn replace --glob '*.sh' -- --verbose -v`,
		Args: takes,
		RunE: func(cmd *cobra.Command, args []string) error {
			if req.Glob == "" && req.Path == "" {
				return usage(cmd, "--glob is required; quote it, so that the shell leaves it alone")
			}
			if cmd.Flags().Changed("expect") {
				req.Expect = &expect
			}
			req.Pattern, req.Replacement, req.Glob, req.Path = args[0], args[1], globFromHere(req.Glob), fromHere(req.Path)
			return runVerb(a, cmd, (*workspace.Workspace).Replace, req, render.Result)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&req.Glob, "glob", "", "the files, as a quoted `GLOB`: * stays in a folder, and **/ reaches below it")
	flags.StringVar(&req.Path, "path", "", "one `FILE`, in place of --glob")
	flags.BoolVar(&req.Regex, "regex", false, "PATTERN is a regular expression, whose groups REPLACEMENT names as $1 or ${name}")
	flags.IntVar(&expect, "expect", 0, "refuse unless there are exactly `N` matches")
	flags.BoolVar(&req.Force, "force", false, "lift the parse check, and the check for a repeated request")
	encodingFlag(flags, &req.Encoding)
	writeFlags(flags, &req.WriteOptions)
	return cmd
}

// globFromHere is [fromHere] for a glob, in which the name of the current directory is plain text.
func globFromHere(glob string) string {
	if glob == "" || tree.IsRooted(glob) {
		return glob
	}
	here := filepath.ToSlash(strings.TrimSuffix(fromHere(glob), glob))
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`).Replace(here) + filepath.ToSlash(glob)
}
