package tree

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"

	"github.com/darn/darn/edit"
)

// An Image is a file at one moment. The zero Image is no file.
type Image struct {
	// Data is the content, or where a symbolic link leads. It is not to be changed.
	Data   []byte
	SHA256 edit.Digest
	// Mode is the permission bits, with [fs.ModeSymlink] for a link.
	Mode fs.FileMode

	// Owner is nil where that is left to the system.
	Owner *Owner
}

// An Owner is the user and group of a file.
type Owner struct{ UID, GID int }

// Exists reports whether there is a file.
func (i Image) Exists() bool { return i.SHA256 != "" }

// Equal compares content and mode.
func (i Image) Equal(other Image) bool { return i.SHA256 == other.SHA256 && i.Mode == other.Mode }

// The bits of a mode that are kept, and the mode of a symbolic link.
const (
	Permissions = fs.ModePerm | fs.ModeSetuid | fs.ModeSetgid | fs.ModeSticky
	LinkMode    = fs.ModeSymlink | fs.ModePerm
)

// An Inode tells one file from every other, whatever its names.
type Inode struct{ Device, Number uint64 }

// A Sighting is what stood at a path when it was read.
type Sighting struct {
	Exists, Folder bool
	Data           []byte
	// Size is set by [Tree.Peek], in place of Data.
	Size int64
	// SHA256 is set only if it was known without hashing.
	SHA256 edit.Digest
	Mode   fs.FileMode
	Owner  *Owner
	Inode  Inode
	// Linked says that the file has other names, which a rename would leave behind.
	Linked bool
}

// Image returns the file that was seen, if any.
func (s Sighting) Image() Image {
	if !s.Exists {
		return Image{}
	}
	return Image{Data: s.Data, SHA256: edit.Sum(s.Data), Mode: s.Mode, Owner: s.Owner}
}

// Look reads what is at p, and does not follow a link there.
func (p Place) Look() (Sighting, error) {
	s, f, size, err := p.open()
	if f == nil {
		return s, err
	}
	defer func() { _ = f.Close() }()
	content := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := content.ReadFrom(io.LimitReader(f, edit.MaxFileBytes+1)); err != nil {
		return s, err
	}
	s.Data = content.Bytes()
	return s, CheckSize(int64(len(s.Data)))
}

// open describes what is at p. It opens only a regular file, and leaves that unread.
func (p Place) open() (s Sighting, f *os.File, size int64, err error) {
	info, err := p.Root.Lstat(p.Name)
	switch {
	case IsAbsent(err):
		return s, nil, 0, nil
	case err != nil:
		return s, nil, 0, err
	case info.IsDir():
		return Sighting{Folder: true, Mode: info.Mode() & Permissions}, nil, 0, nil
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := p.Root.Readlink(p.Name)
		return Sighting{Exists: true, Data: []byte(target), Mode: LinkMode}, nil, 0, err
	case !info.Mode().IsRegular():
		return s, nil, 0, edit.Refuse(edit.NotAFile, "not a regular file, but a FIFO, socket or device")
	}
	// Should a FIFO take the file's place just now, opening it must not wait.
	if f, err = p.Root.OpenFile(p.Name, os.O_RDONLY|syscall.O_NONBLOCK, 0); IsAbsent(err) {
		return s, nil, 0, nil
	} else if err != nil {
		return s, nil, 0, err
	}
	if info, err = f.Stat(); err == nil {
		err = CheckSize(info.Size())
	}
	if err != nil {
		return s, nil, 0, errors.Join(err, f.Close())
	}
	s = Sighting{Exists: true, Mode: info.Mode() & Permissions}
	s.Inode, s.Linked, s.Owner = Identify(f, info)
	return s, f, info.Size(), nil
}

// CheckSize refuses a file beyond the limit.
func CheckSize(size int64) error {
	if size > edit.MaxFileBytes {
		return edit.Refuse(edit.TooLarge, "the file is %d bytes; the limit is %d MiB", size, edit.MaxFileBytes>>20)
	}
	return nil
}

// IsAbsent reports whether err says that nothing is at a path.
func IsAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// Shows reports whether the file at p has the given content, and describes it. It holds no second copy in memory.
func (p Place) Shows(data []byte) (s Sighting, same bool, err error) {
	if !p.InRealFolder() {
		return s, len(data) == 0, nil
	}
	s, f, size, err := p.open()
	if f == nil {
		return s, bytes.Equal(s.Data, data), err
	}
	defer func() { _ = f.Close() }()
	if size != int64(len(data)) {
		return s, false, nil
	}
	buffer := make([]byte, min(len(data)+1, compareBytes))
	for {
		n, err := f.Read(buffer)
		if !bytes.HasPrefix(data, buffer[:n]) {
			return s, false, nil
		}
		if data = data[n:]; errors.Is(err, io.EOF) {
			return s, len(data) == 0, nil
		} else if err != nil {
			return s, false, err
		}
	}
}

// compareBytes is small enough to stay in the processor's cache.
const compareBytes = 64 << 10

// IsRealFolder reports whether p and all that is above it, up to its root, is folders and no link.
func (p Place) IsRealFolder() bool { return p.Child("_").InRealFolder() }

// InRealFolder reports whether all that is above p, up to its root, is folders and no link.
func (p Place) InRealFolder() bool {
	for dir := p.Parent(); dir.Name != "."; dir = dir.Parent() {
		if info, err := os.Lstat(dir.Abs); err != nil || !info.IsDir() {
			return false
		}
	}
	return true
}
