package syntax

import (
	"errors"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// maxShell is below maxParsed because a shell's syntax tree is up to 100 times its text.
	maxShell = 1 << 20
	// maxShellFrames stops the recursive parser long before the stack overflows, which would end the process.
	maxShellFrames = 5000
)

// A shallowReader fails once its caller, which reads in small pieces, has recursed too deeply.
type shallowReader struct{ text *strings.Reader }

func (r shallowReader) Read(p []byte) (int, error) {
	if runtime.Callers(maxShellFrames, make([]uintptr, 1)) > 0 {
		return 0, errTooDeep
	}
	return r.text.Read(p)
}

// parseShell reads every script as bash, which accepts what a POSIX shell does.
func parseShell(text string) (*syntax.File, error) {
	return syntax.NewParser().Parse(shallowReader{strings.NewReader(text)}, "")
}

func shellProblems(text string) ([]Problem, error) {
	_, err := parseShell(text)
	if e, ok := errors.AsType[syntax.ParseError](err); ok {
		return problemAt(text, int(e.Pos.Offset()), e.Text), nil
	}
	if e, ok := errors.AsType[syntax.LangError](err); ok {
		return problemAt(text, int(e.Pos.Offset()), "bash does not have "+e.Feature), nil
	}
	return nil, err
}

// shellOutline lists the functions, up to the first error.
func shellOutline(text string) ([]Symbol, error) {
	if len(text) > maxShell {
		return nil, errors.New("the script is larger than 1 MiB")
	}
	var symbols []Symbol
	for stmt, err := range syntax.NewParser().StmtsSeq(shallowReader{strings.NewReader(text)}) {
		if errors.Is(err, errTooDeep) {
			return nil, err
		} else if err != nil {
			break
		}
		syntax.Walk(stmt, func(node syntax.Node) bool {
			if f, ok := node.(*syntax.FuncDecl); ok && f.Name != nil {
				symbols = append(symbols, Symbol{Label: f.Name.Value, Kind: "function",
					Start: int(f.Pos().Offset()), End: int(f.End().Offset()), at: int(f.Name.Pos().Offset())})
			}
			return true
		})
	}
	return symbols, nil
}
