package commit

import (
	"errors"

	"golang.org/x/sys/unix"
)

// tryKeys returns nil if somebody else holds one of the keys.
//
// A key is one byte of the directory "/", which every process can open and none
// has to create, so no setting, user or read-only /tmp keeps two darns from
// meeting. A directory takes only shared locks. Each contender therefore marks
// its byte and then looks for another's mark: of two, at least one backs off.
func tryKeys(keys []key) (unlock func(), err error) {
	fd, err := unix.Open("/", unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return tryLockFiles(keys)
	}
	unlock = func() {
		// Closing is not enough while a child that is being started shares the descriptor.
		_ = unix.FcntlFlock(uintptr(fd), unix.F_OFD_SETLK, &unix.Flock_t{Type: unix.F_UNLCK})
		_ = unix.Close(fd)
	}
	for _, k := range keys {
		mark := unix.Flock_t{Type: unix.F_RDLCK, Start: int64(k), Len: 1}
		other := unix.Flock_t{Type: unix.F_WRLCK, Start: int64(k), Len: 1}
		if errors.Join(unix.FcntlFlock(uintptr(fd), unix.F_OFD_SETLK, &mark), unix.FcntlFlock(uintptr(fd), unix.F_OFD_GETLK, &other)) != nil {
			unlock()
			return tryLockFiles(keys)
		}
		if other.Type != unix.F_UNLCK {
			unlock()
			return nil, nil
		}
	}
	return unlock, nil
}
