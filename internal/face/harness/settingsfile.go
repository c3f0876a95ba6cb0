package harness

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/face/settings"
)

// An image is a file's content, or its absence.
type image struct {
	text   string
	exists bool
}

// A settingsFile is a harness's file on its way from one image to another.
type settingsFile struct {
	// name is path as the user knows it: relative, inside the project.
	path, name    string
	mode          fs.FileMode
	before, after image
	doc           document
	receipt       receipt
}

// openSettings is openFile for a file that darn shares with others, which it also parses.
func openSettings(s Site, o Options, path string) (*settingsFile, error) {
	f, err := openFile(s, o, path)
	if err == nil {
		f.doc, err = parseSettings(path, f.before.text)
	}
	return f, err
}

// openFile reads path. The file that it returns has its name even after an error.
func openFile(s Site, o Options, path string) (*settingsFile, error) {
	// A user's settings may come to hold keys; a project's are for sharing.
	f := &settingsFile{path: path, name: path, mode: 0o600}
	if !filepath.IsAbs(path) {
		return f, edit.Refuse(edit.NotFound, "the home directory is unknown; set HOME")
	}
	if rel, ok := below(s.Root, path); ok && !o.User {
		f.name, f.mode = filepath.ToSlash(rel), 0o644
		// A project's links may be a stranger's.
		if _, inside := below(realPath(s.Root), realPath(path)); !inside {
			return f, edit.Refuse(edit.OutsideRoot, "a link leads out of the project, to %s", realPath(path))
		}
	}
	data, err := readRegular(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return f, err
	}
	if info, err := os.Stat(path); err == nil {
		f.before, f.mode = image{string(data), true}, info.Mode().Perm()
	} else if _, err := os.Lstat(path); err == nil {
		return f, edit.Refuse(edit.NotAFile, "it is a link to nothing")
	}
	f.after, f.receipt = f.before, loadReceipt(path)
	return f, nil
}

func parseSettings(path, text string) (document, error) {
	if filepath.Ext(path) == ".toml" {
		return settings.ParseTOML(text)
	}
	return settings.ParseJSON(text)
}

// readSettings returns the document at path, which is empty if there is no file.
func readSettings(path string) (document, error) {
	data, err := readRegular(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return parseSettings(path, string(data))
}

// readSetting decodes one value of the file into v, and reports whether it is there.
func readSetting(file string, v any, path ...any) bool {
	doc, err := readSettings(file)
	return err == nil && doc.Get(path, v)
}

// readRegular reads a file, but never waits on a pipe or loads more than the limit.
func readRegular(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, edit.Refuse(edit.NotAFile, "it is not a regular file")
	case info.Size() > edit.MaxFileBytes:
		return nil, edit.Refuse(edit.TooLarge, "it is over %d MiB", edit.MaxFileBytes>>20)
	}
	return os.ReadFile(path)
}

// refusal names the file in err, and says what to do about it.
func (f *settingsFile) refusal(err error) error {
	if err == nil {
		if f.after == f.before || f.mode&0o200 != 0 {
			return nil
		}
		err = edit.Refuse(edit.ReadOnly, "it is read-only")
	}
	refusal, ok := errors.AsType[*edit.Refusal](err)
	if _, system := errors.AsType[*fs.PathError](err); system {
		refusal = edit.Refuse(edit.IOFailed, "%v", err)
	} else if !ok {
		refusal = edit.Refuse(edit.BadConfig, "%v", err)
	}
	refusal.Path, refusal.Next = f.name, "No file was changed. Correct this one and run the command again."
	return refusal
}

func (f *settingsFile) action() string {
	switch {
	case f.after == f.before:
		return "keep"
	case !f.before.exists:
		return "create"
	case !f.after.exists:
		return "remove"
	}
	return "update"
}

// writeAll gives each file its after image. If one fails, those before it are put back.
func writeAll(files []*settingsFile) error {
	for i, f := range files {
		if f.after == f.before {
			continue
		}
		if err := writeImage(f.path, f.after, f.mode); err != nil {
			for _, done := range files[:i] {
				if done.after != done.before {
					err = errors.Join(err, writeImage(done.path, done.before, done.mode))
				}
			}
			return &edit.Refusal{Code: edit.IOFailed, Path: f.name, Message: err.Error()}
		}
	}
	return nil
}

// writeImage replaces the file in one step, so that a running harness never reads
// half of it. A link stays a link. A hidden directory goes with its last file.
func writeImage(path string, img image, mode fs.FileMode) error {
	path = realPath(path)
	dir := filepath.Dir(path)
	if !img.exists {
		err := os.Remove(path)
		if err == nil && filepath.Base(dir)[0] == '.' && filepath.Base(path)[0] != '.' {
			_ = os.Remove(dir) // fails, as it should, unless the directory is empty
		}
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	temp, err := os.CreateTemp(dir, ".darn-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temp.Name()) }()
	_, err = temp.WriteString(img.text)
	if err := errors.Join(err, temp.Chmod(mode), temp.Sync(), temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), path)
}
