package syntax

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
)

// Limits on the size of a text, by what its parser keeps in memory.
const (
	maxScanned = edit.MaxFileBytes // nothing: the text streams past
	maxParsed  = 4 << 20           // a syntax tree in Go, commonly 10 to 40 times the text
)

// A language is what this build can do for one kind of file. The zero language does nothing.
type language struct {
	name     string
	checkers []checker
	// outline lists the symbols of a prepared text, with Label, Kind and offsets.
	outline func(text string) ([]Symbol, error)
	// comment starts a line of a doc comment.
	comment string
	// skim lets a change be checked without the rest of the file. It may be nil.
	skim skimmer
}

// languageNames lists the languages in the order of the manual.
func languageNames() []string {
	return []string{"Go", "JSON", "Python", "shell", "JavaScript", "TypeScript", "TSX", "Rust", "Java", "C", "C++", "Ruby", "PHP", "Markdown", "YAML", "TOML"}
}

// Languages names the languages whose syntax this build checks.
func Languages() []string {
	names := slices.DeleteFunc(languageNames(), func(name string) bool { return len(named(name).checkers) == 0 })
	if len(named("Python").checkers) == 1 {
		names[slices.Index(names, "Python")] = "Python (indentation and brackets only)"
	}
	return names
}

// OutlineLanguages names the languages that this build can outline.
func OutlineLanguages() []string {
	return slices.DeleteFunc(languageNames(), func(name string) bool { return named(name).outline == nil })
}

func named(name string) language {
	switch name {
	case "":
		return language{}
	case "Go":
		return language{name, []checker{exact(maxParsed, goProblems, goHeader)}, goOutline, "//", nil}
	case "JSON":
		return language{name, []checker{{limit: maxScanned, parse: jsoncProblems}, {limit: maxScanned, parse: jsonProblems}}, jsonOutline, "//", nil}
	case "JSON with comments":
		return language{"JSON", []checker{{limit: maxScanned, parse: jsoncProblems}}, jsonOutline, "//", nil}
	case "Python":
		layout := exact(maxScanned, pythonProblems, "")
		return language{name, append([]checker{layout}, withGrammar(name).checkers...), pythonOutline, "#", skimPython}
	case "shell":
		return language{name, []checker{exact(maxShell, shellProblems, "")}, shellOutline, "#", nil}
	case "Markdown":
		return language{name: name, outline: markdownOutline}
	case "YAML":
		return language{name, []checker{{limit: maxData, parse: yamlProblems, worsens: yamlWorsens, fallible: true}}, yamlOutline, "#", nil}
	case "TOML":
		return language{name: name, checkers: []checker{exact(maxData, tomlProblems, "")}}
	}
	return withGrammar(name)
}

// detect tells the language by the file's name, or else by its "#!" line.
func detect(path, text string) language {
	name := byFileName(strings.ToLower(filepath.ToSlash(path)))
	// A file called *.sh may be for zsh or fish, which are other languages.
	if program := interpreter(text); program != "" && (name == "" || name == "shell") {
		name = byInterpreter(program)
	}
	return named(name)
}

func byFileName(path string) string {
	base := filepath.Base(path)
	switch base {
	case "rakefile", "gemfile", "vagrantfile", "podfile", "guardfile":
		return "Ruby"
	case ".bashrc", ".bash_profile", ".bash_aliases", ".profile", ".envrc", "pkgbuild":
		return "shell"
	}
	switch filepath.Ext(base) {
	case ".go":
		return "Go"
	case ".json":
		if allowsComments(path) {
			return "JSON with comments"
		}
		return "JSON"
	case ".ipynb", ".webmanifest", ".geojson":
		return "JSON"
	case ".jsonc", ".code-workspace":
		return "JSON with comments"
	case ".py", ".pyi", ".pyw":
		return "Python"
	case ".sh", ".bash":
		return "shell"
	case ".js", ".mjs", ".cjs", ".jsx":
		return "JavaScript"
	case ".ts", ".mts", ".cts":
		return "TypeScript"
	case ".tsx":
		return "TSX"
	case ".rs":
		return "Rust"
	case ".java":
		return "Java"
	case ".c":
		return "C"
	case ".h":
		return "C or C++"
	case ".cc", ".cpp", ".cxx", ".c++", ".hh", ".hpp", ".hxx", ".h++", ".ipp":
		return "C++"
	case ".rb", ".rake", ".gemspec", ".ru":
		return "Ruby"
	case ".md", ".markdown", ".mdx":
		return "Markdown"
	case ".yaml", ".yml":
		return "YAML"
	case ".toml":
		return "TOML"
	case ".php":
		return "PHP"
	}
	return ""
}

// allowsComments reports whether the tools that read this *.json accept comments and trailing commas.
func allowsComments(path string) bool {
	return filepath.Base(filepath.Dir(path)) == ".vscode" ||
		slices.ContainsFunc([]string{"tsconfig", "jsconfig", "devcontainer", ".devcontainer", ".eslintrc"}, func(prefix string) bool {
			return strings.HasPrefix(filepath.Base(path), prefix)
		})
}

// maxShebang is how much of the first line Linux reads.
const maxShebang = 256

// interpreter returns the program that a "#!" line names, without its version.
func interpreter(text string) string {
	line, found := strings.CutPrefix(text[:min(len(text), maxShebang)], "#!")
	if !found {
		return ""
	}
	if end := strings.IndexAny(line, "\r\n"); end >= 0 {
		line = line[:end]
	}
	for word := range strings.FieldsSeq(line) {
		if program := filepath.Base(word); program != "env" && word[0] != '-' && !strings.Contains(word, "=") {
			return strings.TrimRight(program, "0123456789.")
		}
	}
	return ""
}

func byInterpreter(program string) string {
	switch program {
	case "sh", "bash", "dash", "ash", "ksh":
		return "shell"
	case "python", "pypy", "uv":
		return "Python"
	case "node", "nodejs":
		return "JavaScript"
	case "deno", "bun", "tsx", "ts-node":
		return "TypeScript"
	case "ruby":
		return "Ruby"
	}
	return ""
}
