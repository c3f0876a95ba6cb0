package tree

import (
	"os"
	"path/filepath"
	"strings"
)

// Roots are the real, absolute folders that paths may lead into, the main one first.
type Roots []string

// Main returns the root at which relative paths start.
func (r Roots) Main() string { return r[0] }

// Abs returns the absolute form of a path that is absolute or relative to the main root.
func (r Roots) Abs(path string) string {
	switch {
	case !IsRooted(path):
		return filepath.Join(r[0], path)
	case filepath.VolumeName(path) == "":
		return filepath.Clean(filepath.VolumeName(r[0]) + path)
	}
	return filepath.Clean(path)
}

// IsRooted reports whether path must not be joined to a folder. On Windows that
// is more than [filepath.IsAbs]: "/etc" starts at the top of the drive.
func IsRooted(path string) bool {
	return filepath.VolumeName(path) != "" || path != "" && os.IsPathSeparator(path[0])
}

// Rel spells an absolute path as results do: with slashes, and relative to the
// main root if it is inside it.
func (r Roots) Rel(abs string) string {
	if rel, ok := Within(r[0], abs); ok {
		return filepath.ToSlash(rel)
	}
	return filepath.ToSlash(abs)
}

// Find returns the index of the root that holds abs, and abs relative to it. Outside all, the index is -1.
func (r Roots) Find(abs string) (root int, name string) {
	for i, dir := range r {
		if name, ok := Within(dir, abs); ok {
			return i, name
		}
	}
	return -1, ""
}

// Within returns abs relative to dir, if it is dir or lies below it.
func Within(dir, abs string) (string, bool) {
	rel, err := filepath.Rel(dir, abs)
	return rel, err == nil && rel != ".." && !strings.HasPrefix(rel, ".."+string(filepath.Separator))
}
