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
		err := s.ask(ctx, "workspace/executeCommand", protocol.ExecuteCommandParams{
			Command: tsserverRequest, Arguments: []any{command, map[string]any{"file": uriOf(doc.path)}}}, &response)
		if err != nil {
			return nil, err
		}
		if !response.Success {
			// The relay outlives its tsserver, and would go on answering with nothing.
			return nil, s.crash(command)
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
