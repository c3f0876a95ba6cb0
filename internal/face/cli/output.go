package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"github.com/darn/darn/internal/face/render"
	"github.com/darn/darn/workspace"
)

// show writes the verb's one result: as JSON under --json, else as text. On a
// terminal the text is made inert and its diffs are colored.
func (a *app) show(result any, text string) error {
	return a.showRaw(result, forStream(a.stdout, text))
}

func (a *app) showRaw(result any, text string) (err error) {
	a.shown = true
	if a.json {
		encoder := json.NewEncoder(a.stdout)
		encoder.SetEscapeHTML(false)
		err = encoder.Encode(result)
	} else {
		_, err = io.WriteString(a.stdout, text)
	}
	if err != nil {
		return fmt.Errorf("writing the result: %w", err)
	}
	return nil
}

// fail shows err and returns its exit status. Text goes to standard error, as
// does everything once standard output has had its object.
func (a *app) fail(err error) int {
	failure := workspace.Failure(err)
	if !a.json || a.shown || a.showRaw(failure, "") != nil {
		fmt.Fprint(a.stderr, forStream(a.stderr, render.Failure(failure)))
	}
	return failure.Code.ExitStatus()
}

// forStream leaves text that goes to a pipe or a file as it is.
func forStream(to io.Writer, text string) string {
	if !isTerminal(to) {
		return text
	}
	text = render.Inert(text)
	if os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "dumb" {
		return text
	}
	return render.Color(text)
}

// isTerminal reports whether a reader or writer is a terminal.
func isTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}
