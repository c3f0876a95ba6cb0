package policy

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn/darn/internal/road/repo"
)

// findReserved returns the hard-linked files among git's own and darn's own, in and around the roots.
func (p *Policy) findReserved() (files []ruledFile) {
	var tops []string
	for _, root := range p.opts.Roots {
		tops = append(tops, root)
		for dir, below := root, ""; dir != below; dir, below = filepath.Dir(dir), dir {
			tops = append(append(tops, repo.Folders(dir)...), filepath.Join(dir, ".darn"))
		}
	}
	for _, top := range tops {
		isRoot := slices.Contains(p.opts.Roots, top)
		_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
			own := !isRoot || slices.ContainsFunc(strings.Split(path[len(top):], string(filepath.Separator)), func(name string) bool {
				return name == ".git" || name == ".darn" || name == FileName
			})
			switch {
			case err != nil || !own:
			case entry.IsDir() && entry.Name() == "objects":
				return fs.SkipDir // many, and read-only
			case entry.Type().IsRegular():
				if info, err := entry.Info(); err == nil && hardLinked(path, info) {
					files = append(files, ruledFile{path, info})
				}
			}
			return nil //nolint:nilerr // what cannot be listed is skipped
		})
	}
	return files
}

// reservedName returns the file of git's or darn's own that abs is a hard link to, or "".
func (p *Policy) reservedName(abs string) string {
	if info, err := os.Stat(abs); err == nil && info.Mode().IsRegular() && hardLinked(abs, info) {
		for _, f := range p.reserved() {
			if os.SameFile(info, f.info) {
				return f.path
			}
		}
	}
	return ""
}
