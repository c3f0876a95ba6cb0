//go:build unix

package policy

import (
	"io/fs"
	"syscall"
)

// hardLinked reports whether the file has more than one name.
func hardLinked(_ string, info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && stat.Nlink > 1
}
