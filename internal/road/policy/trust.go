package policy

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/darn/darn/edit"
)

// StartsCommands reports whether anything in the source needs trust.
func (s *Source) StartsCommands() bool {
	return len(s.Derived)+len(s.Servers) > 0 || slices.ContainsFunc(s.Gates, func(g Gate) bool { return g.StartsCommand() })
}

// StartsCommand reports whether the step starts a process, as all but the syntax gate do.
func (s Step) StartsCommand() bool { return len(s.Run) > 0 || s.Name != SyntaxGate }

// record returns where the trust in this file is recorded, and what the record
// says. Trust is for one content at one place: a copy of the repository has none.
func (s *Source) record() (path, content string, err error) {
	dir := trustDir()
	if dir == "" {
		return "", "", errors.New("there is no home folder in which to record trust")
	}
	return filepath.Join(dir, string(edit.Sum([]byte(s.Path)))), string(edit.Sum([]byte(s.Text))) + "  " + s.Path + "\n", nil
}

func (s *Source) onRecord() bool {
	path, want, err := s.record()
	if err != nil {
		return false
	}
	got, err := os.ReadFile(path)
	return err == nil && string(got) == want
}

// Trust records that the content in s.Text may start commands, whatever the
// file holds by now. A record cut short by a crash trusts nothing.
func (s *Source) Trust() error {
	path, content, err := s.record()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o600)
}

// Revoke forgets any trust in the configuration of root.
func Revoke(root string) error {
	path, _, err := (&Source{Path: filepath.Join(root, FileName)}).record()
	if err == nil {
		err = os.Remove(path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
