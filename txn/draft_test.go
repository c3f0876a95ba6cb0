//go:build unix

package txn

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/darn/darn/edit"
)

func TestOperationsChain(t *testing.T) {
	f := newFixture(t, "a=one\n", "b=b\n")
	f.mustApply(replace("a", "one", "two", "two", "three"), move("a", "sub/c"), replace("sub/c", "three", "four"),
		create("a", "again\n"), create("brief", "x"), remove("brief"), move("b", "b"), replace("fresh", "", "made\n"))
	f.wantTree(newFixture(t, "a=again\n", "b=b\n", "sub/c=four\n", "fresh=made\n").snapshot())
}

func TestEveryRefusalIsReported(t *testing.T) {
	f := newFixture(t, "a=one\ntwo\ntwo\n", "b=b\n", "dir/x=x", "c.json={\n\t\"k\": 1,\n\t\"l\": 2\n}\n")
	want := f.snapshot()
	_, err := f.apply(replace("a", "absent", "x", "one", "1", "two", "2"), create("b", "other"), remove("missing"),
		move("b", "dir/x"), write("dir", "x"), create("b/under", "x"), replace("c.json", "  \"k\": 1,\n  \"l\"", "  \"k\": 1\n  \"l\""))
	var got []string
	for _, r := range edit.Refusals(err) {
		got = append(got, string(r.Code)+" "+r.Path+" "+string(rune('0'+r.Edit)))
	}
	if !slices.Equal(got, []string{
		"no_match a 0", "ambiguous a 2", "exists b 0", "not_found missing 0", "exists dir/x 0", "not_a_file dir 0", "not_a_file b/under 0", "breaks_syntax c.json 0",
	}) {
		t.Errorf("got %q", got)
	}
	f.wantTree(want)
}

func TestRefusalNamesTheEditThatConsumedTheMatch(t *testing.T) {
	f := newFixture(t, "a=head\nalpha beta\ngamma\n")
	_, err := f.apply(replace("a", "head", "a longer head", "alpha beta", "delta", "beta\ngamma", "epsilon"))
	if r := wantRefusal(t, err, edit.NoMatch, "edit 2 in this request consumed its match at line 2"); r.Edit != 2 {
		t.Errorf("edit %d was refused", r.Edit)
	}
	_, err = f.apply(replace("a", "alpha", "delta"), replace("./a", "alpha beta", "zeta"))
	wantRefusal(t, err, edit.NoMatch, "an earlier change in this request consumed its match at line 2")
}

func TestConsumedEditIsNotHealedOntoItsTwin(t *testing.T) {
	f := newFixture(t, "a=first:\n  open()\n  close()\nsecond:\n\topen()\n\tclose()\n")
	_, err := f.apply(replace("a", "first:\n  open()", "first:\n  begin()", "  open()\n  close()", "  open()\n  finish()"))
	wantRefusal(t, err, edit.NoMatch, "consumed its match")
	_, err = f.apply(replace("a", "first:\n  open()", "first:\n  begin()"), replace("a", "  open()\n  close()", "  open()\n  finish()"))
	wantRefusal(t, err, edit.NoMatch, "consumed its match")
}

func TestSyntaxIsCheckedOnceAfterAllEdits(t *testing.T) {
	const source = "package p\n\nfunc f() {\n\ta()\n\tb()\n}\n"
	opens := edit.Edit{Old: "    a()\n    b()", New: "    if x {\n    a()\n    b()"}
	closes := edit.Edit{Old: "}\n", New: "}\n}\n"}
	shifts := edit.Edit{Old: "package p\n", New: "// One.\n// Two.\npackage p\n"}
	forced := opens
	forced.Force = true
	try := func(edits ...edit.Edit) (Outcome, error) {
		return newFixture(t, "a.go="+source).apply(edit.Op{Path: "a.go", Edits: edits})
	}
	if out, err := try(opens, closes); err != nil || len(out.Plan.Warnings) > 0 {
		t.Errorf("balanced: %v", err)
	}
	_, err := try(shifts, opens)
	r := wantRefusal(t, err, edit.BreaksSyntax, "")
	if want := (edit.Candidate{StartLine: 4, EndLine: 5, Text: "\ta()\n\tb()\n"}); r.Edit != 1 || r.Candidates[0] != want {
		t.Errorf("edit %d, candidates %+v", r.Edit, r.Candidates)
	}
	for _, e := range []edit.Edit{forced, closes} {
		if out, err := try(e); err != nil || !strings.Contains(strings.Join(out.Plan.Warnings, ""), "no longer parses") {
			t.Errorf("%+v: %v", e, err)
		}
	}
}

