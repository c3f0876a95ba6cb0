// Package repo answers the questions that darn has for git: where the work tree
// starts, which files it ignores, and what a blob holds. Nothing is read until it is asked for.
package repo

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Root returns the git work tree that encloses the absolute path dir. If there
// is none, it returns dir and false.
func Root(dir string) (string, bool) {
	for at := dir; ; at = filepath.Dir(at) {
		if gitDir(at) != "" {
			return at, true
		}
		if at == filepath.Dir(at) {
			return dir, false
		}
	}
}

// gitDir returns the repository of the work tree that starts at root, or "".
// In a linked work tree or a submodule, .git is a file that points to it.
func gitDir(root string) string {
	dir := filepath.Join(root, ".git")
	if info, err := os.Stat(dir); err != nil {
		return ""
	} else if info.IsDir() {
		return dir
	}
	target, ok := strings.CutPrefix(readSmall(dir), "gitdir:")
	if !ok {
		return ""
	}
	return follow(root, target)
}

// commonDir returns the part of the repository that linked work trees share, or "".
func commonDir(root string) string {
	dir := gitDir(root)
	if dir == "" {
		return ""
	}
	return follow(dir, readSmall(filepath.Join(dir, "commondir")))
}

func follow(from, pointer string) string {
	if pointer = strings.TrimSpace(pointer); filepath.IsAbs(pointer) {
		return pointer
	}
	return filepath.Join(from, pointer)
}

// maxControlBytes is far above any real ignore or configuration file.
const maxControlBytes = 1 << 20

// readSmall returns a regular file's content, and "" for anything else: opening a FIFO would block.
func readSmall(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	f, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = f.Close() }()
	data, _ := io.ReadAll(io.LimitReader(f, maxControlBytes))
	return strings.TrimPrefix(string(data), "\ufeff")
}

// Folders returns where git keeps its files for the work tree that starts at top, if one does.
func Folders(top string) []string {
	if dir := gitDir(top); dir != "" {
		return slices.Compact([]string{dir, commonDir(top)})
	}
	return nil
}

// Linked reports whether two work trees start at a and b, and share one repository.
func Linked(a, b string) bool { return commonDir(a) != "" && commonDir(a) == commonDir(b) }
