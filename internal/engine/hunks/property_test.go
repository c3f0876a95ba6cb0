package hunks

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/patchfmt"
)

var seeds = flag.Int("seeds", 1000, "how many random files each property takes")

// twinLines returns lines of which about half occur several times.
func twinLines(random *rand.Rand) []string {
	lines := make([]string, 5+random.IntN(30))
	for i := range lines {
		lines[i] = []string{"}\n", "\n", "release(handle)\n", "release(handle)\n", "", "", ""}[random.IntN(7)]
		if lines[i] == "" {
			lines[i] = fmt.Sprintf("original_%d()\n", i)
		}
	}
	return lines
}

// changed removes, replaces or adds a line here and there between from and to.
func changed(random *rand.Rand, lines []string, from, to int, name string) []string {
	lines = slices.Clone(lines)
	for n := range 1 + random.IntN(3) {
		at, added := from+random.IntN(to-from), fmt.Sprintf("%s_%d()\n", name, n)
		lines[at] = []string{"", added, lines[at] + added}[random.IntN(3)]
	}
	return lines
}

// withContext returns the true hunks between two texts, with little context and no line numbers.
func withContext(before, after string, size int) []patchfmt.Hunk {
	t, floor := newText("", before), 1
	var hunks []patchfmt.Hunk
	changes := changesOf(before, after)
	for i, c := range changes {
		ceiling := t.end()
		if i+1 < len(changes) {
			ceiling = changes[i+1].OldLine
		}
		g := group{span{max(floor, c.OldLine-size), min(ceiling, c.OldLine+c.Removed+size)}, changes[i : i+1]}
		h := g.hunk(t)
		if h.OldLine, h.NewLine, floor = 0, 0, g.end; h.Old() == "" {
			return nil
		}
		hunks = append(hunks, h)
	}
	return hunks
}

func TestHunksAmongTwinsGiveTheTrueFileOrNone(t *testing.T) {
	applied := 0
	for seed := range *seeds {
		random := rand.New(rand.NewPCG(uint64(seed), 1))
		lines := twinLines(random)
		before, after := strings.Join(lines, ""), strings.Join(changed(random, lines, 0, len(lines), "patched"), "")
		op, opts := patchfmt.File{Hunks: withContext(before, after, 1+random.IntN(3))}, Options{Format: patchfmt.V4A}
		if len(op.Hunks) == 0 {
			continue
		}
		res, err := Apply([]byte(before), op, opts)
		if err != nil {
			continue
		}
		if applied++; string(res.Data) != after {
			t.Errorf("seed %d: of %q by %q: got %q, want %q", seed, before, sides(op.Hunks), res.Data, after)
		}
		// The removal of a line that has a twin next to it can be made twice, for all that the file shows.
		undecidable := slices.ContainsFunc(op.Hunks, func(h patchfmt.Hunk) bool { return !adds(h) && strings.Contains("\n"+after, "\n"+h.Old()) })
		if res, err := Apply([]byte(after), op, opts); err == nil && string(res.Data) != after && !undecidable {
			t.Errorf("seed %d sent again: of %q by %q: got %q", seed, after, sides(op.Hunks), res.Data)
		}
	}
	if applied < *seeds*2/3 {
		t.Errorf("only %d of %d applied", applied, *seeds)
	}
}

func TestADiffOnAFileThatHasMovedOnGivesTheMergeOrNothing(t *testing.T) {
	applied := 0
	for seed := range *seeds {
		random := rand.New(rand.NewPCG(uint64(seed), 2))
		top, bottom := twinLines(random), twinLines(random)
		for i, line := range bottom {
			bottom[i] = strings.Replace(line, "original", "lower", 1)
		}
		join := func(top, bottom []string) string {
			return strings.Join(slices.Concat(top, []string{"middle()\n"}, bottom), "")
		}
		ours, theirs := changed(random, top, 0, len(top), "ours"), changed(random, bottom, 0, len(bottom), "theirs")
		base, want := join(top, bottom), join(ours, theirs)
		op, opts := parsed(t, written(t, patchfmt.Unified, base, join(top, theirs)))
		opts.Blob = func(string) ([]byte, bool) { return []byte(base), true }
		for _, file := range []string{join(ours, bottom), want} {
			res, err := Apply([]byte(file), op, opts)
			if err == nil {
				applied++
			}
			if len(edit.Refusals(err)) == 0 && string(res.Data) != want {
				t.Errorf("seed %d: of %q: got %q, %v; want %q", seed, file, res.Data, err, want)
			}
		}
	}
	if applied < 2**seeds*9/10 {
		t.Errorf("only %d of %d applied", applied, 2**seeds)
	}
}

func sides(hunks []patchfmt.Hunk) (pairs [][2]string) {
	for _, h := range hunks {
		pairs = append(pairs, [2]string{h.Old(), h.New()})
	}
	return pairs
}
