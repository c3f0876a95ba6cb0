//go:build unix

package checkpoint

import (
	"errors"
	"io/fs"
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/darn/darn/internal/road/tree"
)

// list returns the files, links and folders in dir, by name. It asks the system
// directly, since a FileInfo for each file would cost more than the calls do.
func list(dir string, began int64) ([]sighting, error) {
	f, err := os.OpenFile(dir, os.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	names, err := f.Readdirnames(-1)
	if err != nil {
		return nil, err
	}
	slices.Sort(names)
	found, fd := make([]sighting, 0, len(names)), int(f.Fd())
	var st unix.Stat_t
	for _, name := range names {
		if err := unix.Fstatat(fd, name, &st, unix.AT_SYMLINK_NOFOLLOW); errors.Is(err, unix.ENOENT) {
			continue
		} else if err != nil {
			return nil, err
		}
		s := sighting{item: item{name: name, mode: fs.FileMode(st.Mode) & fs.ModePerm}, size: st.Size, modified: st.Mtim.Nano()}
		switch st.Mode & unix.S_IFMT {
		case unix.S_IFDIR:
			s.mode |= fs.ModeDir
			found = append(found, s)
			continue
		case unix.S_IFLNK:
			s.mode = tree.LinkMode
		case unix.S_IFREG:
		default:
			continue
		}
		s.stamp = stampOf(st.Ino, s.size, s.mode, s.modified, st.Ctim.Nano(), began)
		found = append(found, s)
	}
	return found, nil
}
