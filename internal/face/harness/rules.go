package harness

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/darn/darn/workspace"
)

// A scope says whose rules are wanted. A harness's rules bind neither its hooks nor its servers,
// so darn reads them too, and generously: a doubt closes a path.
type scope struct {
	// root is darn's, and dirs are the folders that the harness may count from.
	root string
	dirs []string
	// server says that the rules are for the MCP server. Otherwise input is a hook's call.
	server bool
	// turn says that they are for a checkpoint, which also covers what only the shell may write.
	turn  bool
	input object
}

// A rulebook collects what a harness's settings say about files.
type rulebook struct {
	scope
	rules []workspace.Rules
	// unheeded describes each rule that darn's server cannot follow.
	unheeded []string
	err      error
}

func (h Harness) rulebook(s scope) *rulebook {
	dirs := []string{s.root}
	for _, dir := range s.dirs {
		dirs = append(dirs, realPath(dir))
	}
	slices.Sort(dirs)
	s.dirs = slices.Compact(dirs)
	b := &rulebook{scope: s}
	if h.rules != nil {
		h.rules(b)
	}
	return b
}

func (h Harness) load(s scope) ([]workspace.Rules, error) {
	b := h.rulebook(s)
	return b.rules, b.err
}

// ServerRules returns the option by which a server obeys the harness with this name, and the one that its client
// says it is. start is the folder where the server was started.
func ServerRules(name, start string, client func() string) workspace.Option {
	return workspace.WithRules(func(root string) (rules []workspace.Rules, err error) {
		for _, h := range All() {
			if h.Name == name || h.client != "" && h.client == client() {
				more, failed := h.load(scope{root: root, dirs: []string{start}, server: true})
				rules, err = append(rules, more...), errors.Join(err, failed)
			}
		}
		return rules, err
	})
}

// unheededRules names what the harness's settings close and darn's server does not.
func (h Harness) unheededRules(s Site) []string {
	b := h.rulebook(scope{root: realPath(s.Root), server: true})
	if b.err != nil {
		return append(b.unheeded, fmt.Sprintf("darn reads and writes nothing for %s until this is corrected: %v.", h.Title, b.err))
	}
	return b.unheeded
}

// settings returns the document in file, which is empty if there is none or it has an error.
func (b *rulebook) settings(file string) document {
	doc, err := readSettings(file)
	if err != nil {
		b.err = errors.Join(b.err, fmt.Errorf("%s: %w", file, err))
		doc, _ = parseSettings(file, "") // no text has no error
	}
	return doc
}

func (b *rulebook) add(r workspace.Rules) {
	if !b.server && !b.turn && r.DenyWrite != nil { // of a file that cannot be edited a hook has nothing to say
		b.rules = append(b.rules, workspace.Rules{Name: r.Name, Deny: r.DenyWrite})
	}
	if len(r.Deny)+len(r.DenyWrite)+len(r.Ask) > 0 || r.Hides != nil {
		b.rules = append(b.rules, r)
	}
}

func (b *rulebook) cannot(format string, args ...any) {
	b.unheeded = append(b.unheeded, fmt.Sprintf(format, args...))
}

// everyDir returns the harness's folders and those above them, up to darn's root, the outermost first.
func (b *rulebook) everyDir() (dirs []string) {
	for _, dir := range b.dirs {
		for dirs = append(dirs, dir); dir != b.root && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if _, inside := below(b.root, dir); inside {
				dirs = append(dirs, filepath.Dir(dir))
			}
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// addIgnoreFile denies what a file in the format of .gitignore lists, counting from dir.
func (b *rulebook) addIgnoreFile(dir, file string) {
	data, _ := readRegular(file)
	r := workspace.Rules{Name: file}
	for line := range strings.Lines(strings.TrimPrefix(string(data), "\ufeff")) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		if pattern, negated := strings.CutPrefix(line, "!"); negated {
			r.Deny = append(r.Deny, "!"+globIn(dir, pattern))
		} else {
			r.Deny = append(r.Deny, globIn(dir, pattern))
		}
	}
	b.add(r)
}

// globIn spells a pattern for darn's policy. It is read as .gitignore reads one in dir, or from the home folder after "~/".
func globIn(dir, pattern string) string {
	if rest, ok := strings.CutPrefix(pattern, "~/"); ok {
		dir, _ = os.UserHomeDir()
		pattern = "/" + rest
	}
	if pattern = strings.TrimSuffix(strings.TrimPrefix(pattern, "./"), "/"); !doublestar.ValidatePattern(pattern) {
		pattern = strings.NewReplacer("[*]", "*", "[?]", "?").Replace(literalGlob(pattern))
	}
	if pattern = cmp.Or(pattern, "."); pattern != "." && !strings.Contains(pattern, "/") {
		pattern = "**/" + pattern
	}
	return path.Join(literalGlob(filepath.ToSlash(realPath(dir))), pattern)
}

// absoluteGlob is globIn for a pattern that starts at the top of the filesystem.
func absoluteGlob(pattern string) string {
	dir, rest := doublestar.SplitPattern(filepath.ToSlash(pattern))
	return globIn(filepath.FromSlash(dir), "/"+rest)
}

// literalGlob escapes by brackets, since on Windows a backslash in a pattern separates folders.
func literalGlob(text string) string {
	return strings.NewReplacer(`\`, `\\`, "*", "[*]", "?", "[?]", "[", "[[]", "{", "[{]", "}", "[}]").Replace(text)
}

// filesIn returns the files in dir that match a pattern.
func filesIn(dir, pattern string) []string {
	names, _ := doublestar.Glob(os.DirFS(dir), pattern) // the callers' patterns are well formed
	for i, name := range names {
		names[i] = filepath.Join(dir, name)
	}
	return names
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
