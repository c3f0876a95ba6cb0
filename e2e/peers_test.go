//go:build e2e && linux

package e2e

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// These benchmarks run darn and its peers in turn, on the same edit of the same
// text, and report each one's median. `just bench` runs them.

// benchSource returns about so many lines of Go, with one value that edits count up.
func benchSource(lines, value int) string {
	var out strings.Builder
	out.WriteString("package bench\n\n")
	for i := range lines / 10 {
		limit := fmt.Sprintf("limit%d := 1", i)
		if i == lines/20 {
			limit = fmt.Sprintf("ceiling := %d", value)
		}
		fmt.Fprintf(&out, "// Sum%[1]d adds up the weights of group %[1]d.\nfunc Sum%[1]d(items []Item) (total int) {\n\t%[2]s\n"+
			"\tfor _, item := range items {\n\t\ttotal += weigh(item, %[1]d)\n\t}\n\treport(\"group %[1]d\", total)\n\treturn total\n}\n\n", i, limit)
	}
	return out.String()
}

// benchEdit quotes the value's line and the next with spaces for the file's tab, so that it needs healing.
func benchEdit(value int) string {
	return fmt.Sprintf("    ceiling := %d\n    for _, item := range items {", value)
}

// benchRoot returns a git work tree that holds the source, and the source's path.
func benchRoot(b *testing.B, lines int) (root, file string) {
	b.Helper()
	root = b.TempDir()
	b.Setenv("HOME", b.TempDir())
	if out, err := exec.Command("git", "init", "-q", root).CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	file = filepath.Join(root, "bench.go")
	if err := os.WriteFile(file, []byte(benchSource(lines, 0)), 0o644); err != nil {
		b.Fatal(err)
	}
	return root, file
}

func wantValue(b *testing.B, file string, value int) {
	b.Helper()
	if data, err := os.ReadFile(file); err != nil || !bytes.Contains(data, fmt.Appendf(nil, "ceiling := %d\n", value)) {
		b.Fatalf("%s does not hold edit %d: %v", file, value, err)
	}
}

// A benchServer is an MCP server behind the thinnest client, so that little but the server is timed.
type benchServer struct {
	cmd *exec.Cmd
	in  io.Writer
	out *bufio.Reader
}

func startBenchServer(b *testing.B, program string, args ...string) *benchServer {
	b.Helper()
	cmd := exec.Command(program, args...)
	in, err := cmd.StdinPipe()
	if err != nil {
		b.Fatal(err)
	}
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _, _ = in.Close(), cmd.Wait() })
	s := &benchServer{cmd: cmd, in: in, out: bufio.NewReader(out)}
	s.request(b, "initialize", map[string]any{"protocolVersion": "2025-06-18", "capabilities": struct{}{}, "clientInfo": map[string]string{"name": "bench", "version": "0"}})
	fmt.Fprintln(in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return s
}

func (s *benchServer) request(b *testing.B, method string, params map[string]any) {
	b.Helper()
	if err := json.NewEncoder(s.in).Encode(map[string]any{"jsonrpc": "2.0", "id": 1, "method": method, "params": params}); err != nil {
		b.Fatal(err)
	}
	if reply, err := s.out.ReadString('\n'); err != nil || !strings.Contains(reply, `"result"`) || strings.Contains(reply, `"isError":true`) {
		b.Fatalf("%s: %v %s", method, err, reply)
	}
}

func (s *benchServer) heal(b *testing.B, file string, value int) {
	b.Helper()
	s.request(b, "tools/call", map[string]any{"name": "edit", "arguments": map[string]any{
		"file_path": file, "old_string": benchEdit(value), "new_string": benchEdit(value + 1),
	}})
}

// megabytes returns a size from the server's /proc status, such as VmRSS.
func (s *benchServer) megabytes(b *testing.B, field string) float64 {
	b.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.cmd.Process.Pid))
	if err != nil {
		b.Fatal(err)
	}
	_, rest, _ := strings.Cut(string(status), field+":")
	kilobytes, err := strconv.ParseFloat(strings.Fields(rest)[0], 64)
	if err != nil {
		b.Fatal(err)
	}
	return kilobytes * 1024 / 1e6
}

type contender struct {
	name string
	edit func(value int)
}

