//go:build e2e

package e2e

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// leaveNetwork moves the calling goroutine, and the sockets and processes that it
// makes, into a network with only loopback. It reports false where that is not
// allowed. The thread is never unlocked, so it ends with the goroutine.
func leaveNetwork() (bool, error) {
	runtime.LockOSThread()
	if unix.Unshare(unix.CLONE_NEWNET) != nil {
		return false, nil // an ordinary user may not, and tests on plain loopback
	}
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return true, err
	}
	defer func() { _ = unix.Close(socket) }()
	loopback, err := unix.NewIfreq("lo")
	if err != nil {
		return true, err
	}
	loopback.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK | unix.IFF_RUNNING)
	return true, unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, loopback)
}
