package harness

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/darn/darn/edit"
)

// newSite returns a new project beside a new home, with no setting of the machine's in reach.
func newSite(t *testing.T) Site {
	t.Helper()
	dir := realPath(t.TempDir())
	for _, name := range []string{"HOME", "USERPROFILE", "AppData", "LOCALAPPDATA"} {
		t.Setenv(name, filepath.Join(dir, "home"))
	}
	for _, name := range strings.Fields("XDG_CONFIG_HOME XDG_STATE_HOME CLAUDE_CONFIG_DIR CLAUDE_PROJECT_DIR CODEX_HOME GEMINI_CLI_HOME GEMINI_PROJECT_DIR DARN_STATE_DIR " +
		"COPILOT_HOME CLINE_DIR PI_CODING_AGENT_DIR OPENCODE_CONFIG OPENCODE_CONFIG_DIR OPENCODE_CONFIG_CONTENT OPENCODE_PERMISSION") {
		t.Setenv(name, "")
	}
	s := Site{Root: filepath.Join(dir, "project"), Program: "/opt/my tools/darn"}
	must(t, os.Mkdir(s.Root, 0o755))
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), 0o644))
}

func get(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

// files returns every file of the project and the home.
func files(t *testing.T, s Site) map[string]string {
	t.Helper()
	all := map[string]string{}
	must(t, filepath.WalkDir(filepath.Dir(s.Root), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			all[path] = get(t, path)
		}
		return err
	}))
	return all
}

func named(t *testing.T, name string) Harness {
	t.Helper()
	h, err := Lookup(name)
	must(t, err)
	return h
}

func wantStatus(t *testing.T, want string) func(*Outcome, error) {
	return func(out *Outcome, err error) {
		t.Helper()
		if err != nil || out.Status != want {
			t.Fatalf("got %+v, %v; want %s", out, err, want)
		}
	}
}

func TestInstallThenUninstallRestoresEveryByte(t *testing.T) {
	starts := map[string][2]string{ // JSON, TOML
		"absent":      {},
		"empty":       {"", ""},
		"bare object": {"{ }", "\n"},
		"empty parts": {`{"hooks": {}, "mcpServers": {}, "permissions": {"deny": []}, "tools": {"edit": true}}`, "[mcp_servers]"},
		"own rule":    {"{\n  \"permissions\": {\"deny\": [\"Edit\"]},\n  \"tools\": {\"exclude\": [\"replace\"], \"edit\": false}\n}\n", "a = 1\n"},
		"in use": {
			"\ufeff// mine\r\n{\r\n\t\"hooks\": {\r\n\t\t\"PostToolBatch\": [{\"hooks\": [{\"command\": \"lint\"}]}], // mine\r\n\t},\r\n\t\"mcpServers\": {\"other\": {}}\r\n}",
			"# mine\r\nmodel = 'x' # mine\r\n\r\n[mcp_servers.other]\r\ncommand = 'y'",
		},
	}
	for _, h := range All() {
		for start, texts := range starts {
			for _, o := range []Options{{}, {User: true, ReplaceBuiltin: true, Checkpoints: true}} {
				t.Run(h.Name+"/"+start, func(t *testing.T) {
					s := newSite(t)
					for _, file := range h.wire(s, o).files() {
						if filepath.Ext(file) == ".toml" && start != "absent" {
							put(t, file, texts[1])
						} else if start != "absent" {
							put(t, file, texts[0])
						}
					}
					roundTrip(t, h, s, o)
				})
			}
		}
	}
}

func roundTrip(t *testing.T, h Harness, s Site, o Options) {
	before, dry := files(t, s), o
	dry.DryRun = true
	wantStatus(t, "already_applied")(h.Uninstall(s, o))
	wantStatus(t, "would_apply")(h.Install(s, dry))
	if diff := cmp.Diff(before, files(t, s)); diff != "" {
		t.Fatalf("a dry run wrote:\n%s", diff)
	}
	wantStatus(t, "applied")(h.Install(s, o))
	installed := files(t, s)
	for _, file := range h.wire(s, o).files() {
		if text := installed[file]; !strings.Contains(text, s.Program) || strings.Count(text, "mine") != strings.Count(before[file], "mine") {
			t.Errorf("%s lacks darn or lost a comment:\n%s", file, text)
		}
	}
	wantStatus(t, "already_applied")(h.Install(s, o))
	wantStatus(t, "applied")(h.Uninstall(s, Options{User: o.User}))
	if diff := cmp.Diff(before, files(t, s)); diff != "" {
		t.Errorf("uninstall left:\n%s", diff)
	}
}

