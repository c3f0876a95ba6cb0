package engine

import (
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
