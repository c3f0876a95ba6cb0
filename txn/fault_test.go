//go:build unix

package txn

import (
	"context"
	"errors"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/darn/darn/edit"
)

// A scenario is one transaction, to be interrupted at every step.
type scenario struct {
	name  string
	files []string
	build func(*Draft) error
	// derived is rewritten by a command.
	derived string
}

func scenarios() []scenario {
	return []scenario{{
		name:  "every operation",
		files: []string{"a=one\n", "link->a", "hard=long old text\n", "twin=>hard", "m=moved\n", "mate=>m", "gone=x\n", "run=echo\n"},
		build: func(d *Draft) error {
			return errors.Join(d.Chmod("run", 0o755), d.ApplyAll([]edit.Op{
				replace("link", "one", "two"), write("hard", "new\n"), create("new/deep/b", "b\n"), move("m", "new/m"), remove("gone"),
			}))
		},
	}, {
		name:  "files and folders change places",
		files: []string{"f=file\n", "d/inner/x=x\n", "p=p\n", "q=q\n", "link->p"},
		build: ops(remove("f"), create("f/y", "y\n"), remove("d/inner/x"), create("d", "now a file\n"),
			move("p", "t"), move("q", "p"), move("t", "q"), move("link", "moved")),
	}, {
		name: "a link takes a folder's place", files: []string{"d/e/x=ours\n", "other/e/x=ours\n", "link->other"},
		build: ops(remove("d/e/x"), move("link", "d")),
	}, {
		name: "a derived file", files: []string{"a=one\n", "sum=1\n"}, build: ops(replace("a", "one", "two")), derived: "sum",
	}}
}

func (f *fixture) play(s scenario) error {
	var checks Checks
	if s.derived != "" {
		checks.Derived = []string{s.derived}
		checks.Derive = func(context.Context) error { return os.WriteFile(f.path(s.derived), []byte("2\n"), 0o644) }
	}
	_, err := f.run(checks, s.build)
	return err
}

// atStep sets what happens at each step from the nth on, counting from 0, and returns whether that was reached.
func (f *fixture) atStep(n int, fault func(name string, first bool) error) *atomic.Bool {
	var count atomic.Int64
	var reached atomic.Bool
	f.tree.step = func(name string) error {
		i := int(count.Add(1)) - 1
		if i < n {
			return nil
		}
		reached.Store(true)
		return fault(name, i == n)
	}
	return &reached
}

const exitedAtStep = 9

// exitAtStep is a child that plays the scenario args[0], or recovers, and exits at step args[1].
func (f *fixture) exitAtStep(args []string) error {
	n, _ := strconv.Atoi(args[1])
	f.atStep(n, func(string, bool) error {
		os.Exit(exitedAtStep)
		return nil
	})
	for _, s := range scenarios() {
		if s.name == args[0] {
			return f.play(s)
		}
	}
	_, err := f.tree.Recover(context.Background(), f.journal, Options{}, nil)
	return err
}

// A fault interrupts work at a step, and reports whether work had that many steps and whether it still succeeded.
type fault func(f *fixture, step int, name string, work func() error) (reached, succeeded bool)

func failing(how func(name string, first bool) error) fault {
	return func(f *fixture, step int, _ string, work func() error) (bool, bool) {
		reached := f.atStep(step, how)
		err := work()
		f.tree.step = nil
		return reached.Load(), err == nil
	}
}

func faults() map[string]fault {
	return map[string]fault{
		"an error": failing(func(_ string, first bool) error {
			if first {
				return syscall.EIO
			}
			return nil
		}),
		"a full disk": failing(func(name string, _ bool) error {
			if slices.Contains([]string{"check", "remove", "rmdir", "chmod", "truncate"}, name) {
				return nil
			}
			return syscall.ENOSPC
		}),
		"an exit": func(f *fixture, step int, name string, _ func() error) (bool, bool) {
			err := f.child("exit", name, strconv.Itoa(step)).Run()
			if exit := (*exec.ExitError)(nil); errors.As(err, &exit) && exit.ExitCode() == exitedAtStep {
				return true, false
			}
			must(f.t, err)
			return false, true
		},
	}
}

// ends returns the tree before and after the scenario, and its number of steps.
func (s scenario) ends(t *testing.T) (before, after map[string]string, steps int) {
	f := newFixture(t, s.files...)
	before = f.snapshot()
	var count atomic.Int64
	f.atStep(0, func(string, bool) error {
		count.Add(1)
		return nil
	})
	must(t, f.play(s))
	return before, f.snapshot(), int(count.Load())
}

// wantWhole recovers, and then wants the tree to be the given one.
func (f *fixture) wantWhole(want map[string]string, exactLinks bool) {
	f.t.Helper()
	for _, r := range f.recover() {
		must(f.t, r.Err)
	}
	if !exactLinks {
		// A hard link that could not be made is replaced by a copy.
		want = maps.Clone(want)
		for path, file := range f.snapshot() {
			if strings.HasSuffix(file, `"moved\n"`) && want[path] != "" {
				want[path] = file
			}
		}
	}
	f.wantTree(want)
	if again := f.recover(); len(again) > 0 {
		f.t.Fatalf("transaction %d is still unfinished", again[0].Entry.ID)
	}
}

func TestFaultAtEveryStepOfACommit(t *testing.T) {
	for _, s := range scenarios() {
		before, after, steps := s.ends(t)
		t.Logf("%s: %d steps", s.name, steps)
		for kind, interrupt := range faults() {
			t.Run(s.name+"/"+kind, func(t *testing.T) {
				t.Parallel()
				for step := range steps {
					t.Run(strconv.Itoa(step), func(t *testing.T) {
						f := newFixture(t, s.files...)
						reached, acknowledged := interrupt(f, step, s.name, func() error { return f.play(s) })
						switch {
						case !reached:
							t.Fatal("the step was not reached")
						case acknowledged:
							f.wantWhole(after, false)
						case kind == "an error":
							f.wantTree(before) // with no recovery
						default:
							f.wantWhole(before, true)
						}
					})
				}
			})
		}
	}
}

// crash leaves what a process leaves that dies at the step: nothing after it happens.
func (f *fixture) crash(s scenario, step int) {
	f.t.Helper()
	f.atStep(step, func(string, bool) error { return syscall.EIO })
	if f.play(s) == nil {
		f.t.Fatalf("the transaction has no step %d", step)
	}
	f.tree.step = nil
}

func TestFaultAtEveryStepOfARecovery(t *testing.T) {
	for _, s := range scenarios() {
		before, _, steps := s.ends(t)
		for kind, interrupt := range faults() {
			t.Run(s.name+"/"+kind, func(t *testing.T) {
				t.Parallel()
				count := 0
				// Among the temporary files, among the renames, and with everything written.
				for _, crashedAt := range []int{steps / 3, steps * 3 / 4, steps - 1} {
					for step, reached := 0, true; reached; step, count = step+1, count+1 {
						t.Run(strconv.Itoa(crashedAt)+"/"+strconv.Itoa(step), func(t *testing.T) {
							reached = false
							f := newFixture(t, s.files...)
							f.crash(s, crashedAt)
							reached, _ = interrupt(f, step, "recovery", func() error {
								f.recover()
								return nil
							})
							f.wantWhole(before, kind == "an exit")
						})
					}
				}
				t.Logf("%d recoveries", count)
			})
		}
	}
}
