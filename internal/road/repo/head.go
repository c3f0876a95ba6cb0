package repo

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/gitattributes"
	"github.com/go-git/go-git/v5/plumbing/format/index"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/plumbing/storer"

	"github.com/darn/darn/edit"
)

// A Git reads the commits of the repository around a root. Paths start at that root, and have
// forward slashes. A nil Git is no repository, and has nothing. It is safe for concurrent use.
type Git struct {
	top, dir, common string
	// prefix leads from the top of the work tree to the root.
	prefix string

	mu      sync.Mutex
	objects objects
	folders map[[2]string]map[string]File // by commit and path
	staged  map[string]*index.Entry
}

// A File is an entry of a commit. The zero File is none.
type File struct {
	ID   plumbing.Hash
	Mode filemode.FileMode
}

// IsBlob reports whether f has content: it is a file or a symbolic link.
func (f File) IsBlob() bool { return f.Mode.IsFile() }

// OpenGit returns the repository that encloses root, or nil. It refuses one in a format that go-git does not read.
func OpenGit(root string) (*Git, error) {
	top, found := Root(root)
	if !found {
		return nil, nil
	}
	parts, _ := components(top, root)
	g := &Git{top: top, dir: gitDir(top), common: commonDir(top), prefix: strings.Join(parts, "/"), folders: map[[2]string]map[string]File{}}
	formats := regexp.MustCompile(`(?im)^\s*(?:objectformat|refstorage)\s*=\s*(sha256|reftable)`)
	if format := formats.FindStringSubmatch(readSmall(filepath.Join(g.common, "config"))); format != nil {
		return nil, edit.Refuse(edit.Malformed, "darn cannot read a %s repository, so it could not tell an edit from a switch of branch", format[1])
	}
	g.objects = openObjects(g.dir, g.common)
	return g, nil
}

// Close releases the repository.
func (g *Git) Close() {
	if g != nil {
		g.objects.close()
	}
}

// resolve returns the commit that a reference names, or "".
func (g *Git) resolve(name plumbing.ReferenceName) string {
	ref, err := storer.ResolveReference(g.objects, name)
	if err != nil {
		return ""
	}
	return ref.Hash().String()
}

// File returns what a commit has at name. A commit that cannot be read has nothing.
func (g *Git) File(commit, name string) File {
	if g == nil || commit == "" {
		return File{}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.file(commit, path.Join(g.prefix, name))
}

func (g *Git) file(commit, name string) File {
	if name == "." {
		c, err := object.GetCommit(g.objects, plumbing.NewHash(commit))
		if err != nil {
			return File{}
		}
		return File{c.TreeHash, filemode.Dir}
	}
	dir, base := path.Split(name)
	dir = cmp.Or(strings.TrimSuffix(dir, "/"), ".")
	files, known := g.folders[[2]string{commit, dir}]
	if !known {
		if above := g.file(commit, dir); above.Mode == filemode.Dir {
			if tree, err := object.GetTree(g.objects, above.ID); err == nil {
				files = make(map[string]File, len(tree.Entries))
				for _, e := range tree.Entries {
					files[e.Name] = File{e.Hash, e.Mode}
				}
			}
		}
		g.folders[[2]string{commit, dir}] = files
	}
	return files[base]
}

// Content returns the blob of f, unless it is missing or beyond the size limit.
func (g *Git) Content(f File) ([]byte, bool) {
	if g == nil || !f.IsBlob() {
		return nil, false
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if size, err := g.objects.EncodedObjectSize(f.ID); err == nil && size > edit.MaxFileBytes {
		return nil, false
	}
	blob, err := g.objects.EncodedObject(plumbing.BlobObject, f.ID)
	if err != nil {
		return nil, false
	}
	return contentOf(blob)
}

// Holds reports whether data is the blob of f.
func (f File) Holds(data []byte) bool {
	return f.IsBlob() && plumbing.ComputeHash(plumbing.BlobObject, data) == f.ID
}

// CheckedOut returns the size and the time that the file at name had when git
// last found it to be f. Through a filter, that is not the size of the blob.
func (g *Git) CheckedOut(name string, f File) (size int, modified time.Time, ok bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.staged == nil {
		g.staged = map[string]*index.Entry{}
		if all, err := g.objects.Index(); err == nil {
			for _, e := range all.Entries {
				g.staged[e.Name] = e
			}
		}
	}
	e := g.staged[path.Join(g.prefix, name)]
	// Git zeroes the size of a file that it is not sure of.
	if e == nil || e.Hash != f.ID || e.Size == 0 {
		return 0, modified, false
	}
	return int(e.Size), e.ModifiedAt, true
}

// Filtered reports whether the attributes of the work tree give the file at name a filter, so that its blob is not its content.
func (g *Git) Filtered(name string) bool {
	parts := strings.Split(path.Join(g.prefix, name), "/")
	var stack []gitattributes.MatchAttribute
	add := func(file string, domain []string) {
		more, _ := gitattributes.ReadAttributes(strings.NewReader(readSmall(file)), domain, true) // what does not parse names no filter
		stack = append(stack, more...)
	}
	for i := range parts {
		add(filepath.Join(g.top, filepath.Join(parts[:i]...), ".gitattributes"), parts[:i])
	}
	add(filepath.Join(g.common, "info", "attributes"), nil)
	found, _ := gitattributes.NewMatcher(stack).Match(parts, []string{"filter"})
	return found["filter"] != nil && found["filter"].IsValueSet()
}
