//go:build !windows

package eval

import "os/exec"

func inShell(command string) *exec.Cmd { return exec.Command("sh", "-c", command) }
