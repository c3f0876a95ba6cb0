package syntax

import (
	"strings"

	"github.com/darn/darn/edit"
)

// A Symbol is a named part of a file: a function, type, heading or key.
type Symbol struct {
	// Name is qualified by the enclosing symbols, as in "Server.Close".
	Name string
	// Kind is a word such as "function", "method", "class", "heading" or "key".
	Kind string
	// StartLine and EndLine include the symbol's doc comment and decorators.
	StartLine, EndLine int
	// Line is the line that holds the name.
	Line int
	// Depth counts the enclosing symbols.
	Depth int
}

// Outline lists the symbols of text in order, each before those that it
// encloses. The error is an [*edit.Refusal].
func Outline(path, _ string) ([]Symbol, error) {
	return nil, edit.Refuse(edit.Unsupported, "there is no outline for %s", path)
}

// Lookup returns the one symbol that name means. The error is an
// [*edit.Refusal]: not_found, or ambiguous with the candidates.
func Lookup(symbols []Symbol, name string) (Symbol, error) {
	var found []Symbol
	for _, s := range symbols {
		if s.Name == name || strings.HasSuffix(s.Name, "."+name) {
			found = append(found, s)
		}
	}
	switch len(found) {
	case 0:
		return Symbol{}, edit.Refuse(edit.NotFound, "no symbol is named %q", name)
	case 1:
		return found[0], nil
	}
	return Symbol{}, edit.Refuse(edit.Ambiguous, "%d symbols are named %q", len(found), name)
}

// Enclosing returns the name of the innermost symbol that holds line, or "".
func Enclosing(symbols []Symbol, line int) string {
	name := ""
	for _, s := range symbols {
		if s.StartLine <= line && line <= s.EndLine {
			name = s.Name
		}
	}
	return name
}
