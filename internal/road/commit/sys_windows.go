package commit

import (
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"

	"github.com/darn/darn/internal/road/tree"
)

func lockFolder() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "darn", "locks")
	return dir, os.MkdirAll(dir, 0o700)
}

// isLockBusy reports whether the file's last holder is just removing it.
func isLockBusy(err error) bool {
	return errors.Is(err, windows.ERROR_ACCESS_DENIED) || errors.Is(err, windows.ERROR_SHARING_VIOLATION)
}

// syncFolder does nothing: Windows has no such call, and NTFS logs renames itself.
func syncFolder(tree.Place) error { return nil }
