package engine

import (
	"slices"
	"strings"
	"testing"

	"github.com/darn/darn/edit"
)

// record adds a write to a history.
func (p past) record(before, after string) past {
	return past{slices.Insert(p.Known, 0, Version{Text: after, Name: "its result", Seen: true}), append(p.ledger, Write{Before: before, After: after, Name: "transaction 1"})}
}

func TestAResendDoesNotGoToTheTwinThatAVersionRuledOut(t *testing.T) {
	for _, updated := range []string{"gate.swing(45)", "gate.swing(90)\n    gate.latch()"} {
		e := edit.Edit{Old: "gate.swing(90)", New: updated}
		read := past{Known: Known{{Text: north + west, Name: "the version that was read", Seen: true}}}
		once := outcome(t, north+south+west, e, read)
		if want := strings.Replace(north, e.Old, e.New, 1) + south + west; once != want {
			t.Fatalf("got %q, want %q", once, want)
		}
		if got := outcome(t, once, e, read.record(north+south+west, once)); got != "already_applied" {
			t.Errorf("%q sent again: got %q", updated, got)
		}
	}
}

func TestEditsThatBuildOnEachOtherAreKnownTogether(t *testing.T) {
	changes := []Change{
		{Edit: edit.Edit{Old: "def west(gate):\n", New: "def west(gate):\n    prime(gate, coats=1)\n"}},
		{Edit: edit.Edit{Old: "prime(gate, coats=1)", New: "sand(gate, grit=80)"}},
	}
	const line = "    sand(gate, grit=80)\n"
	once := north + strings.Replace(west, "\n", "\n"+line, 1)
	history := past{}.record(north+west, once)
	forced := slices.Clone(changes)
	forced[0].Force, forced[1].Force = true, true
	for name, c := range map[string]struct {
		text    string
		changes []Change
		want    string
	}{
		"sent again":          {once, changes, once},
		"after other changes": {south + once, changes, south + once},
		"taken back by hand":  {north + west, changes, once},
		"forced":              {once, forced, strings.Replace(once, line, line+line, 1)},
	} {
		splices, outcomes := ResolveAll(NewText("a.py", c.text), c.changes, history)
		got, err := edit.Apply(c.text, splices)
		if err != nil || got != c.want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c.want)
		}
		for _, o := range outcomes {
			if o.Err != nil || len(o.Matches) != 1 || o.AlreadyApplied != (c.want == c.text) {
				t.Errorf("%s: %+v", name, o)
			}
		}
	}
}

