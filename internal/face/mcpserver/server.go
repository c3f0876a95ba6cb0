// Package mcpserver offers the workspace's verbs as MCP tools to one client, over
// standard input and output. A tool turns its arguments into a request, and the
// result into compact text.
package mcpserver

import (
	"context"
	"io"
	"path/filepath"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/darn/darn/workspace"
)

// Options say what a server offers.
type Options struct {
	// Profile is one of [Profiles]. Empty is "default".
	Profile string
	// Structured adds output schemas, and each result as JSON.
	Structured bool
	Version    string
	// Open, if set, lets the server follow the client's roots: it opens the workspace of another folder.
	Open func(root string) (*workspace.Workspace, error)
}

// A Server serves one client.
type Server struct {
	w       *workspace.Workspace
	options Options
	tools   []tool
	session *session
	memory  *memory
	client  atomic.Pointer[string]
}

// Client returns the name that the client gave itself, which is known from its first call on.
func (s *Server) Client() string {
	if name := s.client.Load(); name != nil {
		return *name
	}
	return ""
}

// New returns a server with the tools of a profile.
func New(w *workspace.Workspace, options Options) (*Server, error) {
	offered, err := offers(options.Profile)
	if err != nil {
		return nil, err
	}
	s := &Server{w: w, options: options, memory: newMemory()}
	all := slices.Concat(s.readTools(), s.editTools(), s.applyTools(), s.journalTools(), s.ledgerTools(), s.patchTools(), s.structureTools(), s.navigateTools(), s.reviewTools())
	s.tools = slices.DeleteFunc(all, func(t tool) bool { return !offered(t.name) })
	return s, nil
}

// ballastBytes are allocated and never touched. The server's live heap is so small that the
// collector would otherwise run during every other edit, and a higher GOGC would multiply a huge file.
const ballastBytes = 12 << 20

// Serve returns when in has ended and every call is answered, or when ctx ends.
func (s *Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	ballast := make([]byte, ballastBytes)
	defer runtime.KeepAlive(ballast)
	s.session = newSession(out)
	f := newFollower(s)
	defer f.close()
	p := &protocol{
		session: s.session, self: mcp.Implementation{Name: "darn", Version: s.options.Version}, instructions: s.instructions(),
		handlers: map[string]handler{}, rootsChanged: func() { f.announced.Add(1) },
	}
	for _, t := range s.tools {
		p.add(t.definition(s.options.Structured), s.reviewed(f.handle(t.name)))
	}
	t := &transport{protocol: p, session: s.session, classify: func(tool string, arguments named) (effect, []string) {
		return f.current.Load().classify(tool, arguments)
	}}
	return t.serve(ctx, in)
}

func (s *Server) tool(name string) (tool, bool) {
	if i := slices.IndexFunc(s.tools, func(t tool) bool { return t.name == name }); i >= 0 {
		return s.tools[i], true
	}
	return tool{}, false
}

func (s *Server) has(name string) bool {
	_, ok := s.tool(name)
	return ok
}

// classify returns what a call does and, where its arguments say it all, the files that it concerns.
func (s *Server) classify(name string, arguments named) (effect, []string) {
	t, _ := s.tool(name)
	var paths []string
	switch {
	case t.effect == reads || name == "edit" || name == "write":
		paths = arguments.paths()
	case name == "apply_many":
		for _, op := range arguments.Files {
			if op.paths() == nil {
				return t.effect, nil
			}
			paths = append(paths, op.paths()...)
		}
	}
	if arguments.Retry != "" {
		return t.effect, nil
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return path == "" })
	for i, path := range paths {
		if !filepath.IsAbs(path) {
			paths[i] = s.w.Root() + string(filepath.Separator) + path
		}
	}
	return t.effect, paths
}
