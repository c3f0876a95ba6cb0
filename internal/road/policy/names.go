package policy

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// names returns abs and the other names of its file that a rule may cover: the
// symbolic links that rules spell out, and hard links inside the roots.
func (p *Policy) names(abs string, write bool) []string {
	names := []string{abs}
	links := p.readLinks
	if write {
		links = p.writeLinks
	} else if !slices.ContainsFunc(p.Sources, func(s *Source) bool { return len(s.Rules.Deny) > 0 }) {
		return names
	}
	if info, err := os.Stat(abs); err == nil && info.Mode().IsRegular() && hardLinked(abs, info) {
		for _, f := range p.ruledLinks() {
			if os.SameFile(info, f.info) {
				names = append(names, f.path)
			}
		}
	}
	for _, name := range names {
		for _, l := range links() {
			if rest, ok := under(l.target, name); ok {
				names = append(names, l.name+rest)
			}
		}
	}
	return names
}

// under returns what follows dir in path, if path is dir or inside it.
func under(dir, path string) (rest string, ok bool) {
	if len(path) < len(dir) || !strings.EqualFold(path[:len(dir)], dir) {
		return "", false
	}
	rest = path[len(dir):]
	return rest, rest == "" || os.IsPathSeparator(rest[0])
}

// A link is a path that a rule spells out and that leads somewhere else.
type link struct{ name, target string }

// patterns returns the source's patterns that restrict reading, or also those that bear on writing.
func (s *Source) patterns(write bool) Globs {
	list := slices.Clone(s.Rules.Deny)
	if write {
		list = slices.Concat(list, s.Rules.DenyWrite, s.Rules.Ask)
		for _, g := range s.Gates {
			list = append(list, g.Paths...)
		}
		for _, d := range s.Derived {
			list = append(list, d.Paths...)
		}
	}
	return list
}

func (p *Policy) findLinks(write bool) []link {
	var links []link
	add := func(name string) {
		if target := realPath(name); target != name {
			links = append(links, link{name, target})
		}
	}
	for _, s := range p.Sources {
		for _, g := range s.patterns(write) {
			for _, root := range s.roots {
				add(filepath.Join(root, g.stem()))
			}
			if g.absolute {
				add(filepath.Join(string(filepath.Separator), g.stem()))
			}
		}
	}
	if write {
		for _, name := range p.harnessFiles() {
			add(name)
		}
	}
	return links
}

// harnessFiles returns the paths of [DefaultAsk] at the top of each root, as far as their first folder exists.
func (p *Policy) harnessFiles() []string {
	var found []string
	for _, root := range p.opts.Roots {
		present := map[string]bool{}
		for _, g := range DefaultAsk() {
			first, _, _ := strings.Cut(g.pattern, "/")
			if _, known := present[first]; !known {
				_, err := os.Lstat(filepath.Join(root, first))
				present[first] = err == nil
			}
			if present[first] {
				matches, _ := fs.Glob(os.DirFS(root), g.pattern) // the patterns are well formed
				for _, name := range append(matches, g.stem()) {
					found = append(found, filepath.Join(root, name))
				}
			}
		}
	}
	return found
}

// A ruledFile is a file that some rule may cover.
type ruledFile struct {
	path string
	info fs.FileInfo
}

// findRuled walks the roots if there are rules to match. What cannot be listed is skipped.
func (p *Policy) findRuled() []ruledFile {
	var files []ruledFile
	add := func(path string) {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			files = append(files, ruledFile{path, info})
		}
	}
	for _, path := range p.harnessFiles() {
		add(path)
	}
	tops := p.ruledFolders()
	for i, top := range tops {
		if slices.ContainsFunc(tops[:i], func(done string) bool { _, ok := under(done, top); return ok }) {
			continue
		}
		_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err == nil && entry.IsDir() && entry.Name() == ".git":
				return fs.SkipDir
			case err == nil && !entry.IsDir():
				add(path)
			}
			return nil
		})
	}
	return files
}

// ruledFolders returns, sorted, the places under which a pattern can match.
func (p *Policy) ruledFolders() []string {
	var tops []string
	for _, s := range p.Sources {
		for _, g := range s.patterns(true) {
			for _, root := range s.roots {
				abs := filepath.Join(string(filepath.Separator), g.stem())
				if _, inside := under(root, abs); inside && g.absolute {
					tops = append(tops, abs)
				}
				if g.anchored {
					root = filepath.Join(root, g.stem())
				}
				tops = append(tops, realPath(root))
			}
		}
	}
	slices.Sort(tops)
	return tops
}

// An ownFile is a file or folder of darn's configuration. It need not exist.
type ownFile struct {
	path string
	info fs.FileInfo
}

func (p *Policy) findOwn() []ownFile {
	paths := []string{configDir(), trustDir(), p.opts.Config, p.opts.AuditLog}
	for _, s := range p.Sources {
		if !s.borrowed {
			paths = append(paths, s.Path)
		}
	}
	var own []ownFile
	for _, path := range paths {
		if path != "" {
			info, _ := os.Stat(path) // nil if there is none yet
			own = append(own, ownFile{path, info}, ownFile{path: realPath(path)})
		}
	}
	return own
}

// isOwn reports whether the file is configuration: of this root, of a root that
// darn may be given later, or of the user.
func (p *Policy) isOwn(abs string, names []string) bool {
	// Windows drops trailing dots and spaces from a name.
	if slices.ContainsFunc(names, func(name string) bool { return fold(strings.TrimRight(filepath.Base(name), ". ")) == FileName }) {
		return true
	}
	info, _ := os.Stat(abs) // nil if there is none yet
	return slices.ContainsFunc(p.own(), func(f ownFile) bool {
		_, inside := under(f.path, abs)
		_, above := under(abs, f.path) // a link there would bring another file in
		return inside || above || os.SameFile(info, f.info)
	})
}

// realPath resolves the symbolic links in as much of path as exists, also a
// link whose target does not exist yet.
func realPath(path string) string {
	const maxLinks = 40 // as in Linux; more is a loop
	rest := ""
	for links := 0; links < maxLinks; {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			path = resolved
			break
		}
		dir := filepath.Dir(path)
		if target, err := os.Readlink(path); err == nil {
			if links++; !filepath.IsAbs(target) {
				target = filepath.Join(dir, target)
			}
			path = target
		} else if dir == path {
			break
		} else {
			path, rest = dir, filepath.Join(filepath.Base(path), rest)
		}
	}
	return filepath.Join(path, rest)
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
