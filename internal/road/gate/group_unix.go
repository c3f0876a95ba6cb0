//go:build unix

package gate

import (
	"fmt"
	"os/exec"
	"syscall"
)

// watchScript reads the id of a process group, and kills that when its input ends.
const watchScript = `read group && { read _; kill -s KILL -- "-$group"; }`

// startGroup starts cmd in a session of its own, so that it cannot reach the
// terminal on which approvals are asked. Cancelling cmd, or calling end, kills
// its whole process group. So does darn's death, which closes the input of a watcher.
func startGroup(cmd *exec.Cmd) (end func(), err error) {
	watcher := exec.Command("/bin/sh", "-c", watchScript)
	watcher.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	lifeline, err := watcher.StdinPipe()
	if err != nil {
		return nil, err
	}
	watched := watcher.Start() == nil // a system without a shell still runs its gates
	dismiss := func() {
		if watched {
			_, _ = watcher.Process.Kill(), watcher.Wait()
		}
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	dieWithParent(cmd.SysProcAttr)
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	if err := cmd.Start(); err != nil {
		dismiss()
		return nil, err
	}
	fmt.Fprintln(lifeline, cmd.Process.Pid)
	return func() {
		_ = cmd.Cancel() // the group is usually gone already
		dismiss()
	}, nil
}
