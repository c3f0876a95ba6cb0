package engine

import (
	"fmt"
	"strings"
	"testing"

	"github.com/darn/darn/edit"
)

const (
	harbor = "import tides\n\n\ndef berth(ship):\n    moor(ship)\n    pay(ship.dues)\n    log(ship.name)\n    return ship.berth\n\n\n" +
		"def leave(ship):\n    cast_off(ship)\n    sound(horn)\n\n\ndef flee(ship):\n    sound(horn)\n"
	// skipping quotes berth without its second line.
	skipping = "    moor(ship)\n    log(ship.name)\n    return ship.berth\n"
)

func TestAQuoteOfWhatWasSeenMaySkipLines(t *testing.T) {
	e := edit.Edit{Old: skipping, New: strings.Replace(skipping, "ship.berth", "ship.quay", 1)}
	healed := strings.Replace(harbor, "ship.berth", "ship.quay", 1)
	for name, c := range map[string]struct {
		past History
		want string
	}{
		"never seen":               {nil, "no_match"},
		"only in git":              {Known{{Text: harbor, Name: "git's HEAD"}}, "no_match"},
		"read":                     {readAs(harbor), healed},
		"read, changed elsewhere":  {readAs(harbor + "    dim(lamps)\n"), healed},
		"read before it was there": {readAs(strings.Replace(harbor, "    log(ship.name)\n", "", 1)), "no_match"},
	} {
		if got := outcome(t, harbor, e, c.past); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestHavingSeenAPlaceDoesNotExcuseOtherCode(t *testing.T) {
	const old = "    anchor(ship, chain)\n    log(ship.name)\n    return ship.berth\n"
	if got := outcome(t, harbor, edit.Edit{Old: old, New: strings.Replace(old, "ship.berth", "ship.quay", 1)}, readAs(harbor)); got != "no_match" {
		t.Errorf("got %q", got)
	}
}

func TestAnEarlierEditOfTheRequestIsNoRead(t *testing.T) {
	_, outcomes := ResolveAll(NewText("a.py", harbor), []Change{
		{Edit: edit.Edit{Old: "    moor(ship)\n", New: "    moor_fast(ship)\n"}},
		{Edit: edit.Edit{Old: "    moor_fast(ship)\n    log(ship.name)\n    return ship.berth\n", New: "    moor_fast(ship)\n    log(ship.name)\n    return ship.quay\n"}},
	}, nil)
	if outcomes[0].Err != nil || outcomes[1].Err == nil {
		t.Errorf("got %v and %v", outcomes[0].Err, outcomes[1].Err)
	}
}

func TestALooseQuoteOfWhatIsGoneTakesNoTwin(t *testing.T) {
	const body = "    manifest = load_manifest(cargo_hold)\n    verify_customs_seal(manifest)\n    stamp_clearance(manifest, harbor_master)\n" +
		"    notify_port_authority(manifest)\n    archive_manifest(manifest, retention_days)\n    release_pilot_boat(harbor_master)\n"
	twin := "def depart(cargo_hold):\n" + strings.Replace(body, "    notify", "    weigh_anchor()\n    notify", 1) + "\n\n"
	gone := "def arrive(cargo_hold):\n" + strings.Replace(body, "    notify", "    drop_anchor()\n    notify", 1) + "\n\n"
	for name, old := range map[string]string{"skips a line": body, "has an ellipsis": strings.Replace(body, "    notify", "    # ...\n    notify", 1)} {
		e := edit.Edit{Old: old, New: strings.Replace(old, "retention_days", "retention_years", 1)}
		if got := outcome(t, twin+harbor, e, nil); !strings.Contains(got, "retention_years") {
			t.Errorf("a quote that %s has one place without history; got %q", name, got)
		}
		for _, past := range []Known{readAs(gone + twin + harbor), {{Text: gone + twin + harbor, Name: "git's HEAD"}}} {
			if got := outcome(t, twin+harbor, e, past); got != "no_match" {
				t.Errorf("a quote that %s, with %s: got %q", name, past[0].Name, got)
			}
		}
	}
}

func BenchmarkManySkips(b *testing.B) {
	for _, size := range []int{300, 3_000} {
		var text strings.Builder
		var changes []Change
		for n := range size {
			head, tail := fmt.Sprintf("def berth_%d(ship):\n    moor_%d(ship)\n", n, n), fmt.Sprintf("    log_%d(ship)\n    return quay_%d\n", n, n)
			fmt.Fprintf(&text, "%s    pay_%d(ship)\n%s\n\n", head, n, tail)
			changes = append(changes, Change{Edit: edit.Edit{Old: head + tail, New: head + strings.Replace(tail, "quay", "pier", 1)}})
		}
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, outcomes := ResolveAll(NewText("a.py", text.String()+"main()\n"), changes, readAs(text.String())); outcomes[size-1].Err != nil {
					b.Fatal(outcomes[size-1].Err)
				}
			}
		})
	}
}
