package lsp

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	protocol "github.com/sourcegraph/go-lsp"
	"github.com/sourcegraph/jsonrpc2"
)

const scriptVariable = "DARN_TEST_LSP_SCRIPT"

// A script tells the test binary how to act as a server for ".x" files, for what
// no real server does on demand. Every word is its own definition, and each
// line that holds "bad" has an error.
type script struct {
	Encoding string
	// Rename is the answer to a rename, with ROOT for the root's URI.
	Rename string
	// Busy requests for a rename are dropped before one is answered.
	Busy int
	// Scribbles is how many renames see a.x grow on disk before they are answered.
	Scribbles int
	// Push is "versioned", "unversioned" or "never".
	Push string
	// Loading makes a rename empty until the server has announced that it is ready.
	Loading bool

	root     string
	readyAt  time.Time
	versions map[protocol.DocumentURI]int
}

func (s script) server(t *testing.T) Server {
	t.Helper()
	program, err := os.Executable()
	must(t, err)
	encoded, err := json.Marshal(s)
	must(t, err)
	return Server{Name: "scripted", Run: []string{program}, Extensions: []string{".x"}, Env: []string{scriptVariable + "=" + string(encoded)},
		Settings: map[string]any{"x": map[string]any{"lint": "on"}}, announcesReady: s.Loading}
}

func serveScript(encoded string) {
	s := script{versions: map[protocol.DocumentURI]int{}}
	_ = json.Unmarshal([]byte(encoded), &s)
	stream := jsonrpc2.NewBufferedStream(struct {
		io.Reader
		io.WriteCloser
	}{os.Stdin, os.Stdout}, jsonrpc2.VSCodeObjectCodec{})
	<-jsonrpc2.NewConn(context.Background(), stream, jsonrpc2.HandlerWithError(s.handle)).DisconnectNotify()
}

func (s *script) handle(ctx context.Context, conn *jsonrpc2.Conn, req *jsonrpc2.Request) (any, error) {
	doc := paramsOf[protocol.DidOpenTextDocumentParams](req).TextDocument
	switch req.Method {
	case "initialize":
		s.root = string(paramsOf[protocol.InitializeParams](req).RootURI)
		return map[string]any{"capabilities": map[string]any{"positionEncoding": s.Encoding}}, nil
	case "initialized":
		if s.Loading {
			s.readyAt = time.Now().Add(200 * time.Millisecond)
			time.AfterFunc(time.Until(s.readyAt), func() { _ = conn.Notify(ctx, "experimental/serverStatus", map[string]any{"quiescent": true}) })
		}
	case "textDocument/didOpen":
		s.publish(ctx, conn, doc)
	case "textDocument/didClose":
		_ = conn.Notify(ctx, "textDocument/publishDiagnostics", publication{URI: doc.URI})
	case "textDocument/definition":
		at := paramsOf[protocol.TextDocumentPositionParams](req).Position
		return protocol.Location{URI: doc.URI, Range: protocol.Range{Start: at, End: at}}, nil
	case "textDocument/rename":
		return s.rename()
	case "exit":
		os.Exit(0)
	}
	return nil, nil
}

func (s *script) rename() (any, error) {
	if s.Busy--; s.Busy >= 0 {
		return nil, &jsonrpc2.Error{Code: codeContentModified}
	}
	if s.Scribbles--; s.Scribbles >= 0 {
		text, _ := os.ReadFile("a.x")
		_ = os.WriteFile("a.x", append(text, '!'), 0o644)
	}
	if time.Now().Before(s.readyAt) {
		return nil, nil
	}
	return json.RawMessage(strings.ReplaceAll(s.Rename, "ROOT", s.root)), nil
}

// publish is as awkward as the protocol allows: it asks the client things
// first, is slow, and sends a late verdict on the version before.
func (s *script) publish(ctx context.Context, conn *jsonrpc2.Conn, doc protocol.TextDocumentItem) {
	if s.Push == "" || s.Push == "never" {
		return
	}
	p := publication{URI: doc.URI}
	if s.Push == "versioned" {
		p.Version = doc.Version
		if old := s.versions[doc.URI]; old != 0 {
			_ = conn.Notify(ctx, "textDocument/publishDiagnostics", publication{URI: doc.URI, Version: old, Diagnostics: []wireDiagnostic{{Message: "old"}}})
		}
		s.versions[doc.URI] = doc.Version
	}
	go func() {
		var settings []string
		var edited struct{ Applied bool }
		_ = conn.Call(ctx, "workspace/configuration", protocol.ConfigurationParams{Items: []protocol.ConfigurationItem{{Section: "x.lint"}}}, &settings)
		_ = conn.Call(ctx, "workspace/applyEdit", struct{}{}, &edited)
		_ = conn.Call(ctx, "scripted/unheardOf", struct{}{}, nil)
		time.Sleep(2 * quietTime)
		for n, line := range strings.Split(doc.Text, "\n") {
			if strings.Contains(line, "bad") {
				p.Diagnostics = append(p.Diagnostics, wireDiagnostic{Range: protocol.Range{Start: protocol.Position{Line: n}},
					Code: json.RawMessage("7"), Message: markup(fmt.Sprint("bad ", settings, edited.Applied))})
			}
		}
		_ = conn.Notify(ctx, "textDocument/publishDiagnostics", p)
	}()
}
