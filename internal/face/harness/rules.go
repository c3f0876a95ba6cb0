package harness

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A pathRule is a pattern from a harness's own settings that keeps files from its model.
// A hook runs outside those rules, so it reads them too, and generously: a doubt means silence.
type pathRule struct{ dir, pattern string }

// newPathRule reads a pattern as .gitignore does, from dir unless it starts at the home directory.
func newPathRule(dir, pattern string) pathRule {
	if rest, ok := strings.CutPrefix(pattern, "~/"); ok {
		dir, _ = os.UserHomeDir()
		pattern = "/" + rest
	}
	if pattern = strings.TrimSuffix(strings.TrimPrefix(pattern, "./"), "/"); pattern == "" || pattern == "." {
		pattern = "**"
	} else if !strings.Contains(pattern, "/") {
		pattern = "**/" + pattern
	}
	return pathRule{dir, strings.TrimPrefix(pattern, "/")}
}

// absoluteRule reads a pattern that starts at the top of the filesystem.
func absoluteRule(pattern string) pathRule {
	dir, rest := doublestar.SplitPattern(filepath.ToSlash(pattern))
	return newPathRule(filepath.FromSlash(dir), "/"+rest)
}

// covered reports whether a rule matches the file or a folder above it, by its name or where its links lead.
func covered(rules []pathRule, path string) bool {
	return slices.ContainsFunc(rules, func(r pathRule) bool {
		return r.matches(r.dir, path) || r.matches(realPath(r.dir), path) || r.matches(realPath(r.dir), realPath(path))
	})
}

func (r pathRule) matches(dir, path string) bool {
	rel, inside := below(dir, path)
	name, pattern := strings.ToLower(filepath.ToSlash(rel)), strings.ToLower(r.pattern)
	return inside && (doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern+"/**", name))
}

// systemDir returns where an administrator's settings for a harness are.
func systemDir(linux, macOS, windows string) string {
	switch runtime.GOOS {
	case "darwin":
		return macOS
	case "windows":
		return windows
	}
	return linux
}

// ancestors returns dir and the folders above it, up to root.
func ancestors(dir, root string) []string {
	dirs := []string{dir}
	for ; dir != root && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		dirs = append(dirs, filepath.Dir(dir))
	}
	return dirs
}
