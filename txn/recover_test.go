//go:build unix

package txn

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/journal"
)

// dieAt leaves the operations unfinished, as a process does that dies at the first step with that name.
func (f *fixture) dieAt(name string, all ...edit.Op) *journal.Entry {
	f.t.Helper()
	var dead atomic.Bool // files are staged in parallel
	f.tree.step = func(step string) error {
		if dead.Load() || step == name {
			dead.Store(true)
			return syscall.EIO
		}
		return nil
	}
	out, _ := f.apply(all...)
	if f.tree.step = nil; out.Entry == nil || out.Entry.Status != journal.Pending {
		f.t.Fatalf("not left unfinished: %+v", out.Entry)
	}
	return out.Entry
}

func admitAll(*journal.Entry) error { return nil }

func TestNextWriteRecoversFirst(t *testing.T) {
	f := newFixture(t, "a=one\nend\n", "b=one\n")
	f.dieAt("mark committed", replace("a", "one", "two"), replace("b", "one", "two"))
	if out := f.mustApply(replace("a", "end", "END")); len(out.Recovered) != 1 {
		t.Errorf("recovered %v", out.Recovered)
	}
	f.want("a", "one\nEND\n")
	f.want("b", "one\n")
}

func TestWriterRecoversWhatDiedWhileItDrafted(t *testing.T) {
	f := newFixture(t, "a=one\nend\n", "twin=>a", "b=one\n")
	other, died := openFixture(t, f.root), false
	_, err := f.run(Checks{}, func(d *Draft) error {
		if !died {
			died = true
			other.dieAt("mark committed", replace("a", "one", "two"), replace("b", "one", "two"))
		}
		return d.Apply(replace("twin", "end", "END"))
	})
	must(t, err)
	f.want("a", "one\nEND\n")
	f.want("b", "one\n")
}

func TestRecoveryLeavesALaterChange(t *testing.T) {
	f := newFixture(t, "a=one\n", "b=one\n", "c=one\n")
	f.dieAt("mark committed", replace("a", "one", "two"), replace("b", "one", "two"), remove("c"), create("dir/d", "new\n"))
	f.add("b=somebody's\n", "c=somebody's\n", "dir/theirs=x")
	r := f.recover()[0]
	if refusals := edit.Refusals(r.Err); len(refusals) != 2 || refusals[0].Code != edit.Conflict || r.Entry.Status != journal.Conflicted {
		t.Fatalf("%v, %+v", r.Err, r.Entry)
	}
	f.wantTree(newFixture(t, "a=one\n", "b=somebody's\n", "c=somebody's\n", "dir/theirs=x").snapshot())

	kept := func() int64 {
		c, err := f.journal.Collect(t.Context())
		must(t, err)
		return c.KeptImages
	}
	if kept() != 3 {
		t.Error("the images of a conflict were collected")
	}
	if dismissed, err := f.tree.Dismiss(t.Context(), f.journal); err != nil || len(dismissed) != 1 || kept() != 0 {
		t.Errorf("dismissed %v: %v", dismissed, err)
	}
}

func TestRecoveryMendsATornHardLink(t *testing.T) {
	f := newFixture(t, "a=aaaaaaaa", "twin=>a")
	f.dieAt("write", write("a", "bbbbbbbbbbbb"))
	f.add("a=bbbaaaaa")
	must(t, f.recover()[0].Err)
	f.want("twin", "aaaaaaaa")
}

func TestMovedStateIsNotRecoveredUnasked(t *testing.T) {
	f := newFixture(t, "a=one\n", "b=one\n", "c=one\n")
	done := f.mustApply(replace("c", "one", "two")).Entry
	f.dieAt("mark committed", replace("a", "one", "two"), replace("b", "one", "two"))
	must(t, errors.Join(f.journal.Close(), os.CopyFS(f.root+"2", os.DirFS(f.root))))
	f = openFixture(t, f.root+"2")

	wantRefusal(t, f.recover()[0].Err, edit.Conflict, "darn recover")
	f.want("a", "two\n")
	_, err := f.revert(done)
	must(t, err)
	f.want("c", "one\n")

	// These acknowledged writes end in the very content that the unfinished one wrote.
	f.mustApply(write("b", "three\n"))
	f.mustApply(write("b", "two\n"))
	recovered, err := f.tree.Recover(t.Context(), f.journal, Options{}, admitAll)
	must(t, errors.Join(err, recovered[0].Err))
	f.want("a", "one\n")
	f.want("b", "two\n")
}

