package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
)

var errClientGone = errors.New("the client closed its input")

// A session is the one client of a stdio server, and the way to write to it.
type session struct {
	out io.Writer
	// gone is closed when the input ends, after which no question can be answered.
	gone chan struct{}

	mu           sync.Mutex
	client       string
	capabilities mcp.ClientCapabilities
	sent         chan struct{} // closed when the latest message is written
	asked        int64
	answers      map[string]chan message
}

func newSession(out io.Writer) *session {
	s := &session{
		out:     out,
		gone:    make(chan struct{}),
		sent:    make(chan struct{}),
		answers: map[string]chan message{},
	}
	close(s.sent)
	return s
}

// introduce notes what the client says of itself in initialize.
func (s *session) introduce(client string, capabilities mcp.ClientCapabilities) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.client, s.capabilities = client, capabilities
}

// send writes msg, if there is one. It keeps the order of messages and never
// blocks: a client may send all its calls before it reads the first answer.
func (s *session) send(msg mcp.JSONRPCMessage) {
	if msg == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	previous, sent := s.sent, make(chan struct{})
	s.sent = sent
	go func() {
		defer close(sent)
		<-previous
		encoder := json.NewEncoder(s.out)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(msg) // a client that stopped reading cannot be told
	}()
}

// flushed is closed once all that was sent so far is written.
func (s *session) flushed() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.sent
}

// RequestElicitation asks the person behind the client, and waits for the answer.
func (s *session) RequestElicitation(ctx context.Context, request mcp.ElicitationRequest) (*mcp.ElicitationResult, error) {
	var result mcp.ElicitationResult
	if err := s.request(ctx, mcp.MethodElicitationCreate, request.Params, &result); err != nil {
		return nil, err
	}
	return &result, nil
}

// request puts a question to the client and decodes its answer. The question is withdrawn when ctx ends.
func (s *session) request(ctx context.Context, method mcp.MCPMethod, params, result any) error {
	answered := make(chan message, 1)
	s.mu.Lock()
	s.asked++
	id := mcp.NewRequestId(s.asked)
	s.answers[id.String()] = answered
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.answers, id.String())
	}()
	s.send(map[string]any{"jsonrpc": mcp.JSONRPC_VERSION, "id": id, "method": method, "params": params})

	var answer message
	select {
	case answer = <-answered:
	case <-ctx.Done():
		s.notify(mcp.MethodNotificationCancelled, map[string]any{"requestId": id})
		return ctx.Err()
	case <-s.gone:
		if len(answered) == 0 {
			return errClientGone
		}
		answer = <-answered
	}
	if answer.Error != nil {
		return fmt.Errorf("the client could not ask: %s", answer.Error.Message)
	}
	if err := json.Unmarshal(answer.Result, result); err != nil {
		return fmt.Errorf("the client's answer is malformed: %w", err)
	}
	return nil
}

func (s *session) notify(method mcp.MCPMethod, params map[string]any) {
	s.send(map[string]any{"jsonrpc": mcp.JSONRPC_VERSION, "method": method, "params": params})
}

// progressEvery is far below any client's timeout, which a notice of progress starts afresh.
const progressEvery = time.Second

// reportProgress tells the client that a call is alive, until ctx ends or stop returns. Without a token in meta it says nothing.
func (s *session) reportProgress(ctx context.Context, meta json.RawMessage) (stop func()) {
	var asked struct{ ProgressToken json.RawMessage }
	_ = json.Unmarshal(meta, &asked) // most calls have none
	token := asked.ProgressToken
	if len(token) == 0 || string(token) == "null" {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	var reporter sync.WaitGroup
	reporter.Go(func() {
		for n := 1; ; n++ {
			select {
			case <-ctx.Done():
				return
			case <-time.After(progressEvery):
				s.notify(mcp.MethodNotificationProgress, map[string]any{
					"progressToken": token, "progress": n, "message": "waiting for a check, a language server or an approval",
				})
			}
		}
	})
	return func() {
		cancel()
		reporter.Wait()
	}
}

// caller returns the client's name and capabilities, which a stateless one states in each request.
func (s *session) caller(ctx context.Context) (name string, capabilities mcp.ClientCapabilities) {
	meta, stateless := ctx.Value(statelessKey{}).(*mcp.Meta)
	if !stateless {
		s.mu.Lock()
		defer s.mu.Unlock()
		return s.client, s.capabilities
	}
	if info := meta.ClientInfo(); info != nil {
		name = info.Name
	}
	return name, *meta.ClientCapabilities()
}

// deliver hands a response to the question that waits for it, if any does.
func (s *session) deliver(response message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if answered, ok := s.answers[response.ID.String()]; ok {
		delete(s.answers, response.ID.String())
		answered <- response
	}
}
