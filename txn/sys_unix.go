//go:build unix

package txn

import (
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
