//go:build unix

package txn

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/commit"
	"github.com/darn/darn/journal"
)

const writers, editsEach = 8, 125

// appendLines is a child that adds lines marked args[1] to the file args[0], one transaction each.
func (f *fixture) appendLines(args []string) error {
	for i := range editsEach {
		if _, err := f.apply(replace(args[0], "END\n", fmt.Sprintf("%s.%d\nEND\n", args[1], i))); err != nil {
			return err
		}
	}
	return nil
}

func wantEveryLine(t *testing.T, text string) {
	t.Helper()
	for w := range writers {
		for i := range editsEach {
			if line := fmt.Sprintf("\n%d.%d\n", w, i); strings.Count(text, line) != 1 {
				t.Fatalf("the line %q stands %d times", line, strings.Count(text, line))
			}
		}
	}
}

func TestEightProcessesLoseNoEdit(t *testing.T) {
	for name, other := range map[string]string{"symbolic link": "sub/other->shared", "hard link": "sub/other=>sub/shared"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			outer := newFixture(t, "sub/shared=BEGIN\nEND\n", other)
			inner := openFixture(t, outer.path("sub"))
			apart := openFixture(t, outer.root)
			apart.journal = journal.At(filepath.Join(t.TempDir(), "state"))
			var children []*exec.Cmd
			for w := range writers {
				f, path := []*fixture{outer, inner, apart, outer}[w%4], []string{"sub/shared", "shared", "sub/shared", "sub/other"}[w%4]
				child := f.child("append", path, fmt.Sprint(w))
				child.Env = append(child.Env, "TMPDIR="+t.TempDir(), "HOME="+t.TempDir())
				must(t, child.Start())
				children = append(children, child)
			}
			for _, child := range children {
				if err := child.Wait(); err != nil {
					t.Error(err)
				}
			}
			wantEveryLine(t, outer.read("sub/shared"))
			if tree := outer.snapshot(); len(tree) != 4 {
				t.Errorf("stray files among %d", len(tree))
			}
		})
	}
}

func TestGoroutinesLoseNoEdit(t *testing.T) {
	f := newFixture(t, "shared=BEGIN\nEND\n")
	var group sync.WaitGroup
	for w := range writers {
		group.Go(func() {
			if err := f.appendLines([]string{"shared", fmt.Sprint(w)}); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	wantEveryLine(t, f.read("shared"))
}

// beforeStep calls meddle before each of the first few steps with the given name.
func (f *fixture) beforeStep(name string, times int, meddle func()) {
	f.tree.step = func(step string) error {
		if step == name && times > 0 {
			times--
			meddle()
		}
		return nil
	}
}

func TestOutsideChangeIsResolvedAfresh(t *testing.T) {
	for _, step := range []string{"record intent", "check", "rename"} {
		t.Run(step, func(t *testing.T) {
			f := newFixture(t, "a=one\n", "b=first\nsecond\n")
			// At "rename" it is a's turn, so b changes when the commit is half done.
			f.beforeStep(step, 1, func() { f.add("b=FIRST\nsecond\n") })
			f.mustApply(replace("a", "one", "two"), replace("b", "second", "2nd"))
			f.want("a", "two\n")
			f.want("b", "FIRST\n2nd\n")
		})
	}
}

func TestOutsideChangeIsNeverOverwritten(t *testing.T) {
	f := newFixture(t, "a=one\n")
	f.beforeStep("check", 1, func() { f.add("a=theirs\n") })
	_, err := f.apply(replace("a", "one", "two"))
	wantRefusal(t, err, edit.NoMatch, "")
	f.want("a", "theirs\n")

	f.beforeStep("check", 1, func() { f.add("new=theirs\n") })
	_, err = f.apply(create("new", "ours\n"))
	wantRefusal(t, err, edit.Exists, "")

	text := "theirs\n"
	f.beforeStep("check", 99, func() {
		text += "more\n"
		f.add("a=" + text)
	})
	_, err = f.apply(replace("a", "theirs", "ours"))
	wantRefusal(t, err, edit.Stale, "another program")
	f.want("a", text)
}

func TestCheckHoldsOnlyItsOwnFiles(t *testing.T) {
	f := newFixture(t, "gated=one\n", "free=one\n", "sum=1\n")
	other := openFixture(t, f.root)
	failure := edit.Refuse(edit.GateFailed, "no")
	resent := make(chan Outcome)
	out, err := f.run(Checks{
		Derived: []string{"sum"},
		Derive:  func(context.Context) error { return os.WriteFile(f.path("sum"), []byte("2\n"), 0o644) },
		After: func(ctx context.Context) error {
			if out := other.mustApply(replace("free", "one", "two")); len(out.Recovered) > 0 {
				t.Error("a living transaction was recovered")
			}
			f.want("gated", "two\n")
			ctx, cancel := context.WithTimeout(ctx, 20*time.Millisecond)
			defer cancel()
			if _, err := other.tree.Run(ctx, Job{Journal: other.journal, Build: ops(write("sum", "3\n"))}); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("writing the derived file did not wait: %v", err)
			}
			// This write finds its content there, but must not be acknowledged on the strength of that.
			drafted := make(chan struct{}, commit.MaxAttempts)
			go func() {
				out, _ := other.run(Checks{}, func(d *Draft) error {
					defer func() { drafted <- struct{}{} }()
					return d.Apply(write("gated", "two\n"))
				})
				resent <- out
			}()
			<-drafted
			return failure
		},
	}, ops(replace("gated", "one", "two")))
	if !errors.Is(err, failure) || out.Entry.Status != journal.RolledBack {
		t.Fatalf("%v, %+v", err, out.Entry)
	}
	if out := <-resent; out.Entry == nil {
		t.Error("the second write was taken for already applied")
	}
	f.want("gated", "two\n")
	f.want("sum", "1\n")
	f.want("free", "two\n")
}
