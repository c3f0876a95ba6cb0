package harness

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/workspace"
)

// access says what a server may do with a file: "none", "read", "ask" or "write".
func access(t *testing.T, w *workspace.Workspace, name string) string {
	t.Helper()
	put(t, filepath.Join(w.Root(), name), "one\n")
	if _, err := w.Read(t.Context(), workspace.ReadRequest{Path: name}); err != nil {
		return "none"
	}
	_, err := w.Edit(t.Context(), workspace.EditRequest{FileEdit: workspace.FileEdit{Path: name, Edit: edit.Edit{Old: "one", New: "two"}}})
	if err == nil {
		return "write"
	}
	return map[edit.Code]string{edit.Denied: "read", edit.ApprovalUnavailable: "ask"}[workspace.Failure(err).Refusals[0].Code]
}

func TestAServerObeysItsHarness(t *testing.T) {
	for _, c := range []struct{ client, file, text, want string }{
		{
			"claude-code", ".claude/settings.json", `{"permissions": {"deny": ["Read(./.env)", "Read(/top/**)", "Edit(*.lock)", "Edit", "Read([x)"], "ask": ["Edit(ci/**)"]}}`,
			".env=none sub/.env=none top/a=none sub/top/a=write a.lock=read sub/ci/a=ask [x=none a=write",
		},
		{"claude-code", ".claude/settings.json", `{"permissions": {"deny": ["Edit", "Write"]}}`, "a=read"},
		{"claude-code", ".claude/settings.json", `{"permissions": {"deny": ["Read"]}}`, "a=none"},
		{"claude-code", ".claude/settings.json", `{"permissions": {"deny": ["Read", "Edit", "Write"], "allow": ["mcp__darn"]}}`, "a=write"},
		{"claude-code", ".claude/settings.json", `{"permissions": `, "a=none"},
		{"another", ".claude/settings.json", `{"permissions": {"deny": ["Read(a)"]}}`, "a=write"},
		{
			"codex-mcp-client", ".codex/config.toml",
			"default_permissions = 'p'\n[permissions.p.filesystem]\n'/' = 'read'\n':workspace_roots' = {'.' = 'write', '**/*.pem' = 'deny', docs = 'read', 'docs/new' = 'write'}",
			"sub/a.pem=none docs/a=ask docs/new/a=write a=write",
		},
		{"gemini-cli-mcp-client", ".gemini/settings.json", `{"context": {"fileFiltering": {"customIgnoreFilePaths": ["private"]}}}`, "a.key=none open.key=write built=none a=write"},
		{"gemini-cli-mcp-client", ".gemini/settings.json", `{"context": {"fileFiltering": {"respectGitIgnore": false}}}`, "built=write"},
		{"gemini-cli-mcp-client", ".gemini/policies/p.toml", "[[rule]]\ntoolName = 'replace'\ndecision = 'deny'\n[[rule]]\ntoolName = 'read_file'\ndecision = 'deny'\nargsPattern = 'vault'", "vault/a=none a=write"},
		{"opencode", "opencode.json", `{}`, ".env=none sub/prod.env=none .env.local=none .env.example=write a=write"},
		{
			"opencode", "opencode.json", `{"permission": {"read": {".env": "allow", "../*": "deny"}, "edit": {"*": "deny", "src/*": "allow", "src/*_gen.go": "ask"}}}`,
			".env=read a=read src/deep/a=write src/deep/a_gen.go=ask",
		},
		{"opencode", "opencode.json", `{"tools": {"edit": false}}`, "a=read"},
		{"opencode", "opencode.json", `{"tools": {"edit": false}, "mcp": {"darn": {"command": ["darn", "mcp"]}}}`, "a=write"},
	} {
		s := newSite(t)
		s.Root = filepath.Join(s.Root, "a [b] {c}")
		put(t, filepath.Join(s.Root, c.file), c.text)
		put(t, filepath.Join(s.Root, "private"), "*.key\n!open.key\n")
		put(t, filepath.Join(s.Root, ".gitignore"), "built\n")
		w, err := workspace.Open(s.Root, ServerRules("", s.Root, func() string { return c.client }))
		must(t, err)
		for field := range strings.FieldsSeq(c.want) {
			if name, want, _ := strings.Cut(field, "="); access(t, w, name) != want {
				t.Errorf("%s with %s: %s is %q, want %s", c.client, c.text, name, access(t, w, name), want)
			}
		}
		must(t, w.Close())
	}
}

func TestInstallAndDoctorNameARuleThatDarnCannotFollow(t *testing.T) {
	for _, c := range []struct{ harness, file, text string }{
		{"claude", ".claude/settings.local.json", `{"hooks": {"PreToolUse": [{"matcher": "Edit|Write"}]}}`},
		{"gemini", ".gemini/policies/p.toml", "[[rule]]\ntoolName = 'write_file'\ndecision = 'deny'"},
		{"opencode", "opencode.json", `{"agent": {"review": {"permission": {"edit": "deny"}}}}`},
		{"opencode", ".opencode/agents/review.md", "---\npermission:\n  edit: deny\n---\n"},
	} {
		s := newSite(t)
		put(t, filepath.Join(s.Root, c.file), c.text)
		out, err := named(t, c.harness).Install(s, Options{})
		must(t, err)
		if len(out.Warnings) != 1 || !strings.Contains(out.Warnings[0], filepath.FromSlash(c.file)) {
			t.Fatalf("%s: install warned %q", c.file, out.Warnings)
		}
		if findings := examineHarnesses(t.Context(), s); findings[len(findings)-2].Detail != out.Warnings[0] {
			t.Errorf("%s: the doctor found %v", c.file, findings)
		}
	}
}
