package tree

import (
	"io/fs"
	"path/filepath"
)

// A Memory stands in for a [Tree] under a draft that is never committed. Its
// root is that of the filesystem, so that any path lies inside it.
type Memory struct {
	Roots
	files   map[string][]byte
	folders map[string][]string
}

// InMemory returns a tree of the files, whose keys are their paths.
func InMemory(files map[string]string) *Memory {
	top, _ := filepath.Abs(string(filepath.Separator)) // only Windows has something to add
	m := &Memory{Roots{top}, map[string][]byte{}, map[string][]string{}}
	for path, text := range files {
		abs := m.Abs(path)
		m.files[abs] = []byte(text)
		for known := false; !known && abs != filepath.Dir(abs); abs = filepath.Dir(abs) {
			dir := filepath.Dir(abs)
			known, m.folders[dir] = m.folders[dir] != nil, append(m.folders[dir], filepath.Base(abs))
		}
	}
	return m
}

// Look returns what is at abs.
func (m *Memory) Look(abs string) (Sighting, error) {
	data, ok := m.files[abs]
	return Sighting{Exists: ok, Folder: !ok && m.folders[abs] != nil, Data: data, Mode: m.NewFileMode()}, CheckSize(int64(len(data)))
}

// Peek is Look.
func (m *Memory) Peek(abs string) (Sighting, error) { return m.Look(abs) }

// List returns the names in a folder.
func (m *Memory) List(abs string) ([]string, error) { return m.folders[abs], nil }

// NewFileMode is the mode of every file.
func (*Memory) NewFileMode() fs.FileMode { return 0o644 }
