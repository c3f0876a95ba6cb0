// Package formatter runs gofmt, prettier and black over many texts at once.
//
// The texts may be a stranger's. They are written to a temporary folder under
// names made here, and the formatters read no configuration, so they load no plugin.
package formatter

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/format"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/darn/darn/corpus"
)

// A File is a text, with a path that only tells its language.
type File struct{ Path, Text string }

// Available reports whether the formatter can run. gofmt is built in.
func Available(name string) bool {
	_, err := exec.LookPath(name)
	return name == "gofmt" || err == nil
}

// Format returns the formatted text of each file. A text that the formatter
// cannot parse comes back as it is.
func Format(ctx context.Context, style corpus.Formatter, files []File) ([]string, error) {
	switch style.Name {
	case "gofmt":
		return gofmt(files), nil
	case "prettier":
		return prettier(style).run(ctx, files)
	case "black":
		return black(style).run(ctx, files)
	}
	return nil, fmt.Errorf("%q is not a known formatter", style.Name)
}

func gofmt(files []File) []string {
	texts := make([]string, len(files))
	for i, file := range files {
		texts[i] = file.Text
		if formatted, err := format.Source([]byte(file.Text)); err == nil {
			texts[i] = string(formatted)
		}
	}
	return texts
}

// A program formats the current directory in place. Each is told to forget how
// its input was wrapped, so that two texts that differ in layout alone come out the same.
type program struct {
	name string
	args []string
	// extensions are those that it is given; the first stands in for any other.
	extensions []string
	// parseFailure is its exit status when a file did not parse.
	parseFailure int
}

func prettier(style corpus.Formatter) program {
	args := []string{"--write", "--log-level=error", "--no-config", "--no-editorconfig", "--with-node-modules",
		"--object-wrap=collapse", "--prose-wrap=always", "--embedded-language-formatting=off"}
	if style.Width > 0 {
		args = append(args, "--print-width="+strconv.Itoa(style.Width))
	}
	if style.SingleQuote {
		args = append(args, "--single-quote")
	}
	if style.NoSemicolons {
		args = append(args, "--no-semi")
	}
	if style.NoTrailingCommas {
		args = append(args, "--trailing-comma=none")
	}
	return program{"prettier", append(args, "."), []string{".ts", ".tsx", ".js", ".jsx", ".md", ".css", ".json", ".yaml", ".yml"}, 2}
}

func black(style corpus.Formatter) program {
	args := []string{"--quiet", "--fast", "--no-cache", "--config=" + os.DevNull, "--skip-magic-trailing-comma", "--target-version=py311"}
	if style.Width > 0 {
		args = append(args, "--line-length="+strconv.Itoa(style.Width))
	}
	return program{"black", append(args, "."), []string{".py"}, 123}
}

// stopGrace is how long an interrupted formatter has before it is killed.
const stopGrace = 2 * time.Second

// canary is untidy and valid in the first language of every program. It tells
// a run in which some file did not parse from one in which nothing was done.
const canary = "x  =  1\n"

func (p program) run(ctx context.Context, files []File) (texts []string, err error) {
	if !Available(p.name) {
		return nil, fmt.Errorf("%s is not on PATH", p.name)
	}
	dir, err := os.MkdirTemp("", "darn-format-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()

	var names []string
	for i, file := range append(slices.Clip(files), File{Text: canary}) {
		extension := p.extensions[max(0, slices.Index(p.extensions, path.Ext(file.Path)))]
		names = append(names, filepath.Join(dir, strconv.Itoa(i)+extension))
		if err := os.WriteFile(names[i], []byte(file.Text), 0o600); err != nil {
			return nil, err
		}
	}
	cmd := exec.CommandContext(ctx, p.name, p.args...)
	cmd.Dir = dir
	// Asked to stop, black takes its workers with it; killed, it leaves them running.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = stopGrace
	output, runErr := cmd.CombinedOutput()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		texts = append(texts, string(data))
	}
	if finished := runErr == nil || cmd.ProcessState.ExitCode() == p.parseFailure; !finished || texts[len(files)] == canary {
		firstLine, _, _ := bytes.Cut(bytes.TrimSpace(output), []byte("\n"))
		return nil, fmt.Errorf("%s failed (%s): %.200s", p.name, cmd.ProcessState, firstLine)
	}
	return texts[:len(files)], nil
}
