package policy

import (
	"os"
	"path/filepath"

	"github.com/darn/darn/internal/road/repo"
)

// Root returns the root for work that starts in the absolute folder dir: the git
// work tree, else the nearest folder with a darn.toml below the home folder, else dir.
// Every face asks here, so that all keep one state.
func Root(dir string) string {
	top, inGit := repo.Root(dir)
	if inGit || HasState(dir) {
		return top
	}
	home, _ := os.UserHomeDir()
	for at := dir; at != home && at != filepath.Dir(at); at = filepath.Dir(at) {
		if exists(filepath.Join(at, FileName)) {
			return at
		}
	}
	return dir
}

// HasState reports whether dir has been a root.
func HasState(dir string) bool { return exists(filepath.Join(dir, ".darn", "darn.db")) }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// addEnclosing adds the files of the folders above root: where darn is started must not lift a rule.
func (p *Policy) addEnclosing(root string) {
	for dir := root; dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		s := &Source{Path: filepath.Join(dir, FileName), Repository: true, roots: []string{dir}}
		p.addFile(s, false)
		s.Servers = nil // they restrict nothing
		// A linked work tree inside its main checkout has its own copy of the file, whose paths start at the right place.
		if s.Text != "" && exists(filepath.Join(root, FileName)) && repo.Linked(root, dir) {
			s.Rules.AllowWrite, s.Gates, s.Derived = nil, nil, nil
		}
	}
}
