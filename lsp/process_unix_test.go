//go:build unix

package lsp

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/darn/darn/edit"
)

// stoppedGopls returns a project whose gopls has answered once and is now stopped, and the server's process id.
func stoppedGopls(t *testing.T) (*project, int) {
	t.Helper()
	server, pidFile := gopls(t), filepath.Join(t.TempDir(), "pid")
	server.Run = []string{"/bin/sh", "-c", `echo $$ >"$1"; exec "$0"`, server.Run[0], pidFile}
	p := newProject(t, shop(), server)
	p.findsTotal()
	text, err := os.ReadFile(pidFile)
	must(t, err)
	pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
	must(t, err)
	must(t, syscall.Kill(pid, syscall.SIGSTOP))
	return p, pid
}

func (p *project) findsTotal() {
	p.t.Helper()
	found, err := p.Definition(p.t.Context(), Target{Name: "Total"})
	must(p.t, err)
	same(p.t, places(found), []string{"cart/cart.go:4:6"})
}

func TestAServerKilledInMidRequestIsReplaced(t *testing.T) {
	t.Parallel()
	p, pid := stoppedGopls(t)
	requests := &p.slots[0].client.requests
	go func(before uint64) {
		for requests.Load() == before {
			time.Sleep(time.Millisecond)
		}
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}(requests.Load())
	_, err := p.Definition(t.Context(), Target{Name: "Total"})
	if message := refused(t, err, edit.LSPFailed).Message; !strings.HasPrefix(message, "gopls exited") {
		t.Error(message)
	}
	p.findsTotal()
}

func TestAServerThatHangsIsReplaced(t *testing.T) {
	t.Parallel()
	p, pid := stoppedGopls(t)
	p.slots[0].client.Timeout = time.Second
	// This is more than a pipe holds, and the server is not reading.
	p.write("cart/cart.go", shop()["cart/cart.go"]+strings.Repeat("// padding\n", 50_000))
	_, err := p.Definition(t.Context(), Target{Name: "Total"})
	same(t, refused(t, err, edit.LSPFailed).Message, "gopls did not answer textDocument/definition within 1s, and was stopped")
	if syscall.Kill(pid, 0) == nil {
		t.Error("the hung server still runs")
	}
	p.findsTotal()
}

func TestACallerWhoGivesUpLeavesTheServerWarm(t *testing.T) {
	t.Parallel()
	p, pid := stoppedGopls(t)
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	_, err := p.Definition(ctx, Target{Name: "Total"})
	_ = refused(t, err, edit.Canceled)
	must(t, syscall.Kill(pid, syscall.SIGCONT))
	p.findsTotal()
	must(t, syscall.Kill(pid, 0))

	p.Close()
	if syscall.Kill(pid, 0) == nil {
		t.Error("the server outlived its pool")
	}
	_, err = p.Definition(t.Context(), Target{Name: "Total"})
	_ = refused(t, err, edit.Canceled)
}

func TestAServerThatCannotStartSaysWhy(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"a.x": "a"}, Server{Name: "broken", Extensions: []string{".x"},
		Run: []string{"/bin/sh", "-c", "echo no such module >&2; exit 1"}})
	_, err := p.Definition(t.Context(), Target{Name: "a"})
	same(t, refused(t, err, edit.LSPFailed).Message, "broken exited or broke the protocol during initialize: no such module")
}

// The server here ignores its input and has a child. Both hold a FIFO open, so its end shows that both are gone.
func TestNoServerOutlivesAKilledClient(t *testing.T) {
	if fifo := os.Getenv("DARN_TEST_FIFO"); fifo != "" {
		_, err := startProcess(Server{Run: []string{"/bin/sh", "-c", `exec 3>"$0"; trap '' HUP TERM; sleep 120 & echo >&3; wait`, fifo}}, "")
		must(t, err)
		time.Sleep(time.Minute)
	}
	t.Parallel()
	fifo := filepath.Join(t.TempDir(), "fifo")
	must(t, syscall.Mkfifo(fifo, 0o600))
	client := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	client.Env = append(os.Environ(), "DARN_TEST_FIFO="+fifo)
	must(t, client.Start())
	held, err := os.Open(fifo)
	must(t, err)
	defer func() { _ = held.Close() }()
	_, err = held.Read(make([]byte, 1))
	must(t, err)

	must(t, client.Process.Kill())
	_ = client.Wait()
	gone := make(chan struct{})
	go func() {
		_, _ = io.ReadAll(held)
		close(gone)
	}()
	select {
	case <-gone:
	case <-time.After(30 * time.Second):
		t.Error("the server or its child outlived the client")
	}
}
