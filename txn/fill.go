package txn

import (
	"errors"
	"io/fs"
	"os"
)

// predecessor returns the path of the file whose place the change's new content takes, or "".
func (b *batch) predecessor(c Change) string {
	switch {
	case c.From != "":
		return b.tree.Abs(c.From)
	case c.Before.Exists():
		return c.Abs
	}
	return ""
}

// fill gives the file at p the image's content, owner and mode, and the attributes of any predecessor, durably.
func (b *batch) fill(p place, flags int, image Image, predecessor string) error {
	var f *os.File
	err := b.do("open", func() (err error) {
		f, err = p.root.OpenFile(p.name, os.O_WRONLY|flags, 0o600)
		return err
	})
	if err != nil {
		return err
	}
	err = b.do("write", func() error {
		_, err := f.Write(image.Data)
		return err
	})
	if err == nil && flags&os.O_CREATE == 0 {
		err = b.do("truncate", func() error { return f.Truncate(int64(len(image.Data))) })
	}
	if err == nil {
		err = b.do("chmod", func() error { return dress(f, image, predecessor) })
	}
	if err == nil {
		err = b.do("sync", f.Sync)
	}
	return errors.Join(err, f.Close())
}

// dress gives f the image's mode and, as far as this user may, its owner and the predecessor's attributes.
func dress(f *os.File, image Image, predecessor string) error {
	info, err := f.Stat()
	if err != nil {
		return err
	}
	mode := image.Mode
	if _, _, own := identify(f, info); own != nil && image.owner != nil && *own != *image.owner && f.Chown(image.owner.uid, image.owner.gid) != nil {
		_ = f.Chown(-1, image.owner.gid)
		mode &^= fs.ModeSetuid | fs.ModeSetgid // they would grant another user's rights
	}
	// An access list brings mode bits with it.
	inherited := predecessor != "" && copyAttributes(f, predecessor)
	if !inherited && info.Mode()&permissions == mode && mode == mode.Perm() {
		return nil
	}
	if err := f.Chmod(mode); !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}
