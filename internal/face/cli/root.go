package cli

import (
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/darn/darn/internal/text/syntax"
)

func (a *app) rootCommand() *cobra.Command {
	var showVersion bool
	root := &cobra.Command{
		Use:   "darn",
		Short: "Mend the file edits of coding agents",
		Long: `darn finds where a drifted edit belongs, makes the change that was meant and no
other, and refuses when it cannot be sure.

Exit status: 0 done, 1 refused, 2 malformed input or usage, 3 the system failed.`,
		Example: `  darn edit server.go --old 'timeout := 5' --new 'timeout := 30'
  darn undo
  darn install claude`,
		SilenceErrors: true,
		SilenceUsage:  true,
		Args:          cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case showVersion:
				return a.showVersion()
			case len(args) == 0 && !a.json:
				return cmd.Help()
			}
			return missingVerb(cmd, args)
		},
	}
	root.Flags().BoolVar(&showVersion, "version", false, "print the version and the languages that are parse-checked")

	flags := root.PersistentFlags()
	flags.BoolVar(&a.json, "json", false, "print one JSON object, also for refusals and errors")
	flags.StringVar(&a.root, "root", "", "work inside `DIR` (default: the git work tree, else the current directory)")
	flags.StringArrayVar(&a.extraRoots, "allow-root", nil, "also allow files under `DIR`; may be repeated")
	_ = root.MarkPersistentFlagDirname("root")
	_ = root.MarkPersistentFlagDirname("allow-root")
	a.review.register(flags)

	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Edit", slices.Concat(a.editCommands(), a.patchCommands(), []*cobra.Command{a.mendCommand()})},
		{"Read", slices.Concat(a.readCommands(), a.structureCommands())},
		{"Transactions", a.journalCommands()},
		{"Sessions", a.sessionCommands()},
		{"Language servers", a.navigateCommands()},
		{"Review", a.reviewCommands()},
		{"Coding agents", slices.Concat(a.harnessCommands(), []*cobra.Command{a.mcpCommand()}, a.evalCommands())},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title + ":"})
		for _, cmd := range group.commands {
			cmd.GroupID = group.title
			root.AddCommand(cmd)
		}
	}
	return root
}

// version returns the module's version as the Go toolchain recorded it.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

func (a *app) showVersion() error {
	languages := syntax.Languages()
	return a.show(
		map[string]any{"status": "ok", "version": version(), "languages": languages},
		fmt.Sprintf("darn %s\nparse check: %s\n", version(), strings.Join(languages, ", ")),
	)
}
