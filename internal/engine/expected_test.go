package engine

import (
	"strings"
	"testing"

	"github.com/darn/darn/edit"
)

const pealed = "    bell.rings = 3\n    bell.swing(tower_rope)\n    return bell.echo\n"

// belfry has two functions with the given bodies, at lines 2 and 14.
func belfry(dawn, dusk string) string {
	return "def dawn(bell):\n" + dawn + "\n\ndef noon(bell):\n    bell.polish()\n    bell.oil()\n    return bell\n\n\ndef dusk(bell):\n" + dusk
}

func rings(times string) string { return strings.Replace(pealed, "3", times, 1) }

func TestATwinIsNotTakenForANearMissAtTheNearLine(t *testing.T) {
	const unlike = "    tower.close()\n"
	for _, c := range []struct {
		name, dusk, want string
		near             int
	}{
		{"the place has been changed", rings("4"), "ambiguous", 14},
		{"the number is a little off", rings("4"), "ambiguous", 12},
		{"the number names the match", rings("4"), belfry(rings("12"), rings("4")), 2},
		{"no number", rings("4"), belfry(rings("12"), rings("4")), 0},
		{"nothing like it is there", unlike, belfry(rings("12"), unlike), 14},
	} {
		if got := outcome(t, belfry(pealed, c.dusk), edit.Edit{Old: pealed, New: rings("12"), Near: c.near}, nil); got != c.want {
			t.Errorf("%s: got %q", c.name, got)
		}
	}
}

func TestTheLastOfTheTwinsThatWereReadIsNotTakenForThePlace(t *testing.T) {
	now, made := belfry(pealed, rings("4")), belfry(rings("12"), rings("4"))
	twins := readAs(belfry(pealed, pealed))
	for _, c := range []struct {
		name, want string
		e          edit.Edit
		past       History
	}{
		{"one was changed since the read", "ambiguous", edit.Edit{Old: pealed, New: rings("12")}, twins},
		{"more context names it", made, edit.Edit{Old: "def dawn(bell):\n" + pealed, New: "def dawn(bell):\n" + rings("12")}, twins},
		{"the scope held only one", made, edit.Edit{Old: pealed, New: rings("12"), Before: "def noon"}, twins},
		{"the file was read again", made, edit.Edit{Old: pealed, New: rings("12")}, append(readAs(now), twins...)},
		{"only git had the twins", made, edit.Edit{Old: pealed, New: rings("12")}, Known{{Text: twins[0].Text, Name: "git's HEAD"}}},
	} {
		if got := outcome(t, now, c.e, c.past); got != c.want {
			t.Errorf("%s: got %q", c.name, got)
		}
	}
}

func TestASelectorMustChooseTheTwinThatItChoseWhenTheFileWasRead(t *testing.T) {
	const night = "def night(bell):\n" + pealed + "\n\ndef sleep(bell):\n    bell.tie()\n    bell.cover()\n    return None\n\n\n"
	base, note := belfry(pealed, pealed), "# Bells.\n"
	for _, c := range []struct {
		name, now, want  string
		near, occurrence int
	}{
		{"a twin has come to the line", night + base, "ambiguous", 14, 0},
		{"a twin has come in above", night + base, "ambiguous", 0, 2},
		{"the first is gone", belfry(rings("4"), pealed), "ambiguous", 0, 1},
		{"the lines have moved a little", note + base, note + belfry(pealed, rings("12")), 14, 0},
		{"a twin has come in below", base + night, belfry(pealed, rings("12")) + night, 0, 2},
	} {
		if got := outcome(t, c.now, edit.Edit{Old: pealed, New: rings("12"), Near: c.near, Occurrence: c.occurrence}, readAs(base)); got != c.want {
			t.Errorf("%s: got %q", c.name, got)
		}
	}
}
