package lsp

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/repo"
)

const (
	// maxEntries is beyond any project that a server can load, and stops a walk of a whole disk.
	maxEntries = 1_000_000
	// racyAge covers the coarsest file clock, FAT's: a file this young may change again and keep its times.
	racyAge = 2 * time.Second
)

// A stamp tells whether a file has changed, mostly without reading it.
type stamp struct {
	size, modified, changed int64
	// digest is set if the times alone were too young to be trusted.
	digest edit.Digest
}

// A tree holds a stamp for every file under the roots that some server cares about.
type tree map[string]stamp

func (r *request) scan(ctx context.Context) error {
	young, entries := time.Now().Add(-racyAge).UnixNano(), 0
	for _, root := range r.pool.config.Roots {
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, unreadable error) error {
			switch entries++; {
			case entries > maxEntries:
				return edit.Refuse(edit.TooLarge, "the root holds more than %d files, too many for a language server", maxEntries)
			case unreadable != nil, entry.IsDir() && path != root && holdsNoSource(path):
				return fs.SkipDir
			case entry.IsDir():
				return canceled(ctx)
			}
			if slices.ContainsFunc(r.pool.slots, func(s *slot) bool { return s.watches(path) }) {
				r.stamp(path, young)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *request) stamp(path string, young int64) {
	s, isFile := stampOf(path)
	if !isFile {
		return
	}
	if s.changed > young {
		s.digest = r.digest(path)
	}
	r.tree[path] = s
}

// digest is of the text on disk, for which a request's document may be standing in.
func (r *request) digest(path string) edit.Digest {
	if r.pool.denied(path) {
		return ""
	}
	text, err := r.pool.config.Read(path)
	if err != nil {
		return ""
	}
	return edit.Sum([]byte(text))
}

// holdsNoSource recognizes hidden folders, installed packages and caches.
func holdsNoSource(dir string) bool {
	if name := filepath.Base(dir); name[0] == '.' || name == "node_modules" || name == "__pycache__" {
		return true
	}
	return slices.ContainsFunc([]string{"pyvenv.cfg", "CACHEDIR.TAG"}, func(marker string) bool {
		_, err := os.Lstat(filepath.Join(dir, marker))
		return err == nil
	})
}

// changesSince returns, in order, the files that a server watches and that were
// created, changed or deleted since old.
func (r *request) changesSince(old tree, s Server) []string {
	var paths []string
	for path, now := range r.tree {
		if !s.watches(path) {
			continue
		}
		was := old[path]
		if was.digest == "" {
			now.digest = ""
		} else if now.digest == "" {
			now.digest = r.digest(path)
		}
		if was != now {
			paths = append(paths, path)
		}
	}
	for path := range old {
		if _, ok := r.tree[path]; !ok && s.watches(path) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// sources lists, in order, the project's own source files under dir, or under every
// root if dir is empty: those that are not ignored, vendored or test data.
// Where there are none, as inside a vendor folder, it lists all.
func (r *request) sources(dir string) []string {
	if r.own == nil {
		r.own = map[string]bool{}
		for _, root := range r.pool.config.Roots {
			for path := range repo.Files(root, root, maxEntries) {
				parts := strings.Split(path[len(root):], string(filepath.Separator))
				r.own[path] = !slices.Contains(parts, "vendor") && !slices.Contains(parts, "testdata")
			}
		}
	}
	all := slices.DeleteFunc(slices.Sorted(maps.Keys(r.tree)), func(path string) bool {
		return dir != "" && !inside(dir, path) || !slices.ContainsFunc(r.pool.slots, func(s *slot) bool { return s.Serves(path) })
	})
	if !slices.ContainsFunc(all, func(path string) bool { return r.own[path] }) {
		return all
	}
	return slices.DeleteFunc(all, func(path string) bool { return !r.own[path] })
}

// holding returns the readable documents among paths for which holds is true.
func (r *request) holding(paths []string, holds func(*document) bool) []*document {
	var docs []*document
	for _, path := range paths {
		_, kept := r.documents[path]
		if doc, err := r.document(path); err == nil && holds(doc) {
			docs = append(docs, doc)
		} else if !kept {
			delete(r.documents, path)
		}
	}
	return docs
}

func inside(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
