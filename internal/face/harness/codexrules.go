package harness

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn/darn/internal/face/settings"
	"github.com/darn/darn/workspace"
)

// codexRules denies what any permission profile denies, since Codex does not say which is in use.
// What the default profile only reads is written with approval, as Codex does it.
func codexRules(b *rulebook) {
	system := systemDir("/etc/codex", "/etc/codex", `C:\ProgramData\OpenAI\Codex`)
	files := filesIn(codexUserFile(""), "*.config.toml")
	files = append(files, filepath.Join(system, "config.toml"), codexUserFile("config.toml"))
	dirs := b.everyDir()
	for _, dir := range dirs {
		files = append(files, filepath.Join(dir, ".codex", "config.toml"))
	}
	files = append(files, filepath.Join(system, "managed_config.toml"), filepath.Join(system, "requirements.toml"))
	docs, profile := make([]document, len(files)), ""
	for i, file := range files {
		docs[i] = b.settings(file)
		docs[i].Get(settings.Path{"default_permissions"}, &profile)
	}
	globs := func(sign, pattern string) (globs []string) {
		if filepath.IsAbs(pattern) {
			return []string{sign + absoluteGlob(pattern)}
		}
		for _, dir := range dirs {
			globs = append(globs, sign+globIn(dir, pattern))
		}
		return globs
	}
	for i, doc := range docs {
		r := workspace.Rules{Name: files[i]}
		var all, chosen any
		doc.Get(settings.Path{"permissions"}, &all)
		doc.Get(settings.Path{"permissions", profile, "filesystem"}, &chosen)
		for _, e := range codexEntries("", all) {
			if e.access == "deny" || e.access == "none" {
				r.Deny = append(r.Deny, globs("", e.pattern)...)
			}
		}
		for _, e := range codexEntries("", chosen) {
			// Codex grants the workspace by another name than its path, so a folder outside it says nothing.
			if _, inside := below(b.root, realPath(e.pattern)); strings.HasPrefix(e.pattern, "~") || filepath.IsAbs(e.pattern) && !inside {
				continue
			}
			if e.access == "read" {
				r.Ask = append(r.Ask, globs("", e.pattern)...)
			} else if e.access == "write" && r.Ask != nil {
				r.Ask = append(r.Ask, globs("!", e.pattern)...)
			}
		}
		b.add(r)
	}
}

type codexEntry struct{ pattern, access string }

// codexEntries returns the paths under v with their access, a folder before what is in it.
// A table under a path holds paths inside it; any other name starts afresh at the workspace.
func codexEntries(name string, v any) (entries []codexEntry) {
	switch v := v.(type) {
	case string:
		// A name such as ":root" is a default that the workspace's own entry overrides.
		if !strings.HasPrefix(name, ":") {
			return []codexEntry{{name, v}}
		}
	case []any:
		for _, listed := range v {
			if pattern, ok := listed.(string); ok && name == "deny_read" {
				entries = append(entries, codexEntry{pattern, "deny"})
			}
		}
	case object:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if inner := v[key]; filepath.IsAbs(name) || strings.HasPrefix(name, "~/") {
				entries = append(entries, codexEntries(name+"/"+key, inner)...)
			} else if key != "network" {
				entries = append(entries, codexEntries(key, inner)...)
			}
		}
	}
	return entries
}
