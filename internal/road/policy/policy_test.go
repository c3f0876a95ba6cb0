package policy

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/darn/darn/edit"
)

// A site is a root and a home folder beside it.
type site struct {
	*testing.T
	root, home string
}

func newSite(t *testing.T, files map[string]string) site {
	top := realPath(t.TempDir())
	s := site{t, filepath.Join(top, "root"), filepath.Join(top, "home")}
	t.Setenv("HOME", s.home)
	t.Setenv("USERPROFILE", s.home)
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(s.home, "config"))
	t.Setenv("XDG_STATE_HOME", filepath.Join(s.home, "state"))
	s.must(os.MkdirAll(s.root, 0o755))
	for name, content := range files {
		s.write(name, content)
	}
	return s
}

const userFile = "../home/config/darn/config.toml"

func (s site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s site) path(name string) string { return filepath.Join(s.root, name) }

func (s site) write(name, content string) {
	s.must(os.MkdirAll(filepath.Dir(s.path(name)), 0o755))
	s.must(os.WriteFile(s.path(name), []byte(content), 0o644))
}

func (s site) load(opts Options) *Policy {
	opts.Roots = append([]string{s.root}, opts.Roots...)
	return Load(opts)
}

// expect checks the verdicts "deny", "read" (only), "ask" and "allow".
func (s site) expect(p *Policy, want map[string]string) {
	s.Helper()
	s.must(p.Err)
	for name, verdict := range want {
		got := "allow"
		switch abs := s.path(name); {
		case p.Check(abs, false) != nil:
			got = "deny"
		case p.Check(abs, true) != nil:
			got = "read"
		case p.Asks(abs) != "":
			got = "ask"
		}
		if got != verdict {
			s.Errorf("%s: %s, want %s", name, got, verdict)
		}
	}
}

func TestPatterns(t *testing.T) {
	s := newSite(t, map[string]string{FileName: `[policy]
deny = [".env*", "!.env.example", "secrets/**", "/top", "*.{pem,key}", "vault/", "keys/live/**", "café"]
ask = ["migrations/**"]`})
	s.expect(s.load(Options{}), map[string]string{
		".env": "deny", "a/b/.env.local": "deny", ".ENV": "deny", "x.env": "allow",
		".env.example": "allow", "a/.env.example": "allow", ".env.EXAMPLE": "deny",
		"secrets": "deny", "secrets/a/b": "deny", "Secrets/a": "deny", "a/secrets/b": "allow", "secrets2/a": "allow",
		"top": "deny", "a/top": "allow", "a/k.pem": "deny", "a/vault/b": "deny", "cafe\u0301": "deny",
		"migrations/1.sql": "ask", "main.go": "allow", "keys": "ask", "a/keys": "allow",
	})
}

func TestDefaults(t *testing.T) {
	s := newSite(t, map[string]string{"extra.toml": ""})
	s.expect(s.load(Options{Config: s.path("extra.toml"), AuditLog: s.path("audit.jsonl")}), map[string]string{
		"darn.toml": "read", "a/b/darn.toml": "read", "DARN.toml": "read", "extra.toml": "read", "audit.jsonl": "read",
		userFile: "read", "../home/state/darn/trust/x": "read",
		".mcp.json": "ask", "sub/.mcp.json": "ask", ".claude/settings.local.json": "ask", ".codex/hooks.json": "ask",
		".opencode/plugins/x.js": "ask", ".claude": "ask", "sub/.codex": "ask", "../home/config": "read", ".claude/notes.md": "allow", "darn.toml.md": "allow",
	})
}

func TestTheUsersFileMayHaveEitherName(t *testing.T) {
	s := newSite(t, map[string]string{userFile: "[policy]\ndeny = ['a']", "../home/config/darn/" + FileName: "[policy]\ndeny = ['b']"})
	s.expect(s.load(Options{}), map[string]string{"a": "deny", "b": "deny", "c": "allow"})
}

