package harness

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/face/settings"
	"github.com/darn/darn/workspace"
)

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
