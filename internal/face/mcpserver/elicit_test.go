package mcpserver

import (
	"encoding/json"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/darn/darn/workspace"
)

// A statelessResult is a tool's result under the protocol of 2026-07-28.
type statelessResult struct {
	ResultType    string
	RequestState  string
	InputRequests map[string]struct{ Params struct{ Message string } }
	Content       []struct{ Text string }
}

// statelessEditor returns the path of a file that needs approval, and a function that asks to replace its "one".
func statelessEditor(t *testing.T, capabilities string) (string, func(to string, more map[string]any) statelessResult) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	path := filepath.Join(t.TempDir(), ".mcp.json")
	must(os.WriteFile(path, []byte(`"one"`+"\n"), 0o644))
	w, err := workspace.Open(filepath.Dir(path), workspace.WithoutConfig(), workspace.WithStateDir(""), workspace.WithApprover(Elicit))
	must(err)
	s, err := New(w, Options{Profile: "edit"})
	must(err)
	in, requests := io.Pipe()
	responses, out := io.Pipe()
	served := make(chan error)
	go func() { served <- s.Serve(t.Context(), in, out) }()
	t.Cleanup(func() { must(<-served); must(w.Close()) })

	decoder := json.NewDecoder(responses)
	return path, func(to string, more map[string]any) statelessResult {
		t.Helper()
		params := map[string]any{
			"name": "edit", "arguments": map[string]any{"file_path": path, "old_string": "one", "new_string": to},
			"_meta": map[string]any{
				"io.modelcontextprotocol/protocolVersion":    "2026-07-28",
				"io.modelcontextprotocol/clientInfo":         map[string]any{"name": "test", "version": "1"},
				"io.modelcontextprotocol/clientCapabilities": json.RawMessage(capabilities),
			},
		}
		maps.Copy(params, more)
		must(json.NewEncoder(requests).Encode(map[string]any{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}))
		var response struct {
			Result statelessResult
			Error  any
		}
		if must(decoder.Decode(&response)); response.Error != nil {
			t.Fatal(response.Error)
		}
		return response.Result
	}
}

func answering(question statelessResult, action string) map[string]any {
	return map[string]any{
		"requestState":   question.RequestState,
		"inputResponses": map[string]any{approve: map[string]any{"action": action, "content": map[string]any{approve: true}}},
	}
}

func TestAStatelessAnswerCountsOnceAndOnlyForWhatWasShown(t *testing.T) {
	path, editTo := statelessEditor(t, `{"elicitation":{}}`)
	asks := func(why string, r statelessResult, shows string) statelessResult {
		t.Helper()
		if r.ResultType != "input_required" || !strings.Contains(r.InputRequests[approve].Params.Message, shows) {
			t.Fatalf("%s: %+v", why, r)
		}
		return r
	}
	q := asks("at first", editTo("two", nil), `+"two"`)
	asks("a yes that nobody asked for", editTo("two", answering(statelessResult{RequestState: "made up"}, "accept")), `+"two"`)
	q = asks("a yes to another change", editTo("three", answering(q, "accept")), `+"three"`)
	if r := editTo("three", answering(q, "decline")); !strings.HasPrefix(r.Content[0].Text, "approval_declined") {
		t.Fatalf("after a no: %+v", r)
	}
	q = asks("a second answer", editTo("three", answering(q, "accept")), `+"three"`)
	if r := editTo("three", answering(q, "accept")); !strings.HasPrefix(r.Content[0].Text, "applied") {
		t.Fatalf("after a yes: %+v", r)
	}
	if got, _ := os.ReadFile(path); string(got) != `"three"`+"\n" {
		t.Errorf("the file holds %q", got)
	}
}

func TestAStatelessClientThatCannotAsk(t *testing.T) {
	for _, capabilities := range []string{`{}`, `{"elicitation":{"url":{}}}`} {
		_, editTo := statelessEditor(t, capabilities)
		if r := editTo("two", answering(statelessResult{}, "accept")); !strings.HasPrefix(r.Content[0].Text, "approval_unavailable") {
			t.Errorf("%s: %+v", capabilities, r)
		}
	}
}

func TestAnEmptyFormIsNoAnswer(t *testing.T) {
	_, editTo := statelessEditor(t, `{"elicitation":{}}`)
	empty := answering(editTo("two", nil), "accept")
	empty["inputResponses"] = map[string]any{approve: map[string]any{"action": "accept"}}
	text := editTo("two", empty).Content[0].Text
	if !strings.HasPrefix(text, "approval_unavailable") || !strings.Contains(text, `field "approve"`) || strings.Contains(text, `"retry"`) {
		t.Errorf("got %q", text)
	}
}

func TestAReasonForDecliningReachesTheAgent(t *testing.T) {
	_, editTo := statelessEditor(t, `{"elicitation":{}}`)
	no := answering(editTo("two", nil), "accept")
	no["inputResponses"] = map[string]any{approve: map[string]any{"action": "accept", "content": map[string]any{approve: false, reason: "keep it at one"}}}
	if text := editTo("two", no).Content[0].Text; !strings.HasPrefix(text, "approval_declined") || !strings.Contains(text, `"keep it at one"`) {
		t.Errorf("got %q", text)
	}
}