func TestRepositoryOnlyNarrows(t *testing.T) {
	s := newSite(t, map[string]string{
		userFile: "[policy]\ndeny = ['a']\nask = ['b']\nallow = ['.vscode/settings.json', 'd']\nallow_write = ['*', '!z']",
		FileName: "[policy]\ndeny = ['!a', 'c']\nask = ['!b', 'd', 'e']\nallow = ['a', 'b', 'e', '.mcp.json']\nallow_write = ['**']\nread_only = false",
	})
	s.expect(s.load(Options{}), map[string]string{
		"a": "deny", "b": "ask", "c": "deny", "d": "ask", "e": "allow", "z": "read",
		".mcp.json": "ask", ".vscode/settings.json": "allow",
	})
	s.expect(s.load(Options{ReadOnly: true}), map[string]string{"e": "read", "a": "deny"})
}

func TestAllowWrite(t *testing.T) {
	s := newSite(t, nil)
	s.expect(s.load(Options{AllowWrite: []string{"src/**", "a.txt", s.path("docs"), ".mcp.json", "!src/gen"}}), map[string]string{
		"src/a/b.go": "allow", "a.txt": "allow", "docs/x.md": "allow", "SRC/b.go": "read", "src/GEN/a": "read", "sub/a.txt": "read", ".mcp.json": "ask",
	})
	if p := s.load(Options{AllowWrite: []string{"["}}); p.Check(s.path("a"), true) == nil {
		t.Error("a malformed --allow-write allowed a write")
	}
	s.write(FileName, "[policy]\nallow_write = []")
	s.expect(s.load(Options{}), map[string]string{"a.txt": "read"})
}

func TestOtherNames(t *testing.T) {
	s := newSite(t, map[string]string{
		"conf/real.toml": "[policy]\ndeny = ['.env', 'secrets/**', '*.pem']\nask = ['db/**']\n[[gate]]\nrun = ['./check.sh']",
		"conf/env":       "x", "data/key": "x", "deep/k.pem": "x", "db/1.sql": "x", "dots/settings.json": "x", "plain": "x",
	})
	for name, target := range map[string]string{FileName: "conf/real.toml", ".env": "conf/env", "secrets": "data", ".claude": "dots", ".mcp.json": "unborn"} {
		s.must(os.Symlink(target, s.path(name)))
	}
	for name, target := range map[string]string{"h1": "deep/k.pem", "h2": "db/1.sql", "h3": "conf/real.toml", "h4": "plain", "h5": "data/key"} {
		s.must(os.Link(s.path(target), s.path(name)))
	}
	s.expect(s.load(Options{}), map[string]string{
		"conf/real.toml": "read", "conf/env": "deny", "data/key": "deny", "data/new": "deny", "dots/settings.json": "ask", "unborn": "ask",
		"h1": "deny", "h2": "ask", "h3": "read", "h4": "allow", "h5": "deny", "check.sh": "ask",
	})
}

func TestFurtherRoots(t *testing.T) {
	s := newSite(t, map[string]string{userFile: "[policy]\ndeny = ['.env', '~/keys']", "../other/darn.toml": "[policy]\ndeny = ['b']"})
	s.must(os.MkdirAll(s.home, 0o755))
	s.expect(s.load(Options{Roots: []string{s.path("../other"), s.home}}), map[string]string{
		"../other/.env": "deny", "../other/b": "deny", "b": "allow", "../home/keys/k": "deny", "../other/darn.toml": "read",
	})
}

