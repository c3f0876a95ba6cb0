package mcpserver

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/darn/darn/edit"
)

func TestPipelinedCallsKeepTheirOrderAfterInputEnds(t *testing.T) {
	const steps = 300
	c := connect(t, Options{}, map[string]string{"a.txt": "step 0.\n"})
	want := map[int]string{}
	for i := range steps {
		next := fmt.Sprintf("step %d.", i+1)
		want[c.start("edit", args{"file_path": "a.txt", "old_string": fmt.Sprintf("step %d.", i), "new_string": next, "strict": true})] = "applied"
		want[c.start("read", args{"file_path": "./a.txt"})] = next
	}
	_ = c.in.Close()
	for range want {
		if r := c.receive(); r.Result.IsError || !strings.Contains(r.text(), want[r.ID]) {
			t.Fatalf("call %d gave %q, want %q", r.ID, r.text(), want[r.ID])
		}
	}
	c.holds("a.txt", fmt.Sprintf("step %d.\n", steps))
}

// asking connects with a tool that stalls until the client answers its question, and sends a call of it.
func asking(t *testing.T, name string, e effect) (c *wire, call, question int) {
	t.Helper()
	ask := func(ctx context.Context, _ mcp.CallToolRequest) (reply, error) {
		answer, err := c.server.session.RequestElicitation(ctx, mcp.ElicitationRequest{})
		if err != nil {
			return reply{}, err
		}
		return reply{text: string(answer.Action)}, nil
	}
	c = connect(t, Options{}, map[string]string{"a.txt": "a\n", "b.txt": "b\n"}, tool{name: name, effect: e, params: []param{filePathParam()}, run: ask})
	call = c.start(name, args{"file_path": "a.txt"})
	asked := c.receive()
	if asked.Method != "elicitation/create" {
		t.Fatalf("expected a question, got %+v", asked)
	}
	return c, call, asked.ID
}

func TestAStalledWriteHoldsUpOnlyItsOwnFile(t *testing.T) {
	c, stalled, question := asking(t, "write", writes)
	sameFile := c.start("edit", args{"file_path": "./a.txt", "old_string": "a", "new_string": "A"})
	sameRead := c.start("read", args{"file_path": "a.txt"})
	canceled := c.start("edit", args{"file_path": "a.txt", "old_string": "A", "new_string": "never"})
	c.write(args{"method": "notifications/cancelled", "params": args{"requestId": canceled}})
	c.expect("read", args{"file_path": "b.txt"}, "1\tb")
	c.expect("edit", args{"file_path": "b.txt", "old_string": "b", "new_string": "B"}, "^applied")
	c.holds("a.txt", "a\n")

	c.write(args{"id": question, "result": args{"action": "accept"}})
	got := map[int]string{}
	for range 3 {
		r := c.receive()
		got[r.ID] = r.text()
	}
	if got[stalled] != "accept" || !strings.HasPrefix(got[sameFile], "applied") || !strings.Contains(got[sameRead], "1\tA") {
		t.Errorf("answers: %v", got)
	}
	c.expect("read", args{"file_path": "a.txt"}, "1\tA\n")
}

func TestNothingWaitsForALanguageServer(t *testing.T) {
	c, _, _ := asking(t, "navigate", asksServer)
	c.expect("edit", args{"file_path": "a.txt", "old_string": "a", "new_string": "A"}, "^applied")
}

func TestAQuestionEndsWithTheInput(t *testing.T) {
	c, stalled, _ := asking(t, "write", writes)
	_ = c.in.Close()
	if r := c.receive(); r.ID != stalled || !r.Result.IsError {
		t.Errorf("got %+v", r)
	}
}

func TestBadMessagesLeaveTheServerRunning(t *testing.T) {
	c := connect(t, Options{}, map[string]string{"a.txt": "a\n"})
	huge := `"params":{"name":"write","arguments":{"content":"` + strings.Repeat("x", edit.MaxRequestBytes+100_000) + `"}}`
	for _, bad := range []struct {
		line string
		id   int
	}{
		{"not json", 0},
		{`[1]`, 0},
		{`{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"nothing"}}`, 7},
		{`{"jsonrpc":"2.0","id":8,"method":"tools/call",` + huge + `}`, 8},
		{`{"method":"tools/call",` + huge + `,"jsonrpc":"2.0","id":9}`, 9},
	} {
		if _, err := io.WriteString(c.in, "\n"+bad.line+"\r\n"); err != nil {
			t.Fatal(err)
		}
		if r := c.receive(); r.Error == nil || r.ID != bad.id {
			t.Errorf("%.60s gave %+v", bad.line, r)
		}
	}
	c.expect("read", args{"file_path": "a.txt"}, "1\ta")
}

func TestTheStatelessGeneration(t *testing.T) {
	c := connect(t, Options{}, map[string]string{"a.txt": "a\n"})
	meta := args{mcp.MetaKeyProtocolVersion: "2026-07-28", mcp.MetaKeyClientCapabilities: args{}}
	for method, params := range map[string]args{
		"server/discover": {},
		"tools/list":      {},
		"tools/call":      {"name": "edit", "arguments": args{"file_path": "a.txt", "old_string": "a", "new_string": "b"}},
	} {
		params["_meta"] = meta
		c.request(method, params)
		var r struct{ Result args }
		if err := c.out.Decode(&r); err != nil || r.Result["resultType"] != "complete" {
			t.Errorf("%s gave %v, %v", method, r, err)
		}
	}
	c.holds("a.txt", "b\n")
}

func TestACanceledCallWithdrawsItsQuestion(t *testing.T) {
	c, call, question := asking(t, "write", writes)
	c.write(args{"method": "notifications/cancelled", "params": args{"requestId": call}})
	if r := c.receive(); r.Method != "notifications/cancelled" || r.Params["requestId"] != float64(question) {
		t.Errorf("got %+v", r)
	}
}

func TestASlowCallReportsProgress(t *testing.T) {
	c, _, _ := asking(t, "write", writes)
	c.request("tools/call", args{"name": "read", "arguments": args{"file_path": "a.txt"}, "_meta": args{"progressToken": "mine"}})
	if r := c.receive(); r.Method != "notifications/progress" || r.Params["progressToken"] != "mine" {
		t.Errorf("got %+v", r)
	}
}

func TestGeminisOwnArgumentIsIgnored(t *testing.T) {
	connect(t, Options{}, map[string]string{"a.txt": "a\n"}).expect("read", args{"file_path": "a.txt", "wait_for_previous": true}, "1\ta")
}