func TestTidyingTheBlanksOfAWriteIsNoResend(t *testing.T) {
	untidy := strings.Replace(north, "key)\n", "key)\n    \n", 1)
	e := edit.Edit{Old: "gate.unlock(key)\n    \n    gate.swing(90)", New: "gate.unlock(key)\n\n    gate.swing(90)"}
	if got, want := outcome(t, untidy, e, past{}.record(north, untidy)), strings.Replace(untidy, e.Old, e.New, 1); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheRemovalOfABlockIsNotThatOfItsNeighbor(t *testing.T) {
	block := func(name string) string {
		return name + " = DeprecatedSetting(\n    since=OLDEST_RELEASE_NUMBER,\n    quiet=False,\n)\n\n"
	}
	for _, names := range [][2]string{{"PORT", "HOST"}, {"HOST", "PORT"}} {
		all := "import settings\n\n" + block("PORT") + block("HOST") + west
		one := strings.Replace(all, block(names[0]), "", 1)
		want := "import settings\n\n" + west
		if got := outcome(t, one, edit.Edit{Old: block(names[1])}, past{}.record(all, one)); got != want {
			t.Errorf("%s after %s: got %q, want %q", names[1], names[0], got, want)
		}
	}
}

func TestABlockIsKnownAfterAnotherWasAddedAtItsSeam(t *testing.T) {
	const head = "import settings\n\n\n"
	e := edit.Edit{Old: "\ndef west(gate):", New: "\n" + north + "def west(gate):"}
	once, both := head+north+west, head+north+south+west
	if got := outcome(t, both, e, past{}.record(head+west, once).record(once, both)); got != "already_applied" {
		t.Errorf("sent again: got %q", got)
	}
	splices, err := Rebase(NewText("a.py", both), once, head+west)
	if got, _ := edit.Apply(both, splices); err != nil || got != head+south+west {
		t.Errorf("taken back: got %q, %v", got, err)
	}
}

func TestABlankLineAboveADedentedQuoteIsNotCalledRemoved(t *testing.T) {
	const head, last = "def high_water(port):\n    log(port)\n", "return table_of(port).next_high()"
	if got, want := outcome(t, head+"\n    "+last+"\n", edit.Edit{Old: "\n" + last, New: last}, nil), head+"    "+last+"\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBlanksOnAnEmptyLineAreNotCalledRemovedInAnotherIndent(t *testing.T) {
	const text = "def limit(user):\n  now = clock()\n  \n  return now\n"
	if got := outcome(t, text, edit.Edit{Old: "\tnow = clock()\n\t", New: "\tnow = clock()\n"}, nil); got == "already_applied" {
		t.Errorf("got %q", got)
	}
}

func TestNearPointsAtTheResultAndNotAtAFarTwin(t *testing.T) {
	const was, will = "    timeout_seconds = read_setting(30)\n", "    timeout_seconds = read_setting(60)\n"
	text := "def upload():\n" + will + strings.Repeat("    wait()\n", 20) + "def download():\n" + was
	if got := outcome(t, text, edit.Edit{Old: was, New: will, Near: 2}, nil); got != "already_applied" {
		t.Errorf("got %q", got)
	}
}

func TestAChangeThatWasTakenBackIsMadeAnewBesideALaterOne(t *testing.T) {
	const head, body, trace = "def dock(boat):\n", "    boat.slow()\n    boat.tie(cleat)\n", "    print(boat.speed)\n"
	e := edit.Edit{Old: "    boat.tie(cleat)", New: trace + "    boat.tie(cleat)"}
	plain, later := head+body, head+"    boat.stop()\n    boat.tie(cleat)\n"
	traced, reworked := strings.Replace(plain, e.Old, e.New, 1), strings.Replace(plain, e.Old, "    log(boat.speed)\n"+e.Old, 1)
	if got, want := outcome(t, later, e, past{}.record(plain, traced).record(traced, plain).record(plain, later)), strings.Replace(later, e.Old, e.New, 1); got != want {
		t.Errorf("taken back: got %q, want %q", got, want)
	}
	if got := outcome(t, reworked, e, past{}.record(plain, traced).record(traced, reworked)); got != "ambiguous" {
		t.Errorf("reworked: got %q", got)
	}
}

func TestOutdentingALineThatAWriteHasOutdentedWithOthersIsNoResend(t *testing.T) {
	const deep, less = "class Buoy:\n        colour = RED\n        height = 3\n", "class Buoy:\n    colour = RED\n    height = 3\n"
	e := edit.Edit{Old: "    height = 3\n", New: "height = 3\n"}
	if got, want := outcome(t, less, e, past{}.record(deep, less)), strings.Replace(less, e.Old, e.New, 1); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestACommentMarkBeyondABlankLineIsNotTheAddedOne(t *testing.T) {
	const text = "func stop() {\n\tserver.Shutdown(ctx)\n\n\t// Then wait.\n\tjobs.Wait()\n}\n"
	e := edit.Edit{Old: "\tserver.Shutdown(ctx)\n", New: "\tserver.Shutdown(ctx)\n// "}
	if got, want := outcomeIn(t, "stop.go", text, e, nil), strings.Replace(text, e.Old, e.New, 1); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestARefusedExactQuoteIsToldHowToGoOn(t *testing.T) {
	for _, c := range []struct{ file, old, updated string }{
		{"sizes = [\n  small,\n  small,\n  large,\n]\n", "  small,\n  large,", "  small,\n  small,\n  large,"},
		{"pump(\n    rate=4,\n    direction=\"forward\",\n)\n", "pump(\n    rate=4,", "pump(\n  rate=4,\n  direction=\"forward\","},
	} {
		for _, hunk := range []bool{false, true} {
			text, change := NewText("a.py", c.file), Change{Edit: edit.Edit{Old: c.old, New: c.updated}, Hunk: hunk}
			if refusal := Decide(text, change, nil).Refusal; refusal == nil || !strings.Contains(refusal.Next, "force") {
				t.Errorf("%q: got %+v, want a refusal that names force", c.old, refusal)
			}
			change.Force = true
			got, err := edit.Apply(c.file, Decide(text, change, nil).Splices)
			if want := strings.Replace(c.file, c.old, c.updated, 1); err != nil || got != want {
				t.Errorf("forced: got %q, %v; want %q", got, err, want)
			}
		}
	}
}
