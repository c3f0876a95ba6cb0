package commit

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/refuse"
)

// tryLockFiles is tryKeys for a system without locks on a directory's bytes. A
// key is a file in a folder of the user's, outside every tree.
func tryLockFiles(keys []key) (unlock func(), err error) {
	dir, err := lockFolder()
	if err != nil {
		return nil, refuse.Because(edit.Refuse(edit.IOFailed, "no folder for locks: %v", err), err)
	}
	var held []*flock.Flock
	unlock = func() {
		for _, f := range held {
			// Windows refuses to remove the file until it is closed, and then only if nobody has it open.
			if removed := os.Remove(f.Path()) == nil; f.Close() == nil && !removed {
				_ = os.Remove(f.Path())
			}
		}
	}
	for _, k := range keys {
		if k.dir != everywhere {
			continue // it would reach nobody whom the others do not
		}
		f := flock.New(filepath.Join(dir, fmt.Sprintf("%016x", k.number)))
		ok, err := f.TryLock()
		if ok && isCurrent(f) {
			held = append(held, f)
			continue
		}
		_ = f.Close()
		unlock()
		if err != nil && !isLockBusy(err) {
			return nil, refuse.Because(edit.Refuse(edit.IOFailed, "cannot lock %s: %v", f.Path(), err), err)
		}
		return nil, nil
	}
	return unlock, nil
}

// isCurrent reports whether the locked file is still the one with its name: its last holder may have removed it.
func isCurrent(f *flock.Flock) bool {
	locked, errLocked := f.Stat()
	named, errNamed := os.Stat(f.Path())
	return errLocked == nil && errNamed == nil && os.SameFile(locked, named)
}
