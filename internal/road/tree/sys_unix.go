//go:build unix

package tree

import (
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// Identify tells which file f is, whether it has other names, and whose it is.
func Identify(_ *os.File, info fs.FileInfo) (id Inode, linked bool, own *Owner) {
	st := info.Sys().(*syscall.Stat_t)
	id = Inode{uint64(st.Dev), st.Ino} //nolint:unconvert // the type differs between systems
	return id, st.Nlink > 1, &Owner{int(st.Uid), int(st.Gid)}
}

// MayWrite reports whether this user could open the file for writing. A rename
// needs no such right, and must not be a way around it.
func MayWrite(abs string) bool { return unix.Access(abs, unix.W_OK) == nil }

// Storable returns mode as the system will report it.
func Storable(mode fs.FileMode) fs.FileMode { return mode & Permissions }

func mayBeAlias(string) bool { return false }
