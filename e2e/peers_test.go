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

// A benchLanguage spells the file that is edited.
type benchLanguage struct {
	name, file, header string
	// function has ten lines. Its operands are its number, and its first statement.
	function string
	// value is the statement that edits count up, and next the line after it.
	value, next string
	// indent is the file's, and misquoted that of the edits, which therefore need healing.
	indent, misquoted string
}

var (
	benchGo = benchLanguage{"Go", "bench.go", "package bench\n\n",
		"// Sum%[1]d adds up the weights of group %[1]d.\nfunc Sum%[1]d(items []Item) (total int) {\n\t%[2]s\n" +
			"\tfor _, item := range items {\n\t\ttotal += weigh(item, %[1]d)\n\t}\n\treport(\"group %[1]d\", total)\n\treturn total\n}\n\n",
		"%s := %d", "for _, item := range items {", "\t", "    "}
	benchTypeScript = benchLanguage{"TypeScript", "bench.ts", "let total = 0;\n\n",
		"// Adds up the weights of group %[1]d.\nexport function sum%[1]d(items: Item[]): number {\n  %[2]s\n" +
			"  for (const item of items) {\n    total += weigh(item, %[1]d);\n  }\n  report(\"group %[1]d\", total);\n  return total;\n}\n\n",
		"const %s = %d;", "for (const item of items) {", "  ", "\t"}
	benchPython = benchLanguage{"Python", "bench.py", "import os\n\n",
		"def sum%[1]d(items, total=0):\n    \"\"\"Add up the weights of group %[1]d.\"\"\"\n    %[2]s\n" +
			"    for item in items:\n        total += weigh(item, %[1]d)\n\n    report(\"group %[1]d\", total)\n    return total\n\n\n",
		"%s = %d", "for item in items:", "    ", "\t"}
)

// A benchFile is a source file in a git work tree of its own.
type benchFile struct {
	benchLanguage
	root, path string
}

// write returns a file of about so many lines, with the value 0 in the middle.
func (l benchLanguage) write(b *testing.B, lines int) benchFile {
	b.Helper()
	root := b.TempDir()
	b.Setenv("HOME", b.TempDir())
	if out, err := exec.Command("git", "init", "-q", root).CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	text := []byte(l.header)
	for i := range lines / 10 {
		statement := fmt.Sprintf(l.value, fmt.Sprint("limit", i), 1)
		if i == lines/20 {
			statement = l.ceiling(0)
		}
		text = fmt.Appendf(text, l.function, i, statement)
	}
	f := benchFile{l, root, filepath.Join(root, l.file)}
	if err := os.WriteFile(f.path, text, 0o644); err != nil {
		b.Fatal(err)
	}
	return f
}

func (l benchLanguage) ceiling(value int) string { return fmt.Sprintf(l.value, "ceiling", value) }

func (l benchLanguage) quote(value int) string {
	return l.misquoted + l.ceiling(value) + "\n" + l.misquoted + l.next
}

func (l benchLanguage) hunk(value int) string {
	return fmt.Sprintf("-%[1]s%[2]s\n+%[1]s%[3]s\n %[1]s%[4]s\n", l.indent, l.ceiling(value), l.ceiling(value+1), l.next)
}

func (l benchLanguage) v4a(value int) string {
	return "*** Begin Patch\n*** Update File: " + l.file + "\n@@\n" + l.hunk(value) + "*** End Patch\n"
}

