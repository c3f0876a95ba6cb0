// Package lsp asks language servers about a project: where a name is defined and
// used, what is wrong in a file, and what a rename would change.
//
// A [Pool] starts each server when it is first needed, keeps it, and replaces it
// after a crash or a hang. Before each request the server learns what changed on
// disk. No server outlives the program, however the program dies. The package
// writes no file.
//
// Paths are absolute or relative to the first root. Lines and columns count from
// 1, columns in code points. Every error is an [*edit.Refusal].
package lsp

import (
	"errors"
	"os"
	"slices"
	"sync"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/textfile"
)

// A Config says what a [Pool] works on.
type Config struct {
	// Roots are absolute folders without symbolic links. There must be at least one.
	Roots []string
	// Servers are those that may be started. For diagnostics all that serve a
	// file are asked; for anything else, the first that is installed.
	Servers []Server
	// Read returns the decoded text of the file at an absolute path. Its errors
	// are refusals. The default reads any file under the roots.
	Read func(path string) (string, error)
	// Denied, if set, reports whether results must say nothing of the file at an absolute path.
	Denied func(path string) bool
}

// A Pool holds the servers of one project. It is safe for concurrent use.
type Pool struct {
	config Config
	slots  []*slot

	mu     sync.Mutex // guards closed and each slot's client
	closed bool
}

// A slot is the place of one server, running or not.
type slot struct {
	Server
	// turn admits one request at a time, since each decides what text the server sees.
	turn   chan struct{}
	client *client
}

// NewPool returns a pool in which no server runs yet.
func NewPool(config Config) *Pool {
	p := &Pool{config: config}
	if config.Read == nil {
		p.config.Read = p.readFile
	}
	for _, s := range config.Servers {
		p.slots = append(p.slots, &slot{Server: s, turn: make(chan struct{}, 1)})
	}
	return p
}

// Close stops the servers, and returns when they are gone. Requests under way fail.
func (p *Pool) Close() {
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	var stopping sync.WaitGroup
	for _, s := range p.slots {
		if c := p.running(s); c != nil {
			stopping.Go(c.shutdown)
		}
	}
	stopping.Wait()
}

// Warm reports whether a server for the file is running.
func (p *Pool) Warm(path string) bool {
	return slices.ContainsFunc(p.slots, func(s *slot) bool { return s.Serves(path) && p.running(s) != nil })
}

func (p *Pool) running(s *slot) *client {
	p.mu.Lock()
	defer p.mu.Unlock()
	if s.client == nil || !s.client.alive() {
		return nil
	}
	return s.client
}

// restart replaces the slot's server, if it has one, by a new one that starts from seen.
func (p *Pool) restart(s *slot, seen tree) (c *client, err error) {
	if s.client != nil {
		s.client.kill()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, edit.Refuse(edit.Canceled, "the language servers have been shut down")
	}
	s.client, err = startClient(s.Server, p.config.Roots, seen)
	return s.client, err
}

func (p *Pool) contains(path string) bool {
	return slices.ContainsFunc(p.config.Roots, func(root string) bool { return inside(root, path) })
}

func (p *Pool) denied(path string) bool { return p.config.Denied != nil && p.config.Denied(path) }

func (p *Pool) readFile(path string) (string, error) {
	s, isFile := stampOf(path)
	switch {
	case !p.contains(path):
		return "", edit.Refuse(edit.OutsideRoot, "%s is outside the roots", path)
	case !isFile:
		return "", edit.Refuse(edit.NotFound, "%s is not a file", path)
	case s.size > edit.MaxFileBytes:
		return "", edit.Refuse(edit.TooLarge, "%s is larger than %d MiB", path, edit.MaxFileBytes>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return "", edit.Refuse(edit.IOFailed, "%v", err)
	}
	file, err := textfile.Decode(data, "")
	if err != nil {
		return "", err
	}
	return file.Text, nil
}

func hasCode(err error, code edit.Code) bool {
	refusal, ok := errors.AsType[*edit.Refusal](err)
	return ok && refusal.Code == code
}
