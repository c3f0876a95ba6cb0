package harness

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn/darn/internal/face/settings"
)

const (
	codexEvent = "PreToolUse"
	codexTool  = "apply_patch"
)

func codexUserFile(name string) string { return inHome("CODEX_HOME", ".codex", name) }

func wireCodex(s Site, o Options) wiring {
	w := wiring{
		server: server{file: s.pick(o, codexUserFile("config.toml"), ".codex/config.toml"), table: "mcp_servers", argv: s.serverArgv(o)},
		hooks: []hookEntry{{
			file: s.pick(o, codexUserFile("hooks.json"), ".codex/hooks.json"), event: codexEvent, matcher: codexTool,
			argv: []string{s.Program, "hook", "codex"},
		}},
	}
	if !o.User {
		w.todo = []string{"Start Codex here and trust the project: it ignores .codex/ until then."}
	}
	w.todo = append(w.todo, "In Codex, open /hooks and trust darn's hook. Codex skips a new or changed hook without a word.")
	w.obstacle = func() *Finding {
		var trusted object
		readSetting(codexUserFile("config.toml"), &trusted, "hooks", "state")
		for key := range trusted {
			if strings.Contains(key, w.hooks[0].file) {
				return nil
			}
		}
		return &Finding{Level: Note, Detail: "Codex has no record that you trust the hook", Remedy: strings.Join(w.todo, " ")}
	}
	return w
}

// loadCodexRules returns the paths that any permission profile denies: the payload does not say which is in use.
func loadCodexRules(cwd, root string) (rules []pathRule, err error) {
	system := systemDir("/etc/codex", "/etc/codex", `C:\ProgramData\OpenAI\Codex`)
	files, _ := filepath.Glob(codexUserFile("*.config.toml"))
	files = append(files, codexUserFile("config.toml"))
	for _, name := range []string{"config.toml", "managed_config.toml", "requirements.toml"} {
		files = append(files, filepath.Join(system, name))
	}
	dirs := ancestors(cwd, root)
	for _, dir := range dirs {
		files = append(files, filepath.Join(dir, ".codex", "config.toml"))
	}
	for _, file := range files {
		doc, err := readSettings(file)
		if err != nil {
			return nil, err
		}
		var permissions any
		doc.Get(settings.Path{"permissions"}, &permissions)
		for _, pattern := range codexDenied("", permissions) {
			if filepath.IsAbs(pattern) {
				rules = append(rules, absoluteRule(pattern))
				continue
			}
			for _, dir := range dirs {
				rules = append(rules, newPathRule(dir, pattern))
			}
		}
	}
	return rules, nil
}

// codexDenied returns the patterns under v that are set to "deny" or "none", or listed as deny_read.
// A table under a path holds paths inside it; any other name starts afresh at the workspace.
func codexDenied(name string, v any) (patterns []string) {
	switch v := v.(type) {
	case string:
		// A name such as ":root" is a default that the workspace's own entry overrides.
		if (v == "deny" || v == "none") && !strings.HasPrefix(name, ":") {
			return []string{name}
		}
	case []any:
		for _, listed := range v {
			if pattern, ok := listed.(string); ok && name == "deny_read" {
				patterns = append(patterns, pattern)
			}
		}
	case map[string]any:
		for key, inner := range v {
			if filepath.IsAbs(name) || strings.HasPrefix(name, "~/") {
				key = name + "/" + key
			}
			if key != "network" {
				patterns = slices.Concat(patterns, codexDenied(key, inner))
			}
		}
	}
	return patterns
}
