package anchors

import (
	"slices"

	"github.com/darn/darn/internal/text/linediff"
)

// A pair is one line in the recorded version and in the current one.
type pair struct{ was, now int }

// landmarks returns the longest ordered chain of lines that each version has
// exactly once, between a pair before the first lines and one after the last.
func landmarks(was, now version) []pair {
	chain := []pair{{-1, -1}}
	// A second blank line keeps a lone one from being a landmark.
	for _, p := range linediff.Landmarks(append(slices.Clip(was.keys), blank, blank), now.keys) {
		chain = append(chain, pair{p.A, p.B})
	}
	return append(chain, pair{len(was.keys), len(now.keys)})
}
