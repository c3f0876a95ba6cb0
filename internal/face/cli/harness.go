package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/face/harness"
	"github.com/darn/darn/internal/face/mcpserver"
)

// harnessCommands returns the verbs that wire darn into a coding agent.
func (a *app) harnessCommands() []*cobra.Command {
	return []*cobra.Command{a.installCommand(), a.uninstallCommand(), a.doctorCommand(), a.hookCommand()}
}

// fastHook runs before any command is built or flag is parsed. If it reports
// true, it has done the whole job, and the exit status is 0.
func (a *app) fastHook(args []string) bool {
	if len(args) < 2 || args[0] != "hook" || len(args) > 2 && !slices.Equal(args[2:], []string{"--apply"}) {
		return false
	}
	h, err := harness.Lookup(args[1])
	if err == nil {
		h.Answer(context.Background(), harness.Hook{}, a.stdin, a.stdout)
	}
	return err == nil
}

func (a *app) hookCommand() *cobra.Command {
	var hook harness.Hook
	cmd := &cobra.Command{
		Use:   "hook HARNESS",
		Short: "Answer a hook of a coding agent",
		Long: `Read one hook payload from standard input, and answer it if there is an edit to
heal or stop. ` + "`darn install`" + ` makes the harness run this. On any input or error the
exit status is 0, and with nothing to say it prints nothing.`,
		Args:      func(cmd *cobra.Command, args []string) error { return takes(cmd, args[:min(1, len(args))]) },
		ValidArgs: harness.Names(),
		// A harness takes exit status 2 as an order to block the call, and its settings may be for a later darn.
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE: func(cmd *cobra.Command, args []string) error {
			h, err := harness.Lookup(args[0])
			if err != nil {
				return err
			}
			hook.Root = fromHere(a.root)
			if hook.Options, err = a.reviewOptions(cmd); err == nil {
				h.Answer(cmd.Context(), hook, a.stdin, a.stdout)
			}
			return nil
		},
	}
	cmd.Flags().Bool("apply", false, "has no effect: no hook writes")
	return cmd
}

func (a *app) installCommand() *cobra.Command {
	var (
		options harness.Options
		program string
	)
	cmd := &cobra.Command{
		Use:   "install HARNESS",
		Short: "Put darn's hook and MCP server into a coding agent's settings",
		Long: `Add darn to the settings of a harness, for this project or for the user. The rest
of each file stays as it is, no tool is pre-approved, and a second run changes nothing.

Hook and MCP server:  claude, codex, gemini, opencode
Hook only:            pi, copilot, cline
MCP server only:      cursor, droid, vscode, claude-desktop`,
		Example: `  darn install claude --checkpoints
  darn install opencode --replace-builtin
  darn install codex --user --dry-run`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if options.Profile != "" && !slices.Contains(mcpserver.Profiles(), options.Profile) {
				return usage(cmd, "unknown profile %q; the profiles are %s", options.Profile, strings.Join(mcpserver.Profiles(), ", "))
			}
			if options.ReplaceBuiltin && options.Profile == "heal" {
				return usage(cmd, "--replace-builtin with the heal profile would leave no tool that edits")
			}
			if program != "" && !strings.Contains(filepath.Base(program), "darn") {
				return usage(cmd, "--command needs a program with \"darn\" in its name, by which uninstall knows the hook")
			}
			if program == "" {
				return a.rewire(installLasting, args[0], "", options)
			}
			return a.rewire(harness.Harness.Install, args[0], program, options)
		},
	}
	wiringFlags(cmd, &options)
	cmd.Flags().BoolVar(&options.Apply, "apply", false, "has no effect: the Edit is corrected, and Claude Code writes it")
	cmd.Flags().BoolVar(&options.ReplaceBuiltin, "replace-builtin", false, "claude, gemini, opencode: hide the builtin editor, so that the model uses darn's")
	cmd.Flags().BoolVar(&options.Checkpoints, "checkpoints", false, "record each turn, shell edits included, for darn diff and darn undo --session")
	cmd.Flags().StringVar(&options.Profile, "profile", "", "give the MCP server the tools of profile `NAME`")
	cmd.Flags().StringVar(&program, "command", "", "start darn as `PROGRAM`, such as plain darn in shared settings (default: this binary's path)")
	return cmd
}

// installLasting installs this binary, or a copy of it if npx or the like may delete it.
func installLasting(h harness.Harness, site harness.Site, options harness.Options) (*harness.Outcome, error) {
	running := site.Program
	if site.Program = harness.Lasting(running); site.Program == running {
		return h.Install(site, options)
	}
	if !options.DryRun {
		if err := harness.Keep(running, site.Program); err != nil {
			return nil, err
		}
	}
	out, err := h.Install(site, options)
	if err == nil {
		out.Next = append(out.Next, "To upgrade, run this again: the settings use a copy of darn, "+site.Program+".")
	}
	return out, err
}

func (a *app) uninstallCommand() *cobra.Command {
	var options harness.Options
	cmd := &cobra.Command{
		Use:     "uninstall HARNESS",
		Short:   "Take darn out of a coding agent's settings",
		Example: `  darn uninstall claude`,
		RunE: func(_ *cobra.Command, args []string) error {
			return a.rewire(harness.Harness.Uninstall, args[0], "", options)
		},
	}
	wiringFlags(cmd, &options)
	return cmd
}

func wiringFlags(cmd *cobra.Command, options *harness.Options) {
	cmd.Args, cmd.ValidArgs = takes, harness.Names()
	cmd.Flags().BoolVar(&options.User, "user", false, "change the user's settings, for every project")
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "show what would change, and write nothing")
}

// site returns the project, with darn started as program or else as this binary.
func (a *app) site(program string) (site harness.Site, err error) {
	if site.Root, err = a.rootDir(); err != nil {
		return site, err
	}
	if info, err := os.Stat(site.Root); err != nil || !info.IsDir() {
		return site, &edit.Refusal{Code: edit.NotFound, Path: site.Root, Message: "the root is not a folder"}
	}
	site.Root, site.Program = filepath.Clean(site.Root), program
	if program == "" {
		site.Program, err = harness.ThisProgram()
	} else if filepath.Base(program) != program {
		site.Program, err = filepath.Abs(program)
	}
	return site, err
}

func (a *app) rewire(verb func(harness.Harness, harness.Site, harness.Options) (*harness.Outcome, error), name, program string, options harness.Options) error {
	h, err := harness.Lookup(name)
	if err != nil {
		return err
	}
	site, err := a.site(program)
	if err != nil {
		return err
	}
	out, err := verb(h, site, options)
	if err != nil {
		return err
	}
	var text strings.Builder
	fmt.Fprintln(&text, map[string]string{
		"applied":         "applied: changed the settings of " + h.Title,
		"would_apply":     "would_apply: nothing was written",
		"already_applied": "already_applied: nothing to change in the settings of " + h.Title,
	}[out.Status])
	for _, f := range out.Files {
		if fmt.Fprintf(&text, "%s: %s\n", f.Path, f.Action); options.DryRun {
			text.WriteString(f.Diff)
		}
	}
	for _, warning := range out.Warnings {
		fmt.Fprintln(&text, "warning:", warning)
	}
	for _, step := range out.Next {
		fmt.Fprintln(&text, "Next:", step)
	}
	return a.show(out, text.String())
}