func TestSpanCountsCodePoints(t *testing.T) {
	f := newFixture(t, "a=\xef\xbb\xbfé😀 x x\n")
	span := func(start, end int, old string) error {
		_, err := f.apply(edit.Op{Path: "a", Edits: []edit.Edit{{Start: &start, End: &end, Old: old, New: "Y"}}})
		return err
	}
	wantRefusal(t, span(4, 5, "x"), edit.NoMatch, `holds " "`)
	wantRefusal(t, span(5, 99, "x"), edit.NoMatch, "beyond the end")
	wantRefusal(t, span(5, 4, ""), edit.Malformed, "start <= end")
	must(t, errors.Join(span(5, 6, "x"), span(1, 1, "")))
	f.want("a", "\xef\xbb\xbféY😀 x Y\n")
}

func TestExpectedHash(t *testing.T) {
	f := newFixture(t, "a=one\n")
	with := func(op edit.Op, content string) edit.Op {
		op.ExpectedSHA256 = edit.Sum([]byte(content))
		return op
	}
	for _, op := range []edit.Op{write("a", "x"), remove("a"), move("a", "b"), write("gone", "x")} {
		_, err := f.apply(with(op, "other"))
		wantRefusal(t, err, edit.Stale, "")
	}
	wantRefusal(t, f.tree.Draft(Options{Strict: true}).Apply(with(replace("a", "one", "two"), "other")), edit.Stale, "has changed")
	if out := f.mustApply(with(replace("a", "one", "two"), "other")); len(out.Plan.Warnings) != 1 {
		t.Errorf("warnings %q", out.Plan.Warnings)
	}
	f.mustApply(with(replace("a", "two", "three"), "two\n"), with(remove("a"), "two\n"))
}

func TestOneFileUnderManyNames(t *testing.T) {
	f := newFixture(t, "d/a=1 2 3 4 5 6\n", "link->d/a", "dirlink->d", "hard=>d/a")
	f.add("abs->" + f.path("d/a"))
	must(t, os.Chmod(f.path("d/a"), 0o751))
	want := f.snapshot()
	out := f.mustApply(replace("d/a", "1", "a"), replace("link", "2", "b"), replace("dirlink/../d/./a", "3", "c"),
		replace("hard", "4", "d"), replace(f.path("d/a"), "5", "e"), replace("abs", "6", "f"))
	if len(out.Plan.Changes) != 1 || out.Plan.Changes[0].Path != "d/a" {
		t.Errorf("%d changes", len(out.Plan.Changes))
	}
	for _, name := range []string{"d/a", "hard"} {
		want[name] = strings.Replace(want[name], "1 2 3 4 5 6", "a b c d e f", 1)
	}
	f.wantTree(want)
}

func TestMoveAndDeleteTakeALinkItself(t *testing.T) {
	f := newFixture(t, "a=one\n", "l1->a", "l2->a", "h=>a")
	f.mustApply(remove("l1"), move("l2", "l3"), move("h", "h2"))
	f.wantTree(newFixture(t, "a=one\n", "l3->a", "h2=>a").snapshot())
}

