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
