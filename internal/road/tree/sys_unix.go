//go:build unix

package tree

import (
	"crypto/rand"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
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

// umask asks Linux. Elsewhere it is seen in a new folder: the system call would
// set it, for every thread of the program.
var umask = sync.OnceValue(func() fs.FileMode {
	status, _ := os.ReadFile("/proc/self/status")
	_, line, _ := strings.Cut(string(status), "\nUmask:")
	mask := fs.FileMode(0o022)
	if _, err := fmt.Sscanf(line, "%o", &mask); err == nil {
		return mask
	}
	probe := filepath.Join(os.TempDir(), "darn-"+rand.Text())
	_ = os.Mkdir(probe, 0o777)
	if info, err := os.Stat(probe); err == nil {
		mask = ^info.Mode() & fs.ModePerm
	}
	_ = os.Remove(probe)
	return mask
})

// Storable returns mode as the system will report it.
func Storable(mode fs.FileMode) fs.FileMode { return mode & Permissions }
