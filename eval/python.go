package eval

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"path"
	"strings"

	"github.com/darn/darn/corpus"
	"github.com/darn/darn/internal/text/syntax"
)

// parseEach reads texts, each after a line with its size, and prints its
// version and then a digit for each: 1 if it parses. It runs none of them.
const parseEach = `
import ast, platform, sys, warnings
warnings.simplefilter("ignore")
print("CPython", platform.python_version())
for size in iter(sys.stdin.buffer.readline, b""):
    try:
        ast.parse(sys.stdin.buffer.read(int(size)))
        print(1, end="")
    except Exception:
        print(0, end="")
`

// checkPython marks the writes to real cases that broke a Python file, and
// names the parser that it used, if it needed one.
func checkPython(ctx context.Context, cases []corpus.Case, attempts []*attempt) (parser string) {
	type write struct {
		*attempt
		path string
	}
	var writes []write
	var texts []string
	for i, a := range attempts {
		for name, before := range cases[i].Before() {
			if after := a.after[name]; cases[i].Label != "" && path.Ext(name) == ".py" && after != before {
				writes, texts = append(writes, write{a, name}), append(texts, before, after)
			}
		}
	}
	if len(writes) == 0 {
		return ""
	}
	parser, parses := parseWithCPython(ctx, texts)
	for n, w := range writes {
		if parser != "" && parses[2*n:2*n+2] == "10" || parser == "" && syntax.Breaks(w.path, texts[2*n], texts[2*n+1]) != nil {
			w.brokePython = true
		}
	}
	if parser == "" {
		return "darn's own check (no working python3 on PATH)"
	}
	return parser
}

// parseWithCPython returns no version if python3 gave no full answer.
func parseWithCPython(ctx context.Context, texts []string) (version, parses string) {
	var input bytes.Buffer
	for _, text := range texts {
		fmt.Fprintf(&input, "%d\n%s", len(text), text)
	}
	// -I keeps the current directory off the import path.
	python := exec.CommandContext(ctx, "python3", "-I", "-c", parseEach)
	python.Stdin = &input
	out, err := python.Output()
	version, parses, _ = strings.Cut(string(out), "\n")
	if err != nil || len(parses) != len(texts) {
		return "", ""
	}
	return strings.TrimSpace(version), parses
}
