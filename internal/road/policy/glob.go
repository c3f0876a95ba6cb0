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
	folded   string
	negated  bool
	anchored bool
	// absolute says that the pattern may also be meant from the top of the filesystem.
	absolute bool
}

// ParseGlob reads a pattern.
func ParseGlob(text string) (Glob, error) {
	g := Glob{text: text}
	pattern, negated := strings.CutPrefix(filepath.ToSlash(text), "!") // on Windows a backslash escapes nothing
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
	g.folded = fold(g.pattern)
	return g, nil
}

// anywhere returns a lower-case pattern that matches at any depth, even if it holds a slash.
func anywhere(pattern string) Glob { return Glob{text: pattern, pattern: pattern, folded: pattern} }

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

// A subject is a file's path in the spellings that patterns are matched against.
type subject struct {
	// absolute has no leading slash, and relative has the path from each root that holds it.
	absolute string
	relative []string
}

func newSubject(roots []string, abs string, spell func(string) string) subject {
	abs = spell(filepath.ToSlash(abs))
	s := subject{absolute: strings.TrimPrefix(abs, "/")}
	for _, root := range roots {
		if rel, ok := strings.CutPrefix(abs, strings.TrimSuffix(spell(filepath.ToSlash(root)), "/")+"/"); ok {
			s.relative = append(s.relative, rel)
		}
	}
	return s
}

// covers reports whether pattern, a spelling of g's, matches the file or a folder that it is in.
func (g Glob) covers(pattern string, s subject, anyDepth bool) bool {
	// Most patterns start with plain text, and most paths do not hold it.
	plain := pattern
	if i := strings.IndexAny(pattern, wildcards); i >= 0 {
		plain = strings.TrimSuffix(pattern[:i], "/")
	}
	if !strings.Contains(s.absolute, plain) {
		return false
	}
	if anyDepth && !g.anchored {
		pattern = "**/" + pattern
	}
	match := func(name string) bool {
		return doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern+"/**", name)
	}
	return slices.ContainsFunc(s.relative, match) || (g.absolute && match(s.absolute))
}

const wildcards = `*?[{\`

// stem returns the leading folders of the pattern that hold no wildcard, or
// all of it if it holds none.
func (g Glob) stem() string {
	parts := strings.Split(g.pattern, "/")
	if i := slices.IndexFunc(parts, func(part string) bool { return strings.ContainsAny(part, wildcards) }); i >= 0 {
		parts = parts[:i]
	}
	return filepath.Join(parts...)
}

// Globs is a list of patterns in which the last match decides.
type Globs []Glob

// match returns the pattern that puts abs on the list.
func (list Globs) match(roots []string, abs string, r reach) (Glob, bool) {
	if len(list) == 0 {
		return Glob{}, false
	}
	exact, folded := newSubject(roots, abs, func(s string) string { return s }), newSubject(roots, abs, fold)
	for _, g := range slices.Backward(list) {
		// To take back a restriction is to grant, and the reverse.
		pattern, s := g.pattern, exact
		if (r == wide) != g.negated {
			pattern, s = g.folded, folded
		}
		if g.covers(pattern, s, r == wide || g.negated) {
			return g, !g.negated
		}
	}
	return Glob{}, false
}

// passesThrough returns a pattern that spells out abs as one of its leading
// folders. A link put there, or taken away, decides which files the pattern covers.
func (list Globs) passesThrough(roots []string, abs string) (Glob, bool) {
	for _, rel := range newSubject(roots, abs, fold).relative {
		for _, g := range list {
			if !g.negated && (strings.HasPrefix(g.folded, rel+"/") || (!g.anchored && strings.HasPrefix(g.folded, path.Base(rel)+"/"))) {
				return g, true
			}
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
