package workspace

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/darn/darn/edit"
)

func benchMust(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func benchWorkspace(b *testing.B) *Workspace {
	w, err := Open(b.TempDir(), WithStateDir(""), WithoutConfig())
	benchMust(b, err)
	b.Cleanup(func() { benchMust(b, w.Close()) })
	return w
}

// countingText is a file of about that many lines, with a counter in the middle.
func countingText(name string, lines, count int) string {
	var text strings.Builder
	for i := range lines {
		if fmt.Fprintf(&text, "line %d of %s holds a little text\n", i, name); i == lines/2 {
			fmt.Fprintf(&text, "count = %d;\n", count)
		}
	}
	return text.String()
}

func countUp(name string, count int) edit.Op {
	return edit.Op{Path: name, Edits: []edit.Edit{{Old: fmt.Sprintf("count = %d;", count), New: fmt.Sprintf("count = %d;", count+1)}}}
}

func timeApply(b *testing.B, w *Workspace, ops ...edit.Op) time.Duration {
	began := time.Now()
	res, err := w.Apply(b.Context(), ApplyRequest{Files: ops})
	if benchMust(b, err); res.Status != StatusApplied {
		b.Fatal(res.Status)
	}
	return time.Since(began)
}

func medianMillis(times []time.Duration) float64 {
	slices.Sort(times)
	return times[len(times)/2].Seconds() * 1000
}

func writeSyncRename(path, content string) error {
	f, err := os.Create(path + ".tmp")
	if err != nil {
		return err
	}
	_, err = f.WriteString(content)
	return errors.Join(err, f.Sync(), f.Close(), os.Rename(path+".tmp", path))
}

// BenchmarkThousandFiles takes turns between one transaction and a plain loop of write, sync and rename.
func BenchmarkThousandFiles(b *testing.B) {
	w := benchWorkspace(b)
	var plain, darn []time.Duration
	for round := 0; b.Loop(); round += 2 {
		var contents []string
		var ops []edit.Op
		for i := range 1000 {
			name := fmt.Sprintf("file%d.txt", i)
			contents, ops = append(contents, countingText(name, 100, round)), append(ops, countUp(name, round))
			if round == 0 {
				benchMust(b, writeSyncRename(filepath.Join(w.root, name), "so that the plain loop replaces files too"))
			}
		}
		began := time.Now()
		for i, op := range ops {
			benchMust(b, writeSyncRename(filepath.Join(w.root, op.Path), contents[i]))
		}
		plain = append(plain, time.Since(began))
		darn = append(darn, timeApply(b, w, ops...))
	}
	b.ReportMetric(medianMillis(plain), "plain-ms")
	b.ReportMetric(medianMillis(darn), "darn-ms")
	b.ReportMetric(medianMillis(darn)/medianMillis(plain), "ratio")
}

// BenchmarkEditAfterTenThousand takes turns between a new journal and one of 10,000 transactions.
// Give it few rounds, such as -benchtime 300x, so that the new one stays young.
func BenchmarkEditAfterTenThousand(b *testing.B) {
	const history = 10_000
	young, old := benchWorkspace(b), benchWorkspace(b)
	for _, w := range []*Workspace{young, old} {
		benchMust(b, writeSyncRename(filepath.Join(w.root, "a.txt"), countingText("a.txt", 200, 0)))
	}
	for count := range history {
		timeApply(b, old, countUp("a.txt", count))
	}
	var first, late []time.Duration
	for count := 0; b.Loop(); count++ {
		first = append(first, timeApply(b, young, countUp("a.txt", count)))
		late = append(late, timeApply(b, old, countUp("a.txt", history+count)))
	}
	b.ReportMetric(medianMillis(first), "first-ms")
	b.ReportMetric(medianMillis(late), "late-ms")
	b.ReportMetric(medianMillis(late)/medianMillis(first), "ratio")
}

// BenchmarkCommit is an exact edit of a file that has no syntax: the cost of the commit itself.
func BenchmarkCommit(b *testing.B) {
	for _, lines := range []int{2000, 20_000} {
		b.Run(fmt.Sprint(lines, "lines"), func(b *testing.B) {
			w := benchWorkspace(b)
			benchMust(b, writeSyncRename(filepath.Join(w.root, "a.txt"), countingText("a.txt", lines, 0)))
			b.ReportAllocs()
			var times []time.Duration
			for count := 0; b.Loop(); count++ {
				times = append(times, timeApply(b, w, countUp("a.txt", count)))
			}
			b.ReportMetric(medianMillis(times), "median-ms")
		})
	}
}
