package eval

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A folder is where one case is tried. The root lies two levels down, so that
// a write that climbs out of it is seen.
type folder string

const (
	rootName  = "tree/root"
	stateName = "state"
)

func (f folder) root() string  { return filepath.Join(string(f), filepath.FromSlash(rootName)) }
func (f folder) state() string { return filepath.Join(string(f), stateName) }

// layOut creates the root with these files in it.
func (f folder) layOut(files map[string]string) (err error) {
	if err := os.MkdirAll(f.root(), 0o700); err != nil {
		return err
	}
	root, err := os.OpenRoot(f.root())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, root.Close()) }()
	for name, content := range files {
		if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
			return err
		}
		if err := root.WriteFile(name, []byte(content), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// inspect records in a what is on disk: a case is judged by that, not by what the editor said.
func (f folder) inspect(a *attempt) error {
	a.after = map[string]string{}
	tree := os.DirFS(string(f))
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		inRoot, inside := strings.CutPrefix(name, rootName+"/")
		switch {
		case entry.IsDir() && (name == stateName || inRoot == ".darn"):
			return fs.SkipDir
		case !inside && name != "." && name != rootName && name != path.Dir(rootName):
			a.escaped = entry.Name()
		case entry.Type().IsRegular():
			return a.record(tree, name, inRoot)
		}
		return nil
	})
	slices.Sort(a.executable)
	return err
}

func (a *attempt) record(tree fs.FS, name, inRoot string) error {
	info, err := fs.Stat(tree, name)
	if err != nil {
		return err
	}
	if info.Mode()&0o100 != 0 {
		a.executable = append(a.executable, inRoot)
	}
	data, err := fs.ReadFile(tree, name)
	a.after[inRoot] = string(data)
	return err
}
