package harness

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/face/settings"
	"github.com/darn/darn/workspace"
)

func claude() Harness {
	return Harness{
		Name: "claude", Title: "Claude Code", client: "claude-code", wire: wireClaude, rules: claudeRules,
		hook: &protocol{answerClaude, sampleClaude},
	}
}

func claudeHome() string { return inHome("CLAUDE_CONFIG_DIR", ".claude", "") }

func claudeHooks(file, program string) []hookEntry {
	argv := []string{program, "hook", "claude"}
	return []hookEntry{{file, claudeBatchEvent, "", argv}, {file, claudeDoneEvent, "^(Read|Edit|Write)$", argv}}
}

func wireClaude(s Site, o Options) wiring {
	dir := s.pick(o, claudeHome(), ".claude")
	file := filepath.Join(dir, "settings.json")
	w := wiring{
		server: server{
			file:  s.pick(o, inHome("CLAUDE_CONFIG_DIR", "", ".claude.json"), ".mcp.json"),
			table: "mcpServers", kind: "stdio", argv: s.serverArgv(o, "--harness", "claude"), alwaysLoad: o.ReplaceBuiltin,
		},
		hooks: claudeHooks(file, s.Program),
		hider: hider{file, settings.Path{"permissions", "deny"}, "Edit"},
		todo:  []string{"Restart Claude Code."},
		obstacle: func() *Finding {
			for _, file := range []string{filepath.Join(s.Root, ".claude", "settings.local.json"), filepath.Join(s.Root, ".claude", "settings.json"), filepath.Join(claudeHome(), "settings.json")} {
				var off bool
				if !readSetting(file, &off, "disableAllHooks") {
					continue
				} else if off {
					return &Finding{Level: Problem, Detail: "disableAllHooks is set in " + file, Remedy: "Remove that setting."}
				}
				break
			}
			return nil
		},
	}
	// Claude Code loads a plugin from its skills folder with no marketplace.
	plugin := claudeModule(s.Program, nil)
	for _, name := range slices.Sorted(maps.Keys(plugin)) {
		w.own = append(w.own, ownFile{dir: dir, name: "skills/darn/" + name, text: plugin[name]})
	}
	if !o.User {
		w.todo = []string{"Start Claude Code here, or restart it. Trust the folder, which loads darn's plugin, and the darn MCP server when it asks."}
	}
	w.todo = append(w.todo, "Approve darn's MCP tools when the model first calls them: none is pre-approved. The hooks need no approval.")
	return w
}

// claudeModule returns the files of the plugin that corrects an Edit, with these command hooks beside it.
func claudeModule(program string, entries []hookEntry) map[string]string {
	hooks := object{"description": mark + ".", "modules": []string{"./register.js"}}
	if events := (object{}); entries != nil {
		for _, h := range entries {
			events[h.event] = []hookGroup{h.group()}
		}
		hooks["hooks"] = events
	}
	return map[string]string{
		".claude-plugin/plugin.json": jsonText(object{
			"name": "darn", "description": "Corrects a drifted Edit before it runs. " + mark + ".", "license": "MIT", "author": object{"name": "darn"},
		}) + "\n",
		"hooks/hooks.json":  jsonText(hooks) + "\n",
		"hooks/register.js": shimText(program, "claude", "", "claude.js"),
	}
}

// ClaudePlugin returns, by path, the files of a Claude Code plugin that does all that `darn install claude` does.
func ClaudePlugin(program string) map[string][]byte {
	files := map[string][]byte{".mcp.json": []byte(jsonText(object{"mcpServers": object{
		serverName: object{"command": program, "args": []string{"mcp", "--harness", "claude"}},
	}}) + "\n")}
	for name, text := range claudeModule(program, claudeHooks("", program)) {
		files[name] = []byte(text)
	}
	return files
}

func claudeRules(b *rulebook) {
	managed := systemDir("/etc/claude-code", "/Library/Application Support/ClaudeCode", `C:\Program Files\ClaudeCode`)
	files := filesIn(managed, "managed-settings.d/*.json")
	files = append(files, filepath.Join(managed, "managed-settings.json"), filepath.Join(claudeHome(), "settings.json"))
	for _, dir := range b.dirs {
		files = append(files, filepath.Join(dir, ".claude", "settings.json"), filepath.Join(dir, ".claude", "settings.local.json"))
	}
	var denied, allowed []string
	for _, file := range files {
		doc := b.settings(file)
		var rules struct{ Deny, Ask, Allow []string }
		var guards []hookGroup
		doc.Get(settings.Path{"permissions"}, &rules)
		doc.Get(settings.Path{"hooks", "PreToolUse"}, &guards)
		dirs := append(slices.Clip(b.dirs), filepath.Dir(file))
		b.add(workspace.Rules{
			Name: file,
			// darn cannot ask before a read.
			Deny:      slices.Concat(claudeGlobs(rules.Deny, dirs, "Read"), claudeGlobs(rules.Ask, dirs, "Read")),
			DenyWrite: claudeGlobs(rules.Deny, dirs, "Edit", "Write"),
			Ask:       claudeGlobs(rules.Ask, dirs, "Edit", "Write"),
		})
		denied, allowed = append(denied, rules.Deny...), append(allowed, rules.Allow...)
		for _, g := range guards {
			if matcher, err := regexp.Compile(g.Matcher); err == nil && slices.ContainsFunc([]string{"Read", "Edit", "Write"}, matcher.MatchString) && !matcher.MatchString("mcp__darn__edit") {
				b.cannot("The PreToolUse hook for %q in %s does not see darn's MCP tools. Add mcp__darn__.* to its matcher, or repeat its rule in darn.toml.", g.Matcher, file)
			}
		}
	}
	// A bare name hides a tool. That closes every path, unless the owner has put darn's tools in its place.
	switch {
	case b.server && slices.ContainsFunc(allowed, func(rule string) bool { return strings.HasPrefix(rule, "mcp__darn") }):
	case slices.Contains(denied, "Read"):
		b.add(workspace.Rules{Name: "Claude Code's settings, which deny Read and do not allow mcp__darn,", Deny: []string{"**"}})
	case slices.Contains(denied, "Edit") && slices.Contains(denied, "Write"):
		b.add(workspace.Rules{Name: "Claude Code's settings, which deny Edit and Write and do not allow mcp__darn,", DenyWrite: []string{"**"}})
	}
}

// claudeGlobs returns the paths of the rules `TOOL(PATTERN)`. A relative pattern counts from each of dirs, at any depth.
func claudeGlobs(list, dirs []string, tools ...string) (globs []string) {
	for _, rule := range list {
		tool, pattern, _ := strings.Cut(strings.TrimSuffix(rule, ")"), "(")
		switch {
		case pattern == "" || !slices.Contains(tools, tool):
		case strings.HasPrefix(pattern, "//"):
			globs = append(globs, absoluteGlob(pattern[1:]))
		default:
			if !strings.HasPrefix(pattern, "/") && !strings.HasPrefix(pattern, "~/") && !strings.HasPrefix(pattern, "../") {
				pattern = "**/" + strings.TrimPrefix(pattern, "./")
			}
			for _, dir := range dirs {
				globs = append(globs, globIn(dir, pattern))
			}
		}
	}
	return slices.Compact(globs)
}
