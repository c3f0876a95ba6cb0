package lsp

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"
)

const (
	// stderrBytes holds the last lines of a crash report.
	stderrBytes = 2048
	// exitWait bounds the wait for a killed server to be gone.
	exitWait = 2 * time.Second
)

// A process is a running server, as a stream. Writes are queued, so a server
// that has stopped reading blocks nobody. Closing it kills the server and all
// that the server started, and so does the death of this program.
type process struct {
	stdout  *os.File
	release func()
	exited  chan struct{}
	wake    chan struct{}

	mu     sync.Mutex
	queue  []byte
	stderr []byte
}

func startProcess(s Server, dir string) (*process, error) {
	cmd := exec.Command(s.Run[0], s.Run[1:]...)
	p := &process{exited: make(chan struct{}), wake: make(chan struct{}, 1)}
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	// Wait would close a StdoutPipe before the server's last answer is read.
	stdout, serverEnd, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, stdin.Close())
	}
	defer func() { _ = serverEnd.Close() }()
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = dir, serverEnd, stderrOf{p}, exitWait/4
	cmd.Env = append(cmd.Environ(), s.Env...)
	release, err := startTethered(cmd)
	if err != nil {
		_, _ = stdin.Close(), stdout.Close()
		return nil, err
	}
	p.stdout, p.release = stdout, sync.OnceFunc(release)
	go p.feed(stdin)
	go func() {
		_ = cmd.Wait()
		p.release()
		close(p.exited)
	}()
	return p, nil
}

func (p *process) Read(b []byte) (int, error) { return p.stdout.Read(b) }

func (p *process) Write(b []byte) (int, error) {
	p.mu.Lock()
	p.queue = append(p.queue, b...)
	p.mu.Unlock()
	select {
	case p.wake <- struct{}{}:
	default:
	}
	return len(b), nil
}

func (p *process) feed(stdin io.Writer) {
	for {
		select {
		case <-p.exited:
			return
		case <-p.wake:
		}
		p.mu.Lock()
		data := p.queue
		p.queue = nil
		p.mu.Unlock()
		if _, err := stdin.Write(data); err != nil {
			return
		}
	}
}

func (p *process) Close() error {
	p.release()
	select {
	case <-p.exited:
	case <-time.After(exitWait):
	}
	_ = p.stdout.Close()
	return nil
}

// lastWords returns the end of the server's standard error, on one line.
func (p *process) lastWords() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	lines := bytes.Split(bytes.TrimSpace(p.stderr), []byte("\n"))
	return oneLine(string(bytes.Join(lines[max(0, len(lines)-3):], []byte(" "))))
}

type stderrOf struct{ *process }

func (s stderrOf) Write(b []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stderr = append(s.stderr, b...)
	s.stderr = s.stderr[max(0, len(s.stderr)-stderrBytes):]
	return len(b), nil
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
