package commit

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/journal"
)

// A second name for the folder stands in for a container, whose paths are not the host's.
func TestLocksHoldUnderAnotherNameOfTheRoot(t *testing.T) {
	dir, mount := t.TempDir(), filepath.Join(t.TempDir(), "mount")
	must(t, os.Symlink(dir, mount))
	store := func(root string) Store {
		return Store{Tree: &tree.Tree{Roots: tree.Roots{root}}, Journal: journal.At(root)}
	}
	keys := func(root, name string) []key { return store(root).keysOf([]string{filepath.Join(root, name)}, nil) }
	var host, guest lock
	defer host.release()
	defer guest.release()
	_, err := host.try(append(keys(dir, "a"), store(dir).lifeKey("TAG")))
	must(t, err)
	for name, wanted := range map[string][]key{"a": keys(mount, "a"), "life": {store(mount).lifeKey("TAG")}, "b": keys(mount, "b")} {
		if free, err := guest.try(wanted); err != nil || free != (name == "b") {
			t.Errorf("%s: free is %v, %v", name, free, err)
		}
	}
}
