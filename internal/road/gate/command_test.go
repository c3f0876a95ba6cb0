//go:build unix

package gate

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func script(t *testing.T, text string, args ...string) Command {
	return Command{Argv: append([]string{"sh", "-c", text, "sh"}, args...), Dir: t.TempDir(), Timeout: time.Minute}
}

func TestFileNamesArriveAsPlainText(t *testing.T) {
	c := script(t, `printf '<%s>' "$@"; exit 1`, Files)
	got, err := c.Run(t.Context(), []string{"-rf", "a b;$(touch x)`touch y`*.sql", "/abs"})
	if want := "<./-rf><./a b;$(touch x)`touch y`*.sql></abs>"; err != nil || got.Output != want {
		t.Errorf("got %q, %v", got.Output, err)
	}
	if made, _ := os.ReadDir(c.Dir); len(made) > 0 {
		t.Errorf("a file name ran a command: %v", made)
	}
}

func TestEachKeepsTheOutputOfFailedRuns(t *testing.T) {
	c := script(t, `printf %s "$*"; test "$1" = ./b`, Files)
	c.Each = true
	got, err := c.Run(t.Context(), []string{"a", "b", "c"})
	if err != nil || got.Exit != 1 || strings.Join(strings.Fields(got.Output), " ") != "./a ./c" {
		t.Errorf("got %+v, %v", got, err)
	}
	c.Each = false
	if got, err := c.Run(t.Context(), nil); err != nil || got.Exit != 0 {
		t.Errorf("without files: %+v, %v", got, err)
	}
}

func TestNoVerdict(t *testing.T) {
	for _, c := range []Command{
		{Argv: []string{"darn-no-such-program"}, Timeout: time.Minute},
		script(t, "darn-no-such-program"),
		script(t, "kill -9 $$"),
	} {
		if got, err := c.Run(t.Context(), nil); err == nil {
			t.Errorf("%q gave the verdict %+v", c.Argv, got)
		}
	}
}

func TestOutputIsBounded(t *testing.T) {
	got, err := script(t, "head -c 9000000 /dev/zero; exit 1").Run(t.Context(), nil)
	if err != nil || !got.Clipped || len(got.Output) > maxOutput {
		t.Errorf("%d bytes, clipped %v, %v", len(got.Output), got.Clipped, err)
	}
}

// A grandchild holds a FIFO open, whose reader sees the end only once it is dead.
func TestNothingOutlivesACommand(t *testing.T) {
	for ending, timesOut := range map[string]bool{"wait": true, "exit 0": false} {
		c := script(t, `exec 3>fifo; (trap '' TERM; sleep 30; echo survived >&3) & `+ending)
		fifo := filepath.Join(c.Dir, "fifo")
		if err := syscall.Mkfifo(fifo, 0o600); err != nil {
			t.Fatal(err)
		}
		reader, err := os.OpenFile(fifo, os.O_RDONLY|syscall.O_NONBLOCK, 0)
		if err != nil {
			t.Fatal(err)
		}
		if timesOut {
			c.Timeout = time.Second
		}
		if _, err := c.Run(t.Context(), nil); (err != nil) != timesOut || (timesOut && err.Error() != "timed out after 1s") {
			t.Errorf("%s: %v", ending, err)
		}
		if said, _ := io.ReadAll(reader); len(said) > 0 {
			t.Errorf("%s: the grandchild %s", ending, said)
		}
		_ = reader.Close()
	}
}