func (f benchFile) want(b *testing.B, value int) {
	b.Helper()
	if data, err := os.ReadFile(f.path); err != nil || !bytes.Contains(data, []byte(f.ceiling(value)+"\n")) {
		b.Fatalf("%s does not hold edit %d: %v", f.path, value, err)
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

func (s *benchServer) heal(b *testing.B, file benchFile, value int) {
	b.Helper()
	s.request(b, "tools/call", map[string]any{"name": "edit", "arguments": map[string]any{
		"file_path": file.path, "old_string": file.quote(value), "new_string": file.quote(value + 1),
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
// Beside each median it reports the first one's as a multiple of the second's, and the target for that, if there is one.
func interleave(b *testing.B, target float64, contenders ...contender) int {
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
	b.ReportMetric(float64(times[0][round/2])/float64(times[1][round/2]), "×"+contenders[1].name)
	if target > 0 {
		b.ReportMetric(target, "×target")
	}
	return round
}

func BenchmarkPeersOverMCP(b *testing.B) {
	for _, size := range []struct {
		lines  int
		target float64
	}{{2_000, 1.0}, {20_000, 0.4}} {
		lines := size.lines
		for _, language := range []benchLanguage{benchGo, benchTypeScript, benchPython} {
			b.Run(fmt.Sprint(lines, "-lines/", language.name), func(b *testing.B) {
				ours, theirs := language.write(b, lines), language.write(b, lines)
				darn := startBenchServer(b, darnBin, "--root", ours.root, "mcp")
				filesystem := startBenchServer(b, filepath.Join(npmBin, "mcp-server-filesystem"), theirs.root)
				rounds := interleave(b, size.target,
					contender{"darn", func(value int) { darn.heal(b, ours, value) }},
					contender{"filesystem", func(value int) {
						filesystem.request(b, "tools/call", map[string]any{"name": "edit_file", "arguments": map[string]any{
							"path": theirs.path, "edits": []map[string]string{{"oldText": theirs.quote(value), "newText": theirs.quote(value + 1)}},
						}})
					}})
				ours.want(b, rounds)
				theirs.want(b, rounds)
			})
		}
	}
}

// run runs a program in the file's root, and returns what it prints.
func (f benchFile) run(b *testing.B, stdin string, argv ...string) string {
	b.Helper()
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Stdin = f.root, strings.NewReader(stdin)
	out, err := cmd.CombinedOutput()
	if err != nil {
		b.Fatalf("%s: %v: %s", argv[0], err, out)
	}
	return string(out)
}

func BenchmarkPeersAsProcesses(b *testing.B) {
	native, _ := filepath.Glob(filepath.Join(npmBin, "../@openai/codex-linux-*/vendor/*/bin/codex"))
	if len(native) != 1 {
		b.Fatalf("want one native codex binary, found %q", native)
	}
	codex := func(b *testing.B, f benchFile) contender {
		return contender{"codex", func(value int) { f.run(b, "", native[0], "--codex-run-as-apply-patch", f.v4a(value)) }}
	}
	b.Run("patch", func(b *testing.B) {
		ours, theirs, gits := benchGo.write(b, 2_000), benchGo.write(b, 2_000), benchGo.write(b, 2_000)
		rounds := interleave(b, 1.5,
			contender{"darn", func(value int) { ours.run(b, ours.v4a(value), darnBin, "patch") }},
			codex(b, theirs),
			contender{"git", func(value int) {
				gits.run(b, "--- a/bench.go\n+++ b/bench.go\n@@ -1005,2 +1005,2 @@\n"+gits.hunk(value), "git", "apply")
			}})
		for _, f := range []benchFile{ours, theirs, gits} {
			f.want(b, rounds)
		}
	})
	// The hook writes no file, so each round corrects the same patch.
	b.Run("codex-hook", func(b *testing.B) {
		ours := benchGo.write(b, 2_000)
		payload := jsonText(object{"hook_event_name": "PreToolUse", "tool_name": "apply_patch", "cwd": ours.root, "tool_input": object{
			"command": strings.ReplaceAll(ours.v4a(0), " := ", ":="),
		}})
		interleave(b, 1.0, contender{"darn", func(int) {
			if out := ours.run(b, payload, darnBin, "hook", "codex"); !strings.Contains(out, "updatedInput") {
				b.Fatalf("the hook did not correct the patch: %s", out)
			}
		}}, codex(b, benchGo.write(b, 2_000)))
	})
	b.Run("start-up", func(b *testing.B) {
		f := benchGo.write(b, 2_000)
		interleave(b, 0, contender{"darn", func(int) { f.run(b, "", darnBin, "--version") }}, codex(b, f))
	})
}

func BenchmarkServerMemory(b *testing.B) {
	b.Run("20000-calls", func(b *testing.B) {
		file := benchGo.write(b, 2_000)
		darn := startBenchServer(b, darnBin, "--root", file.root, "mcp")
		for value := range 10_000 {
			darn.heal(b, file, value)
			darn.request(b, "tools/call", map[string]any{"name": "read", "arguments": map[string]any{"file_path": file.path, "limit": 50}})
			if calls := 2 * (value + 1); calls == 2_000 || calls%10_000 == 0 {
				b.ReportMetric(darn.megabytes(b, "VmRSS"), fmt.Sprint("MB-after-", calls))
			}
		}
		b.ReportMetric(0, "ns/op")
	})
	b.Run("50MB-file", func(b *testing.B) {
		file := benchGo.write(b, 2_250_000)
		info, err := os.Stat(file.path)
		if err != nil {
			b.Fatal(err)
		}
		darn := startBenchServer(b, darnBin, "--root", file.root, "mcp")
		darn.heal(b, file, 0)
		file.want(b, 1)
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(float64(info.Size())/1e6, "file-MB")
		b.ReportMetric(darn.megabytes(b, "VmHWM"), "peak-MB")
	})
}
