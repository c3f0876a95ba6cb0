package commit

import (
	"errors"

	"golang.org/x/sys/unix"
)

// tryKeys returns nil if somebody else holds one of the keys, which are sorted.
//
// A key is one byte of its folder, which nobody has to create, so no setting,
// user or read-only /tmp keeps two darns from meeting. A folder takes only shared
// locks. Each contender therefore marks its byte and then looks for another's
// mark: of two, at least one backs off.
func tryKeys(keys []key) (unlock func(), err error) {
	folders := map[string]int{}
	unlock = func() {
		for _, fd := range folders {
			// Closing is not enough while a child that is being started shares the descriptor.
			_ = unix.FcntlFlock(uintptr(fd), unix.F_OFD_SETLK, &unix.Flock_t{Type: unix.F_UNLCK})
			_ = unix.Close(fd)
		}
	}
	for _, k := range keys {
		fd, open := folders[k.dir]
		if !open {
			fd, _ = unix.Open(k.dir, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0) // -1 takes no lock below
			folders[k.dir] = fd
		}
		mark := unix.Flock_t{Type: unix.F_RDLCK, Start: k.number, Len: 1}
		other := unix.Flock_t{Type: unix.F_WRLCK, Start: k.number, Len: 1}
		switch err := errors.Join(unix.FcntlFlock(uintptr(fd), unix.F_OFD_SETLK, &mark), unix.FcntlFlock(uintptr(fd), unix.F_OFD_GETLK, &other)); {
		case err != nil && k.dir == everywhere:
			unlock()
			return tryLockFiles(keys)
		case err == nil && other.Type != unix.F_UNLCK:
			unlock()
			return nil, nil
		}
	}
	return unlock, nil
}
