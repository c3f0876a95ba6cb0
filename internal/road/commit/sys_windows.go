package commit

import (
	"errors"
	"os"
	"path/filepath"
	"time"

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

// openPatience is how long a reader may hold a file. An editor or a virus scanner takes a fraction of it.
const openPatience = 2 * time.Second

// onceClosed makes a step wait for others to close the file: until then Windows refuses to replace or remove it.
func onceClosed(step func() error) func() error {
	return func() error {
		for start := time.Now(); ; time.Sleep(10 * time.Millisecond) {
			if err := step(); !isLockBusy(err) || time.Since(start) > openPatience {
				return err
			}
		}
	}
}

// syncFolder does nothing: Windows has no such call, and NTFS logs renames itself.
func syncFolder(tree.Place) error { return nil }
