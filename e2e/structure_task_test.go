//go:build e2e

package e2e

import (
	"encoding/json"
	"go/build"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// A structureTask drives a server as an agent would, and counts what that costs.
type structureTask struct {
	*mcpClient
	calls, sent, received int
}

func (s *structureTask) use(tool string, arguments map[string]any) string {
	s.t.Helper()
	reply := s.call(tool, arguments)
	if reply.IsError {
		s.t.Fatalf("%s: %s", tool, reply.Text)
	}
	request, _ := json.Marshal(arguments)
	s.calls, s.sent, s.received = s.calls+1, s.sent+len(request), s.received+len(reply.Text)
	return reply.Text
}

// structureTail returns the fewest last words of line that stand in symbol once: all that within needs quoted.
func structureTail(line, symbol string) string {
	for i := len(line) - 2; i > 0; i-- {
		if line[i-1] == ' ' && strings.Count(symbol, line[i:]) == 1 {
			return line[i:]
		}
	}
	return line
}

// TestTwentyOneEditsByStructure adds a trace call to 21 functions, spread evenly
// over the first five files of net/http that have 500 to 1,500 lines and enough
// functions. All that the script sends, it has learned from the tools.
func TestTwentyOneEditsByStructure(t *testing.T) {
	dir, sources := t.TempDir(), map[string]string{}
	paths, _ := filepath.Glob(filepath.Join(build.Default.GOROOT, "src/net/http/*.go"))
	var names []string
	whole := 0
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		name, lines := filepath.Base(path), strings.Count(string(data), "\n")
		if len(names) == 5 || strings.HasSuffix(name, "_test.go") || lines < 500 || lines > 1500 || strings.Count(string(data), "\n}\n") < 10 {
			continue
		}
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o644); err != nil {
			t.Fatal(err)
		}
		names, sources[name], whole = append(names, name), string(data), whole+len(data)
	}

	task := &structureTask{mcpClient: startMCP(t, dir, mcpSetup{})}
	function := regexp.MustCompile(`(?m)^\d+-\d+ ([\w.]+)$`)
	head := regexp.MustCompile(`(?m)^\[(.+)\]\n(?:\d+\t//.*\n)*\d+\t(func .*\{)\n(?:\d+\t.*\n)*`)
	var files []map[string]any
	want, total := map[string]string{}, 0
	for i, name := range names {
		listed := function.FindAllStringSubmatch(task.use("outline", map[string]any{"file_path": name}), -1)
		symbols := make([]string, 4+i/4)
		for n := range symbols {
			symbols[n] = listed[(2*n+1)*len(listed)/(2*len(symbols))][1]
		}
		var edits []map[string]any
		want[name] = sources[name]
		for _, m := range head.FindAllStringSubmatch(task.use("read", map[string]any{"file_path": name, "symbols": symbols}), -1) {
			quoted, trace := structureTail(m[2], m[0]), "\n\ttrace(\""+m[1]+"\")"
			edits = append(edits, map[string]any{"within": m[1], "old_string": quoted, "new_string": quoted + trace})
			want[name] = strings.Replace(want[name], m[2], m[2]+trace, 1)
		}
		files, total = append(files, map[string]any{"path": name, "edits": edits}), total+len(edits)
	}
	task.use("apply_many", map[string]any{"files": files})

	for name, text := range want {
		if got, _ := os.ReadFile(filepath.Join(dir, name)); string(got) != text {
			t.Errorf("%s is not as the edits should leave it", name)
		}
	}
	t.Logf("%d edits in %v: %d calls, %d bytes received and %d sent; the files have %d", total, names, task.calls, task.received, task.sent, whole)
	if total != 21 || task.calls > 12 || (task.received+task.sent)*5 > whole {
		t.Error("want 21 edits in at most 12 calls, and a fifth of the files' bytes")
	}
}

func TestAnchorsOverMCP(t *testing.T) {
	dir := t.TempDir()
	const text = "[a]\nretries = 3\n\n[b]\nretries = 3\n"
	write := func(text string) {
		if err := os.WriteFile(filepath.Join(dir, "app.ini"), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	write(text)
	first := startMCP(t, dir, mcpSetup{args: []string{"--structured"}})
	id, _ := first.call("anchor", map[string]any{"file_path": "app.ini", "start_line": 5}).Structured["id"].(string)

	write("# settings\n" + text)
	second := &structureTask{mcpClient: startMCP(t, dir, mcpSetup{})}
	second.use("edit", map[string]any{"file_path": "app.ini", "anchor": id, "old_string": "3", "new_string": "5"})
	if got, want := second.use("resolve_anchor", map[string]any{"id": id}), "anchor "+id+": app.ini, line 6, modified\n6\tretries = 5\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}

	write("[a]\nretries = 3\n")
	if reply := second.call("resolve_anchor", map[string]any{"id": id}); !reply.IsError || !strings.HasPrefix(reply.Text, "no_match") {
		t.Errorf("a deleted block gave %q", reply.Text)
	}
	if got := second.use("resolve_anchor", nil); !strings.Contains(got, id+": app.ini, lost") {
		t.Errorf("the list is %q", got)
	}
}
