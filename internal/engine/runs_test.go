package engine

import (
	"fmt"
	"strings"
	"testing"

	"github.com/darn/darn/edit"
)

// One quote changes every other line, and the file has a comment after every tenth.
func BenchmarkManyRuns(b *testing.B) {
	for _, size := range []int{1_000, 10_000} {
		old, updated := make([]string, size), make([]string, size)
		for i := range old {
			old[i] = fmt.Sprintf("    value_%d = compute(%d)\n", i, i)
			if updated[i] = old[i]; i%2 == 1 {
				updated[i] = strings.Replace(old[i], "compute", "derive", 1)
			}
		}
		e := edit.Edit{Old: strings.Join(old, ""), New: strings.Join(updated, "")}
		for _, c := range []struct {
			name, text string
			past       History
		}{{"stale", e.Old, nil}, {"read", e.Old, readAs(e.Old)}, {"resent", e.New, nil}} {
			text := strings.ReplaceAll(c.text, "0)\n", "0)\n    # a round number\n")
			b.Run(fmt.Sprintf("%s/%d", c.name, size), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if _, err := Resolve(NewText("a.py", text), Change{Edit: e}, c.past); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
