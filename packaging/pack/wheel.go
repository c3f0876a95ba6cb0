package main

import (
	"errors"
	"os"
	"path/filepath"
)

func (r release) packWheels() error {
	dir := filepath.Join(r.stage, "python")
	if err := errors.Join(os.CopyFS(dir, os.DirFS("packaging/python")), copyFile(filepath.Join(dir, "LICENSE"), "LICENSE", 0o644)); err != nil {
		return err
	}
	for _, b := range r.binaries {
		program := filepath.Join(dir, b.fileName())
		if err := copyFile(program, b.Path, 0o755); err != nil {
			return err
		}
		env := []string{"DARN_BINARY=" + program, "DARN_VERSION=" + r.Version, "DARN_PLATFORM=" + r.wheelPlatform(b)}
		if err := run(dir, env, "hatchling", "build", "--target", "wheel", "--directory", filepath.Join(r.out, "wheels")); err != nil {
			return err
		}
	}
	return nil
}

func (r release) wheelPlatform(b binary) string {
	cpu := map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[b.Goarch]
	switch {
	case b.Goos == "windows":
		return "win_" + b.Goarch
	case b.Goos == "darwin" && b.Goarch == "arm64":
		return "macosx_12_0_arm64"
	case b.Goos == "darwin":
		return "macosx_12_0_" + cpu
	case r.local:
		return "linux_" + cpu
	}
	return "manylinux_2_17_" + cpu + ".musllinux_1_1_" + cpu // a static binary needs no C library
}
