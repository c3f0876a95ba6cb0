//go:build e2e

package e2e

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"
)

// An mcpClient is the official TypeScript client, connected to `darn mcp`.
type mcpClient struct {
	t        *testing.T
	requests *json.Encoder
	replies  *json.Decoder
	// answer is what the client replies to an elicitation, such as {"action": "decline"}.
	answer map[string]any
}

type mcpSetup struct {
	// args follow "darn mcp", and env is added to a PATH and a new HOME.
	args, env []string
	// elicits makes the client declare that it can ask its user.
	elicits bool
}

type mcpReply struct {
	Text       string
	IsError    bool
	Structured map[string]any `json:"structuredContent"`
	// Asked has the message of each elicitation during the call.
	Asked []string

	Tools        []struct{ Name string }
	Instructions string
	Failure      string
}

// startMCP starts a server in dir, which lasts as long as the test.
func startMCP(t *testing.T, dir string, setup mcpSetup) *mcpClient {
	t.Helper()
	script, err := filepath.Abs("mcp-client.mjs")
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, "node", append([]string{script, strconv.FormatBool(setup.elicits), darnBin, "mcp"}, setup.args...)...)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir()}, setup.env...)
	in, err := cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = in.Close()
		if err := cmd.Wait(); err != nil {
			t.Errorf("the MCP client ended with: %v", err)
		}
	})
	return &mcpClient{t: t, requests: json.NewEncoder(in), replies: json.NewDecoder(out)}
}

// call calls a tool. An error of the protocol, or a result that the client rejects, fails the test.
func (c *mcpClient) call(name string, arguments map[string]any) mcpReply {
	c.t.Helper()
	var reply mcpReply
	if err := c.requests.Encode(map[string]any{"name": name, "arguments": arguments, "answer": c.answer}); err != nil {
		c.t.Fatal(err)
	}
	if err := c.replies.Decode(&reply); err != nil || reply.Failure != "" {
		c.t.Fatalf("calling %s: %v %s", name, err, reply.Failure)
	}
	return reply
}

// list returns the tools and the server's instructions.
func (c *mcpClient) list() mcpReply {
	c.t.Helper()
	return c.call("", nil)
}