func TestRecoveryAndUndoObeyThePathRules(t *testing.T) {
	for _, path := range []string{"../outside", "out/outside", ".git/hooks/pre-commit", "darn.toml", "secret"} {
		t.Run(path, func(t *testing.T) {
			f := newFixture(t, "a=payload\n", "out->..")
			entry := f.dieAt("mark committed", remove("a"))
			entry.Files[0].Path = path
			must(t, f.journal.Update(t.Context(), func(tx *journal.Tx) error { return tx.PutFiles(entry) }))
			opts := Options{Guard: func(abs string, _ Access) error {
				if filepath.Base(abs) == "secret" {
					return edit.Refuse(edit.Denied, "no")
				}
				return nil
			}}
			recovered, err := f.tree.Recover(t.Context(), f.journal, opts, admitAll)
			if must(t, err); recovered[0].Err == nil {
				t.Error("it was recovered")
			}
			if _, err := f.tree.Run(t.Context(), Job{Journal: f.journal, Options: opts, Build: func(d *Draft) error {
				return d.Revert(t.Context(), f.journal, entry)
			}}); err == nil {
				t.Error("it was undone")
			}
			if _, err := os.Stat(f.path(path)); err == nil {
				t.Error("the file was written")
			}
		})
	}
}

func TestRootsThatShareAStateKeepApart(t *testing.T) {
	f := newFixture(t, "a=one\n", "sub/a=two\n")
	sub := openFixture(t, f.path("sub"))
	sub.journal = f.journal
	entry := f.dieAt("mark committed", replace("a", "one", "two"))
	if recovered, err := sub.tree.Recover(t.Context(), sub.journal, Options{}, admitAll); err != nil || len(recovered) > 0 {
		t.Errorf("%v, %v", recovered, err)
	}
	_, err := sub.revert(entry)
	wantRefusal(t, err, edit.NotFound, "shares this state")
	sub.want("a", "two\n")
}

func TestDamagedStateChangesNoFile(t *testing.T) {
	f := newFixture(t, "a=one\n")
	f.mustApply(replace("a", "one", "two"))
	must(t, f.journal.Close())
	f.add(".darn/darn.db=" + strings.Repeat("not a database", 999))
	_, err := f.apply(replace("a", "two", "three"))
	wantRefusal(t, err, edit.StateDamaged, "move or delete")
	f.want("a", "two\n")
}

func TestTransactionThatAnotherEndedDoesNotCount(t *testing.T) {
	f := newFixture(t, "a=one\n")
	_, err := f.run(Checks{After: func(ctx context.Context) error {
		f.add("a=one\n")
		return f.journal.Update(ctx, func(tx *journal.Tx) error {
			pending, err := tx.Unfinished()
			pending[0].Status = journal.RolledBack
			return errors.Join(err, tx.Amend(pending[0]))
		})
	}}, ops(replace("a", "one", "two")))
	wantRefusal(t, err, edit.Conflict, "ended it")
}

func TestRecoveryOnAFullDiskFreesSpaceFirst(t *testing.T) {
	f := newFixture(t, "gone=some text\n", "hard=a", "twin=>hard")
	want := f.snapshot()
	f.dieAt("write", remove("gone"), write("hard", "bbbbbbbbbbbb"))
	f.add("hard=bbbbbbbb")
	f.tree.step = func(name string) error {
		temps, _ := filepath.Glob(f.path(".darn-*.tmp"))
		if name == "write" && len(temps) > 0 && len(f.read("hard")) > 1 {
			return syscall.ENOSPC
		}
		return nil
	}
	must(t, f.recover()[0].Err)
	f.wantTree(want)
}

func TestRefusalKeepsItsCause(t *testing.T) {
	f := newFixture(t, "a=one\n")
	f.tree.step = func(name string) error { return map[string]error{"rename": syscall.EXDEV}[name] }
	_, err := f.apply(replace("a", "one", "two"))
	if wantRefusal(t, err, edit.IOFailed, ""); !errors.Is(err, syscall.EXDEV) {
		t.Errorf("the cause is lost: %v", err)
	}
}
