package txn

import (
	"encoding/binary"
	"errors"
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

// accessList lets user 4321 write, and gives the file's group nothing, in the kernel's format.
func accessList() []byte {
	const version, noID = 2, 1<<32 - 1
	list := binary.LittleEndian.AppendUint32(nil, version)
	for _, entry := range [][3]uint32{{0x01, 6, noID}, {0x02, 6, 4321}, {0x04, 0, noID}, {0x10, 6, noID}, {0x20, 0, noID}} {
		list = binary.LittleEndian.AppendUint32(list, entry[0]|entry[1]<<16)
		list = binary.LittleEndian.AppendUint32(list, entry[2])
	}
	return list
}

func TestExtendedAttributesSurvive(t *testing.T) {
	f := newFixture(t, "a=one\n")
	attributes := map[string][]byte{"user.origin": []byte("import"), "user.empty": {}, "system.posix_acl_access": accessList()}
	for name, value := range attributes {
		err := unix.Setxattr(f.path("a"), name, value, 0)
		if errors.Is(err, errors.ErrUnsupported) {
			t.Skipf("this filesystem has no %s", name)
		}
		must(t, err)
	}
	check := func(when, path string) {
		t.Helper()
		for name, want := range attributes {
			got := make([]byte, 100)
			if n, err := unix.Getxattr(f.path(path), name, got); err != nil || string(got[:n]) != string(want) {
				t.Errorf("after %s, %s is lost or changed: %v", when, name, err)
			}
		}
		if info, err := os.Stat(f.path(path)); err != nil || info.Mode() != 0o660 {
			t.Errorf("after %s: %v, %v", when, info, err)
		}
	}
	f.mustApply(replace("a", "one", "two"))
	check("an edit", "a")
	moved := f.mustApply(replace("a", "two", "three"), move("a", "b"))
	check("an edit and a move", "b")
	_, err := f.revert(moved.Entry)
	must(t, err)
	check("their undo", "a")
}
