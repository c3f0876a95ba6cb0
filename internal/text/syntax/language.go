package syntax

import (
	"slices"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/source"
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
	if name == "C or C++" || slices.Contains(languageNames(), name) {
		return withGrammar(name)
	}
	return language{}
}

func detect(path, text string) language { return named(source.Detect(path, text).Name) }
