//go:build unix

package txn

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/measure/seeded"
	"github.com/darn/darn/journal"
)

// drawBuild draws a transaction. Its operations may well be refused, and are then left out.
func drawBuild(t *rapid.T) func(*Draft) error {
	path := rapid.SampledFrom([]string{"a", "b", "c", "d", "d/a", "d/e/b", "a/x", "link", "dirlink/a", "bin"})
	text := rapid.StringOfN(rapid.RuneFrom([]rune("xy é\r\n")), 0, 12, -1)
	steps := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) func(*Draft) error {
		from, to, content := path.Draw(t, "path"), path.Draw(t, "to"), text.Draw(t, "text")
		mode := rapid.SampledFrom([]fs.FileMode{0o600, 0o644, 0o755}).Draw(t, "mode")
		return rapid.SampledFrom([]func(*Draft) error{
			ops(write(from, content)), ops(move(from, to)), ops(move(from, to)), ops(remove(from)),
			ops(edit.Op{Path: from, Edits: []edit.Edit{{Old: "x", New: content, ReplaceAll: true, MaxRung: edit.Exact}}}),
			func(d *Draft) error { return d.Chmod(from, mode) },
		}).Draw(t, "operation")
	}), 1, 6).Draw(t, "operations")
	return func(d *Draft) error {
		for _, step := range steps {
			_ = step(d)
		}
		return nil
	}
}

func TestUndoingInReverseRestoresTheTree(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		f := newFixture(t, "a=x\r\ny\n", "b=\xef\xbb\xbfx", "d/a=caf\xe9 x\n", "link->b", "dirlink->d", "bin=\x00\x01")
		must(t, os.Chmod(f.path("d"), 0o750))
		trees := []map[string]string{f.snapshot()}
		var entries, undos []*journal.Entry
		for range rapid.IntRange(1, 6).Draw(t, "transactions") {
			out, err := f.run(Checks{}, drawBuild(t))
			if out.Entry == nil {
				f.wantTree(trees[len(trees)-1])
				continue
			}
			must(t, err)
			entries, trees = append(entries, out.Entry), append(trees, f.snapshot())
		}
		for i, e := range slices.Backward(entries) {
			out, err := f.revert(e)
			must(t, err)
			f.wantTree(trees[i])
			undos = slices.Insert(undos, 0, out.Entry)
		}
		for i, undo := range undos {
			_, err := f.revert(undo)
			must(t, err)
			f.wantTree(trees[i+1])
		}
	})
}

func TestUndoOfALinkInAFoldersPlace(t *testing.T) {
	for _, target := range []string{"other", "other/a", "nowhere", ".."} {
		t.Run(target, func(t *testing.T) {
			f := newFixture(t, "d/a=ours\n", "d/e/b=deep\n", "other/a=theirs\n", "link->"+target)
			before := f.snapshot()
			entry := f.mustApply(remove("d/a"), move("d/e/b", "b"), move("link", "d")).Entry
			after := f.snapshot()
			undone, err := f.revert(entry)
			must(t, err)
			f.wantTree(before)
			_, err = f.revert(undone.Entry)
			must(t, err)
			f.wantTree(after)
		})
	}
}

func TestUndoWritesThroughNoLinkThatWasChangedSince(t *testing.T) {
	f := newFixture(t, "d/a=ours\n", "other/x=theirs\n", "link->nowhere")
	entry := f.mustApply(remove("d/a"), move("link", "d")).Entry
	must(t, os.Remove(f.path("d")))
	f.add("d->other")
	_, err := f.revert(entry)
	must(t, err)
	f.wantTree(newFixture(t, "d/a=ours\n", "other/x=theirs\n", "link->other").snapshot())
}

func TestUndoMergesWithLaterChanges(t *testing.T) {
	// Each letter is a line; a final "." stands for no final newline.
	lines := func(letters string) string {
		return strings.TrimSuffix(strings.Join(strings.Split(letters, ""), "\n")+"\n", "\n.\n")
	}
	for _, c := range []struct{ name, before, after, later, want string }{
		{"far apart", "abcde", "Abcde", "AbcdE", "abcdE"},
		{"the next line", "abc", "aBc", "aBC", "abC"},
		{"shifted down", "abc", "abC", "xyabC", "xyabc"},
		{"a removal", "abcd", "acd", "acD", "abcD"},
		{"an insertion just after", "abc", "aBc", "aBxc", "abxc"},
		{"half taken back by hand", "abcde", "AbcdE", "abcdE", "abcde"},
		{"the same line", "abc", "aBc", "aXc", ""},
		{"inside an insertion", "ad", "abcd", "abXcd", ""},
		{"two insertions at one place", "abc", "ac", "axc", ""},
		{"a line would be joined", "abc", "ab", "aB.", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFixture(t, "f="+lines(c.before), "other=one\n")
			first := f.mustApply(write("f", lines(c.after)), write("other", "two\n")).Entry
			second := f.mustApply(write("f", lines(c.later))).Entry
			f.mustApply(write("unrelated", "x"))
			_, err := f.revert(first)
			if c.want == "" {
				wantRefusal(t, err, edit.Conflict, fmt.Sprint("by transaction ", second.ID))
				f.want("other", "two\n")
				return
			}
			must(t, err)
			f.want("f", lines(c.want))
			f.want("other", "one\n")
		})
	}
}

func TestUndoOfAMoveTakesLaterEditsAlong(t *testing.T) {
	f := newFixture(t, "a=1\n2\n3\n")
	entry := f.mustApply(replace("a", "1", "one"), move("a", "new/b")).Entry
	f.add("new/b=one\n2\nthree\n", "new/theirs=x")
	must(t, os.Chmod(f.path("new/b"), 0o600))
	_, err := f.revert(entry)
	want := newFixture(t, "a=1\n2\nthree\n", "new/theirs=x")
	must(t, errors.Join(err, os.Chmod(want.path("a"), 0o600)))
	f.wantTree(want.snapshot())
}

func TestUndoDestroysNothingNewer(t *testing.T) {
	for name, c := range map[string]struct {
		op    edit.Op
		later edit.Op
	}{
		"created, then edited":       {create("n", "new\n"), write("n", "new\nmore\n")},
		"deleted, then made again":   {remove("a"), create("a", "another\n")},
		"moved, then its name taken": {move("a", "b"), create("a", "another\n")},
		"edited, then deleted":       {write("a", "two\n"), remove("a")},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "a=one\n")
			entry := f.mustApply(c.op).Entry
			f.mustApply(c.later)
			want := f.snapshot()
			_, err := f.revert(entry)
			wantRefusal(t, err, edit.Conflict, "by transaction 2")
			f.wantTree(want)
		})
	}
}
