package mcpserver

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/darn/darn/workspace"
)

type args = map[string]any

// A wire is a client that writes JSON-RPC by hand, connected to a server on a folder of its own.
type wire struct {
	t      *testing.T
	root   string
	server *Server
	in     io.WriteCloser
	out    *json.Decoder
	sent   int
}

type response struct {
	ID     int
	Method string
	Params args
	Error  *struct{ Message string }
	Result struct {
		Content           []struct{ Text string }
		IsError           bool
		StructuredContent args
		Tools             json.RawMessage
		RequestState      string
	}
}

func (r response) text() string {
	if len(r.Result.Content) == 0 {
		return ""
	}
	return r.Result.Content[0].Text
}

// connect starts a server with the extra tools, in a root that holds the files.
func connect(t *testing.T, options Options, files map[string]string, extra ...tool) *wire {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	c := &wire{t: t, root: t.TempDir()}
	for name, content := range files {
		c.put(name, content)
	}
	w, err := workspace.Open(c.root, workspace.WithStateDir(""))
	if err != nil {
		t.Fatal(err)
	}
	if c.server, err = New(w, options); err != nil {
		t.Fatal(err)
	}
	for _, added := range extra {
		c.server.tools = append(slices.DeleteFunc(c.server.tools, func(t tool) bool { return t.name == added.name }), added)
	}
	requests, in := io.Pipe()
	out, responses := io.Pipe()
	c.in, c.out = in, json.NewDecoder(out)
	served := make(chan error)
	go func() {
		err := c.server.Serve(t.Context(), requests, responses)
		_ = responses.Close()
		served <- err
	}()
	t.Cleanup(func() {
		_ = out.Close()
		_ = in.Close()
		if err := <-served; err != nil {
			t.Error(err)
		}
		_ = w.Close()
	})
	c.request("initialize", args{"protocolVersion": "2025-11-25", "capabilities": args{"elicitation": args{}}, "clientInfo": args{"name": "test"}})
	c.receive()
	return c
}

func (c *wire) put(name, content string) {
	c.t.Helper()
	if err := os.WriteFile(filepath.Join(c.root, name), []byte(content), 0o644); err != nil {
		c.t.Fatal(err)
	}
}

func (c *wire) holds(name, want string) {
	c.t.Helper()
	if got, err := os.ReadFile(filepath.Join(c.root, name)); !bytes.Equal(got, []byte(want)) {
		c.t.Fatalf("%s holds %q, %v; want %q", name, got, err, want)
	}
}

func (c *wire) write(msg args) {
	c.t.Helper()
	msg["jsonrpc"] = "2.0"
	if err := json.NewEncoder(c.in).Encode(msg); err != nil {
		c.t.Fatal(err)
	}
}

func (c *wire) request(method string, params args) (id int) {
	c.t.Helper()
	c.sent++
	c.write(args{"id": c.sent, "method": method, "params": params})
	return c.sent
}

// start sends a call without waiting for its answer.
func (c *wire) start(tool string, arguments args) (id int) {
	c.t.Helper()
	return c.request("tools/call", args{"name": tool, "arguments": arguments})
}

func (c *wire) receive() (r response) {
	c.t.Helper()
	if err := c.out.Decode(&r); err != nil {
		c.t.Fatal(err)
	}
	return r
}

// expect calls a tool, and returns the groups of the pattern that its text must match.
func (c *wire) expect(tool string, arguments args, pattern string) []string {
	c.t.Helper()
	c.start(tool, arguments)
	r := c.receive()
	found := regexp.MustCompile("(?s)" + pattern).FindStringSubmatch(r.text())
	if found == nil {
		c.t.Fatalf("%s %v gave %.2000q, %v; want %s", tool, arguments, r.text(), r.Error, pattern)
	}
	return found
}
