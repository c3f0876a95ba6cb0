package lsp

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/darn/darn/internal/text/source"
)

// defaultTimeout lets a cold server load a large project, and still ends a
// hang before an MCP client gives up on the call, usually after a minute.
const defaultTimeout = 30 * time.Second

// A Server describes a language server that speaks on its standard streams.
type Server struct {
	Name string
	// Run is the program and its arguments.
	Run []string
	// Env holds "KEY=value" additions to the environment.
	Env []string
	// Extensions are those of the files that it serves, each with its dot.
	Extensions []string
	// LanguageID names their language to the server. It defaults to the usual name for the file's language.
	LanguageID string
	// InitOptions are sent with the initialize request.
	InitOptions map[string]any
	// Settings answer the server's requests for configuration, by section.
	Settings map[string]any
	// Timeout bounds each request. Zero means 30 seconds.
	Timeout time.Duration
	// Install is the command that installs the server.
	Install string

	// projectFiles are patterns for the names of files that shape a project.
	projectFiles []string
	// synchronous says that the server loads the project, and every change on
	// disk that it is told of, before it answers the next request.
	synchronous bool
	// indexesOpenFiles says that a search covers the open documents, whatever work is in progress.
	indexesOpenFiles bool
	// announcesReady says that answers are partial until the server reports itself quiescent.
	announcesReady bool
	// lintOnly says that the server is not worth starting for anything but diagnostics.
	lintOnly bool
}

// Known returns the servers that darn looks for on PATH, preferred ones first.
// Each is set up to stay off the network.
func Known() []Server {
	type object = map[string]any
	python := []string{".py", ".pyi"}
	return []Server{{
		Name: "gopls", Run: []string{"gopls"}, Extensions: []string{".go"},
		Install: "go install golang.org/x/tools/gopls@latest",
		// The telemetry uploader is a daemon, which would outlive the server. With this value it is not started.
		Env:          []string{"GO_TELEMETRY_CHILD=2", "GOPROXY=off"},
		InitOptions:  object{"pullDiagnostics": true, "symbolScope": "workspace", "linksInHover": false},
		projectFiles: []string{"go.mod", "go.sum", "go.work"}, synchronous: true,
	}, {
		Name: "pyright", Run: []string{"pyright-langserver", "--stdio"}, Extensions: python,
		Install:      "npm install -g pyright",
		projectFiles: []string{"pyrightconfig.json", "pyproject.toml"}, indexesOpenFiles: true,
	}, {
		Name: "pyrefly", Run: []string{"pyrefly", "lsp", "--indexing-mode", "lazy-blocking"}, Extensions: python,
		Install: "pip install pyrefly",
		// Without a pyrefly.toml the server would call every file clean.
		Settings:     object{"python": object{"pyrefly": object{"displayTypeErrors": "force-on"}}},
		projectFiles: []string{"pyrefly.toml", "pyproject.toml"},
	}, {
		Name: "ruff", Run: []string{"ruff", "server"}, Extensions: python,
		Install:      "pip install ruff",
		projectFiles: []string{"ruff.toml", ".ruff.toml", "pyproject.toml"}, lintOnly: true,
	}, {
		Name: "typescript-language-server", Run: []string{"typescript-language-server", "--stdio"},
		Extensions: []string{".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"},
		Install:    "npm install -g typescript-language-server typescript",
		// While the project loads, the syntax server would answer from one file alone.
		InitOptions:  object{"disableAutomaticTypingAcquisition": true, "tsserver": object{"useSyntaxServer": "never"}},
		projectFiles: []string{"tsconfig*.json", "jsconfig.json", "package.json"},
	}, {
		Name: "rust-analyzer", Run: []string{"rust-analyzer"}, Extensions: []string{".rs"},
		Install: "rustup component add rust-analyzer",
		Env:     []string{"CARGO_NET_OFFLINE=true", "RUSTUP_AUTO_INSTALL=0"},
		// All three would run the repository's code.
		InitOptions:  object{"checkOnSave": false, "procMacro": object{"enable": false}, "cargo": object{"buildScripts": object{"enable": false}}},
		projectFiles: []string{"Cargo.toml"}, announcesReady: true,
	}, {
		// The background index would be written into the project.
		Name: "clangd", Run: []string{"clangd", "--background-index=false", "--log=error"},
		Extensions:   []string{".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx"},
		Install:      "apt install clangd (or brew install llvm)",
		projectFiles: []string{"compile_commands.json", "compile_flags.txt", ".clangd"},
	}}
}

// Find returns the server's program, and whether it is installed. It starts no server.
func (s Server) Find() (path string, ok bool) {
	if len(s.Run) == 0 {
		return "", false
	}
	path, err := exec.LookPath(s.Run[0])
	if err != nil || isRustupStub(path) {
		return "", false
	}
	return path, true
}

// isRustupStub recognizes the link that rustup leaves for a component that is not installed.
func isRustupStub(path string) bool {
	ext := filepath.Ext(path)
	rustup := filepath.Join(filepath.Dir(path), "rustup"+ext)
	program, err1 := os.Stat(path)
	proxy, err2 := os.Stat(rustup)
	if err1 != nil || err2 != nil || !os.SameFile(program, proxy) {
		return false
	}
	ctx, cancel := context.WithTimeout(context.Background(), defaultTimeout)
	defer cancel()
	which := exec.CommandContext(ctx, rustup, "which", strings.TrimSuffix(filepath.Base(path), ext))
	which.Env = append(os.Environ(), "RUSTUP_AUTO_INSTALL=0")
	return which.Run() != nil
}

// Serves reports whether the file is in one of the server's languages.
func (s Server) Serves(path string) bool {
	return slices.Contains(s.Extensions, filepath.Ext(path))
}

func (s Server) shapedBy(path string) bool {
	return slices.ContainsFunc(s.projectFiles, func(pattern string) bool {
		matched, _ := filepath.Match(pattern, filepath.Base(path))
		return matched
	})
}

func (s Server) watches(path string) bool { return s.Serves(path) || s.shapedBy(path) }

func (s Server) timeout() time.Duration { return cmp.Or(s.Timeout, defaultTimeout) }

// languageIDs are the protocol's names for the languages that it does not name as darn does, in lower case.
var languageIDs = map[string]string{
	"TSX": "typescriptreact", "C++": "cpp", "C or C++": "cpp", "C#": "csharp", "shell": "shellscript",
	"Make": "makefile", "JSON with comments": "jsonc", "Protocol Buffers": "proto", "text": "plaintext",
}

func (s Server) languageOf(doc *document) string {
	ext := strings.TrimPrefix(filepath.Ext(doc.path), ".")
	if ext == "jsx" { // JavaScript to darn, but a server parses the tags only under this name
		return cmp.Or(s.LanguageID, "javascriptreact")
	}
	name := source.Detect(doc.path, doc.text).Name
	return cmp.Or(s.LanguageID, languageIDs[name], strings.ToLower(name), ext)
}

// setting returns the part of the settings that a dotted section names.
func (s Server) setting(section string) any {
	if value, ok := s.Settings[section]; ok {
		return value
	}
	var value any = s.Settings
	for key := range strings.FieldsFuncSeq(section, func(r rune) bool { return r == '.' }) {
		table, _ := value.(map[string]any)
		value = table[key]
	}
	return value
}
