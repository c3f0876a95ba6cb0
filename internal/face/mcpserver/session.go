package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

var errClientGone = errors.New("the client closed its input")

// A session is the one client of a stdio server, and the way to write to it.
type session struct {
	out           io.Writer
	notifications chan mcp.JSONRPCNotification
	initialized   atomic.Bool
	// gone is closed when the input ends, after which no question can be answered.
	gone chan struct{}

	mu           sync.Mutex
	info         mcp.Implementation
	capabilities mcp.ClientCapabilities
	sent         chan struct{} // closed when the latest message is written
	asked        int64
	answers      map[string]chan message
}

var (
	_ server.SessionWithClientInfo  = (*session)(nil)
	_ server.SessionWithElicitation = (*session)(nil)
)

func newSession(out io.Writer) *session {
	s := &session{
		out:           out,
		notifications: make(chan mcp.JSONRPCNotification, 64),
		gone:          make(chan struct{}),
		sent:          make(chan struct{}),
		answers:       map[string]chan message{},
	}
	close(s.sent)
	return s
}

func (s *session) SessionID() string { return "stdio" }
func (s *session) Initialize()       { s.initialized.Store(true) }
func (s *session) Initialized() bool { return s.initialized.Load() }

func (s *session) NotificationChannel() chan<- mcp.JSONRPCNotification { return s.notifications }

func (s *session) GetClientInfo() mcp.Implementation {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.info
}

func (s *session) SetClientInfo(info mcp.Implementation) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.info = info
}

func (s *session) GetClientCapabilities() mcp.ClientCapabilities {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.capabilities
}

func (s *session) SetClientCapabilities(capabilities mcp.ClientCapabilities) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.capabilities = capabilities
}

// send writes the waiting notifications and then msg, if there is one.
func (s *session) send(msg mcp.JSONRPCMessage) {
	for {
		select {
		case notification := <-s.notifications:
			s.write(notification)
		default:
			if msg != nil {
				s.write(msg)
			}
			return
		}
	}
}

// write keeps the order of messages and never blocks: a client may send all its
// calls before it reads the first answer.
func (s *session) write(msg mcp.JSONRPCMessage) {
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
	s.send(map[string]any{"jsonrpc": mcp.JSONRPC_VERSION, "id": id, "method": mcp.MethodElicitationCreate, "params": request.Params})

	var answer message
	select {
	case answer = <-answered:
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-s.gone:
		if len(answered) == 0 {
			return nil, errClientGone
		}
		answer = <-answered
	}
	if answer.Error != nil {
		return nil, fmt.Errorf("the client could not ask: %s", answer.Error.Message)
	}
	var result mcp.ElicitationResult
	if err := json.Unmarshal(answer.Result, &result); err != nil {
		return nil, fmt.Errorf("the client's answer is malformed: %w", err)
	}
	return &result, nil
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
