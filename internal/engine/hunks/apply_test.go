package hunks_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
	"github.com/darn/darn/internal/engine/hunks"
	"github.com/darn/darn/internal/road/strict"
	"github.com/darn/darn/patchfmt"
)

func parsed(t *testing.T, patch string) (patchfmt.File, hunks.Options) {
	t.Helper()
	p, err := patchfmt.Parse(patch, "f.py")
	if err != nil {
		t.Fatalf("%v\n%s", err, patch)
	}
	return p.Files[0], hunks.Options{Path: p.Files[0].Path, Format: p.Format}
}

func written(t *testing.T, format patchfmt.Format, before, after string) string {
	t.Helper()
	patch, err := strict.Write(format, []strict.Effect{{Action: patchfmt.Update, Path: "f.py", Before: before, After: after}})
	if err != nil {
		t.Fatal(err)
	}
	return patch
}

func TestABaseFromTheRepositoryPlacesHunks(t *testing.T) {
	const body = "    lock()\n    check()\n    load()\n    count += 1\n    store()\n    note()\n    unlock()\n"
	changed := strings.Replace(body, "+= 1", "-= 1", 1)
	const enter, leave, pad = "def enter():\n" + body + "\n", "def leave():\n", "import a\nimport b\nimport c\nimport d\nimport e\nimport f\nimport g\nimport h\nimport i\n"
	const base = enter + leave + body
	diff := written(t, patchfmt.Unified, base, enter+leave+changed)
	insertion := fmt.Sprintf("diff --git a/f.py b/f.py\nindex %s..1234567\n--- a/f.py\n+++ b/f.py\n@@ -14,0 +15 @@\n+    audit()\n", hunks.BlobID([]byte(base)))
	audited := strings.Replace(body, "    store", "    audit()\n    store", 1)
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	other := func(text string) string {
		return strings.NewReplacer("check()", "verify(all)", "note()", "log(9)").Replace(text)
	}
	for _, c := range []struct{ name, diff, file, want string }{
		{"the twin now stands at the stated line", diff, pad + base, pad + enter + leave + changed},
		{"the functions have swapped", diff, leave + body + "\n" + enter, leave + changed + "\n" + enter},
		{"a third twin came after", diff, base + "\ndef stay():\n" + body, enter + leave + changed + "\ndef stay():\n" + body},
		{"the context has changed", diff, enter + leave + other(body), enter + leave + other(changed)},
		{"the file has CRLF now", diff, crlf(pad + base), crlf(pad + enter + leave + changed)},
		{"applied, and moved on", diff, pad + enter + leave + changed, pad + enter + leave + changed},
		{"an insertion without context", insertion, pad + base, pad + enter + leave + audited},
		{"that insertion again", insertion, pad + enter + leave + audited, pad + enter + leave + audited},
		{"the changed line has changed", diff, enter + leave + strings.Replace(body, "+= 1", "+= 2", 1), ""},
		{"the function is gone", diff, enter, ""},
		{"the function is gone and its twin has grown", diff, "def enter():\n    greet()\n" + body, ""},
	} {
		op, opts := parsed(t, c.diff)
		opts.Blob = func(id string) ([]byte, bool) { return []byte(base), hunks.IsBlob([]byte(base), id) }
		if res, err := hunks.Apply([]byte(c.file), op, opts); string(res.Data) != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%s: got %v\n%s", c.name, err, res.Data)
		}
	}
}

func TestEachHunkReportsItsRung(t *testing.T) {
	op, opts := parsed(t, "--- f.py\n+++ f.py\n@@\n-first = 1\n+first = 10\n@@\n second_value = 2\n+second_extra = 20\n@@\n-third = 3\n+third = 30\n")
	file := []byte("first = 1\nsecond_value = 2\nsecond_extra = 20\nthird = 3  \n")
	res, err := hunks.Apply(file, op, opts)
	var got []string
	for _, p := range res.Placed {
		got = append(got, fmt.Sprint(p.Rung, p.StartLine, p.Skipped))
	}
	if want := "[exact 1 false exact 2 true rstrip 4 false]"; err != nil || fmt.Sprint(got) != want {
		t.Errorf("got %v, %v; want %s", got, err, want)
	}
	opts.MaxRung = edit.Exact
	if _, err := hunks.Apply(file, op, opts); len(edit.Refusals(err)) != 1 || edit.Refusals(err)[0].Edit != 2 {
		t.Errorf("on the exact rung: got %v, want the third hunk refused", err)
	}
}

