package harness

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
)

// runnerCache matches the folders into which npx, pnpm dlx, yarn dlx, bunx, uvx
// and pipx run unpack a package for one run, and which they may empty at any time.
const runnerCache = `/(_npx|dlx|dlx-\d+|bunx-[^/]+|uv/(cache/)?archive-v\d+|(\.cache|Caches)/pipx|pipx/(\.cache|Cache))/`

// Lasting returns where settings should point for the running binary at program:
// there, unless that is a package runner's cache, and else at the copy that [Keep] makes.
func Lasting(program string) string {
	if !regexp.MustCompile(runnerCache).MatchString(filepath.ToSlash(program)) {
		return program
	}
	home, _ := os.UserHomeDir()
	data := cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share"))
	if runtime.GOOS == "windows" {
		data = cmp.Or(os.Getenv("LOCALAPPDATA"), data)
	}
	return filepath.Join(data, "darn", "bin", filepath.Base(program))
}

// Keep copies program to lasting, in one step, since hooks may be running the copy that is there.
func Keep(program, lasting string) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("copying darn out of a cache, to %s: %w", lasting, err)
		}
	}()
	binary, err := os.ReadFile(program)
	if err != nil {
		return err
	}
	if there, _ := os.ReadFile(lasting); bytes.Equal(there, binary) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(lasting), 0o755); err != nil {
		return err
	}
	fresh := fmt.Sprint(lasting, ".", os.Getpid())
	defer func() { _ = os.Remove(fresh) }()
	if err := os.WriteFile(fresh, binary, 0o755); err != nil {
		return err
	}
	return os.Rename(fresh, lasting)
}
