package mcpserver

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/darn/darn/workspace"
)

func following() Options {
	return Options{Open: func(root string) (*workspace.Workspace, error) {
		return workspace.Open(root, workspace.WithStateDir(""))
	}}
}

func fileURI(dir string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(dir), "/")}).String()
}

func rootsOf(dir string) args { return args{"roots": []args{{"uri": fileURI(dir)}}} }

// worktree makes a linked work tree inside the root, with a file a.txt in both.
func (c *wire) worktree() string {
	dir := filepath.Join(c.root, "my tree")
	if err := os.Mkdir(dir, 0o755); err != nil {
		c.t.Fatal(err)
	}
	c.put("my tree/.git", "gitdir: elsewhere\n")
	c.put("my tree/a.txt", "one\n")
	c.put("a.txt", "one\n")
	return dir
}

func TestTheServerFollowsTheRootsOfASession(t *testing.T) {
	c := connect(t, following(), nil)
	tree := c.worktree()
	c.request("initialize", args{"protocolVersion": "2025-11-25", "capabilities": args{"roots": args{"listChanged": true}}, "clientInfo": args{"name": "test"}})
	c.receive()
	editAfter := func(answer args, to string) response {
		c.start("edit", args{"file_path": "a.txt", "old_string": "one", "new_string": to})
		question := c.receive()
		if question.Method != "roots/list" {
			t.Fatalf("got %+v", question)
		}
		answer["id"] = question.ID
		c.write(answer)
		return c.receive()
	}
	editAfter(args{"result": rootsOf(tree)}, "two")
	c.expect("read", args{"file_path": "a.txt"}, "two") // with no change announced, nothing is asked
	c.holds("a.txt", "one\n")

	c.write(args{"method": "notifications/roots/list_changed"})
	if r := editAfter(args{"error": args{"code": -1, "message": "busy"}}, "lost"); !r.Result.IsError {
		t.Errorf("with the folder unknown: %s", r.text())
	}
	editAfter(args{"result": rootsOf(c.root)}, "three")
	c.holds("a.txt", "three\n")
	c.holds("my tree/a.txt", "two\n")
}

func TestTheServerAsksAStatelessClientForItsRoots(t *testing.T) {
	c := connect(t, following(), nil)
	tree := c.worktree()
	call := args{"name": "edit", "arguments": args{"file_path": "a.txt", "old_string": "one", "new_string": "two"}, "_meta": args{
		"io.modelcontextprotocol/protocolVersion":    "2026-07-28",
		"io.modelcontextprotocol/clientInfo":         args{"name": "stateless", "version": "1"},
		"io.modelcontextprotocol/clientCapabilities": args{"roots": args{}},
	}}
	c.request("tools/call", call)
	call["requestState"], call["inputResponses"] = c.receive().Result.RequestState, args{rootsRequest: rootsOf(tree)}
	c.request("tools/call", call)
	if content := c.receive().Result.Content; len(content) != 2 || !strings.Contains(content[1].Text, "my tree") || c.server.Client() != "stateless" {
		t.Errorf("%s was told %+v", c.server.Client(), content)
	}
	c.holds("a.txt", "one\n")
	c.holds("my tree/a.txt", "two\n")
}

func TestARootAmongSeveralIsKept(t *testing.T) {
	c := connect(t, Options{}, nil)
	home, tree := c.server.w.Root(), c.worktree()
	for first, moves := range map[string]bool{fileURI(t.TempDir()): false, "https://example.com/": false, fileURI(tree): true} {
		if got := chooseRoot(home, []mcp.Root{{URI: first}, {URI: fileURI(home)}}); (got != home) != moves {
			t.Errorf("with %s first, the root is %s", first, got)
		}
	}
}