// interleave times the contenders in turn, each round starting with another, and returns the rounds run.
func interleave(b *testing.B, contenders ...contender) int {
	b.Helper()
	times, round := make([][]time.Duration, len(contenders)), 0
	for ; b.Loop(); round++ {
		for turn := range contenders {
			i, start := (round+turn)%len(contenders), time.Now()
			contenders[i].edit(round)
			times[i] = append(times[i], time.Since(start))
		}
	}
	b.ReportMetric(0, "ns/op")
	for i, c := range contenders {
		slices.Sort(times[i])
		b.ReportMetric(times[i][round/2].Seconds()*1000, c.name+"-ms")
	}
	return round
}

func BenchmarkPeersOverMCP(b *testing.B) {
	for _, lines := range []int{2_000, 20_000} {
		b.Run(fmt.Sprint(lines, "-lines"), func(b *testing.B) {
			ourRoot, ours := benchRoot(b, lines)
			theirRoot, theirs := benchRoot(b, lines)
			darn := startBenchServer(b, darnBin, "--root", ourRoot, "mcp")
			filesystem := startBenchServer(b, filepath.Join(npmBin, "mcp-server-filesystem"), theirRoot)
			rounds := interleave(b,
				contender{"darn", func(value int) { darn.heal(b, ours, value) }},
				contender{"filesystem", func(value int) {
					filesystem.request(b, "tools/call", map[string]any{"name": "edit_file", "arguments": map[string]any{
						"path": theirs, "edits": []map[string]string{{"oldText": benchEdit(value), "newText": benchEdit(value + 1)}},
					}})
				}})
			wantValue(b, ours, rounds)
			wantValue(b, theirs, rounds)
		})
	}
}

func BenchmarkPeersAsProcesses(b *testing.B) {
	native, _ := filepath.Glob(filepath.Join(npmBin, "../@openai/codex-linux-*/vendor/*/bin/codex"))
	if len(native) != 1 {
		b.Fatalf("want one native codex binary, found %q", native)
	}
	hunk := func(value int) string {
		return fmt.Sprintf("-\tceiling := %d\n+\tceiling := %d\n \tfor _, item := range items {\n", value, value+1)
	}
	v4a := func(value int) string {
		return "*** Begin Patch\n*** Update File: bench.go\n@@\n" + hunk(value) + "*** End Patch\n"
	}
	var files []string
	process := func(name string, command func(value int) (stdin string, argv []string)) contender {
		root, file := benchRoot(b, 2_000)
		files = append(files, file)
		return contender{name, func(value int) {
			stdin, argv := command(value)
			cmd := exec.Command(argv[0], argv[1:]...)
			cmd.Dir, cmd.Stdin = root, strings.NewReader(stdin)
			if out, err := cmd.CombinedOutput(); err != nil {
				b.Fatalf("%s: %v: %s", name, err, out)
			}
		}}
	}
	codex := func(program string) func(int) (string, []string) {
		return func(value int) (string, []string) {
			return "", []string{program, "--codex-run-as-apply-patch", v4a(value)}
		}
	}
	rounds := interleave(b,
		process("darn", func(value int) (string, []string) { return v4a(value), []string{darnBin, "patch"} }),
		process("codex", codex(native[0])),
		process("codex-through-npm", codex(filepath.Join(npmBin, "codex"))),
		process("git", func(value int) (string, []string) {
			return "--- a/bench.go\n+++ b/bench.go\n@@ -1005,2 +1005,2 @@\n" + hunk(value), []string{"git", "apply"}
		}))
	for _, file := range files {
		wantValue(b, file, rounds)
	}
}

func BenchmarkServerMemory(b *testing.B) {
	b.Run("20000-calls", func(b *testing.B) {
		root, file := benchRoot(b, 2_000)
		darn := startBenchServer(b, darnBin, "--root", root, "mcp")
		for value := range 10_000 {
			darn.heal(b, file, value)
			darn.request(b, "tools/call", map[string]any{"name": "read", "arguments": map[string]any{"file_path": file, "limit": 50}})
			if calls := 2 * (value + 1); calls == 2_000 || calls%10_000 == 0 {
				b.ReportMetric(darn.megabytes(b, "VmRSS"), fmt.Sprint("MB-after-", calls))
			}
		}
		b.ReportMetric(0, "ns/op")
	})
	b.Run("50MB-file", func(b *testing.B) {
		root, file := benchRoot(b, 2_250_000)
		info, err := os.Stat(file)
		if err != nil {
			b.Fatal(err)
		}
		darn := startBenchServer(b, darnBin, "--root", root, "mcp")
		darn.heal(b, file, 0)
		wantValue(b, file, 1)
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(float64(info.Size())/1e6, "file-MB")
		b.ReportMetric(darn.megabytes(b, "VmHWM"), "peak-MB")
	})
}
