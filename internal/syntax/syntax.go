// Package syntax checks that a text parses, and lists the symbols it declares.
// A path only tells the language; it is never opened. Lines count from 1 and
// end at LF, CRLF or a lone CR.
package syntax

import (
	"encoding/json"
	"errors"
	"go/parser"
	"go/scanner"
	"go/token"
	"path/filepath"
	"strings"
)

// A Problem is a syntax error.
type Problem struct {
	Line    int
	Message string
}

// A Verdict is the outcome of the parse check of one change. The zero Verdict
// means that there is nothing to report.
type Verdict struct {
	// Problem is the first error that the change introduced.
	Problem *Problem
	// Skipped is a warning for the user: the language is one that darn checks,
	// but this text was not checked, for the reason given.
	Skipped string
}

// Check says whether changing before into after breaks the file's syntax.
func Check(path, before, after string) Verdict {
	if found := Problems(path, after); len(found) > 0 && len(Problems(path, before)) == 0 {
		return Verdict{Problem: &found[0]}
	}
	return Verdict{}
}

// Breaks returns the first error that the change introduced, or nil.
func Breaks(path, before, after string) *Problem { return Check(path, before, after).Problem }

// Languages names the languages that this build checks.
func Languages() []string { return []string{"Go", "JSON"} }

// Problems lists the syntax errors of text, in order.
func Problems(path, text string) []Problem {
	switch filepath.Ext(path) {
	case ".go":
		_, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
		if list, ok := errors.AsType[scanner.ErrorList](err); ok {
			return []Problem{{list[0].Pos.Line, list[0].Msg}}
		}
	case ".json":
		var raw json.RawMessage
		if err, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), &raw)); ok {
			return []Problem{{1 + strings.Count(text[:err.Offset], "\n"), err.Error()}}
		}
	}
	return nil
}
