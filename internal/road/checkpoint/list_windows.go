package checkpoint

import (
	"io/fs"
	"os"

	"github.com/darn/darn/internal/road/tree"
)

// list returns the files, links and folders in dir, by name. A listing on
// Windows has no inode and no time of change, so the time of modification must do.
func list(dir string, began int64) (found []sighting, err error) {
	entries, err := os.ReadDir(dir)
	for _, e := range entries {
		info, err := e.Info()
		if err != nil {
			return nil, err
		}
		s := sighting{item: item{name: e.Name(), mode: info.Mode() & (fs.ModePerm | fs.ModeDir)}, size: info.Size(), modified: info.ModTime().UnixNano()}
		switch {
		case info.Mode()&fs.ModeSymlink != 0:
			s.mode = tree.LinkMode
		case info.IsDir():
			found = append(found, s)
			continue
		case !info.Mode().IsRegular():
			continue
		}
		s.stamp = stampOf(0, s.size, s.mode, s.modified, s.modified, began)
		found = append(found, s)
	}
	return found, err
}
