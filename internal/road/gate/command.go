// Package gate runs the commands that check a write or refresh a derived file,
// reads the errors out of their output, and tells which of them a change introduced.
package gate

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

// Files is the argument that stands for the changed files.
const Files = "{files}"

const (
	// maxOutput bounds the memory that a chatty command can take.
	maxOutput = 8 << 20
	// pipeGrace is how long to wait for output from what a command left running.
	pipeGrace = 250 * time.Millisecond
	// A shell exits with these when the program that it was to run is not executable, or missing.
	exitNotExecutable, exitNotFound = 126, 127
)

// A Command is a program to run, never through a shell.
type Command struct {
	Argv []string
	Dir  string
	// Each runs the program once for each file.
	Each bool
	// Timeout bounds all the runs together.
	Timeout time.Duration
}

// An Outcome is what a command that ran to its end reported.
type Outcome struct {
	// Exit is the highest exit status of the runs.
	Exit int
	// Output is standard output and standard error of the runs that failed.
	Output string
	// Clipped says that the end of Output is missing.
	Clipped bool
}

// Run runs the command with files, which are absolute or relative to Dir, in
// place of [Files]. A command that takes files and gets none passes unrun.
//
// An error means that there is no verdict: the program is missing, crashed or
// timed out. No process of the command's group outlives Run.
func (c Command) Run(ctx context.Context, files []string) (Outcome, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, c.Timeout, fmt.Errorf("timed out after %s", c.Timeout))
	defer cancel()

	batches := [][]string{files}
	if slices.Contains(c.Argv, Files) && (c.Each || len(files) == 0) {
		batches = slices.Collect(slices.Chunk(files, 1))
	}
	var all Outcome
	var out capped
	for _, batch := range batches {
		kept, clipped := len(out.data), out.clipped
		exit, err := c.runOnce(ctx, c.expand(batch), &out)
		if err != nil {
			return Outcome{Output: string(out.data[kept:])}, err
		}
		if exit == 0 {
			out.data, out.clipped = out.data[:kept], clipped
		}
		out.data = append(out.data, '\n')
		all.Exit = max(all.Exit, exit)
	}
	all.Output, all.Clipped = strings.TrimRight(string(out.data), "\n"), out.clipped
	return all, nil
}

// expand spells each relative name as "./name", so that none reads as an option.
func (c Command) expand(files []string) []string {
	var argv []string
	for _, arg := range c.Argv {
		if arg != Files {
			argv = append(argv, arg)
			continue
		}
		for _, file := range files {
			if file = filepath.FromSlash(file); !filepath.IsAbs(file) {
				file = "." + string(filepath.Separator) + file
			}
			argv = append(argv, file)
		}
	}
	return argv
}

func (c Command) runOnce(ctx context.Context, argv []string, out *capped) (exit int, err error) {
	// The signal that ends the program when darn dies is tied to the thread that started it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = c.Dir, out, out, pipeGrace
	end, err := startGroup(cmd)
	if err == nil {
		err = cmd.Wait()
		end()
	}
	var failed *exec.ExitError
	switch {
	case ctx.Err() != nil:
		return 0, context.Cause(ctx)
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return 0, nil
	case !errors.As(err, &failed) || !failed.Exited():
		return 0, err
	case failed.ExitCode() == exitNotExecutable || failed.ExitCode() == exitNotFound:
		return 0, fmt.Errorf("%w: a program is missing or not executable", err)
	}
	return failed.ExitCode(), nil
}

// capped keeps the first maxOutput bytes written to it.
type capped struct {
	data    []byte
	clipped bool
}

func (c *capped) Write(p []byte) (int, error) {
	room := min(len(p), max(0, maxOutput-len(c.data)))
	c.data = append(c.data, p[:room]...)
	c.clipped = c.clipped || room < len(p)
	return len(p), nil
}
