package gate

import (
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
)

// startGroup starts cmd in a job of its own. Cancelling cmd, or calling end,
// kills every process of the job.
func startGroup(cmd *exec.Cmd) (end func(), err error) {
	if ext := strings.ToLower(filepath.Ext(cmd.Path)); ext == ".bat" || ext == ".cmd" {
		// cmd.exe runs batch files, and reads their arguments as commands.
		if strings.ContainsAny(strings.Join(cmd.Args[1:], ""), "&|<>^%!\"()\r\n") {
			return nil, errors.New("a batch file cannot safely take an argument that holds shell characters")
		}
	}
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	// The job also ends when darn dies, which closes its handle.
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, _ = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	cmd.Cancel = func() error { return windows.TerminateJobObject(job, 1) }
	end = func() { _, _ = cmd.Cancel(), windows.CloseHandle(job) }
	if err := cmd.Start(); err != nil {
		end()
		return nil, err
	}
	// This fails if the program has already ended; otherwise WaitDelay still kills the program itself.
	_ = cmd.Process.WithHandle(func(h uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(h)) })
	return end, nil
}
