//go:build linux || darwin

package commit

import (
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// copyAttributes gives f the extended attributes of the file at abs, as far as
// this user and the filesystem allow, and says whether it has any. On Linux they hold its access list too.
func copyAttributes(f *os.File, abs string) bool {
	names := sized(func(into []byte) (int, error) { return unix.Llistxattr(abs, into) })
	for name := range strings.SplitSeq(string(names), "\x00") {
		switch name {
		case "", "security.capability", "security.ima", "security.evm": // they vouch for the old content
			continue
		}
		if value := sized(func(into []byte) (int, error) { return unix.Lgetxattr(abs, name, into) }); value != nil {
			_ = unix.Fsetxattr(int(f.Fd()), name, value, 0)
		}
	}
	return len(names) > 0
}

// sized asks for the size of a value and then for the value. It returns nil on an error.
func sized(read func([]byte) (int, error)) []byte {
	size, err := read(nil)
	if err != nil {
		return nil
	}
	value := make([]byte, size)
	if size > 0 {
		if size, err = read(value); err != nil {
			return nil
		}
	}
	return value[:size]
}
