package policy

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
)

// A Glob is a path pattern, read much as .gitignore reads one: without a slash
// it matches a name at any depth, a match on a folder covers all that is in it,
// and a leading "!" takes back what earlier patterns of its list matched.
type Glob struct {
	text     string
	pattern  string
	negated  bool
	anchored bool
	// absolute says that the pattern may also be meant from the top of the filesystem.
	absolute bool
}

// ParseGlob reads a pattern.
func ParseGlob(text string) (Glob, error) {
	g := Glob{text: text}
	pattern, negated := strings.CutPrefix(text, "!")
	if rest, ok := strings.CutPrefix(pattern, "~/"); ok {
		home, err := os.UserHomeDir()
		if err != nil {
			return g, fmt.Errorf("pattern %q: %w", text, err)
		}
		pattern = filepath.ToSlash(realPath(home)) + "/" + rest
	}
	switch {
	case pattern == "":
		return g, errors.New("a pattern is empty")
	case !doublestar.ValidatePattern(pattern):
		return g, fmt.Errorf("pattern %q has an unclosed bracket or brace, or ends in a backslash", text)
	case slices.Contains(strings.Split(pattern, "/"), ".."):
		return g, fmt.Errorf("pattern %q holds \"..\"; write an absolute path", text)
	}
	g.negated, g.absolute = negated, path.IsAbs(pattern) || filepath.IsAbs(pattern)
	g.anchored = g.absolute || strings.Contains(strings.TrimRight(pattern, "/"), "/")
	if g.pattern = strings.TrimPrefix(path.Clean(pattern), "/"); g.pattern == "." || g.pattern == "" {
		g.pattern = "**"
	}
	return g, nil
}

// String returns the pattern as it was written.
func (g Glob) String() string { return g.text }

// fold maps the spellings that some filesystem takes for one name to the same string.
func fold(name string) string { return strings.ToLower(strings.ToUpper(norm.NFC.String(name))) }

// A reach says how generously a pattern is read. Doubt always falls on the side of the stricter rule.
type reach bool

const (
	// wide is for patterns that restrict: any case, and a bare name at any depth.
	wide reach = true
	// narrow is for patterns that grant: this case only, and only from the root.
	narrow reach = false
)

// covers reports whether the pattern matches the file at abs, or a folder that it is in.
func (g Glob) covers(roots []string, abs string, r reach) bool {
	pattern, spell := g.pattern, func(s string) string { return s }
	if r == wide && !g.negated {
		pattern, spell = fold(pattern), fold
	}
	if !g.anchored && (r == wide || g.negated) {
		pattern = "**/" + pattern
	}
	match := func(name string) bool {
		return doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern+"/**", name)
	}
	abs = spell(filepath.ToSlash(abs))
	for _, root := range roots {
		if rel, ok := strings.CutPrefix(abs, strings.TrimSuffix(spell(filepath.ToSlash(root)), "/")+"/"); ok && match(rel) {
			return true
		}
	}
	return g.absolute && match(strings.TrimPrefix(abs, "/"))
}

// stem returns the leading folders of the pattern that hold no wildcard, or
// all of it if it holds none.
func (g Glob) stem() string {
	parts := strings.Split(g.pattern, "/")
	if i := slices.IndexFunc(parts, func(part string) bool { return strings.ContainsAny(part, `*?[{\`) }); i >= 0 {
		parts = parts[:i]
	}
	return filepath.Join(parts...)
}

// Globs is a list of patterns in which the last match decides.
type Globs []Glob

// match returns the pattern that puts abs on the list.
func (list Globs) match(roots []string, abs string, r reach) (Glob, bool) {
	for _, g := range slices.Backward(list) {
		if g.covers(roots, abs, r) {
			return g, !g.negated
		}
	}
	return Glob{}, false
}

// Strings returns the patterns as they were written.
func (list Globs) Strings() []string {
	var texts []string
	for _, g := range list {
		texts = append(texts, g.text)
	}
	return texts
}
