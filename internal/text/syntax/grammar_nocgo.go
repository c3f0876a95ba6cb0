//go:build !cgo

package syntax

// withGrammar returns a language that can do nothing: tree-sitter needs cgo.
func withGrammar(name string) language { return language{name: name} }