func TestOwnerAndSpecialBitsSurvive(t *testing.T) {
	f := newFixture(t, "a=one\n")
	uid, gid := os.Getuid(), os.Getgid()
	if uid == 0 {
		uid, gid = 1234, 5678
	}
	const mode = fs.ModeSetuid | 0o750
	must(t, errors.Join(os.Chown(f.path("a"), uid, gid), os.Chmod(f.path("a"), mode)))
	f.mustApply(replace("a", "one", "two"))
	_, err := f.revert(f.mustApply(remove("a")).Entry)
	must(t, err)
	info, err := os.Stat(f.path("a"))
	must(t, err)
	if st := info.Sys().(*syscall.Stat_t); int(st.Uid) != uid || int(st.Gid) != gid || info.Mode() != mode {
		t.Errorf("%d:%d %v", st.Uid, st.Gid, info.Mode())
	}
}

func TestPathRules(t *testing.T) {
	f := newFixture(t, "../outside=x", "../root2/a=x", "a=x", "up->..", "leak->../outside", "dangling->../new", "loop->loop",
		".git/config=x", "git->.git", "ro=x", "big=")
	must(t, errors.Join(syscall.Mkfifo(f.path("fifo"), 0o644), os.Chmod(f.path("ro"), 0o444), os.Truncate(f.path("big"), edit.MaxFileBytes+1)))
	for code, paths := range map[edit.Code][]string{
		edit.OutsideRoot: {"../outside", "../root2/a", f.path("../outside"), "up/outside", "up/../x", "leak", "dangling", "new/../../outside"},
		edit.Denied:      {".git/config", ".GIT/x", "sub/.git", "git/config", ".darn/darn.db", "darn.toml", ".git./x"},
		edit.NotAFile:    {".", "fifo", "loop", "a/b", "new/"},
		edit.ReadOnly:    {"ro"},
		edit.TooLarge:    {"big"},
		edit.Malformed:   {"", "a\x00"},
	} {
		for _, path := range paths {
			_, err := f.apply(write(path, "y"))
			if refusals := edit.Refusals(err); len(refusals) != 1 || refusals[0].Code != code {
				t.Errorf("%q: got %v, want %s", path, err, code)
			}
		}
	}
	_, err := f.apply(move("a", "../moved"))
	wantRefusal(t, err, edit.OutsideRoot, "")
	f.want("../outside", "x")

	f.tree, err = OpenTree(f.root, f.path("../root2"))
	must(t, err)
	defer func() { _ = f.tree.Close() }()
	out := f.mustApply(write("../root2/a", "y"), move("a", "up/root2/b"))
	if got := out.Plan.Changes[0].Path; got != filepath.Join(filepath.Dir(f.root), "root2/a") {
		t.Errorf("the result shows %s", got)
	}
	f.want("../root2/b", "x")
}

func TestOverlayCommitsExactlyOrIsStale(t *testing.T) {
	f := newFixture(t, "a=one\n", "b=b\n")
	plan, err := f.tree.Draft(Options{}).Run(ops(replace("a", "one", "two"), move("b", "sub/c")))
	must(t, err)
	again := func(d *Draft) error { return d.Overlay(plan.Changes) }

	f.add("a=one\nmore\n")
	_, err = f.run(Checks{}, again)
	wantRefusal(t, err, edit.Stale, "since the plan")

	f.add("a=one\n")
	_, err = f.run(Checks{}, func(d *Draft) error { return errors.Join(again(d), d.Apply(replace("sub/c", "b", "c"))) })
	must(t, err)
	f.wantTree(newFixture(t, "a=two\n", "sub/c=c\n").snapshot())
}

func TestTooManyOperations(t *testing.T) {
	f := newFixture(t)
	_, err := f.apply(slices.Repeat([]edit.Op{create("a", "")}, edit.MaxOperations+1)...)
	wantRefusal(t, err, edit.TooLarge, "10001 operations")
}

func TestStateFolderIsReservedWhereverItIs(t *testing.T) {
	f := newFixture(t, "a=x", "state/b=x", "darn.db=x")
	for _, c := range []struct {
		state, path string
		denied      bool
	}{{"state", "state/b", true}, {"state", "a", false}, {".", "darn.db", true}, {".", "a", false}, {"..", "a", false}} {
		if _, err := f.tree.Draft(Options{StateDir: f.path(c.state)}).Read(c.path, ""); (err != nil) != c.denied {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
