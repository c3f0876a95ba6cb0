//go:build unix

package gate

import (
	"os/exec"
	"syscall"
)

// startGroup starts cmd in a session of its own, so that it cannot reach the
// terminal on which approvals are asked. Cancelling cmd, or calling end, kills
// its whole process group.
func startGroup(cmd *exec.Cmd) (end func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	dieWithParent(cmd.SysProcAttr)
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return func() { _ = cmd.Cancel() }, cmd.Start() // the group is usually gone already
}
