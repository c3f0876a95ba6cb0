package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/darn/darn/internal/road/policy"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/workspace"
)

// open returns the workspace that the global flags describe. Main closes it.
func (a *app) open(cmd *cobra.Command) (*workspace.Workspace, error) {
	root, err := a.rootDir()
	if err != nil {
		return nil, err
	}
	return a.openAt(cmd, root)
}

// openAt is open with a root of the verb's choosing.
func (a *app) openAt(cmd *cobra.Command, root string) (*workspace.Workspace, error) {
	if a.opened != nil {
		return a.opened, nil
	}
	options, err := a.reviewOptions(cmd)
	if err != nil {
		return nil, err
	}
	a.opened, err = workspace.Open(root, append(options, workspace.WithRoots(a.extraRoots...))...)
	return a.opened, err
}

// rootDir returns --root, else the root of the project that holds the current directory.
func (a *app) rootDir() (string, error) {
	if a.root != "" {
		return fromHere(a.root), nil
	}
	dir, err := currentDir()
	if err != nil {
		return "", fmt.Errorf("finding the current directory: %w", err)
	}
	return policy.Root(dir), nil
}

// currentDir is the real path, from which ".." leads where the system takes it.
func currentDir() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

// fromHere makes a path of the command line absolute, since the workspace would
// start a relative one at the root. The empty path stays empty.
func fromHere(path string) string {
	if path == "" || tree.IsRooted(path) {
		return path
	}
	dir, err := currentDir()
	if err != nil {
		dir = filepath.Join(string(filepath.Separator), "(no current directory)")
	}
	// Not Join, which would drop "link/.." unseen.
	return dir + string(filepath.Separator) + path
}

// runVerb opens the workspace, calls one of its methods and shows the result:
//
//	return runVerb(a, cmd, (*workspace.Workspace).Read, request, render.Read)
func runVerb[Request, Result any](
	a *app, cmd *cobra.Command,
	method func(*workspace.Workspace, context.Context, Request) (Result, error),
	request Request, text func(Result) string,
) error {
	w, err := a.open(cmd)
	if err != nil {
		return err
	}
	result, err := method(w, cmd.Context(), request)
	if err != nil {
		return err
	}
	if a.json {
		return a.show(result, "")
	}
	return a.show(result, text(result))
}

// projectRoot returns the root for a harness that was started in dir. A folder
// in which an earlier release has kept a state stays the root, with its history.
func projectRoot(dir string) string {
	resolved, err := filepath.EvalSymlinks(fromHere(dir))
	if err != nil || policy.HasState(resolved) {
		return dir
	}
	return policy.Root(resolved)
}
