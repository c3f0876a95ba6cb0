package lsp

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"

	protocol "github.com/sourcegraph/go-lsp"
)

// typescript-language-server pushes diagnostics in parts, without a version, and
// not at all while a file stays clean, so nothing tells when they are current.
// It does relay requests to tsserver, which can be asked directly.
const tsserverRequest = "typescript.tsserverRequest"

func (s session) relaysToTSServer() bool {
	return bytes.Contains(s.capabilities["executeCommandProvider"], []byte(tsserverRequest))
}

func (s session) relay(ctx context.Context, command string, arguments map[string]any, response any) error {
	params := protocol.ExecuteCommandParams{Command: tsserverRequest, Arguments: []any{command, arguments}}
	return s.call(ctx, "workspace/executeCommand", params, response)
}

// reloadTSServer makes tsserver forget that an import led nowhere, which it
// would otherwise believe until its own watcher has seen the new file.
func (s session) reloadTSServer(ctx context.Context) error {
	// tsserver does not answer this, which the relay may call an error. It works through its requests in order.
	params := protocol.ExecuteCommandParams{Command: tsserverRequest, Arguments: []any{"reloadProjects", struct{}{}, map[string]bool{"expectsResult": false}}}
	return tolerate(s.call(ctx, "workspace/executeCommand", params, new(any)))
}

// checkTSServer fails if tsserver has died. The relay outlives it, and would go
// on answering every question with nothing.
func (s session) checkTSServer(ctx context.Context) error {
	if !s.relaysToTSServer() || !s.alive() {
		return nil
	}
	var response struct{ Success bool }
	if err := tolerate(s.relay(ctx, "status", map[string]any{}, &response)); err != nil || response.Success {
		return err
	}
	s.kill()
	return failure(s.Server, "Try again: it will be restarted.", "lost its tsserver")
}

func (s session) pullFromTSServer(ctx context.Context, doc *document) ([]wireDiagnostic, error) {
	var diagnostics []wireDiagnostic
	for _, command := range []string{"syntacticDiagnosticsSync", "semanticDiagnosticsSync"} {
		var response struct {
			Success bool
			Body    []struct {
				Start    struct{ Line, Offset int }
				Text     markup
				Code     json.RawMessage
				Category string
			}
		}
		if err := s.relay(ctx, command, map[string]any{"file": uriOf(doc.path)}, &response); err != nil {
			return nil, err
		}
		if !response.Success {
			return nil, &rejection{server: s.Name, reason: "tsserver gave no diagnostics"}
		}
		for _, d := range response.Body {
			diagnostics = append(diagnostics, wireDiagnostic{
				Range:    protocol.Range{Start: protocol.Position{Line: d.Start.Line - 1, Character: d.Start.Offset - 1}},
				Severity: 1 + slices.Index([]string{"error", "warning", "message", "suggestion"}, d.Category),
				Code:     d.Code, Message: d.Text,
			})
		}
	}
	return diagnostics, nil
}
