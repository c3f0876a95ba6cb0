package repo

import (
	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/filesystem"

	"github.com/darn/darn/edit"
)

// A Commit is the files of a work tree as one commit has them.
type Commit struct {
	objects *filesystem.Storage
	tree    *object.Tree
}

// OpenCommit returns the commit with this full id in the repository of the work tree top, if there is one.
func OpenCommit(top, id string) (*Commit, bool) {
	common := commonDir(top)
	if common == "" || !plumbing.IsHash(id) {
		return nil, false
	}
	c := &Commit{objects: filesystem.NewStorage(osfs.New(common), cache.NewObjectLRUDefault())}
	commit, err := object.GetCommit(c.objects, plumbing.NewHash(id))
	if err == nil {
		c.tree, err = commit.Tree()
	}
	if err != nil {
		c.Close()
		return nil, false
	}
	return c, true
}

// Text returns the content of the file that path names from the top, with forward slashes.
func (c *Commit) Text(path string) (string, bool) {
	file, err := c.tree.File(path)
	if err != nil || file.Mode == filemode.Symlink || file.Size > edit.MaxFileBytes {
		return "", false
	}
	text, err := file.Contents()
	return text, err == nil
}

// Close releases the repository.
func (c *Commit) Close() { _ = c.objects.Close() }
