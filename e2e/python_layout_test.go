//go:build e2e

package e2e

import (
	"bufio"
	"encoding/json"
	"flag"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/darn/darn/internal/text/syntax"
)

var pythonMutations = flag.Int("python-mutations", 8, "mutations of each standard library file")

// pythonJudge prints the standard library's directory, then for each source on its input CPython's error or "".
const pythonJudge = `
import json, sys, sysconfig, warnings
warnings.simplefilter("ignore")
print(json.dumps(sysconfig.get_path("stdlib")), flush=True)
for line in sys.stdin:
    try:
        compile(json.loads(line), "x", "exec", dont_inherit=True)
        verdict = ""
    except SyntaxError as e:
        verdict = type(e).__name__ + ": " + e.msg
    print(json.dumps(verdict), flush=True)
`

func startPythonJudge(t *testing.T) (library string, judge func(source string) string) {
	cmd := exec.CommandContext(t.Context(), "python3", "-c", pythonJudge)
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	answers := json.NewDecoder(bufio.NewReader(out))
	answer := func() (s string) {
		if err := answers.Decode(&s); err != nil {
			t.Fatal(err)
		}
		return s
	}
	return answer(), func(source string) string {
		if err := json.NewEncoder(in).Encode(source); err != nil {
			t.Fatal(err)
		}
		return answer()
	}
}

// misindent damages a few lines as a wrong heal would.
func misindent(r *rand.Rand, source string) string {
	lines := strings.SplitAfter(source, "\n")
	first, kind := r.IntN(len(lines)), r.IntN(8)
	last := min(len(lines), first+1+r.IntN(2)*r.IntN(5))
	for i, line := range lines[first:last] {
		lines[first+i] = [...]string{
			"    " + line, " " + line, strings.TrimPrefix(line, "    "), strings.TrimPrefix(line, " "), strings.TrimLeft(line, " "),
			strings.Replace(line, "        ", "\t", 1), "", line + line,
		}[kind]
	}
	return strings.Join(lines, "")
}

// TestPythonCheckAgreesWithCPython damages the standard library's files. darn must
// pass whatever CPython compiles, and catch every error of indentation.
func TestPythonCheckAgreesWithCPython(t *testing.T) {
	const maxSize = 40 << 10 // larger files add time and no variety
	library, judge := startPythonJudge(t)
	top, _ := filepath.Glob(filepath.Join(library, "*.py"))
	packages, _ := filepath.Glob(filepath.Join(library, "asyncio", "*.py"))
	r := rand.New(rand.NewPCG(1, 2))
	var valid, misindented, other, otherCaught int
	for _, path := range slices.Concat(top, packages) {
		data, err := os.ReadFile(path)
		if err != nil || len(data) > maxSize {
			continue
		}
		if found := syntax.Problems(path, string(data)); found != nil {
			t.Errorf("%s: false error %v", path, found)
		}
		for range *pythonMutations {
			source := misindent(r, string(data))
			verdict, problem := judge(source), syntax.Breaks(path, string(data), source)
			switch {
			case verdict == "":
				if valid++; problem != nil {
					t.Errorf("%s: CPython compiles a mutation that darn refuses: %v", path, problem)
				}
			case strings.HasPrefix(verdict, "IndentationError"), strings.HasPrefix(verdict, "TabError"):
				if misindented++; problem == nil {
					t.Errorf("%s: missed %s", path, verdict)
				}
			case problem != nil:
				other, otherCaught = other+1, otherCaught+1
			default:
				other++
				t.Logf("%s: missed %s", filepath.Base(path), verdict)
			}
		}
	}
	t.Logf("%d valid, %d misindented, %d of %d other errors caught", valid, misindented, otherCaught, other)
	if misindented < 100 {
		t.Errorf("only %d mutations under %s broke the indentation", misindented, library)
	}
}
