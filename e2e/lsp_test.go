//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"
)

// An lspLanguage is a small project whose function "total" is used in another
// file, after an emoji and a string of that name. A third file has its own "total".
type lspLanguage struct {
	files map[string]string
	// library declares the function, and user calls it on line 3.
	library, user string
	// caller is the text of one more file that calls it.
	caller string
	// mistake is a line with a type error.
	mistake string
	// check is a program of npmBin that fails unless the project builds.
	check []string
}

func lspLanguages() map[string]lspLanguage {
	return map[string]lspLanguage{
		"pyright": {
			files: map[string]string{
				"cart.py":  "def total(a: int, b: int) -> int:\r\n    \"\"\"Adds the prices.\"\"\"\r\n    return a + b\r\n",
				"main.py":  "from cart import total\r\n\r\nprint(\"😀😀 total\", total(1, 2))\r\n",
				"other.py": "def total() -> int:\n    return 0\n",
			},
			library: "cart.py", user: "main.py", caller: "import cart\n\nn = cart.total(3, 4)\n",
			mistake: "wrong: int = \"text\"\r\n", check: []string{"pyright"},
		},
		"typescript": {
			files: map[string]string{
				"tsconfig.json": `{"compilerOptions": {"strict": true, "noEmit": true, "lib": ["es5"], "types": []}}`,
				"cart.ts":       "\ufeff/** Adds the prices. */ export function total(a: number, b: number) {\r\n  return a + b;\r\n}\r\n",
				"main.ts":       "import { total } from \"./cart\";\r\n\r\nexport const all = [\"😀😀\u2028 total\", total(1, 2)];\r\n",
				"other.ts":      "export function total() {\n  return 0;\n}\n",
			},
			library: "cart.ts", user: "main.ts", caller: "import * as cart from \"./cart\";\n\nexport const n = cart.total(3, 4);\n",
			mistake: "export const wrong: number = \"text\";\r\n", check: []string{"tsc"},
		},
	}
}

type lspProject struct {
	t    *testing.T
	root string
	env  []string
}

func newLSPProject(t *testing.T, files map[string]string) *lspProject {
	home := t.TempDir()
	p := &lspProject{t: t, root: t.TempDir(), env: append(os.Environ(), "HOME="+home, "XDG_CONFIG_HOME="+home,
		"XDG_STATE_HOME="+home, "XDG_CACHE_HOME="+home, "PATH="+npmBin+string(os.PathListSeparator)+os.Getenv("PATH"))}
	for name, text := range files {
		p.write(name, text)
	}
	return p
}

func (p *lspProject) write(name, text string) {
	p.t.Helper()
	if err := os.WriteFile(filepath.Join(p.root, name), []byte(text), 0o644); err != nil {
		p.t.Fatal(err)
	}
}

func (p *lspProject) holds(want map[string]string) {
	p.t.Helper()
	got := map[string]string{}
	entries, _ := os.ReadDir(p.root)
	for _, entry := range slices.DeleteFunc(entries, fs.DirEntry.IsDir) {
		data, _ := os.ReadFile(filepath.Join(p.root, entry.Name()))
		got[entry.Name()] = string(data)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		p.t.Fatalf("files (-want +got):\n%s", diff)
	}
}

// run returns the output of a program, which must exit with the given status.
func (p *lspProject) run(status int, program string, args ...string) string {
	p.t.Helper()
	cmd := exec.CommandContext(p.t.Context(), program, args...)
	cmd.Dir, cmd.Env = p.root, p.env
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status {
		p.t.Fatalf("%s %q: %v, want status %d\n%s", program, args, err, status, out)
	}
	return string(out)
}

// serve starts darn's MCP server, and returns a function that calls a tool and returns its text.
func (p *lspProject) serve(flags ...string) func(tool string, arguments map[string]any) string {
	c, err := client.NewStdioMCPClient(darnBin, p.env, append([]string{"mcp", "--root", p.root}, flags...)...)
	if err == nil {
		p.t.Cleanup(func() { _ = c.Close() })
		_, err = c.Initialize(p.t.Context(), mcp.InitializeRequest{})
	}
	if err != nil {
		p.t.Fatal(err)
	}
	return func(tool string, arguments map[string]any) string {
		p.t.Helper()
		res, err := c.CallTool(p.t.Context(), mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: arguments}})
		if err != nil {
			p.t.Fatal(err)
		}
		return mcp.GetTextFromContent(res.Content[0])
	}
}

