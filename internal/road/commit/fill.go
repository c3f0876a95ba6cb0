package commit

import (
	"errors"
	"io/fs"
	"os"

	"github.com/darn/darn/internal/road/tree"
)

// predecessor returns the path of the file whose place the change's new content takes, or "".
func (b *batch) predecessor(c tree.Change) string {
	switch {
	case c.From != "":
		return b.Tree.Abs(c.From)
	case c.Before.Exists():
		return c.Abs
	}
	return ""
}

// fill gives the file at p the image's content, owner and mode, and the attributes of any predecessor, durably.
func (b *batch) fill(p tree.Place, flags int, image tree.Image, predecessor string) error {
	var f *os.File
	err := b.do("open", func() (err error) {
		f, err = p.Root.OpenFile(p.Name, os.O_WRONLY|flags, 0o600)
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
		err = b.do("chmod", func() error { return setMetadata(f, image, predecessor) })
	}
	if err == nil {
		err = b.do("sync", f.Sync)
	}
	return errors.Join(err, f.Close())
}

// setMetadata gives f the image's mode and, as far as this user may, its owner and the predecessor's attributes.
func setMetadata(f *os.File, image tree.Image, predecessor string) error {
	info, err := f.Stat()
	if err != nil {
		return err
	}
	mode := image.Mode
	if _, _, own := tree.Identify(f, info); own != nil && image.Owner != nil && *own != *image.Owner && f.Chown(image.Owner.UID, image.Owner.GID) != nil {
		_ = f.Chown(-1, image.Owner.GID)
		mode &^= fs.ModeSetuid | fs.ModeSetgid // they would grant another user's rights
	}
	// An access list brings mode bits with it.
	inherited := predecessor != "" && copyAttributes(f, predecessor)
	if !inherited && info.Mode()&tree.Permissions == mode && mode == mode.Perm() {
		return nil
	}
	if err := f.Chmod(mode); !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}
