package drift

import (
	"context"
	"errors"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// A revision is one commit's change to one file.
type revision struct {
	path   string
	commit plumbing.Hash
	// blobs are the file after the commit, before it, and ever earlier.
	blobs []plumbing.Hash
}

// A past is the history of a folder.
type past struct {
	repo *git.Repository
	// prefix is the folder's path in the repository, with a final slash, or "".
	prefix string
}

// openPast accepts a bare repository, a work tree, or a folder in one.
func openPast(dir string) (*past, error) {
	if repo, err := git.PlainOpenWithOptions(dir, &git.PlainOpenOptions{EnableDotGitCommonDir: true}); err == nil {
		return &past{repo: repo}, nil
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	repo, err := git.PlainOpenWithOptions(dir, &git.PlainOpenOptions{DetectDotGit: true, EnableDotGitCommonDir: true})
	if err != nil {
		return nil, err
	}
	workTree, err := repo.Worktree()
	if err != nil {
		return nil, err
	}
	prefix, err := filepath.Rel(workTree.Filesystem.Root(), dir)
	return &past{repo: repo, prefix: filepath.ToSlash(prefix) + "/"}, err
}

// revisions returns the revisions of the last commits on the line of first
// parents. A shallow clone just has fewer.
func (p *past) revisions(ctx context.Context, commits int) ([]revision, error) {
	head, err := p.repo.Head()
	if err != nil {
		return nil, err
	}
	commit, err := p.repo.CommitObject(head.Hash())
	if err != nil {
		return nil, err
	}
	byPath := map[string][]revision{}
	for ; commits > 0 && commit.NumParents() > 0; commits-- {
		parent, changes, err := changesOf(ctx, commit)
		if errors.Is(err, plumbing.ErrObjectNotFound) {
			break
		} else if err != nil {
			return nil, err
		}
		for _, c := range changes {
			if path := c.To.Name; path == c.From.Name && strings.HasPrefix(path, p.prefix) && languageOf(path) != nil {
				byPath[path] = append(byPath[path], revision{path, commit.Hash, []plumbing.Hash{c.To.TreeEntry.Hash, c.From.TreeEntry.Hash}})
			}
		}
		commit = parent
	}
	var all []revision
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		for i, r := range byPath[path] {
			for _, earlier := range byPath[path][i+1 : min(len(byPath[path]), i+1+maxVersionsBack)] {
				r.blobs = append(r.blobs, earlier.blobs[1])
			}
			all = append(all, r)
		}
	}
	return all, nil
}

func changesOf(ctx context.Context, commit *object.Commit) (*object.Commit, object.Changes, error) {
	parent, err := commit.Parent(0)
	if err != nil {
		return nil, nil, err
	}
	before, err := parent.Tree()
	if err != nil {
		return nil, nil, err
	}
	after, err := commit.Tree()
	if err != nil {
		return nil, nil, err
	}
	changes, err := object.DiffTreeContext(ctx, before, after)
	return parent, changes, err
}

// text returns "" for a blob that is missing or of no use as a source.
func (p *past) text(id plumbing.Hash) string {
	blob, err := p.repo.BlobObject(id)
	if err != nil || blob.Size > maxSourceBytes {
		return ""
	}
	r, err := blob.Reader()
	if err != nil {
		return ""
	}
	data, err := io.ReadAll(r)
	if err = errors.Join(err, r.Close()); err != nil || !usable(string(data)) {
		return ""
	}
	return string(data)
}