// FuzzApply checks that any patch on any file ends in a result or in refusals.
func FuzzApply(f *testing.F) {
	const file = "class A:\n    def b():\n        x = 1\n\n    def c():\n        x = 1"
	f.Add(file, "*** Begin Patch\n*** Update File: f\n@@ class A\n@@ def b\n-  x = 1\n+  x = 2\n\n@@\n+y\n*** End of File\n*** End Patch\n")
	f.Add(file, "diff --git a/f b/f\nindex 1111..2222\n--- a/f\n+++ b/f\n@@ -0,0 +1 @@\n+z\n@@ -6 +7,0 @@ def c\n-        x = 1\n\\ No newline\n")
	f.Add(file, "<<<<<<< SEARCH\nclass A:\n=======\nclass B:\n>>>>>>> REPLACE\n<<<<<<< SEARCH\nclass B:\n=======\n>>>>>>> REPLACE\n")
	f.Add("a\r\nb\rc\n", "```\nb\n```\n```\nd\n```\n")
	f.Fuzz(func(t *testing.T, content, text string) {
		patch, err := patchfmt.Parse(text, "f.py")
		if err != nil || len(patch.Files[0].Hunks) == 0 || patch.Files[0].Action == patchfmt.Add {
			return
		}
		op := patch.Files[0]
		opts := hunks.Options{Path: "f.py", Format: patch.Format, Blob: func(string) ([]byte, bool) { return []byte(file), true }}
		res, err := hunks.Apply([]byte(content), op, opts)
		if (err != nil && len(edit.Refusals(err)) == 0) || (err == nil && len(res.Placed) != len(op.Hunks)) {
			t.Fatalf("got %v, and %d of %d hunks", err, len(res.Placed), len(op.Hunks))
		}
		hunks.IsResultOf([]byte(content), []patchfmt.File{op, op}, opts)
		strict.AsCodex(content, op.Hunks)
	})
}

func TestEachOfManyHeadersFindsItsOwnTwin(t *testing.T) {
	var file, patch, want strings.Builder
	for n := range 600 {
		fmt.Fprintf(&file, "def step_%d(state):\n    return state\n\n", n)
		if n%3 > 0 {
			fmt.Fprintf(&want, "def step_%d(state):\n    return state\n\n", n)
			continue
		}
		fmt.Fprintf(&patch, "@@ def step_%d(state):\n-    return state\n+    return state + %d\n", n, n)
		fmt.Fprintf(&want, "def step_%d(state):\n    return state + %d\n\n", n, n)
	}
	op, opts := parsed(t, "*** Begin Patch\n*** Update File: f.py\n"+patch.String()+"*** End Patch\n")
	if res, err := hunks.Apply([]byte(file.String()), op, opts); string(res.Data) != want.String() {
		t.Errorf("got %v\n%.500s", err, res.Data)
	}
}

func TestAVersionThatWasReadDoesNotHideThatAPatchIsMade(t *testing.T) {
	const base = "from sys import maxsize\nimport pytest\n\n\ndef test_gate(keeper):\n    assert keeper.opens(maxsize)\n"
	const now = "import pytest\n\n\ndef test_gate(keeper):\n    assert keeper.opens(widest_angle)\n"
	op, opts := parsed(t, "*** Begin Patch\n*** Update File: f.py\n@@\n-from sys import maxsize\n import pytest\n@@\n def test_gate(keeper):\n"+
		"-    assert keeper.opens(maxsize)\n+    assert keeper.opens(widest_angle)\n*** End Patch\n")
	opts.History = engine.Known{{Text: base, Name: "the version that was read", Seen: true}}
	if res, err := hunks.Apply([]byte(now), op, opts); err != nil || string(res.Data) != now {
		t.Errorf("got %v\n%s", err, res.Data)
	}
}

func TestABaseDoesNotVouchForAnotherFileOrHalfAHunk(t *testing.T) {
	const head, limit = "import storage\n\n", "LIMIT = 50\n"
	const base = head + limit + "\ndef export_invoices(ledger):\n    return ledger.unpaid_invoices(LIMIT)\n"
	const halfMade = "import storage\nimport billing\n\n" + limit + "\ndef export_invoices(ledger):\n    return ledger.unpaid_invoices(LIMIT)\n"
	for name, c := range map[string]struct{ changed, file string }{
		"a sibling":               {strings.Replace(base, "50", "500", 1), head + limit + "\ndef rotate_backups(volume):\n    volume.prune(oldest, LIMIT)\n"},
		"half of a hunk is there": {strings.Replace(halfMade, "50", "500", 1), halfMade},
	} {
		op, opts := parsed(t, written(t, patchfmt.Unified, base, c.changed))
		opts.Blob = func(string) ([]byte, bool) { return []byte(base), true }
		if res, err := hunks.Apply([]byte(c.file), op, opts); err == nil {
			t.Errorf("%s: got\n%s", name, res.Data)
		}
	}
}