func TestInstallAgainFollowsTheBinaryAndTheFlags(t *testing.T) {
	s, claude := newSite(t), named(t, "claude")
	servers, hooks := filepath.Join(s.Root, ".mcp.json"), filepath.Join(s.Root, ".claude", "settings.json")
	put(t, servers, `{"mcpServers": {"darn": {"command": "darn", "args": ["mcp", "--structured"], "env": {"A": "b"}}}}`)
	wantStatus(t, "applied")(claude.Install(s, Options{Apply: true, ReplaceBuiltin: true}))
	s.Program = "/new/darn"
	wantStatus(t, "applied")(claude.Install(s, Options{}))
	if text := get(t, hooks); strings.Count(text, "hook claude") != 2 || strings.Count(text, `"/new/darn hook claude"`) != 2 || strings.Contains(text, `"Edit"`) {
		t.Errorf("the hook was not replaced:\n%s", text)
	}
	if text := get(t, servers); !strings.Contains(text, `"command": "/new/darn", "args": ["mcp","--structured","--harness","claude"], "env": {"A": "b"}`) {
		t.Errorf("the user's additions were lost:\n%s", text)
	}
}

func TestUninstallKeepsLaterChanges(t *testing.T) {
	s, claude := newSite(t), named(t, "claude")
	hooks := filepath.Join(s.Root, ".claude", "settings.json")
	wantStatus(t, "applied")(claude.Install(s, Options{}))
	put(t, hooks, strings.Replace(get(t, hooks), `"hooks": [`, `"hooks": [{"command": "lint"},`, 1))
	wantStatus(t, "applied")(claude.Uninstall(s, Options{}))
	if text := get(t, hooks); !strings.Contains(text, "lint") || strings.Contains(text, "darn") {
		t.Errorf("got:\n%s", text)
	}
}

func TestOneBadFileStopsAll(t *testing.T) {
	for _, c := range []struct {
		harness, file, text string
		mode                fs.FileMode
		code                edit.Code
	}{
		{"claude", ".claude/settings.json", `{"hooks": `, 0o644, edit.BadConfig},
		{"claude", ".claude/settings.json", `{"hooks": {"PostToolBatch": 3}}`, 0o644, edit.BadConfig},
		{"claude", ".claude/settings.json", `{}`, 0o444, edit.ReadOnly},
		{"claude", ".mcp.json", `{"mcpServers": {"darn": {"url": "elsewhere"}}}`, 0o644, edit.BadConfig},
		{"codex", ".codex/config.toml", "model = \n", 0o644, edit.BadConfig},
	} {
		s := newSite(t)
		put(t, filepath.Join(s.Root, c.file), c.text)
		must(t, os.Chmod(filepath.Join(s.Root, c.file), c.mode))
		before := files(t, s)
		_, err := named(t, c.harness).Install(s, Options{})
		if refusals := edit.Refusals(err); len(refusals) != 1 || refusals[0].Code != c.code || refusals[0].Path != c.file {
			t.Errorf("%s: got %v, want %s", c.text, err, c.code)
		}
		if diff := cmp.Diff(before, files(t, s)); diff != "" {
			t.Errorf("%s: a refused install wrote:\n%s", c.text, diff)
		}
	}
}

func TestInstallKeepsLinkAndMode(t *testing.T) {
	s := newSite(t)
	target, link := filepath.Join(s.Root, "dotfiles", "mcp.json"), filepath.Join(s.Root, ".mcp.json")
	put(t, target, "{\"a\": 1}\n")
	must(t, os.Chmod(target, 0o640))
	must(t, os.Symlink(target, link))
	wantStatus(t, "applied")(named(t, "claude").Install(s, Options{}))
	if info, err := os.Stat(target); err != nil || info.Mode() != 0o640 || !strings.Contains(get(t, target), "darn") {
		t.Errorf("the link's target is %v, %v", info, err)
	}
}

