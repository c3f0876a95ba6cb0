package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	protocol "github.com/sourcegraph/go-lsp"
	"github.com/sourcegraph/jsonrpc2"

	"github.com/darn/darn/edit"
)

const (
	// retryPause separates the attempts at a request that the server dropped because it was busy.
	retryPause = 50 * time.Millisecond
	// shutdownWait is how long a server may take to save its caches before it is killed.
	shutdownWait = 300 * time.Millisecond
)

// A client is one run of a server. Once dead it stays so, and is replaced.
type client struct {
	Server
	inbox
	process  *process
	conn     *jsonrpc2.Conn
	requests atomic.Uint64

	// ready is closed when the handshake has ended, and the fields below it are set.
	ready        chan struct{}
	startErr     error
	capabilities capabilities
	encoding     encoding

	// The rest belongs to the holder of the slot's turn.
	seen   tree
	opened map[string]*openDocument
	clock  int // gives versions, and the order of use
}

// A rejection is a server's answer that it could not do what was asked.
type rejection struct {
	server, reason string
	code           int64
}

func (r *rejection) Error() string { return r.server + ": " + r.reason }

// startClient returns at once. The handshake goes on even if the caller stops
// waiting, so that a later request finds the server warm.
func startClient(s Server, roots []string, seen tree) (*client, error) {
	p, err := startProcess(s, roots[0])
	if err != nil {
		return nil, failure(s, "Check that it runs by hand.", "could not be started: %v", err)
	}
	c := &client{Server: s, process: p, ready: make(chan struct{}), seen: seen, opened: map[string]*openDocument{}}
	c.inbox = inbox{server: s, news: make(chan struct{}), loading: s.announcesReady, published: map[string]publication{}, tasks: map[string]bool{}}
	for _, root := range roots {
		c.folders = append(c.folders, workspaceFolder{URI: uriOf(root), Name: filepath.Base(root)})
	}
	c.conn = jsonrpc2.NewConn(context.Background(), jsonrpc2.NewBufferedStream(p, jsonrpc2.VSCodeObjectCodec{}),
		jsonrpc2.HandlerWithError(c.receive), jsonrpc2.SetLogger(log.New(io.Discard, "", 0)))
	go func() {
		defer close(c.ready)
		if c.startErr = c.handshake(); c.startErr != nil {
			c.kill()
		}
	}()
	return c, nil
}

func (c *client) handshake() error {
	params := map[string]any{
		"processId": os.Getpid(), "clientInfo": protocol.ClientInfo{Name: "darn"},
		"rootUri": c.folders[0].URI, "workspaceFolders": c.folders,
		"capabilities": json.RawMessage(clientCapabilities), "initializationOptions": c.InitOptions,
	}
	if c.InitOptions == nil {
		params["initializationOptions"] = struct{}{}
	}
	var result struct{ Capabilities capabilities }
	if err := c.call(context.Background(), "initialize", params, &result); err != nil {
		if refusal, ok := errors.AsType[*edit.Refusal](err); ok && c.Install != "" {
			refusal.Next = "Try again. If it never starts, reinstall it: " + c.Install
		}
		return err
	}
	c.capabilities = result.Capabilities
	_ = json.Unmarshal(c.capabilities["positionEncoding"], &c.encoding) // absent means UTF-16
	c.notify("initialized", struct{}{})
	if c.Settings != nil {
		c.notify("workspace/didChangeConfiguration", protocol.DidChangeConfigurationParams{Settings: c.Settings})
	}
	return nil
}

// call makes a request. A server that does not answer in time is killed; one
// whose caller gives up is only told so. An error answer is a [*rejection].
func (c *client) call(ctx context.Context, method string, params, result any) error {
	limited, cancel := context.WithTimeout(ctx, c.timeout())
	defer cancel()
	for {
		id := jsonrpc2.ID{Num: c.requests.Add(1)}
		var raw json.RawMessage
		err := c.conn.Call(limited, method, params, &raw, jsonrpc2.PickID(id))
		answer, answered := errors.AsType[*jsonrpc2.Error](err)
		switch {
		case err == nil:
			if err := json.Unmarshal(raw, result); err != nil {
				return failure(c.Server, "", "gave a malformed answer to %s: %v", method, err)
			}
			return nil
		case ctx.Err() != nil:
			c.notify("$/cancelRequest", map[string]any{"id": id})
			return canceled(ctx)
		case limited.Err() != nil:
			c.kill()
			return failure(c.Server, "Try again: it will be restarted. For a large project, raise its timeout in the configuration.",
				"did not answer %s within %v, and was stopped", method, c.timeout())
		case !answered:
			return c.crash(method)
		case answer.Code != codeContentModified && answer.Code != codeServerCanceled && answer.Code != codeRequestCanceled:
			return &rejection{server: c.Name, reason: oneLine(answer.Message), code: answer.Code}
		}
		time.Sleep(retryPause)
	}
}

// notify cannot fail but on a dead server, which the next call reports.
func (c *client) notify(method string, params any) {
	_ = c.conn.Notify(context.Background(), method, params)
}

// ping returns once the server has read everything that was sent before. The
// protocol obliges it to answer an unknown request.
func (c *client) ping(ctx context.Context) error {
	return tolerate(c.call(ctx, "$/darn/ping", struct{}{}, new(any)))
}

// tolerate drops a rejection, for requests where that only means "nothing here".
func tolerate(err error) error {
	if _, ok := errors.AsType[*rejection](err); ok {
		return nil
	}
	return err
}

// await waits until holds, which is called with the inbox locked, is true. It
// reports false if that takes longer than limit.
func (c *client) await(ctx context.Context, limit time.Duration, holds func() bool) (bool, error) {
	deadline := time.After(limit)
	for {
		c.mu.Lock()
		done, news := holds(), c.news
		c.mu.Unlock()
		if done {
			return true, nil
		}
		select {
		case <-news:
		case <-deadline:
			return false, nil
		case <-ctx.Done():
			return false, canceled(ctx)
		case <-c.conn.DisconnectNotify():
			return false, c.crash("its analysis")
		}
	}
}

func (c *client) crash(during string) error {
	c.kill()
	words := c.process.lastWords()
	if words != "" {
		words = ": " + words
	}
	return failure(c.Server, "Try again: it will be restarted.", "exited or broke the protocol during %s%s", during, words)
}

func (c *client) alive() bool {
	select {
	case <-c.conn.DisconnectNotify():
		return false
	case <-c.process.exited:
		return false
	default:
		return true
	}
}

// kill returns when the server is gone.
func (c *client) kill() {
	_, _ = c.conn.Close(), c.process.Close()
}

func (c *client) shutdown() {
	ctx, cancel := context.WithTimeout(context.Background(), shutdownWait)
	defer cancel()
	if c.conn.Call(ctx, "shutdown", nil, nil) == nil {
		c.notify("exit", nil)
		select {
		case <-c.process.exited:
		case <-ctx.Done():
		}
	}
	c.kill()
}

func failure(s Server, next, format string, args ...any) *edit.Refusal {
	refusal := edit.Refuse(edit.LSPFailed, format, args...)
	refusal.Message, refusal.Next = s.Name+" "+refusal.Message, next
	return refusal
}

func canceled(ctx context.Context) error {
	if ctx.Err() == nil {
		return nil
	}
	return edit.Refuse(edit.Canceled, "stopped waiting for the language server: %v", ctx.Err())
}
