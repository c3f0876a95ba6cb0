package anchors

import (
	"flag"
	"go/build"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var (
	driftSeed    = flag.Uint64("seed", 1, "seed of the drift test")
	driftAnchors = flag.Int("anchors", 1000, "anchors of the drift test")
)

// A tracked line knows the recorded line that it is, or is a copy of. Both are 0 for a new line.
type tracked struct {
	text       string
	is, copyOf int
}

func textOf(lines []tracked) string {
	var out strings.Builder
	for _, l := range lines {
		out.WriteString(l.text + "\n")
	}
	return out.String()
}

// realSources returns files of the Go toolchain, which every machine that runs this test has.
func realSources(t testing.TB) [][]tracked {
	var sources [][]tracked
	for _, name := range []string{
		"net/http/server.go", "go/parser/parser.go", "encoding/xml/xml.go", "bufio/bufio.go", "archive/tar/reader.go",
		"database/sql/sql.go", "runtime/runtime-gdb.py", "runtime/cgo/gcc_libinit_windows.c", "cmd/compile/abi-internal.md", "syscall/mkerrors.sh",
	} {
		data, err := os.ReadFile(filepath.Join(build.Default.GOROOT, "src", name))
		if err != nil {
			continue
		}
		var lines []tracked
		for line := range strings.Lines(string(data)) {
			lines = append(lines, tracked{text: strings.TrimRight(line, "\r\n"), is: len(lines) + 1})
		}
		sources = append(sources, lines)
	}
	if len(sources) < 5 {
		t.Fatalf("only %d sources under %s", len(sources), build.Default.GOROOT)
	}
	return sources
}

func someLines(r *rand.Rand, total, most int) run {
	start := r.IntN(total)
	return run{start, min(total, start+1+r.IntN(most))}
}

// drift makes one edit for each 25 lines. Half of all deletions, reindents and copies aim at a block.
func drift(r *rand.Rand, source, foreign []tracked, blocks []Span) []tracked {
	lines := slices.Clone(source)
	for range len(source) / 25 {
		at := someLines(r, len(lines), 12)
		if b := blocks[r.IntN(len(blocks))]; r.IntN(2) == 0 {
			if kept := survivors(lines, b); kept != nil {
				at = run{kept[0] - 1, kept[len(kept)-1]}
			}
		}
		var added []tracked
		switch r.IntN(4) {
		case 0:
			from := someLines(r, len(foreign), 12)
			for _, l := range foreign[from.start:from.end] {
				added = append(added, tracked{text: l.text})
			}
		case 1:
			lines = slices.Delete(lines, at.start, at.end)
		case 2:
			for i := at.start; i < at.end; i++ {
				if lines[i].text != "" {
					lines[i].text = "\t" + lines[i].text
				}
			}
		case 3:
			for _, l := range lines[at.start:at.end] {
				added = append(added, tracked{text: l.text, copyOf: max(l.is, l.copyOf)})
			}
		}
		lines = slices.Insert(lines, r.IntN(len(lines)+1), added...)
	}
	return lines
}

// survivors returns the current numbers of the block's own lines.
func survivors(lines []tracked, b Span) (kept []int) {
	for i, l := range lines {
		if b.StartLine <= l.is && l.is <= b.EndLine {
			kept = append(kept, i+1)
		}
	}
	return kept
}

// A tally counts how anchors fared. A block survives if all its lines do.
type tally struct{ surviving, found, damaged, damagedFound, deleted, cutAndPasted, wrong int }

// judge scores a place against what is known of each line. A place is wrong if
// it holds none of the block's lines or, for a block in one piece, is not exactly it.
func (n *tally) judge(lines []tracked, b Span, place Place, found bool) (right bool) {
	kept, size := survivors(lines, b), b.EndLine-b.StartLine+1
	right = slices.ContainsFunc(kept, func(line int) bool { return place.StartLine <= line && line <= place.EndLine })
	if len(kept) == size && kept[size-1]-kept[0] == size-1 {
		right = place.Span == Span{kept[0], kept[size-1]}
	}
	hit := 0
	if found && right {
		hit = 1
	}
	switch len(kept) {
	case size:
		n.surviving, n.found = n.surviving+1, n.found+hit
	case 0:
		n.deleted++
	default:
		n.damaged, n.damagedFound = n.damaged+1, n.damagedFound+hit
	}
	// Copying lines and then deleting them is, byte for byte, moving them.
	if found && !right && len(kept) < size && slices.ContainsFunc(lines[place.StartLine-1:place.EndLine], func(l tracked) bool {
		return b.StartLine <= l.copyOf && l.copyOf <= b.EndLine
	}) {
		n.cutAndPasted++
		return true
	}
	if found && !right {
		n.wrong++
	}
	return !found || right
}

// TestAnchorsSurviveDrift follows anchors of 1 to 12 lines through seeded
// insertions, deletions, reindents and duplicated blocks in real source.
func TestAnchorsSurviveDrift(t *testing.T) {
	const perFile = 20
	sources, r := realSources(t), rand.New(rand.NewPCG(*driftSeed, 0))
	var n tally
	for round := range *driftAnchors / perFile {
		source := sources[round%len(sources)]
		recorded := textOf(source)
		var blocks []Span
		for len(blocks) < perFile {
			at := someLines(r, len(source), 12)
			if b := (Span{at.start + 1, at.end}); Check(recorded, b) == nil {
				blocks = append(blocks, b)
			}
		}
		lines := drift(r, source, sources[(round+1)%len(sources)], blocks)
		current := textOf(lines)
		for _, b := range blocks {
			place, err := Follow("a.txt", recorded, b, current)
			if !n.judge(lines, b, place, err == nil) {
				t.Errorf("round %d: %v resolved to %v, but its lines are %v", round, b, place, survivors(lines, b))
			}
		}
	}
	t.Logf("%+v", n)
	if n.found*100 < n.surviving*99 || n.deleted == 0 {
		t.Errorf("found %d of %d surviving blocks, with %d deleted", n.found, n.surviving, n.deleted)
	}
}
