package harness

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/face/settings"
)

const claudeEvent = "PostToolBatch"

func claudeUserSettings() string { return inHome("CLAUDE_CONFIG_DIR", ".claude", "settings.json") }

func wireClaude(s Site, o Options) wiring {
	file := s.pick(o, claudeUserSettings(), ".claude/settings.json")
	hook := hookEntry{file: file, event: claudeEvent, argv: []string{s.Program, "hook", "claude"}}
	if o.Apply {
		hook.argv = append(hook.argv, "--apply")
	}
	w := wiring{
		server: server{
			file:  s.pick(o, inHome("CLAUDE_CONFIG_DIR", "", ".claude.json"), ".mcp.json"),
			table: "mcpServers", kind: "stdio", argv: s.serverArgv(o), alwaysLoad: o.ReplaceBuiltin,
		},
		hooks: []hookEntry{hook},
		hider: hider{file, settings.Path{"permissions", "deny"}, "Edit"},
		todo:  []string{"Restart Claude Code."},
		obstacle: func() *Finding {
			for _, file := range []string{filepath.Join(s.Root, ".claude", "settings.local.json"), filepath.Join(s.Root, ".claude", "settings.json"), claudeUserSettings()} {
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
	if !o.User {
		w.todo = []string{"Start Claude Code here, or restart it. Trust the folder and the darn MCP server when it asks."}
	}
	w.todo = append(w.todo, "Approve darn's MCP tools when the model first calls them: none is pre-approved. The hook needs no approval.")
	return w
}

// claudeRules is what Claude Code's settings say about files.
type claudeRules struct {
	// unseen files are denied, or read only after a question; asked files are edited only after one.
	unseen, asked []pathRule
	// guarded says that a hook of the user's checks each Edit before it is made.
	guarded bool
}

func loadClaudeRules(project, cwd string) (rules claudeRules, err error) {
	managed := systemDir("/etc/claude-code", "/Library/Application Support/ClaudeCode", `C:\Program Files\ClaudeCode`)
	dropIns, _ := filepath.Glob(filepath.Join(managed, "managed-settings.d", "*.json"))
	for _, file := range append(dropIns,
		filepath.Join(managed, "managed-settings.json"), claudeUserSettings(),
		filepath.Join(project, ".claude", "settings.json"), filepath.Join(project, ".claude", "settings.local.json"),
	) {
		doc, err := readSettings(file)
		if err != nil {
			return rules, err
		}
		var deny, ask []string
		var guards []hookGroup
		doc.Get(settings.Path{"permissions", "deny"}, &deny)
		doc.Get(settings.Path{"permissions", "ask"}, &ask)
		doc.Get(settings.Path{"hooks", "PreToolUse"}, &guards)
		dirs := []string{project, cwd, filepath.Dir(file)}
		rules.unseen = slices.Concat(rules.unseen, claudePaths(deny, "Read", dirs), claudePaths(deny, "Edit", dirs), claudePaths(ask, "Read", dirs))
		rules.asked = append(rules.asked, claudePaths(ask, "Edit", dirs)...)
		rules.guarded = rules.guarded || slices.ContainsFunc(guards, func(g hookGroup) bool {
			matches, err := regexp.MatchString(g.Matcher, "Edit")
			return matches || err != nil
		})
	}
	return rules, nil
}

// claudePaths returns the paths of the rules `TOOL` and `TOOL(PATTERN)`. A relative pattern counts from each of dirs.
func claudePaths(list []string, tool string, dirs []string) (rules []pathRule) {
	for _, rule := range list {
		name, pattern, _ := strings.Cut(strings.TrimSuffix(rule, ")"), "(")
		if name != tool {
			continue
		}
		if strings.HasPrefix(pattern, "//") {
			rules = append(rules, absoluteRule(pattern[1:]))
			continue
		}
		for _, dir := range dirs {
			rules = append(rules, newPathRule(dir, pattern))
		}
	}
	return rules
}

// acceptsUnasked reports whether Claude Code would have made an edit of the file with no question and no check.
func (r claudeRules) acceptsUnasked(mode, project, path string) bool {
	if mode != "acceptEdits" && mode != "bypassPermissions" || r.guarded || covered(r.asked, path) {
		return false
	}
	// Claude Code asks before it edits settings, whatever the mode. Its list is its own, so every hidden name counts.
	rel, inside := below(realPath(project), realPath(path))
	named, _ := below(project, path)
	hidden := func(name string) bool { return name != ".." && strings.HasPrefix(name, ".") }
	return inside && !slices.ContainsFunc(strings.Split(rel+string(os.PathSeparator)+named, string(os.PathSeparator)), hidden)
}
