package engine

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/darn/darn/edit"
)

func settings(lines int) string {
	var text strings.Builder
	for n := range lines {
		fmt.Fprintf(&text, "\tlimit_%d = weigh(item, %d)\n", n, n)
	}
	return text.String()
}

func TestASequenceEqualsItsEditsMadeOneByOne(t *testing.T) {
	const lines = 60
	for seed := range 40 {
		random := rand.New(rand.NewPCG(uint64(seed), 1))
		first := settings(lines)
		text, now := first, strings.SplitAfter(first, "\n")
		var changes []Change
		var starts []int
		for step := range 2 * fewChanges {
			// A line is often picked twice, so that a change depends on an earlier one.
			n := random.IntN(lines)
			updated := fmt.Sprintf("\tbound_%d = count(%d)\n", step, n) + strings.Repeat("\n", random.IntN(2))
			old := now[n]
			above, _, _ := strings.Cut(text, old)
			starts = append(starts, 1+strings.Count(above, "\n"))
			text, now[n] = strings.Replace(text, old, updated, 1), updated
			changes = append(changes, Change{Edit: edit.Edit{Old: old, New: updated}})
		}
		splices, outcomes := ResolveAll(NewText("a.txt", first), changes, nil)
		if got, err := edit.Apply(first, splices); got != text {
			t.Fatalf("seed %d: got %q, %v; want %q", seed, got, err, text)
		}
		for i, o := range outcomes {
			if o.Err != nil || o.Matches[0].StartLine != starts[i] {
				t.Fatalf("seed %d, change %d: got %+v, want line %d", seed, i, o, starts[i])
			}
		}
	}
}

func TestAChangeInALongSequenceSeesTheTwinThatAnEarlierOneMade(t *testing.T) {
	text := settings(2 * fewChanges)
	var changes []Change
	for line := range strings.Lines(text) {
		changes = append(changes, Change{Edit: edit.Edit{Old: line, New: strings.Replace(line, "weigh", "count", 1)}})
	}
	last := len(changes) - 1
	changes[0].New = changes[last].Old
	_, outcomes := ResolveAll(NewText("a.go", text), changes, nil)
	if refusals := edit.Refusals(outcomes[last].Err); len(refusals) != 1 || refusals[0].Code != edit.Ambiguous {
		t.Errorf("got %+v, want it ambiguous", outcomes[last])
	}
}

func BenchmarkManyEdits(b *testing.B) {
	for _, c := range []struct{ name, indent string }{{"exact", "\t"}, {"healed", "  "}} {
		for _, size := range []int{1_000, 10_000} {
			text := settings(size)
			var changes []Change
			for line := range strings.Lines(strings.ReplaceAll(text, "\t", c.indent)) {
				changes = append(changes, Change{Edit: edit.Edit{Old: line, New: strings.Replace(line, "weigh", "count", 1)}})
			}
			b.Run(fmt.Sprint(c.name, "/", size), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if _, outcomes := ResolveAll(NewText("a.go", text), changes, nil); outcomes[size-1].Err != nil {
						b.Fatal(outcomes[size-1].Err)
					}
				}
			})
		}
	}
}

func TestAMoveInTwoEditsDoesNotLoseItsLine(t *testing.T) {
	const first, moved, last = "width = measure(door)\n", "height = estimate(frame)\n", "report(width, height)\n"
	_, outcomes := ResolveAll(NewText("a.py", first+"\n"+moved+last), []Change{
		{Edit: edit.Edit{Old: first, New: first + moved}},
		{Edit: edit.Edit{Old: moved + last, New: last}},
	}, nil)
	if refusals := edit.Refusals(outcomes[0].Err); len(refusals) != 1 || refusals[0].Code != edit.Conflict {
		t.Errorf("got %+v", outcomes[0])
	}
}
