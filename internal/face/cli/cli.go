// Package cli is the command line: it turns flags into a request to the
// workspace, and shows the result as text or as one JSON object.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/workspace"
)

// An app is one run of the command.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer

	json       bool
	root       string
	extraRoots []string
	review     reviewFlags

	// started says that the command line was understood, and shown that a result was written.
	started, shown bool
	opened         *workspace.Workspace
}

// An exitStatus ends a verb that has already shown its result.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// Main runs the command and returns its exit status.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr}
	if a.fastHook(args) {
		return 0
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	// A closing terminal may send its hangup twice, and nohup asks for none to be heeded.
	if !signal.Ignored(syscall.SIGHUP) {
		var stopHangups func()
		ctx, stopHangups = signal.NotifyContext(ctx, syscall.SIGHUP)
		defer stopHangups()
	}

	err := a.execute(ctx, args)
	if a.opened != nil {
		_ = a.opened.Close() // every result is durable before it is shown
	}
	if status, ok := errors.AsType[exitStatus](err); ok || err == nil {
		return int(status)
	}
	return a.fail(err)
}

func (a *app) execute(ctx context.Context, args []string) (err error) {
	defer func() { // a panic's own exit status, 2, would blame the input
		if fault := recover(); fault != nil {
			fmt.Fprintf(a.stderr, "%s\n", debug.Stack())
			err = fmt.Errorf("a bug in darn: %v", fault)
		}
	}()
	var help strings.Builder
	root := a.rootCommand()
	root.SetArgs(append([]string{}, args...)) // nil would mean os.Args
	root.SetIn(a.stdin)
	root.SetOut(&help)
	root.SetErr(a.stderr)
	root.InitDefaultCompletionCmd(args...)
	a.prepare(root)

	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !a.started {
		// Parsing stops at the first bad flag, which may come before --json.
		a.json = a.json || slices.Contains(args, "--json") || slices.Contains(args, "--json=true")
		return usage(cmd, "%s", strings.Join(strings.Fields(err.Error()), " "))
	}
	if err == nil && help.Len() > 0 && !a.shown {
		return a.showRaw(map[string]string{"status": "ok", "text": help.String()}, help.String())
	}
	return err
}

// usage returns the error for a command line that makes no sense.
func usage(cmd *cobra.Command, format string, args ...any) error {
	refusal := edit.Refuse(edit.Malformed, format, args...)
	refusal.Next = fmt.Sprintf("See `%s --help`.", cmd.CommandPath())
	return refusal
}

// prepare makes a missing or unknown verb an error at every level, where cobra
// would print help and succeed, and tells errors of usage from those of a verb.
func (a *app) prepare(cmd *cobra.Command) {
	if !cmd.Runnable() {
		cmd.Args, cmd.RunE = cobra.ArbitraryArgs, missingVerb
	}
	if run := cmd.RunE; run != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			a.started = true
			return run(cmd, args)
		}
	}
	for _, sub := range cmd.Commands() {
		a.prepare(sub)
	}
}

func missingVerb(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		var verbs []string
		for _, sub := range cmd.Commands() {
			if sub.IsAvailableCommand() {
				verbs = append(verbs, sub.Name())
			}
		}
		return usage(cmd, "expected a verb: %s", strings.Join(verbs, ", "))
	}
	cmd.SuggestionsMinimumDistance = 2
	if similar := cmd.SuggestionsFor(args[0]); len(similar) > 0 {
		return usage(cmd, "unknown verb %q; did you mean %s?", args[0], strings.Join(similar, " or "))
	}
	return usage(cmd, "unknown verb %q", args[0])
}
