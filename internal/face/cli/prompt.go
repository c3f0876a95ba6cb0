package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/darn/darn/internal/face/render"
	"github.com/darn/darn/workspace"
)

var errNoTerminal = errors.New("there is no terminal to ask at")

// prompt asks at the terminal. Only "y" or "yes" approves, and never from a pipe.
func (a *app) prompt(ctx context.Context, q workspace.Question) (bool, error) {
	// A harness's shell keeps the harness's controlling terminal, but none of its streams lead there.
	if !isTerminal(a.stdin) && !isTerminal(a.stderr) {
		return false, errNoTerminal
	}
	keyboard, screen := "/dev/tty", "/dev/tty"
	if runtime.GOOS == "windows" {
		keyboard, screen = "CONIN$", "CONOUT$"
	}
	in, out := a.stdin, a.stderr
	if !isTerminal(in) { // the request came through it
		f, err := os.Open(keyboard)
		if err != nil {
			return false, errNoTerminal
		}
		defer func() { _ = f.Close() }()
		in = f
	}
	if !isTerminal(out) {
		if f, err := os.OpenFile(screen, os.O_WRONLY, 0); err == nil {
			defer func() { _ = f.Close() }()
			out = f
		}
	}
	question := "To decline with a reason, type it after n.\nWrite this?"
	if q.Config != nil {
		question = "Trust this file?"
	}
	if _, err := fmt.Fprintf(out, "%s\n%s [y/N] ", forStream(out, render.Question(q)), question); err != nil {
		return false, fmt.Errorf("the question could not be shown: %w", err)
	}

	answered := make(chan string, 1)
	go func() { answered <- typedLine(in) }()
	select {
	case answer := <-answered:
		return readAnswer(answer)
	case <-ctx.Done():
		fmt.Fprintln(out)
		return false, ctx.Err()
	}
}

// readAnswer takes all but a plain yes for a no, and what follows "n" or "no", or stands in their place, for its reason.
func readAnswer(answer string) (approved bool, err error) {
	if answer = strings.TrimSpace(answer); slices.Contains([]string{"y", "yes"}, strings.ToLower(answer)) {
		return true, nil
	}
	if reason := regexp.MustCompile(`(?i)^no?($|[\s,:;.]+)`).ReplaceAllString(answer, ""); reason != "" {
		return false, workspace.Declined{Reason: reason}
	}
	return false, nil
}

// typedLine reads no further than the end of a line. Input that ends without one is no answer.
func typedLine(in io.Reader) string {
	var line []byte
	for key := make([]byte, 1); ; line = append(line, key[0]) {
		if _, err := io.ReadFull(in, key); err != nil {
			return ""
		}
		if key[0] == '\n' {
			return string(line)
		}
	}
}
