package hunks_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine/hunks"
	"github.com/darn/darn/internal/text/linediff"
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
	lines, floor := slices.Collect(strings.Lines(before)), 0
	var all []patchfmt.Hunk
	changes := linediff.Hunks(before, linediff.Diff(before, after))
	for i, c := range changes {
		start, end, ceiling := c.OldLine-1, c.OldLine-1+c.Removed, len(lines)
		if i+1 < len(changes) {
			ceiling = changes[i+1].OldLine - 1
		}
		var h patchfmt.Hunk
		add := func(op patchfmt.Op, texts []string) {
			for _, text := range texts {
				h.Lines = append(h.Lines, patchfmt.Line{Op: op, Text: text})
			}
		}
		add(patchfmt.Context, lines[max(floor, start-size):start])
		add(patchfmt.Removed, lines[start:end])
		add(patchfmt.Added, slices.Collect(strings.Lines(c.Text)))
		floor = min(ceiling, end+size)
		add(patchfmt.Context, lines[end:floor])
		if h.Old() == "" {
			return nil
		}
		all = append(all, h)
	}
	return all
}

func TestHunksAmongTwinsGiveTheTrueFileOrNone(t *testing.T) {
	applied := 0
	for seed := range *seeds {
		random := rand.New(rand.NewPCG(uint64(seed), 1))
		lines := twinLines(random)
		before, after := strings.Join(lines, ""), strings.Join(changed(random, lines, 0, len(lines), "patched"), "")
		op, opts := patchfmt.File{Hunks: withContext(before, after, 1+random.IntN(3))}, hunks.Options{Format: patchfmt.V4A}
		if len(op.Hunks) == 0 {
			continue
		}
		res, err := hunks.Apply([]byte(before), op, opts)
		if err != nil {
			continue
		}
		if applied++; string(res.Data) != after {
			t.Errorf("seed %d: of %q by %q: got %q, want %q", seed, before, sides(op.Hunks), res.Data, after)
		}
		// The removal of a line that has a twin next to it can be made twice, for all that the file shows.
		undecidable := slices.ContainsFunc(op.Hunks, func(h patchfmt.Hunk) bool {
			return h.Count(patchfmt.Added) == 0 && strings.Contains("\n"+after, "\n"+h.Old())
		})
		if res, err := hunks.Apply([]byte(after), op, opts); err == nil && string(res.Data) != after && !undecidable {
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
			res, err := hunks.Apply([]byte(file), op, opts)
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

func sides(all []patchfmt.Hunk) (pairs [][2]string) {
	for _, h := range all {
		pairs = append(pairs, [2]string{h.Old(), h.New()})
	}
	return pairs
}
