package source

import (
	"path"
	"slices"
	"strings"
)

// A spelling says how the files of a language are told: by the end of their name
// if it starts with a dot, else by all of it, and by the program on a "#!" line.
type spelling struct{ name, files, programs string }

var spellings = [...]spelling{
	{"Go", ".go", ""},
	{"Python", ".py .pyi .pyw", "python pypy uv"},
	{"JavaScript", ".js .jsx .mjs .cjs", "node nodejs"},
	{"TypeScript", ".ts .mts .cts", "deno bun tsx ts-node"},
	{"TSX", ".tsx", ""},
	{"JSON", ".json .ipynb .webmanifest .geojson", ""},
	{"JSON with comments", ".jsonc .code-workspace", ""},
	{"JSON5", ".json5", ""},
	{"Markdown", ".md .markdown .mdx", ""},
	{"YAML", ".yaml .yml", ""},
	{"TOML", ".toml", ""},
	{"shell", ".sh .bash .bashrc .bash_profile .bash_aliases .profile .envrc pkgbuild", "sh bash dash ash ksh"},
	{"zsh", ".zsh", "zsh"},
	{"Dockerfile", "dockerfile", ""},
	{"Make", ".mk makefile gnumakefile makefile.am makefile.in", "make"},
	{"Rust", ".rs", ""},
	{"Java", ".java", ""},
	{"C", ".c", ""},
	{"C or C++", ".h", ""},
	{"C++", ".cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .ipp", ""},
	{"Objective-C", ".m .mm", ""},
	{"C#", ".cs", ""},
	{"Ruby", ".rb .rake .gemspec .podspec .ru rakefile gemfile vagrantfile podfile guardfile", "ruby"},
	{"PHP", ".php", "php"},
	{"Kotlin", ".kt .kts", ""},
	{"Swift", ".swift", ""},
	{"Scala", ".scala", ""},
	{"Groovy", ".groovy .gradle jenkinsfile", ""},
	{"Dart", ".dart", ""},
	{"Perl", ".pl .pm", "perl"},
	{"Lua", ".lua", "lua"},
	{"Elixir", ".ex .exs", ""},
	{"Julia", ".jl", ""},
	{"R", ".r", ""},
	{"Starlark", ".bzl .bazel", ""},
	{"Protocol Buffers", ".proto", ""},
	{"Solidity", ".sol", ""},
	{"HCL", ".tf .hcl .tfvars", ""},
	{"SQL", ".sql", ""},
	{"CSS", ".css", ""},
	{"SCSS", ".scss .less", ""},
	{"HTML", ".html .htm", ""},
	{"XML", ".xml .svg .xsd .xaml .plist .csproj .vcxproj .props .targets", ""},
	{"Vue", ".vue", ""},
	{"Svelte", ".svelte", ""},
	{"INI", ".ini .cfg .properties", ""},
	{"settings", ".conf .service .editorconfig .gitconfig", ""},
	{"text", ".txt .rst .adoc", ""},
	{"CSV", ".csv .tsv", ""},
}

// Detect tells a file's language by its name, or else by its "#!" line. It opens nothing.
func Detect(file, content string) *Language {
	name := byFileName(strings.ToLower(strings.ReplaceAll(file, `\`, "/")))
	// A file called *.sh may be for zsh or fish, which are other languages.
	if program := interpreter(content); program != "" && (name == "" || name == "shell") {
		name = nameWhere(func(s spelling) bool { return OneOf(program, s.programs) })
	}
	return Named(name)
}

func nameWhere(fits func(spelling) bool) string {
	if i := slices.IndexFunc(spellings[:], fits); i >= 0 {
		return spellings[i].name
	}
	return ""
}

func byFileName(file string) string {
	base, ext := path.Base(file), path.Ext(file)
	switch {
	case ext == ".txt" && (strings.HasPrefix(base, "requirements") || base == "cmakelists.txt"):
		return "" // lists and code, where other *.txt are prose
	case ext == ".json" && allowsComments(file):
		return "JSON with comments"
	}
	return nameWhere(func(s spelling) bool { return OneOf(ext, s.files) || OneOf(base, s.files) })
}

// allowsComments reports whether the tools that read this *.json accept comments and trailing commas.
func allowsComments(file string) bool {
	return path.Base(path.Dir(file)) == ".vscode" ||
		slices.ContainsFunc([]string{"tsconfig", "jsconfig", "devcontainer", ".devcontainer", ".eslintrc"}, func(prefix string) bool {
			return strings.HasPrefix(path.Base(file), prefix)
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
		if program := path.Base(word); program != "env" && word[0] != '-' && !strings.Contains(word, "=") {
			return strings.TrimRight(program, "0123456789.")
		}
	}
	return ""
}
