//go:build unix

package txn

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/journal"
)

// TestMain lets the test binary stand in for another darn process: see [fixture.child].
func TestMain(m *testing.M) {
	if len(os.Args) < 5 || os.Args[1] != "child" {
		os.Exit(m.Run())
	}
	tree, err := OpenTree(os.Args[3])
	if err == nil {
		f := &fixture{root: os.Args[3], tree: tree, journal: journal.At(os.Args[4])}
		err = map[string]func([]string) error{"exit": f.exitAtStep, "count": f.countForever, "append": f.appendLines}[os.Args[2]](os.Args[5:])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// failer is what *testing.T and *rapid.T share.
type failer interface {
	Helper()
	Fatalf(string, ...any)
	Cleanup(func())
}

// A fixture is a tree with a journal.
type fixture struct {
	t       failer
	root    string
	tree    *Tree
	journal *journal.Journal
}

// newFixture makes a tree of "path=content", "path->symlink's target" and "path=>hard link's target".
func newFixture(t failer, files ...string) *fixture {
	t.Helper()
	dir, err := os.MkdirTemp("", "txn")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	dir, err = filepath.EvalSymlinks(dir)
	must(t, err)
	f := openFixture(t, filepath.Join(dir, "root"))
	f.add(files...)
	return f
}

func openFixture(t failer, root string) *fixture {
	t.Helper()
	must(t, os.MkdirAll(root, 0o755))
	tree, err := OpenTree(root)
	must(t, err)
	f := &fixture{t, root, tree, journal.At(filepath.Join(root, ".darn"))}
	t.Cleanup(func() { _, _ = f.journal.Close(), tree.Close() })
	return f
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func (f *fixture) path(name string) string { return filepath.Join(f.root, name) }

func (f *fixture) add(files ...string) {
	f.t.Helper()
	for _, spec := range files {
		name := spec[:strings.IndexAny(spec, "=-")]
		must(f.t, os.MkdirAll(filepath.Dir(f.path(name)), 0o755))
		switch rest := spec[len(name):]; {
		case strings.HasPrefix(rest, "->"):
			must(f.t, os.Symlink(rest[2:], f.path(name)))
		case strings.HasPrefix(rest, "=>"):
			must(f.t, os.Link(f.path(rest[2:]), f.path(name)))
		default:
			must(f.t, os.WriteFile(f.path(name), []byte(rest[1:]), 0o644))
		}
	}
}

// snapshot describes everything in the tree but the state: mode, content and number of names.
func (f *fixture) snapshot() map[string]string {
	f.t.Helper()
	all := map[string]string{}
	must(f.t, filepath.Walk(f.root, func(abs string, info fs.FileInfo, err error) error {
		var content []byte
		var note any
		switch {
		case err != nil:
			return err
		case info.Name() == ".darn":
			return filepath.SkipDir
		case info.Mode().IsRegular():
			content, err = os.ReadFile(abs)
			note = info.Sys().(*syscall.Stat_t).Nlink
		case !info.IsDir():
			note, err = os.Readlink(abs)
		}
		all[f.tree.Rel(abs)] = fmt.Sprintf("%v %v %q", info.Mode(), note, content)
		return err
	}))
	return all
}

func (f *fixture) wantTree(want map[string]string) {
	f.t.Helper()
	if diff := cmp.Diff(want, f.snapshot()); diff != "" {
		f.t.Fatalf("the tree (-want +got):\n%s", diff)
	}
}

func (f *fixture) read(name string) string {
	f.t.Helper()
	data, err := os.ReadFile(f.path(name))
	must(f.t, err)
	return string(data)
}

func (f *fixture) want(name, content string) {
	f.t.Helper()
	if got := f.read(name); got != content {
		f.t.Fatalf("%s is %q, want %q", name, got, content)
	}
}

func (f *fixture) run(checks Checks, build func(*Draft) error) (Outcome, error) {
	return f.tree.Run(context.Background(), Job{
		Journal: f.journal, Build: build,
		Review: func(context.Context, *Plan) (Checks, error) { return checks, nil },
	})
}

func ops(all ...edit.Op) func(*Draft) error { return func(d *Draft) error { return d.ApplyAll(all) } }

func (f *fixture) apply(all ...edit.Op) (Outcome, error) { return f.run(Checks{}, ops(all...)) }

func (f *fixture) mustApply(all ...edit.Op) Outcome {
	f.t.Helper()
	out, err := f.apply(all...)
	must(f.t, err)
	return out
}

func (f *fixture) revert(e *journal.Entry) (Outcome, error) {
	return f.run(Checks{}, func(d *Draft) error { return d.Revert(context.Background(), f.journal, e) })
}

func (f *fixture) recover() []Recovery {
	f.t.Helper()
	recovered, err := f.tree.Recover(context.Background(), f.journal, Options{}, nil)
	must(f.t, err)
	return recovered
}

// child returns another process that plays role on this tree.
func (f *fixture) child(role string, args ...string) *exec.Cmd {
	cmd := exec.Command(os.Args[0], append([]string{"child", role, f.root, f.journal.Dir()}, args...)...)
	cmd.Stderr = os.Stderr
	// Under the race detector a process would linger for a second as it exits.
	cmd.Env = append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	return cmd
}

// replace is an edit operation of pairs of old and new text.
func replace(path string, pairs ...string) edit.Op {
	op := edit.Op{Path: path}
	for i := 0; i < len(pairs); i += 2 {
		op.Edits = append(op.Edits, edit.Edit{Old: pairs[i], New: pairs[i+1]})
	}
	return op
}

func create(path, content string) edit.Op {
	return edit.Op{Kind: edit.OpCreate, Path: path, Content: content}
}

func write(path, content string) edit.Op {
	return edit.Op{Kind: edit.OpWrite, Path: path, Content: content}
}

func move(path, to string) edit.Op { return edit.Op{Kind: edit.OpMove, Path: path, To: to} }

func remove(path string) edit.Op { return edit.Op{Kind: edit.OpDelete, Path: path} }

func wantRefusal(t failer, err error, code edit.Code, phrase string) edit.Refusal {
	t.Helper()
	var r *edit.Refusal
	if !errors.As(err, &r) || r.Code != code || !strings.Contains(r.Message, phrase) {
		t.Fatalf("got %v, want %s with %q", err, code, phrase)
	}
	return *r
}
