//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
)

type object = map[string]any

// A toolCall is one call by the mock model. Args is an object, or a string for Codex's free-form tools.
type toolCall struct {
	name string
	args any
}

// A modelTurn chooses the model's next calls from the text of the request that asks for them.
type modelTurn func(request string) []toolCall

// calling is a turn that makes these calls whatever it is asked.
func calling(calls ...toolCall) modelTurn { return func(string) []toolCall { return calls } }

// A mockModel speaks the streaming APIs of Anthropic, OpenAI and Google. It
// answers the nth request with the nth turn, and then says "done".
type mockModel struct {
	turns []modelTurn

	mu sync.Mutex
	// requests holds what the model was shown each time: every string of the body, a line apart.
	requests []string
}

func (m *mockModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var reply func(w io.Writer, turn int, calls []toolCall)
	switch {
	case r.URL.Path == "/v1/messages":
		reply = replyAsAnthropic
	case r.URL.Path == "/v1/responses" && r.Method == http.MethodPost:
		reply = replyAsOpenAI
	case strings.HasSuffix(r.URL.Path, ":streamGenerateContent"):
		reply = replyAsGoogle
	case r.URL.Path == "/v1/chat/completions":
		reply = replyAsChat
	default:
		http.NotFound(w, r)
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	turn, request := len(m.requests), jsonStrings(r.Body)
	w.Header().Set("Content-Type", "text/event-stream")
	if strings.HasSuffix(r.URL.Path, "completions") && !strings.Contains(request, "\ntools\n") {
		reply(w, turn, nil) // a request on the side, such as for the session's title
		return
	}
	m.requests = append(m.requests, request)
	var calls []toolCall
	if turn < len(m.turns) {
		calls = m.turns[turn](request)
	} else if strings.Contains(request, "\nsubmit_and_exit\n") { // Cline ends only by this tool
		calls = []toolCall{{"submit_and_exit", object{"summary": "All of it is done.", "verified": true}}}
	}
	reply(w, turn, calls)
}

func jsonStrings(body io.Reader) string {
	var text strings.Builder
	for dec := json.NewDecoder(body); ; {
		token, err := dec.Token()
		if err != nil {
			return text.String()
		}
		if s, ok := token.(string); ok {
			text.WriteString(s + "\n")
		}
	}
}

func jsonText(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func sendEvent(w io.Writer, name string, data object) {
	data["type"] = name
	fmt.Fprintf(w, "event: %s\ndata: %s\n\n", name, jsonText(data))
}

func replyAsAnthropic(w io.Writer, turn int, calls []toolCall) {
	usage := object{"input_tokens": 1, "output_tokens": 1}
	sendEvent(w, "message_start", object{"message": object{
		"id": fmt.Sprint("msg_", turn), "type": "message", "role": "assistant", "model": "mock", "content": []any{}, "usage": usage,
	}})
	block := func(i int, start, delta object) {
		sendEvent(w, "content_block_start", object{"index": i, "content_block": start})
		sendEvent(w, "content_block_delta", object{"index": i, "delta": delta})
		sendEvent(w, "content_block_stop", object{"index": i})
	}
	for i, call := range calls {
		block(i, object{"type": "tool_use", "id": fmt.Sprintf("toolu_%d_%d", turn, i), "name": call.name, "input": object{}},
			object{"type": "input_json_delta", "partial_json": jsonText(call.args)})
	}
	stop := "tool_use"
	if len(calls) == 0 {
		stop = "end_turn"
		block(0, object{"type": "text", "text": ""}, object{"type": "text_delta", "text": "done"})
	}
	sendEvent(w, "message_delta", object{"delta": object{"stop_reason": stop}, "usage": usage})
	sendEvent(w, "message_stop", object{})
}

func replyAsOpenAI(w io.Writer, turn int, calls []toolCall) {
	response := object{"id": fmt.Sprint("resp_", turn)}
	sendEvent(w, "response.created", object{"response": response})
	for i, call := range calls {
		item := object{"type": "custom_tool_call", "call_id": fmt.Sprintf("call_%d_%d", turn, i), "name": call.name}
		if input, freeForm := call.args.(string); freeForm {
			item["input"] = input
		} else {
			item["type"], item["arguments"] = "function_call", jsonText(call.args)
		}
		sendEvent(w, "response.output_item.done", object{"item": item})
	}
	if len(calls) == 0 {
		sendEvent(w, "response.output_item.done", object{"item": object{
			"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": "done"}},
		}})
	}
	sendEvent(w, "response.completed", object{"response": response})
}

func replyAsChat(w io.Writer, turn int, calls []toolCall) {
	delta, finish := object{"role": "assistant", "content": "done"}, "stop"
	var listed []object
	for i, call := range calls {
		function := object{"name": call.name, "arguments": jsonText(call.args)}
		listed = append(listed, object{"index": i, "id": fmt.Sprintf("call_%d_%d", turn, i), "type": "function", "function": function})
		delta, finish = object{"role": "assistant", "tool_calls": listed}, "tool_calls"
	}
	for _, choice := range []object{{"index": 0, "delta": delta}, {"index": 0, "delta": object{}, "finish_reason": finish}} {
		fmt.Fprintf(w, "data: %s\n\n", jsonText(object{"id": fmt.Sprint("chat_", turn), "object": "chat.completion.chunk", "model": "m", "choices": []object{choice}}))
	}
	fmt.Fprint(w, "data: [DONE]\n\n")
}

func replyAsGoogle(w io.Writer, _ int, calls []toolCall) {
	var parts []object
	for _, call := range calls {
		parts = append(parts, object{"functionCall": object{"name": call.name, "args": call.args}})
	}
	if len(calls) == 0 {
		parts = []object{{"text": "done"}}
	}
	fmt.Fprintf(w, "data: %s\n\n", jsonText(object{"candidates": []object{
		{"content": object{"role": "model", "parts": parts}, "finishReason": "STOP"},
	}}))
}
