// Package lsptest gives tests a real gopls, built from a pinned version.
package lsptest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"
)

const goplsVersion = "v0.23.0"

// Tests move HOME, and with it every cache, so the user's own are noted first.
var (
	userEnv      = os.Environ()
	userCache, _ = os.UserCacheDir()
	installed    = sync.OnceValues(install)
)

// Env returns the "KEY=value" settings under which a program with a temporary
// HOME finds the pinned gopls on PATH, and Go's caches warm. The first call on a
// machine builds gopls, which takes minutes; other processes wait for it.
func Env(t testing.TB) []string {
	t.Helper()
	env, err := installed()
	if err != nil {
		t.Fatal(err)
	}
	return append([]string{"PATH=" + Gopls(t) + string(os.PathListSeparator) + os.Getenv("PATH")}, env...)
}

// UseGopls sets [Env] for the rest of the test.
func UseGopls(t testing.TB) {
	t.Helper()
	for _, setting := range Env(t) {
		key, value, _ := strings.Cut(setting, "=")
		t.Setenv(key, value)
	}
}

// Gopls returns the folder that holds the pinned gopls.
func Gopls(t testing.TB) string {
	t.Helper()
	if _, err := installed(); err != nil {
		t.Fatal(err)
	}
	return goplsDir()
}

func goplsDir() string {
	cache := userCache
	if cache == "" || os.MkdirAll(cache, 0o700) != nil {
		cache = filepath.Join(os.TempDir(), fmt.Sprint("darn-cache-", os.Getuid()))
	}
	return filepath.Join(cache, "darn-tests", "gopls-"+goplsVersion)
}

func install() (env []string, err error) {
	dir := goplsDir()
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(dir + ".lock")
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	defer func() { _ = lock.Unlock() }()

	if _, err := exec.LookPath(filepath.Join(dir, "gopls")); err != nil {
		// The folder gets its name last, so an interrupted build leaves no half of a program.
		if _, err := goCommand("GOBIN="+dir+".new", "install", "golang.org/x/tools/gopls@"+goplsVersion); err != nil {
			return nil, err
		}
		_ = os.RemoveAll(dir)
		if err := os.Rename(dir+".new", dir); err != nil {
			return nil, err
		}
	}
	caches, err := goCommand("GOWORK=off", "env", "GOCACHE", "GOMODCACHE")
	build, modules, _ := strings.Cut(strings.TrimSpace(caches), "\n")
	return []string{
		"GOCACHE=" + build, "GOMODCACHE=" + modules, "GOPLSCACHE=" + dir + ".cache",
		"GOFLAGS=", "GOWORK=off", "GOTOOLCHAIN=local", "GOPROXY=off", "GO_TELEMETRY_CHILD=2",
	}, err
}

func goCommand(setting string, args ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stderr = os.TempDir(), &stderr
	cmd.Env = append([]string{"GO_TELEMETRY_CHILD=2"}, append(userEnv[:len(userEnv):len(userEnv)], setting)...)
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", strings.Join(args, " "), err, &stderr)
	}
	return string(out), nil
}