func (p *lspProject) shows(text string, parts ...string) {
	p.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			p.t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// renamed returns the files as a rename of the library's function must leave them.
func (l lspLanguage) renamed() map[string]string {
	files := map[string]string{}
	for name, text := range l.files {
		if files[name] = text; !strings.HasPrefix(name, "other.") {
			files[name] = strings.NewReplacer(`total"`, `total"`, "total", "sum_up").Replace(text)
		}
	}
	return files
}

func TestLSPRenameBuildsAndUndoes(t *testing.T) {
	for name, l := range lspLanguages() {
		t.Run(name, func(t *testing.T) {
			p := newLSPProject(t, l.files)
			p.shows(p.run(1, darnBin, "rename", "total", "sum_up"), "ambiguous", "2 symbols", l.library)
			p.shows(p.run(0, darnBin, "rename", "cart.total", "sum_up", "--dry-run"), "sum_up(1, 2)")
			p.shows(p.run(1, darnBin, "rename", "cart.total", "class"), "breaks_syntax")
			p.holds(l.files)

			p.run(0, darnBin, "rename", "total", "sum_up", "--path", l.user)
			p.holds(l.renamed())
			p.run(0, filepath.Join(npmBin, l.check[0]), l.check[1:]...)

			p.run(0, darnBin, "undo")
			p.holds(l.files)
		})
	}
}

func TestLSPRenameNamesAnAliasThatItLeaves(t *testing.T) {
	l := lspLanguages()["typescript"]
	l.files["index.ts"] = "import { total } from \"./cart\";\nexport { total };\n"
	p := newLSPProject(t, l.files)
	p.shows(p.run(0, darnBin, "rename", "cart.total", "sum_up"), "the changed files keep the old name in index.ts:2 `export { sum_up as total };`")
}

func TestLSPRenameReachesEveryFileFromAColdStart(t *testing.T) {
	const callers = 120
	for name, l := range lspLanguages() {
		t.Run(name, func(t *testing.T) {
			for i := range callers {
				l.files[fmt.Sprint("caller", i, filepath.Ext(l.user))] = l.caller
			}
			p := newLSPProject(t, l.files)
			var res struct{ Files []json.RawMessage }
			if err := json.Unmarshal([]byte(p.run(0, darnBin, "--json", "rename", "cart.total", "sum_up")), &res); err != nil || len(res.Files) != callers+2 {
				t.Errorf("%d files changed: %v", len(res.Files), err)
			}
			p.holds(l.renamed())
		})
	}
}

func TestLSPWarmServerFollowsTheDisk(t *testing.T) {
	type arguments = map[string]any
	for name, l := range lspLanguages() {
		t.Run(name, func(t *testing.T) {
			p := newLSPProject(t, l.files)
			call := p.serve()
			navigate := func(action string) string {
				return call("navigate", arguments{"action": action, "name": "total", "path": l.user})
			}
			p.shows(navigate("def"), l.library+":1:", "total(a")
			p.shows(navigate("refs"), l.library+":1:", l.user+":1:", l.user+":3:", "total(1, 2)")
			p.shows(navigate("hover"), "Adds the prices.")
			p.shows(navigate("sym"), l.library+":1:", "other.", "function total")

			check := func(want string) {
				t.Helper()
				p.shows(call("diagnostics", arguments{"path": l.user}), want)
			}
			broken, clean := ": error: ", "no diagnostics"
			check(clean)
			p.write(l.user, l.files[l.user]+l.mistake)
			check(l.user + ":4:")
			p.write(l.user, l.files[l.user])
			check(clean)
			p.write(l.library, strings.ReplaceAll(l.files[l.library], "total", "tutal"))
			check(broken)
			p.write(l.library, l.files[l.library])
			check(clean)
			if err := os.Remove(filepath.Join(p.root, l.library)); err != nil {
				t.Fatal(err)
			}
			check(broken)
			p.write(l.library, l.files[l.library])
			check(clean)

			// An import that led nowhere is mended by a new file.
			for i := range 3 {
				module := fmt.Sprint("extra", i)
				p.write(l.user, strings.Replace(l.files[l.user], "cart", module, 1))
				check(broken)
				p.write(module+filepath.Ext(l.user), l.files[l.library])
				check(clean)
				l.files[module+filepath.Ext(l.user)] = "\n"
				p.write(module+filepath.Ext(l.user), "\n")
			}
			p.write(l.user, l.files[l.user])

			late := "late" + filepath.Ext(l.user)
			l.files[late] = l.caller
			p.write(late, l.caller)
			p.shows(call("rename_symbol", arguments{"name": "cart.total", "new_name": "sum_up"}), late)
			p.holds(l.renamed())
		})
	}
}

func TestLSPEditReportsWhatItIntroduced(t *testing.T) {
	for name, l := range lspLanguages() {
		t.Run(name, func(t *testing.T) {
			l.files[l.user] += l.mistake
			p := newLSPProject(t, l.files)
			call := p.serve()
			p.shows(call("diagnostics", nil), l.user+":4:")

			// The old error moves down a line, and is not reported. A busy machine may miss the time limit.
			var text string
			for range 5 {
				text = call("edit", map[string]any{"file_path": l.user, "old_string": "total(1, 2)", "new_string": "\ntotal(1, nothing)"})
				if !strings.Contains(text, "not checked") {
					break
				}
				p.write(l.user, l.files[l.user])
				call("diagnostics", nil)
			}
			// Where ruff is on PATH, it reports the new error too.
			if p.shows(text, "This change introduced", "\n"+l.user+":4:", "nothing"); strings.Contains(text, l.user+":5:") {
				t.Errorf("the old error is reported:\n%s", text)
			}
		})
	}
}

// descendant returns the process under pid whose command line holds part, or 0.
func (p *lspProject) descendant(pid int, part string) int {
	for line := range strings.Lines(p.run(0, "ps", "-A", "-ww", "-o", "pid=,ppid=,args=")) {
		if fields := strings.Fields(line); fields[1] == strconv.Itoa(pid) {
			child, _ := strconv.Atoi(fields[0])
			if strings.Contains(line, part) {
				return child
			}
			if found := p.descendant(child, part); found != 0 {
				return found
			}
		}
	}
	return 0
}

func (p *lspProject) signal(name string, pid int) {
	p.t.Helper()
	if pid == 0 {
		p.t.Fatal("the process was not found")
	}
	p.run(0, "sh", "-c", `kill -s "$0" "$1"`, name, strconv.Itoa(pid))
}

func TestLSPCrashHangAndKill(t *testing.T) {
	for name, c := range map[string]struct{ server, worker string }{
		"pyright":    {"pyright", "pyright-langserver"},
		"typescript": {"typescript-language-server", "tsserver.js"},
	} {
		t.Run(name, func(t *testing.T) {
			l := lspLanguages()[name]
			l.files["config.toml"] = fmt.Sprintf("[[server]]\nname = %q\ntimeout = \"20s\"\n", c.server)
			p := newLSPProject(t, l.files)
			call := p.serve("--config", filepath.Join(p.root, "config.toml"))
			def := func() string {
				return call("navigate", map[string]any{"action": "def", "name": "total", "path": l.user})
			}
			darn := p.descendant(os.Getpid(), p.root)
			stopWorker := func() int {
				p.shows(def(), l.library+":1:")
				worker := p.descendant(darn, c.worker)
				p.signal("STOP", worker)
				return worker
			}

			// The request cannot end before the kill, since the worker is stopped.
			worker := stopWorker()
			time.AfterFunc(2*time.Second, func() { p.signal("KILL", worker) })
			if text := def(); !strings.HasPrefix(text, "lsp_failed: "+c.server) || strings.Contains(text, "did not answer") {
				t.Errorf("after a kill: %s", text)
			}

			stopWorker()
			p.shows(def(), "lsp_failed: "+c.server+" did not answer")

			worker = stopWorker()
			p.signal("KILL", darn)
			for deadline := time.Now().Add(20 * time.Second); ; time.Sleep(100 * time.Millisecond) {
				state, _ := exec.Command("ps", "-o", "stat=", "-p", strconv.Itoa(worker)).Output()
				if len(state) == 0 || strings.Contains(string(state), "Z") {
					break
				}
				if time.Now().After(deadline) {
					t.Fatal("the server outlived darn")
				}
			}
		})
	}
}
