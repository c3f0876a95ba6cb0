// Pack wraps built binaries in the npm packages, the wheels, the Claude Code
// plugin and the MCP registry's entry. It runs from the root of the repository.
//
//	pack DIR            the binaries that goreleaser built into DIR
//	pack DIR BINARY     one binary, for this machine
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

const (
	// name is that of the packages: on PyPI, "darn" is another project's.
	name = "darn-edit"
	// localVersion is the version of what is packed from a clone, and sorts before every release.
	localVersion = "0.0.1-dev"
)

// A binary is darn for one platform, with the fields of goreleaser's artifacts.json.
type binary struct {
	Type, Path, Goos, Goarch string
}

func (b binary) fileName() string {
	if b.Goos == "windows" {
		return "darn.exe"
	}
	return "darn"
}

// A release is what to pack, and where to.
type release struct {
	Version  string
	binaries []binary
	// local says that the binary was linked against this machine's C library.
	local bool
	out   string
	// stage is a temporary folder.
	stage string
}

func main() {
	if err := pack(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "pack:", err)
		os.Exit(1)
	}
}

func pack(args []string) (err error) {
	var r release
	switch len(args) {
	case 1:
		err = errors.Join(readJSON(filepath.Join(args[0], "metadata.json"), &r), r.readArtifacts(filepath.Join(args[0], "artifacts.json")))
	case 2:
		r = release{Version: localVersion, binaries: []binary{{Path: args[1], Goos: runtime.GOOS, Goarch: runtime.GOARCH}}, local: true}
	default:
		err = errors.New("usage: pack DIR [BINARY]")
	}
	if err != nil {
		return err
	}
	if r.out, err = filepath.Abs(args[0]); err != nil {
		return err
	}
	if r.stage, err = os.MkdirTemp("", "darn-pack"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(r.stage) }()
	return errors.Join(r.packNPM(), r.packWheels(), r.writePlugin(), r.writeServerEntry())
}

func (r *release) readArtifacts(path string) error {
	var artifacts []binary
	err := readJSON(path, &artifacts)
	for _, a := range artifacts {
		if a.Type == "Binary" {
			r.binaries = append(r.binaries, a)
		}
	}
	return err
}

// An object is JSON.
type object = map[string]any

func readJSON(path string, into any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

func writeJSON(path string, value object) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return writeFile(path, append(data, '\n'), 0o644)
}

func writeFile(path string, data []byte, mode os.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, data, mode)
}

func copyFile(to, from string, mode os.FileMode) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return writeFile(to, data, mode)
}

// run runs a program in dir, with env added to the environment.
func run(dir string, env []string, program string, args ...string) error {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, append(os.Environ(), env...), os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", program, err)
	}
	return nil
}
