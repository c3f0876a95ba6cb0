package repo

import (
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/plumbing/storer"
	"github.com/go-git/go-git/v5/storage/filesystem"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"
)

// maxVersionBytes leaves out what is generated: unpacking it would take longer than an edit may.
const maxVersionBytes = 4 << 20

// Versions finds what git has of the files of one work tree. It keeps the
// repository's indexes between calls, and is safe for concurrent use.
type Versions struct {
	root string

	mu sync.Mutex
	// stamp is that of git's index when objects and staged were loaded. A commit or a checkout rewrites it.
	stamp   string
	objects *filesystem.Storage
	staged  map[string]plumbing.Hash
}

// NewVersions returns the versions of the work tree that encloses root, if one does.
func NewVersions(root string) *Versions { return &Versions{root: root} }

// Of yields the name and the content of the file at abs in the index, and then in HEAD if that differs.
func (v *Versions) Of(abs string) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		objects, path, staged := v.lookUp(abs)
		if objects == nil {
			return
		}
		if data, ok := v.blob(objects, staged); ok && !yield("git's index", data) {
			return
		}
		if committed := v.inHead(objects, path); committed != staged {
			if data, ok := v.blob(objects, committed); ok {
				yield("git's HEAD", data)
			}
		}
	}
}

// Tracks reports whether the file at abs is in git's index.
func (v *Versions) Tracks(abs string) bool {
	_, _, staged := v.lookUp(abs)
	return !staged.IsZero()
}

// lookUp returns the repository, the path of abs in it, and its blob in the index.
func (v *Versions) lookUp(abs string) (*filesystem.Storage, string, plumbing.Hash) {
	top, _ := Root(v.root)
	dir := gitDir(top)
	parts, inside := components(top, abs)
	info, err := os.Stat(filepath.Join(dir, "index"))
	if dir == "" || !inside || err != nil {
		return nil, "", plumbing.ZeroHash
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if stamp := fmt.Sprint(dir, info.ModTime(), info.Size()); stamp != v.stamp {
		files := dotgit.NewRepositoryFilesystem(osfs.New(dir), osfs.New(commonDir(top)))
		v.stamp, v.objects, v.staged = stamp, filesystem.NewStorage(files, cache.NewObjectLRU(4*maxVersionBytes)), map[string]plumbing.Hash{}
		if index, err := v.objects.Index(); err == nil {
			for _, e := range index.Entries {
				v.staged[e.Name] = e.Hash
			}
		}
	}
	path := strings.Join(parts, "/")
	return v.objects, path, v.staged[path]
}

func (v *Versions) inHead(objects *filesystem.Storage, path string) (none plumbing.Hash) {
	v.mu.Lock()
	defer v.mu.Unlock()
	head, err := storer.ResolveReference(objects, plumbing.HEAD)
	if err != nil {
		return none
	}
	commit, err := object.GetCommit(objects, head.Hash())
	if err != nil {
		return none
	}
	tree, err := commit.Tree()
	if err != nil {
		return none
	}
	entry, err := tree.FindEntry(path)
	if err != nil {
		return none
	}
	return entry.Hash
}

func (v *Versions) blob(objects *filesystem.Storage, id plumbing.Hash) ([]byte, bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if size, err := objects.EncodedObjectSize(id); err != nil || size > maxVersionBytes {
		return nil, false
	}
	blob, err := objects.EncodedObject(plumbing.BlobObject, id)
	if err != nil {
		return nil, false
	}
	return contentOf(blob)
}
