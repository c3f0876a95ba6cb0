package repo

import (
	"path/filepath"
	"strings"

	"github.com/go-git/go-billy/v5"
	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/storage/filesystem"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"
)

// objects are a repository's own, and those that it borrows after "git clone --shared" or
// "--reference". go-git would find those too, but loads their index anew for each object.
type objects struct {
	*filesystem.Storage
	borrowed []*filesystem.Storage
}

func openObjects(dir, common string) objects {
	open := func(files billy.Filesystem) *filesystem.Storage {
		return filesystem.NewStorageWithOptions(files, cache.NewObjectLRUDefault(), filesystem.Options{KeepDescriptors: true})
	}
	o := objects{Storage: open(dotgit.NewRepositoryFilesystem(osfs.New(dir), osfs.New(common)))}
	own := filepath.Join(common, "objects")
	for line := range strings.Lines(readSmall(filepath.Join(own, "info", "alternates"))) {
		o.borrowed = append(o.borrowed, open(osfs.New(filepath.Dir(follow(own, line)))))
	}
	return o
}

func (o objects) holder(id plumbing.Hash) *filesystem.Storage {
	for _, s := range o.borrowed {
		if s.HasEncodedObject(id) == nil {
			return s
		}
	}
	return o.Storage
}

func (o objects) EncodedObject(kind plumbing.ObjectType, id plumbing.Hash) (plumbing.EncodedObject, error) {
	return o.holder(id).EncodedObject(kind, id)
}

func (o objects) EncodedObjectSize(id plumbing.Hash) (int64, error) {
	return o.holder(id).EncodedObjectSize(id)
}

func (o objects) close() {
	for _, s := range append(o.borrowed, o.Storage) {
		_ = s.Close()
	}
}
