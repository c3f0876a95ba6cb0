package repo

import (
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/config"
	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

// Ignored reports whether the ignore rules exclude the file at path, or a folder
// above it. Both paths are absolute. The rules are those of the work tree that
// encloses root; without one, the .gitignore files from root down still count.
func Ignored(root, path string) bool {
	_, ignored := descend(root, path, false)
	return ignored
}

// Files yields the absolute path of each regular file under root that is not
// ignored, those near the folder start first. It follows no symbolic link, and
// stops after looking at maxEntries directory entries.
func Files(root, start string, maxEntries int) iter.Seq[string] {
	return func(yield func(string) bool) {
		if _, inside := components(root, start); !inside {
			start = root
		}
		w := walk{yield: yield, budget: maxEntries}
		for dir := start; ; w.walked, dir = dir, filepath.Dir(dir) {
			if f, ignored := descend(root, dir, true); !ignored && !w.under(f) {
				return
			}
			if dir == root || dir == filepath.Dir(dir) {
				return
			}
		}
	}
}

// A walk goes through ever larger subtrees, leaving out the one it has walked.
type walk struct {
	yield  func(string) bool
	budget int
	walked string
}

// under goes breadth first, and reports whether the walk is to go on.
func (w *walk) under(top folder) bool {
	for queue := []folder{top}; len(queue) > 0; queue = queue[1:] {
		f := queue[0].withOwnRules()
		entries, _ := os.ReadDir(f.path)
		for _, entry := range entries {
			if w.budget--; w.budget < 0 {
				return false
			}
			child, ignored := f.child(entry.Name(), entry.IsDir())
			switch {
			case ignored || child.path == w.walked:
			case entry.IsDir():
				queue = append(queue, child)
			case entry.Type().IsRegular() && !w.yield(child.path):
				return false
			}
		}
	}
	return true
}

// A folder is a place in the work tree, with the rules that hold above it.
type folder struct {
	path  string
	parts []string
	rules []gitignore.Pattern
}

func descend(root, path string, isDir bool) (f folder, ignored bool) {
	top, _ := Root(root)
	parts, inside := components(top, path)
	if !inside {
		top, _ = Root(filepath.Dir(path))
		parts, _ = components(top, path)
	}
	f = folder{path: top, rules: outerRules(top)}
	for i, name := range parts {
		if f, ignored = f.withOwnRules().child(name, isDir || i < len(parts)-1); ignored {
			break
		}
	}
	return f, ignored
}

func components(dir, path string) (parts []string, inside bool) {
	rel, err := filepath.Rel(dir, path)
	if err != nil || !filepath.IsLocal(rel) {
		return nil, false
	}
	if rel == "." {
		return nil, true
	}
	return strings.Split(rel, string(filepath.Separator)), true
}

func (f folder) withOwnRules() folder {
	f.rules = append(slices.Clip(f.rules), readRules(filepath.Join(f.path, ".gitignore"), f.parts)...)
	return f
}

func (f folder) child(name string, isDir bool) (child folder, ignored bool) {
	child = folder{filepath.Join(f.path, name), append(slices.Clip(f.parts), name), f.rules}
	return child, name == ".git" || name == ".darn" || gitignore.NewMatcher(f.rules).Match(child.parts, isDir)
}

func readRules(path string, domain []string) (rules []gitignore.Pattern) {
	for line := range strings.Lines(readSmall(path)) {
		if line = strings.TrimRight(line, "\r\n"); strings.TrimSpace(line) != "" && line[0] != '#' {
			rules = append(rules, gitignore.ParsePattern(line, domain))
		}
	}
	return rules
}

// outerRules returns the user's rules and then the repository's, which outrank them.
func outerRules(top string) []gitignore.Pattern {
	common := commonDir(top)
	if common == "" {
		return nil
	}
	return append(readRules(excludesFile(common), nil), readRules(filepath.Join(common, "info", "exclude"), nil)...)
}

// excludesFile returns core.excludesFile, or git's default for it.
func excludesFile(common string) string {
	home, _ := os.UserHomeDir()
	xdg := os.Getenv("XDG_CONFIG_HOME")
	if xdg == "" {
		xdg = filepath.Join(home, ".config")
	}
	for _, path := range []string{filepath.Join(common, "config"), filepath.Join(home, ".gitconfig"), filepath.Join(xdg, "git", "config")} {
		settings := config.New()
		if config.NewDecoder(strings.NewReader(readSmall(path))).Decode(settings) != nil {
			continue
		}
		file := settings.Section("core").Option("excludesfile")
		if rest, ok := strings.CutPrefix(file, "~/"); ok {
			return filepath.Join(home, rest)
		} else if file != "" {
			return file
		}
	}
	return filepath.Join(xdg, "git", "ignore")
}
