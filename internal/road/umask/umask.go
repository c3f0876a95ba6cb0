// Package umask reads the umask without setting it, as the system call would for every thread of the program.
package umask

import (
	"crypto/rand"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
)

// Get asks Linux, and Windows has none. Elsewhere the umask is seen in the mode of a new folder.
var Get = sync.OnceValue(func() fs.FileMode {
	if runtime.GOOS == "windows" {
		return 0
	}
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
