package txn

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

	owner *owner // nil leaves the owner to the system
}

type owner struct{ uid, gid int }

// Exists reports whether there is a file.
func (i Image) Exists() bool { return i.SHA256 != "" }

func (i Image) equal(other Image) bool { return i.SHA256 == other.SHA256 && i.Mode == other.Mode }

const (
	permissions = fs.ModePerm | fs.ModeSetuid | fs.ModeSetgid | fs.ModeSticky
	linkMode    = fs.ModeSymlink | fs.ModePerm
)

// An inode tells one file from every other, whatever its names.
type inode struct{ device, number uint64 }

// A sighting is what stood at a path when it was read.
type sighting struct {
	exists, folder bool
	data           []byte
	mode           fs.FileMode
	owner          *owner
	inode          inode
	// linked says that the file has other names, which a rename would leave behind.
	linked bool
}

func (s sighting) image() Image {
	if !s.exists {
		return Image{}
	}
	return Image{Data: s.data, SHA256: edit.Sum(s.data), Mode: s.mode, owner: s.owner}
}

// look reads what is at p, and does not follow a link there.
func (p place) look() (sighting, error) {
	s, f, size, err := p.open()
	if f == nil {
		return s, err
	}
	defer func() { _ = f.Close() }()
	content := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := content.ReadFrom(io.LimitReader(f, edit.MaxFileBytes+1)); err != nil {
		return s, err
	}
	s.data = content.Bytes()
	return s, checkSize(int64(len(s.data)))
}

// open describes what is at p. It opens only a regular file, and leaves that unread.
func (p place) open() (s sighting, f *os.File, size int64, err error) {
	info, err := p.root.Lstat(p.name)
	switch {
	case isAbsent(err):
		return s, nil, 0, nil
	case err != nil:
		return s, nil, 0, err
	case info.IsDir():
		return sighting{folder: true, mode: info.Mode() & permissions}, nil, 0, nil
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := p.root.Readlink(p.name)
		return sighting{exists: true, data: []byte(target), mode: linkMode}, nil, 0, err
	case !info.Mode().IsRegular():
		return s, nil, 0, edit.Refuse(edit.NotAFile, "not a regular file, but a FIFO, socket or device")
	}
	// Should a FIFO take the file's place just now, opening it must not wait.
	if f, err = p.root.OpenFile(p.name, os.O_RDONLY|syscall.O_NONBLOCK, 0); isAbsent(err) {
		return s, nil, 0, nil
	} else if err != nil {
		return s, nil, 0, err
	}
	if info, err = f.Stat(); err == nil {
		err = checkSize(info.Size())
	}
	if err != nil {
		return s, nil, 0, errors.Join(err, f.Close())
	}
	s = sighting{exists: true, mode: info.Mode() & permissions}
	s.inode, s.linked, s.owner = identify(f, info)
	return s, f, info.Size(), nil
}

func checkSize(size int64) error {
	if size > edit.MaxFileBytes {
		return edit.Refuse(edit.TooLarge, "the file is %d bytes; the limit is %d MiB", size, edit.MaxFileBytes>>20)
	}
	return nil
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// shows reports whether the file at p has the given content, and describes it. It holds no second copy in memory.
func (p place) shows(data []byte) (s sighting, same bool, err error) {
	if !p.inRealFolder() {
		return s, len(data) == 0, nil
	}
	s, f, size, err := p.open()
	if f == nil {
		return s, bytes.Equal(s.data, data), err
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

// inRealFolder reports whether all that is above p, up to its root, is folders and no link.
func (p place) inRealFolder() bool {
	for dir := p.parent(); dir.name != "."; dir = dir.parent() {
		if info, err := os.Lstat(dir.abs); err != nil || !info.IsDir() {
			return false
		}
	}
	return true
}
