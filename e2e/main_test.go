//go:build e2e

// Package e2e drives the built binary with real clients. Run it with `just e2e`.
package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// darnBin is the binary under test, which $DARN_BINARY may name by its absolute path, and
// npmBin the folder of the pinned npm programs.
var darnBin, npmBin string

func TestMain(m *testing.M) {
	if err := buildAndRun(m); err != nil {
		fmt.Fprintln(os.Stderr, "e2e:", err)
		os.Exit(1)
	}
}

func buildAndRun(m *testing.M) error {
	dir, err := os.MkdirTemp("", "darn-e2e")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()

	if npmBin, err = filepath.Abs("node_modules/.bin"); err != nil {
		return err
	}
	if _, err := os.Stat(npmBin); err != nil {
		return fmt.Errorf("run `npm ci` in e2e/ first: %w", err)
	}
	if darnBin = os.Getenv("DARN_BINARY"); darnBin == "" {
		darnBin = filepath.Join(dir, "darn")
		if out, err := exec.Command("go", "build", "-o", darnBin, "../cmd/darn").CombinedOutput(); err != nil {
			return fmt.Errorf("building darn: %w\n%s", err, out)
		}
	}
	m.Run()
	return nil
}
