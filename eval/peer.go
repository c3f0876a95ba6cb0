package eval

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/darn/darn/corpus"
	"github.com/darn/darn/edit"
)

// peerGrace is how long a peer has to exit once its input is closed.
const peerGrace = time.Second

// A peer is another editor's process. It reads a question a line, edits the
// files under the root, and prints an answer a line.
type peer struct {
	command string
	// answered says that the command is known to work, so that a later fault is the case's.
	answered bool

	process *exec.Cmd
	input   io.WriteCloser
	output  *bufio.Scanner
}

// A question holds nothing that tells the expected answer.
type question struct {
	Root       string `json:"root"`
	Path       string `json:"path,omitempty"`
	Old        string `json:"old"`
	New        string `json:"new"`
	ReplaceAll bool   `json:"replace_all"`
	Patch      string `json:"patch,omitempty"`
}

func (p *peer) try(ctx context.Context, f folder, c *corpus.Case) (*attempt, error) {
	if p.process == nil {
		if err := p.start(); err != nil {
			return nil, fmt.Errorf("starting the peer: %w", err)
		}
	}
	a, err := p.ask(ctx, question{f.root(), c.Path, c.Old, c.New, c.ReplaceAll, c.Patch})
	switch {
	case err == nil:
		p.answered = true
		return a, nil
	case errors.Is(err, context.Canceled):
		return nil, errInterrupted()
	case !p.answered && !errors.Is(err, context.DeadlineExceeded):
		return nil, edit.Refuse(edit.Malformed, "case %.80q: %v", c.ID, err)
	}
	p.stop() // the next case starts it afresh
	return &attempt{failure: err.Error()}, nil
}

func (p *peer) start() (err error) {
	process := inShell(p.command)
	process.Stderr = os.Stderr
	if p.input, err = process.StdinPipe(); err != nil {
		return err
	}
	output, err := process.StdoutPipe()
	if err != nil {
		return err
	}
	if err := process.Start(); err != nil {
		return err
	}
	p.process, p.output = process, bufio.NewScanner(output)
	p.output.Buffer(nil, edit.MaxRequestBytes)
	return nil
}

func (p *peer) ask(ctx context.Context, q question) (*attempt, error) {
	// The exchange ends when stop closes the pipes, if not before.
	lines := make(chan []byte, 1)
	go func(input io.Writer, output *bufio.Scanner) {
		if json.NewEncoder(input).Encode(q) == nil && output.Scan() {
			lines <- output.Bytes()
		}
		close(lines)
	}(p.input, p.output)

	select {
	case <-ctx.Done():
		return nil, fmt.Errorf("the peer did not answer in time: %w", ctx.Err())
	case line, ok := <-lines:
		if !ok {
			return nil, errors.New("the peer ended without an answer")
		}
		var a attempt
		if json.Unmarshal(line, &a) != nil || !slices.Contains([]string{statusApplied, statusAlreadyApplied, statusRefused}, a.Status) {
			return nil, fmt.Errorf(`the peer answered %.80q, not {"status": "applied", "already_applied" or "refused"}`, line)
		}
		return &a, nil
	}
}

func (p *peer) stop() {
	if p.process == nil {
		return
	}
	process := p.process
	p.process = nil
	_ = p.input.Close()
	kill := time.AfterFunc(peerGrace, func() { _ = process.Process.Kill() })
	defer kill.Stop()
	_ = process.Wait() // how a peer exits is not scored
}
