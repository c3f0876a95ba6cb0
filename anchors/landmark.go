package anchors

import (
	"slices"
	"sort"
)

// A pair is one line in the recorded version and in the current one.
type pair struct{ was, now int }

// landmarks returns the longest ordered chain of lines that each version has
// exactly once, between a pair before the first lines and one after the last.
func landmarks(was, now version, keys int) []pair {
	inWas, inNow, lineOf := was.counts(keys), now.counts(keys), make([]int, keys)
	for i, k := range now.keys {
		lineOf[k] = i
	}
	type link struct {
		pair
		previous int
	}
	var links []link
	var ends []int // ends[n] is the link that ends a chain of n+1 on the earliest line
	for i, k := range was.keys {
		if k == blank || inWas[k] != 1 || inNow[k] != 1 {
			continue
		}
		l := link{pair{i, lineOf[k]}, -1}
		n := sort.Search(len(ends), func(n int) bool { return links[ends[n]].now > l.now })
		if n > 0 {
			l.previous = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, 0)
		}
		ends[n], links = len(links), append(links, l)
	}
	chain := []pair{{len(was.keys), len(now.keys)}}
	if len(ends) > 0 {
		for i := ends[len(ends)-1]; i >= 0; i = links[i].previous {
			chain = append(chain, links[i].pair)
		}
	}
	chain = append(chain, pair{-1, -1})
	slices.Reverse(chain)
	return chain
}
