//go:build unix

package commit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"github.com/darn/darn/internal/road/tree"
)

// lockFolder ignores TMPDIR, in which two processes of one user may differ.
func lockFolder() (string, error) {
	dir := fmt.Sprintf("/tmp/darn-locks-%d", os.Getuid())
	if err := os.Mkdir(dir, 0o700); !errors.Is(err, fs.ErrExist) {
		return dir, err
	}
	info, err := os.Lstat(dir)
	if err != nil {
		return "", err
	}
	if _, _, own := tree.Identify(nil, info); !info.IsDir() || own.UID != os.Getuid() {
		return "", fmt.Errorf("%s is not a folder of this user's; remove it", dir)
	}
	return dir, nil
}

func isLockBusy(error) bool { return false }

func syncFolder(p tree.Place) error {
	f, err := p.Root.Open(p.Name)
	if err != nil {
		return err
	}
	// Some filesystems cannot sync a folder, and order their writes themselves.
	if err = f.Sync(); errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		err = nil
	}
	return errors.Join(err, f.Close())
}

func onceClosed(step func() error) func() error { return step }
