package engine

import (
	"fmt"
	"strings"
	"testing"

	"github.com/darn/darn/edit"
)

// rebased returns what the change from base to changed makes of the text, or the code of its refusal.
func rebased(t *testing.T, text, base, changed string) string {
	t.Helper()
	splices, err := Rebase(NewText("a.py", text), base, changed)
	if err != nil {
		return string(edit.Refusals(err)[0].Code)
	}
	after, err := edit.Apply(text, splices)
	if err != nil {
		t.Fatal(err)
	}
	return after
}

func TestARebaseRefusesWhatIsNeitherMadeNorAsItWas(t *testing.T) {
	const head, tail = "def open_gate(gate):\n    unlock(gate, key)\n", "    swing(gate, angle)\n    report(gate)\n"
	const oil, paint = "    oil_hinges(gate, can)\n", "    paint_bars(gate, colour)\n"
	const a, b, os = "import alarms\n", "import barriers\n", "import os\n"
	for name, c := range map[string]struct{ base, changed, text string }{
		"a removed function has been changed": {north + south + west, north + west, north + strings.Replace(south, "shut", "open", 1) + west},
		"a removed line has been changed":     {head + "\n" + oil + "\n" + tail, head + "\n" + tail, head + "\n    oil_hinges(gate, cans)\n\n" + tail},
		"a removed line has been moved":       {head + oil + tail, head + tail, head + tail + oil},
		"the old and the new line stand":      {head + oil + tail, head + paint + tail, head + oil + paint + tail},
		"one of the added lines has come in":  {head + "\n" + tail, head + "\n" + oil + paint + "\n" + tail, head + "\n" + paint + "\n" + tail},
		"one of two close runs is made":       {head + tail + west, paint + head + oil + tail + west, head + oil + tail + west},
		"a line has changed that one passes":  {os + a + b + west, os + b + a + west, os + a + "import barriers_v2\n" + west},
	} {
		if got := rebased(t, c.text, c.base, c.changed); got != "conflict" {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestARebaseDoesNotTakeATwinsChangeForItsOwn(t *testing.T) {
	job := func(name, remark, version string) string {
		return "def " + name + "():\n    grant(" + remark + ")\n    checkout(version=" + version + ")\n    end()\n"
	}
	base, changed := job("build", "all", "5")+job("publish", "all", "5"), job("build", "all", "5")+job("publish", "all", "6")
	text := job("build", "all", "6") + job("publish", "contents", "5")
	if got, want := rebased(t, text, base, changed), job("build", "all", "6")+job("publish", "contents", "6"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func BenchmarkManyRebased(b *testing.B) {
	for _, size := range []int{1_000, 10_000} {
		var base, changed strings.Builder
		for line := range strings.Lines(settings(size)) {
			base.WriteString(line + "\tmeasure(depth)\n\n")
			changed.WriteString(line + "\tsound(depth)\n\n")
		}
		for name, text := range map[string]string{"pending": base.String(), "made": changed.String()} {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if _, err := Rebase(NewText("a.go", "begin()\n"+text), base.String(), changed.String()); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