func TestErrorsNameTheirLineAndAllowNothing(t *testing.T) {
	for _, c := range []struct {
		text string
		line int
		says string
	}{
		{"[policy]\n\ndeny = [\".env\"\nask = []", 4, ""},
		{"[policy]\ndeney = ['a']", 2, `unknown key "deney"`},
		{"\n[polcy]\ndeny = ['a']", 2, "unknown key"},
		{"deny = ['a']", 1, "unknown key"},
		{"[policy]\ndeny = '.env'", 2, ""},
		{"[policy]\n\ndeny = [1]", 3, ""},
		{"[policy]\n\ndeny = [true]", 3, ""},
		{"[policy]\n\ndeny = [{}]", 3, ""},
		{"[policy]\n\ndeny = [['a']]", 3, ""},
		{"[policy]\ndeny = ['a']\ndeny = []", 3, ""},
		{"[policy]\ndeny = ['a']\nDeny = []", 3, ""},
		{"[policy]\ndeny = [\n'a',\n'b[',\n]", 4, "unclosed"},
		{"[policy]\nask = ['../x']", 2, ".."},
		{"[policy]\nask = ['']", 2, "empty"},
		{"[[gate]]\nname = 'syntax'\n\n[[gate]]\nname = 'vet'", 4, "needs run"},
		{"[[gate]]\nrun = 'go vet'", 2, ""},
		{"\n[gate]\nrun = ['a']", 2, "[[gate]]"},
		{"[[gate]]\nrun = ['a']\ntimeout = 'soon'", 3, "not a timeout"},
		{"[[gate]]\nrun = ['a']\ntimeout = -1", 3, "not a timeout"},
		{"\n[[gate]]\nrun = ['sh', '-c', 'cat {files}']", 2, "whole argument"},
		{"\n\ngate = [{name = 'x'}]", 3, "needs run"},
		{"\n[[derived]]\nfile = '../x'\nrun = ['a']", 2, "inside the root"},
		{"\n[[server]]\nrun = ['a']", 2, "extensions"},
	} {
		s := newSite(t, map[string]string{FileName: c.text})
		for _, write := range []bool{false, true} {
			got := edit.Refusals(s.load(Options{}).Check(s.path("a.txt"), write))
			if len(got) != 1 || got[0].Code != edit.BadConfig || got[0].Path != FileName || got[0].Line != c.line || !strings.Contains(got[0].Message, c.says) {
				t.Errorf("%q: got %v, want line %d and %q", c.text, got, c.line, c.says)
			}
		}
	}
}

func TestUnreadableConfigurationAllowsNothing(t *testing.T) {
	s := newSite(t, nil)
	if s.load(Options{Config: s.path("missing.toml")}).Err == nil {
		t.Error("a missing --config passed")
	}
	s.must(os.Symlink("nowhere", s.path(FileName)))
	if s.load(Options{}).Err == nil {
		t.Error("a dangling darn.toml passed")
	}
}

func TestTrustIsForOneContentAtOnePlace(t *testing.T) {
	const text = "[[server]]\nname = 'gopls'\nrun = ['x']\ntimeout = 5\n"
	s := newSite(t, map[string]string{FileName: text, "../copy/darn.toml": text})
	servers := func(want int, p *Policy) {
		t.Helper()
		if len(p.Servers()) != want || len(p.UntrustedServers()) != 1-want {
			t.Errorf("%d trusted servers, want %d (%v)", len(p.Servers()), want, p.Err)
		}
	}
	servers(0, s.load(Options{}))
	servers(1, s.load(Options{Config: s.path(FileName)}))
	s.must(s.load(Options{}).Sources[0].Trust())
	servers(1, s.load(Options{}))
	servers(0, Load(Options{Roots: []string{s.path("../copy")}}))
	s.write(FileName, text+"#")
	servers(0, s.load(Options{}))
	s.write(FileName, text)
	s.must(Revoke(s.root))
	servers(0, s.load(Options{}))
}

func TestRedactor(t *testing.T) {
	s := newSite(t, map[string]string{FileName: "[policy]\ndeny = ['.env']", ".env": "A=1\nTOKEN=\"hunter2hunter2\"\n{\"a\":\"b\",\"key\":\"k3yk3yk3y\"}\n" + strings.Repeat("long", 900), "a.go": "package a"})
	redact := s.load(Options{}).Redactor()
	for _, c := range []struct{ file, message, want string }{
		{".env", "bad value 1", Withheld},
		{"a.go", "login hunter2hunter2 refused", Withheld},
		{"a.go", "see .env:1: A=1", Withheld},
		{"a.go", "A=1", Withheld},
		{"a.go", "k3yk3yk3y is no key", Withheld},
		{"a.go", "near " + strings.Repeat("long", 50), Withheld},
		{"a.go", "package a is wrong", "package a is wrong"},
	} {
		if got := redact(s.path(c.file), c.message); got != c.want {
			t.Errorf("%q: got %q", c.message, got)
		}
	}
}

func BenchmarkWriteWithoutConfiguration(b *testing.B) {
	root := b.TempDir()
	b.Setenv("XDG_CONFIG_HOME", b.TempDir())
	for b.Loop() {
		p, file := Load(Options{Roots: []string{root}}), filepath.Join(root, "a.go")
		if p.Check(file, true) != nil || p.Asks(file) != "" {
			b.Fatal("not allowed")
		}
	}
}
