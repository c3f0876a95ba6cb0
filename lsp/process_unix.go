//go:build unix

package lsp

import (
	"os/exec"
	"syscall"
)

// tether waits for its input to end, then kills its process group. The input
// ends when this program does, however it dies. Hangups are ignored because the
// kernel sends one to an orphaned group that has a stopped member.
const tether = `trap '' HUP INT TERM; read _; kill -s KILL 0`

// startTethered starts cmd in a process group that dies on release, or with this program.
func startTethered(cmd *exec.Cmd) (release func(), err error) {
	leader := exec.Command("/bin/sh", "-c", tether)
	leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err := leader.StdinPipe(); err != nil {
		return nil, err
	}
	if err := leader.Start(); err != nil {
		return nil, err
	}
	release = func() {
		// Until the leader is reaped, no other group can have its id.
		_ = syscall.Kill(-leader.Process.Pid, syscall.SIGKILL)
		_ = leader.Wait()
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: leader.Process.Pid}
	if err := cmd.Start(); err != nil {
		release()
		return nil, err
	}
	return release, nil
}
