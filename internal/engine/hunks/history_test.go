package hunks_test

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/darn/darn/internal/engine"
	"github.com/darn/darn/internal/engine/hunks"
	"github.com/darn/darn/patchfmt"
)

func TestAnInsertionByNumberAloneNeedsItsLineAsItWasSeen(t *testing.T) {
	const seen, insertion = "wind(clock)\nset(hands)\nclose(case)\nhang(key)\n", "--- a/f.py\n+++ b/f.py\n@@ -2,0 +3 @@\n+oil(gears)\n"
	oiled := func(text string) string { return strings.Replace(text, "close", "oil(gears)\nclose", 1) }
	below, above := seen+"leave(room)\n", "dust(face)\n"+seen
	for _, c := range []struct{ name, diff, file, want string }{
		{"the file is as it was", insertion, seen, oiled(seen)},
		{"a line has come in below", insertion, below, oiled(below)},
		{"a line has come in above", insertion, above, ""},
		{"a hunk shows that the author knows", "--- a/f.py\n+++ b/f.py\n@@ -1 +1 @@\n-dust(face)\n+wipe(face)\n@@ -3,0 +4 @@\n+oil(gears)\n", above, "wipe(face)\n" + oiled(seen)},
	} {
		op, opts := parsed(t, c.diff)
		opts.History = engine.Known{{Text: seen, Seen: true}}
		if res, err := hunks.Apply([]byte(c.file), op, opts); string(res.Data) != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%s: got %q, %v", c.name, res.Data, err)
		}
	}
}

// oneWrite is a history that knows one write and no version.
type oneWrite struct {
	engine.Known
	write engine.Write
}

func (h oneWrite) Writes() iter.Seq[engine.Write] { return slices.Values([]engine.Write{h.write}) }

func TestLinesWithoutContextAreNotAddedTwice(t *testing.T) {
	const before, added = "class Clock:\n    hands = 2\n\n\nclass Watch:\n    straps = 1\n", "    chime = Bell(tone=3)\n"
	v4a := func(header string) string {
		return "*** Begin Patch\n*** Update File: f.py\n@@" + header + "\n+" + added + "*** End Patch\n"
	}
	for name, patch := range map[string]string{"end": v4a(""), "header": v4a(" class Clock:"), "number": "--- a/f.py\n+++ b/f.py\n@@ -1,0 +2 @@\n+" + added} {
		op, opts := parsed(t, patch)
		first, err := hunks.Apply([]byte(before), op, opts)
		if err != nil {
			t.Fatal(err)
		}
		after := string(first.Data)
		opts.History = oneWrite{write: engine.Write{Before: before, After: after, Name: "transaction 1"}}
		since := strings.Replace(after, "class Clock:\n", "class Clock:\n    face = Round()\n", 1) + "    glass = Flat()\n"
		if res, err := hunks.Apply([]byte(since), op, opts); err != nil || string(res.Data) != since || !res.Placed[0].Skipped {
			t.Errorf("%s, sent again: got %q, %v", name, res.Data, err)
		}
		if res, err := hunks.Apply([]byte(before), op, opts); err != nil || string(res.Data) != after {
			t.Errorf("%s, taken back: got %q, %v", name, res.Data, err)
		}
		other, _ := parsed(t, v4a(" class Watch:"))
		opts.Format = patchfmt.V4A
		if res, err := hunks.Apply([]byte(after), other, opts); err != nil || strings.Count(string(res.Data), added) != 2 {
			t.Errorf("%s, at another place: got %q, %v", name, res.Data, err)
		}
	}
}

func TestANumberedHunkThatWasMadeDoesNotGoOnToItsTwin(t *testing.T) {
	const body, diff = "    wind(spring)\n    set(hands)\n", "--- a/f.py\n+++ b/f.py\n@@ -%d,2 +%[1]d,2 @@\n-    wind(spring)\n+    wind(spring, 2)\n     set(hands)\n"
	const gap = "\n\ndef rest():\n    pass\n\n\n"
	const before = "def clock():\n" + body + gap + "def watch():\n" + body
	after := strings.Replace(before, "spring)", "spring, 2)", 1)
	since := strings.Repeat("# Time.\n", 20) + after
	for line, want := range map[int]string{2: "", 32: strings.ReplaceAll(since, "spring)", "spring, 2)")} {
		op, opts := parsed(t, fmt.Sprintf(diff, line))
		opts.History = oneWrite{write: engine.Write{Before: before, After: after, Name: "transaction 1"}}
		if res, err := hunks.Apply([]byte(since), op, opts); string(res.Data) != want || want == "" && !strings.Contains(err.Error(), "transaction 1") {
			t.Errorf("at line %d: got %q, %v", line, res.Data, err)
		}
	}
}
