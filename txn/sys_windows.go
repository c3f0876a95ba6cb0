package txn

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

func identify(f *os.File, _ fs.FileInfo) (id inode, linked bool, own *owner) {
	var info windows.ByHandleFileInformation
	if windows.GetFileInformationByHandle(windows.Handle(f.Fd()), &info) != nil {
		return inode{}, false, nil
	}
	id = inode{uint64(info.VolumeSerialNumber), uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow)}
	return id, info.NumberOfLinks > 1, nil
}

// mayWrite leaves access lists to the write itself.
func mayWrite(string) bool { return true }

func umask() fs.FileMode { return 0 }

// storable returns mode as the system will report it: only "read-only" is kept.
func storable(mode fs.FileMode) fs.FileMode {
	if mode&0o200 == 0 {
		return 0o444
	}
	return 0o666
}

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
func syncFolder(place) error { return nil }
