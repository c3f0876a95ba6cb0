package lsp

import (
	"encoding/json"
	"net/url"
	"path/filepath"
	"strings"

	protocol "github.com/sourcegraph/go-lsp"
)

// This file holds the messages that go-lsp lacks, or decodes with losses.

// clientCapabilities tells a server what this package understands.
const clientCapabilities = `{
	"general": {"positionEncodings": ["utf-16", "utf-8", "utf-32"]},
	"window": {"workDoneProgress": true},
	"experimental": {"serverStatusNotification": true},
	"workspace": {
		"configuration": true, "workspaceFolders": true, "symbol": {},
		"didChangeWatchedFiles": {"dynamicRegistration": true},
		"workspaceEdit": {"documentChanges": true, "resourceOperations": ["create", "rename", "delete"]}
	},
	"textDocument": {
		"synchronization": {"didSave": true},
		"definition": {"linkSupport": true}, "references": {}, "rename": {},
		"hover": {"contentFormat": ["markdown", "plaintext"]},
		"documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
		"publishDiagnostics": {"versionSupport": true},
		"diagnostic": {"dynamicRegistration": true}
	}
}`

// Error codes that a server answers with.
const (
	codeRequestCanceled = -32800
	codeContentModified = -32801
	codeServerCanceled  = -32802
)

// capabilities are a server's, by name. Most may be a boolean or an object.
type capabilities map[string]json.RawMessage

func (c capabilities) has(name string) bool {
	value := string(c[name])
	return value != "" && value != "false" && value != "null"
}

type workspaceFolder struct {
	URI  protocol.DocumentURI `json:"uri"`
	Name string               `json:"name"`
}

// A link is a Location or a LocationLink.
type link struct {
	protocol.Location
	TargetURI   protocol.DocumentURI `json:"targetUri"`
	TargetRange protocol.Range       `json:"targetSelectionRange"`
}

func (l link) location() protocol.Location {
	if l.TargetURI != "" {
		return protocol.Location{URI: l.TargetURI, Range: l.TargetRange}
	}
	return l.Location
}

// oneOrMany decodes a list, or a single element in its place.
type oneOrMany[T any] []T

func (o *oneOrMany[T]) UnmarshalJSON(data []byte) error {
	if data[0] != '[' && string(data) != "null" {
		data = []byte("[" + string(data) + "]")
	}
	return json.Unmarshal(data, (*[]T)(o))
}

// markup is a string, a MarkedString or a MarkupContent.
type markup string

func (m *markup) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return json.Unmarshal(data, (*string)(m))
	}
	var content struct{ Language, Value string }
	err := json.Unmarshal(data, &content)
	if *m = markup(content.Value); content.Language != "" {
		*m = markup("```" + content.Language + "\n" + content.Value + "\n```")
	}
	return err
}

// A wireSymbol is a DocumentSymbol or a SymbolInformation.
type wireSymbol struct {
	protocol.SymbolInformation
	Range          protocol.Range  `json:"range"`
	SelectionRange *protocol.Range `json:"selectionRange"`
	Children       []wireSymbol    `json:"children"`
}

type wireDiagnostic struct {
	Range    protocol.Range  `json:"range"`
	Severity int             `json:"severity"`
	Code     json.RawMessage `json:"code"` // a string or a number
	Message  markup          `json:"message"`
}

type workspaceEdit struct {
	Changes         map[protocol.DocumentURI][]protocol.TextEdit `json:"changes"`
	DocumentChanges []documentChange                             `json:"documentChanges"`
}

// A documentChange edits a document or, with a Kind, creates, renames or deletes a file.
type documentChange struct {
	Kind         string                                   `json:"kind"`
	TextDocument protocol.VersionedTextDocumentIdentifier `json:"textDocument"`
	Edits        []protocol.TextEdit                      `json:"edits"`
	URI          protocol.DocumentURI                     `json:"uri"`
	OldURI       protocol.DocumentURI                     `json:"oldUri"`
	NewURI       protocol.DocumentURI                     `json:"newUri"`
	Options      struct {
		IgnoreIfExists    bool `json:"ignoreIfExists"`
		IgnoreIfNotExists bool `json:"ignoreIfNotExists"`
	} `json:"options"`
}

func uriOf(path string) protocol.DocumentURI {
	u := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	return protocol.DocumentURI(u.String())
}

func identify(path string) protocol.TextDocumentIdentifier {
	return protocol.TextDocumentIdentifier{URI: uriOf(path)}
}

// pathOf returns the local file that uri names, or "" if it names none.
func pathOf(uri protocol.DocumentURI) string {
	u, err := url.Parse(string(uri))
	if err != nil || u.Scheme != "file" || (u.Host != "" && u.Host != "localhost") || !strings.HasPrefix(u.Path, "/") {
		return ""
	}
	path := filepath.FromSlash(u.Path)
	if drive := filepath.VolumeName(path[1:]); len(drive) == len("c:") {
		path = strings.ToUpper(drive) + path[1+len(drive):]
	}
	return filepath.Clean(path)
}
