package lsp

import (
	"context"
	"encoding/json"
	"sync"

	protocol "github.com/sourcegraph/go-lsp"
	"github.com/sourcegraph/jsonrpc2"
)

// An inbox answers a server's own requests, and keeps what it announces.
type inbox struct {
	server  Server
	folders []workspaceFolder

	mu        sync.Mutex
	news      chan struct{} // closed and replaced at each message
	published map[string]publication
	serial    int             // of the last publication
	tasks     map[string]bool // work in progress, by token
	loading   bool            // the server has said that it is not quiescent
	pulls     bool            // it has registered for pulled diagnostics
}

// A publication is the diagnostics that a server pushed for a file.
type publication struct {
	URI         protocol.DocumentURI `json:"uri"`
	Version     int                  `json:"version"` // zero if the server gives none
	Diagnostics []wireDiagnostic     `json:"diagnostics"`
	serial      int
}

// receive runs on the reading goroutine, so messages take effect in order, and before any later answer.
func (in *inbox) receive(_ context.Context, _ *jsonrpc2.Conn, req *jsonrpc2.Request) (any, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	close(in.news)
	in.news = make(chan struct{})

	switch req.Method {
	case "textDocument/publishDiagnostics":
		p := paramsOf[publication](req)
		in.serial++
		p.serial = in.serial
		in.published[pathOf(p.URI)] = p
	case "$/progress":
		in.noteProgress(req)
	case "experimental/serverStatus":
		in.loading = !paramsOf[struct{ Quiescent bool }](req).Quiescent
	case "client/registerCapability":
		for _, r := range paramsOf[struct{ Registrations []struct{ Method string } }](req).Registrations {
			in.pulls = in.pulls || r.Method == "textDocument/diagnostic"
		}
	case "workspace/configuration":
		values := []any{}
		for _, item := range paramsOf[protocol.ConfigurationParams](req).Items {
			values = append(values, in.server.setting(item.Section))
		}
		return values, nil
	case "workspace/workspaceFolders":
		return in.folders, nil
	case "workspace/applyEdit":
		return map[string]any{"applied": false, "failureReason": "darn writes only what its caller asked for"}, nil
	case "window/showDocument":
		return map[string]any{"success": false}, nil
	case "client/unregisterCapability", "window/workDoneProgress/create", "window/showMessageRequest", "workspace/diagnostic/refresh":
	default:
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: "darn does not handle " + req.Method}
	}
	return nil, nil
}

func (in *inbox) noteProgress(req *jsonrpc2.Request) {
	p := paramsOf[struct {
		Token json.RawMessage
		Value struct{ Kind string }
	}](req)
	switch p.Value.Kind {
	case "begin":
		in.tasks[string(p.Token)] = true
	case "end":
		delete(in.tasks, string(p.Token))
	}
}

// paramsOf returns the zero value for parameters that cannot be read, so that
// half a list of diagnostics is never taken for the whole.
func paramsOf[T any](req *jsonrpc2.Request) T {
	var params, none T
	if req.Params == nil || json.Unmarshal(*req.Params, &params) != nil {
		return none
	}
	return params
}
