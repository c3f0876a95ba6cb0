package repo

import (
	"encoding/hex"
	"io"
	"slices"
	"strings"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/storage/filesystem"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"

	"github.com/darn/darn/edit"
)

// minAbbreviation is the shortest object id that git accepts.
const minAbbreviation = 4

// Blob returns the content of the one blob whose id starts with id, in the
// repository that encloses root. It reports false if there is no repository, no
// such blob, several, or one beyond the size limit.
func Blob(root, id string) ([]byte, bool) {
	top, _ := Root(root)
	common := commonDir(top)
	id = strings.ToLower(id)
	prefix, err := hex.DecodeString(id[:len(id)&^1])
	if common == "" || err != nil || len(id) < minAbbreviation {
		return nil, false
	}
	objects := filesystem.NewObjectStorage(dotgit.New(osfs.New(common)), cache.NewObjectLRUDefault())
	defer func() { _ = objects.Close() }()
	hashes, err := objects.HashesWithPrefix(prefix)
	if err != nil {
		return nil, false
	}
	plumbing.HashesSort(hashes)
	var found plumbing.EncodedObject
	for _, hash := range slices.Compact(hashes) {
		if !strings.HasPrefix(hash.String(), id) {
			continue
		}
		if size, err := objects.EncodedObjectSize(hash); err != nil || size > edit.MaxFileBytes {
			return nil, false
		}
		if blob, err := objects.EncodedObject(plumbing.BlobObject, hash); err == nil {
			if found != nil {
				return nil, false
			}
			found = blob
		}
	}
	if found == nil {
		return nil, false
	}
	return contentOf(found)
}

func contentOf(blob plumbing.EncodedObject) ([]byte, bool) {
	content, err := blob.Reader()
	if err != nil {
		return nil, false
	}
	defer func() { _ = content.Close() }()
	data, err := io.ReadAll(content)
	return data, err == nil
}
