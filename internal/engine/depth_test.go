package engine

import (
	"strings"
	"testing"

	"github.com/darn/darn/edit"
)

// A hunk quotes whole lines, and so shows its margin. An edit that starts after the indent does not.
func TestAStatementAfterABlankLineMayBeMeantForTheBlockOrTheMargin(t *testing.T) {
	e := edit.Edit{Old: "tower.strike()", New: "tower.strike()\n\ntower.rest()"}
	if got := outcome(t, "def ring(tower):\n    tower.strike()\n", e, nil); got != "no_match" {
		t.Errorf("got %q", got)
	}
}

// As a hunk, these lines would say that all have lost their indent.
func TestAHealReadsACutIndentAsAnExactMatchDoes(t *testing.T) {
	const file = "def sweep(rooms):\n    for room in rooms:\n        clean(room, twice=True)\n"
	for _, added := range []string{"\n    count = len(rooms)", "\n\n\ndef dust():\n    pass", "\n        air(room)"} {
		for _, old := range []string{"clean(room, twice=True)", "clean(room,twice=True)"} {
			if got, want := outcome(t, file, edit.Edit{Old: old, New: old + added}, nil), file[:len(file)-1]+added+"\n"; got != want {
				t.Errorf("%q: got %q, want %q", old, got, want)
			}
		}
	}
}

func TestLinesThatCountFromAShallowerDepthTakeThatOfTheQuotedLine(t *testing.T) {
	const head, tail = "def sweep(rooms):\n    for room in rooms:\n        ", "\n        lock(room)\n"
	for _, c := range []struct{ sent, meant string }{
		{"air(room)\n    dust(room)", "air(room)\n        dust(room)"},
		{"if room.stale:\n        air(room)\n    dust(room)", "if room.stale:\n            air(room)\n        dust(room)"},
		{"air(room,\n    minutes=5)", "air(room,\n            minutes=5)"},
	} {
		if got, want := outcome(t, head+"air(room)"+tail, edit.Edit{Old: "air(room)", New: c.sent}, nil), head+c.meant+tail; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got := outcome(t, head+"air(room, 5)"+tail, edit.Edit{Old: "air(room,5)", New: "air(room,5)\n    dust(room)"}, nil); got != "no_match" {
		t.Errorf("healed: got %q", got)
	}
}

// No quoted line is indented. To a hunk, the blanks at the end would be a blank line.
func TestTheIndentThatAQuoteEndsWithShowsSpacesForTabs(t *testing.T) {
	e := edit.Edit{Old: "type Tide struct {\n    ", New: "type Tide struct {\n    Rising bool\n    "}
	const want = "package tide\n\ntype Tide struct {\n\tRising bool\n\tHeight int\n}\n"
	if got := outcomeIn(t, "tide.go", "package tide\n\ntype Tide struct {\n\tHeight int\n}\n", e, nil); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheIndentThatAQuoteLeavesOutGoesWithItsFirstLine(t *testing.T) {
	const text = "def grind(sack):\n    if sack.is_damp():\n        dry(sack)\n    log(sack)\n\nHOPPER = 3\n"
	for name, c := range map[string]struct{ old, updated, from, to string }{
		"it is removed with its newline": {"log(sack)\n", "", "    log(sack)\n", ""},
		"a part of its indent is quoted": {"  log(sack)\n", "", "    log(sack)\n", ""},
		"the next line is kept whole":    {"dry(sack)\n    log(sack)", "    log(sack)", "        dry(sack)\n", ""},
		"a blank line moves up":          {"log(sack)\n\nHOPPER", "\nHOPPER", "    log(sack)\n", ""},
		"the next line is to take it":    {"if sack.is_damp():\n        dry(sack)", "dry(sack)", "if sack.is_damp():\n        ", ""},
		"a heal puts a blank line first": {"log(sack) \n", "\n    log(sack, 2)\n", "    log(sack)", "\n    log(sack, 2)"},
	} {
		want := strings.Replace(text, c.from, c.to, 1)
		if got := outcome(t, text, edit.Edit{Old: c.old, New: c.updated}, nil); got != want {
			t.Errorf("where %s: got %q, want %q", name, got, want)
		}
	}
	if got := outcome(t, text, edit.Edit{Old: "log(sack) \n\nHOPPER = 3", New: "\nCHUTE = 4"}, nil); got != "no_match" {
		t.Errorf("a healed line below a blank one may be meant at either depth; got %q", got)
	}
}
