//go:build unix

package txn

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

func identify(_ *os.File, info fs.FileInfo) (id inode, linked bool, own *owner) {
	st := info.Sys().(*syscall.Stat_t)
	id = inode{uint64(st.Dev), st.Ino} //nolint:unconvert // the type differs between systems
	return id, st.Nlink > 1, &owner{int(st.Uid), int(st.Gid)}
}

// mayWrite reports whether this user could open the file for writing. A rename
// needs no such right, and must not be a way around it.
func mayWrite(abs string) bool { return unix.Access(abs, unix.W_OK) == nil }

// umask can only be read by setting it. A file that another thread creates in
// that instant gets the strictest mode.
var umask = sync.OnceValue(func() fs.FileMode {
	mask := unix.Umask(0o077)
	unix.Umask(mask)
	return fs.FileMode(mask)
})

// storable returns mode as the system will report it.
func storable(mode fs.FileMode) fs.FileMode { return mode & permissions }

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
	if _, _, own := identify(nil, info); !info.IsDir() || own.uid != os.Getuid() {
		return "", fmt.Errorf("%s is not a folder of this user's; remove it", dir)
	}
	return dir, nil
}

func isLockBusy(error) bool { return false }

func syncFolder(p place) error {
	f, err := p.root.Open(p.name)
	if err != nil {
		return err
	}
	// Some filesystems cannot sync a folder, and order their writes themselves.
	if err = f.Sync(); errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		err = nil
	}
	return errors.Join(err, f.Close())
}
