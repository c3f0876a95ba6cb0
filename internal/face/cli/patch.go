package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/face/render"
	"github.com/darn/darn/workspace"
)

// standInName is the command of Codex that the binary stands in for.
const standInName = "apply_patch"

// Run runs the command that the program's name asks for, and returns its exit status.
func Run(argv []string, stdin io.Reader, stdout, stderr io.Writer) int {
	args := argv[1:]
	if name := strings.TrimSuffix(filepath.Base(argv[0]), ".exe"); name == standInName || name == "applypatch" {
		args = append([]string{standInName}, args...)
	}
	return Main(args, stdin, stdout, stderr)
}

func (a *app) patchCommands() []*cobra.Command {
	return []*cobra.Command{a.patchCommand(), a.standInCommand()}
}

func (a *app) patchCommand() *cobra.Command {
	var req workspace.PatchRequest
	cmd := &cobra.Command{
		Use:   "patch [FILE]",
		Short: "Apply a patch as one transaction; the format is detected",
		Long: `Apply a V4A patch, a unified or git diff, SEARCH/REPLACE blocks or, with --path,
a fenced pair of old and new text. Hunks that have drifted are healed, and those
that are in already are skipped. If any is in doubt, nothing is written.

Paths in the patch start at the root, or at --dir.`,
		Example: `  git diff main feature | darn patch
  darn patch reply.md --dry-run
  darn patch pair.md --path src/app.py`,
		Args: takes,
		RunE: func(cmd *cobra.Command, args []string) error {
			patch, err := a.input(cmd.Context(), args)
			if err != nil {
				return err
			}
			req.Patch, req.Path, req.Dir = string(patch), fromHere(req.Path), fromHere(req.Dir)
			return runVerb(a, cmd, (*workspace.Workspace).Patch, req, render.Result)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&req.Path, "path", "", "the `FILE` of a fenced pair, or of hunks and blocks that name none")
	flags.StringVar(&req.Dir, "dir", "", "start the paths in the patch at `DIR`")
	flags.Var(textFlag{&req.MaxRung}, "max-rung", "forgive no more than `RUNG`: exact, canon, rstrip, indent or fuzzy")
	flags.BoolVar(&req.Strict, "strict", false, "accept only hunks that match exactly")
	flags.BoolVar(&req.Force, "force", false, "lift the parse check and the checks for a repeated hunk and for a \"rest unchanged\" comment")
	encodingFlag(flags, &req.Encoding)
	writeFlags(flags, &req.WriteOptions)
	return cmd
}

// healPatch runs `heal --patch [FILE]`. Only the patch goes to standard output, so that it can be piped.
func (a *app) healPatch(cmd *cobra.Command, args []string, flags *editFlags) error {
	patch, err := a.input(cmd.Context(), args)
	if err != nil {
		return err
	}
	req := workspace.HealPatchRequest{PatchInput: workspace.PatchInput{
		Patch: string(patch), MaxRung: flags.MaxRung, Strict: flags.Strict, Force: flags.Force,
	}}
	if path := cmd.Flags().Lookup("path"); path != nil {
		req.Path = fromHere(path.Value.String())
	}
	req.Encoding = flags.Encoding
	return runVerb(a, cmd, (*workspace.Workspace).HealPatch, req, func(res *workspace.HealPatchResult) string {
		fmt.Fprint(a.stderr, forStream(a.stderr, render.HealPatchNotes(res)))
		return res.Patch
	})
}

// standInCommand takes the patch itself as its argument, and starts its paths at the current directory.
func (a *app) standInCommand() *cobra.Command {
	return &cobra.Command{
		Use:                standInName + " [PATCH]",
		Short:              "Stand in for Codex's apply_patch",
		Hidden:             true,
		DisableFlagParsing: true, // a unified diff starts with "---"
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 1 || (len(args) == 0 && isTerminal(a.stdin)) || (len(args) == 1 && (args[0] == "--help" || args[0] == "-h")) {
				return edit.Refuse(edit.Malformed, "usage: %s 'PATCH', or the patch on standard input", standInName)
			}
			patch := strings.Join(args, "")
			if len(args) == 0 || patch == "-" {
				data, err := a.input(cmd.Context(), nil)
				if err != nil {
					return err
				}
				patch = string(data)
			}
			return a.standIn(cmd, patch)
		},
	}
}

func (a *app) standIn(cmd *cobra.Command, patch string) error {
	dir, err := currentDir()
	if err != nil {
		return fmt.Errorf("finding the current directory: %w", err)
	}
	req := workspace.PatchRequest{PatchInput: workspace.PatchInput{Patch: patch, Dir: dir}}
	return runVerb(a, cmd, (*workspace.Workspace).Patch, req, func(res *workspace.Result) string {
		fmt.Fprint(a.stderr, forStream(a.stderr, render.Warnings(res)))
		return render.PatchSummary(res, func(path string) string {
			abs := filepath.Join(a.opened.Root(), path)
			if rel, err := filepath.Rel(dir, abs); err == nil && !strings.Contains(patch, ": "+abs) {
				return filepath.ToSlash(rel)
			}
			return abs
		})
	})
}
