package mcpserver

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestTwoNamesStayOneFileWhileItIsReplaced(t *testing.T) {
	dir := t.TempDir()
	file, link, temp := filepath.Join(dir, "a.txt"), filepath.Join(dir, "link"), filepath.Join(dir, "temp")
	if err := errors.Join(os.WriteFile(file, nil, 0o644), os.Symlink("a.txt", link)); err != nil {
		t.Fatal(err)
	}
	done := make(chan error, 1)
	go func() {
		var err error
		for i := 0; i < 2000 && err == nil; i++ {
			err = errors.Join(os.WriteFile(temp, nil, 0o644), os.Rename(temp, file))
		}
		done <- err
	}()
	mistaken := 0
	for len(done) == 0 {
		if differentFiles(file, dir+"/./a.txt") || differentFiles(file, link) {
			mistaken++
		}
	}
	if err := <-done; err != nil || mistaken > 0 {
		t.Errorf("taken for two files %d times; replacing: %v", mistaken, err)
	}
}