func TestProjectInstallStaysInTheProject(t *testing.T) {
	s, elsewhere := newSite(t), t.TempDir()
	must(t, os.Symlink(elsewhere, filepath.Join(s.Root, ".gemini")))
	_, err := named(t, "gemini").Install(s, Options{})
	if refusals := edit.Refusals(err); len(refusals) != 1 || refusals[0].Code != edit.OutsideRoot {
		t.Errorf("got %v", err)
	}
}

func TestAnotherProgramsHookIsNotDarns(t *testing.T) {
	s, claude := newSite(t), named(t, "claude")
	put(t, filepath.Join(s.Root, ".claude", "settings.json"), `{"hooks": {"PostToolBatch": [{"hooks": [{"command": "/src/darn/lint hook claude"}]}]}}`)
	roundTrip(t, claude, s, Options{})
}

func TestShellCommandSurvivesAShell(t *testing.T) {
	for _, name := range []string{"darn", "my darn", `it's "$HOME" \ (1) & é;*`} {
		program := filepath.Join(t.TempDir(), name)
		must(t, os.WriteFile(program, []byte("#!/bin/sh\necho \"$@\"\n"), 0o755))
		argv := []string{program, "hook", "claude"}
		if out, err := exec.Command("sh", "-c", shellCommand(argv)).Output(); err != nil || string(out) != "hook claude\n" {
			t.Errorf("%s printed %q, %v", shellCommand(argv), out, err)
		}
		if words := shellWords(shellCommand(argv)); !slices.Equal(words, argv) {
			t.Errorf("%s was read as %q", shellCommand(argv), words)
		}
	}
}

func TestAUsersOwnHookFileIsKept(t *testing.T) {
	s := newSite(t)
	put(t, filepath.Join(s.Root, ".cline/hooks/PreToolUse"), "#!/bin/sh\necho mine\n")
	roundTrip(t, named(t, "cline"), s, Options{})

	put(t, filepath.Join(s.Root, ".pi/extensions/darn.ts"), "// mine\n")
	if _, err := named(t, "pi").Install(s, Options{}); err == nil {
		t.Error("install replaced the file")
	}
	wantStatus(t, "already_applied")(named(t, "pi").Uninstall(s, Options{}))
}

func TestUninstallLeavesNoFolder(t *testing.T) {
	for _, h := range All() {
		s := newSite(t)
		wantStatus(t, "applied")(h.Install(s, Options{}))
		wantStatus(t, "applied")(h.Uninstall(s, Options{}))
		if left, _ := os.ReadDir(s.Root); len(left) > 0 {
			t.Errorf("%s left %v", h.Name, left)
		}
	}
}

func TestClaudeDesktopsPackageHasItsOwnSettings(t *testing.T) {
	s := newSite(t)
	local := filepath.Join(s.Root, "..", "local")
	t.Setenv("LOCALAPPDATA", local)
	file := filepath.Join(local, "Packages/Claude_abc/LocalCache/Roaming/Claude/claude_desktop_config.json")
	put(t, file, "{}")
	wantStatus(t, "applied")(named(t, "claude-desktop").Install(s, Options{}))
	if !strings.Contains(get(t, file), s.Program) {
		t.Errorf("the package's file holds %s", get(t, file))
	}
}

func TestVSCodesUserFileLosesTheVariable(t *testing.T) {
	s, file := newSite(t), inAppData("Code/User/mcp.json")
	put(t, file, `{"servers": {"darn": {"command": "darn", "args": ["mcp", "--root", "${workspaceFolder}", "--structured"]}}}`)
	wantStatus(t, "applied")(named(t, "vscode").Install(s, Options{User: true}))
	if text := get(t, file); !strings.Contains(text, `["mcp","--structured"]`) {
		t.Errorf("got %s", text)
	}
}
