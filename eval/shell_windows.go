package eval

import (
	"os/exec"
	"syscall"
)

// inShell passes the command as it is: cmd.exe does not understand how Go escapes the quotes in an argument.
func inShell(command string) *exec.Cmd {
	process := exec.Command("cmd")
	process.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /S /C "` + command + `"`}
	return process
}
