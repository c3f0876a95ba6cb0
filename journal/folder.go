package journal

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/repo"
	"github.com/darn/darn/internal/road/umask"
)

// prepareFolder creates the state's folder, or checks the one that is there. It
// may have come with a stranger's clone, and SQLite would follow a link in it.
func prepareFolder(dir, file string) error {
	info, err := os.Lstat(dir)
	created := errors.Is(err, fs.ErrNotExist)
	switch {
	case created:
		err = os.MkdirAll(dir, 0o700)
	case err == nil && !info.IsDir():
		return damage("it is a symbolic link or a file, where darn needs a folder")
	}
	if err != nil {
		return err
	}
	var loose []string
	git := repo.NewVersions(dir)
	for _, suffix := range [...]string{"", "-wal", "-shm", "-journal"} {
		if info, err := os.Lstat(file + suffix); err == nil && !info.Mode().IsRegular() {
			return damage(info.Name() + " is not a regular file")
		} else if err == nil && mayBeCheckedOut(info) {
			if git.Tracks(file + suffix) {
				return edit.Refuse(edit.StateDamaged, "git tracks the state in %s, so it may be a stranger's, and would publish the files that darn keeps: "+
					"run `git rm -r --cached` on that folder, and delete it too unless it is your own", dir)
			}
			loose = append(loose, file+suffix)
		}
	}
	// The images are copies of the user's files. Some filesystems keep no modes.
	for _, path := range loose {
		_ = os.Chmod(path, 0o600)
	}
	// A folder that the user chose and filled is not ours to hide from git.
	if !created && filepath.Base(dir) != ".darn" {
		return nil
	}
	ignore := filepath.Join(dir, ".gitignore")
	if info, err := os.Lstat(ignore); err == nil && ((info.Size() > 0 && len(loose) == 0) || !info.Mode().IsRegular()) {
		return nil
	}
	if err := os.WriteFile(ignore, []byte("*\n"), 0o600); err != nil {
		return err
	}
	// SQLite syncs the folder itself, but not its name. Windows can do neither, and need not.
	if parent, err := os.Open(filepath.Dir(dir)); err == nil {
		_, _ = parent.Sync(), parent.Close()
	}
	return nil
}

// mayBeCheckedOut reports whether git could have given the file its mode. The
// state's own is 0600, which mostly spares a look into git's index.
func mayBeCheckedOut(info fs.FileInfo) bool {
	return info.Mode().Perm() != 0o600 || umask.Get()&0o066 == 0o066
}
