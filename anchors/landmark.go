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
	inWas, inNow := onlyLines(was, keys), onlyLines(now, keys)
	type link struct {
		pair
		previous int
	}
	var links []link
	var ends []int // ends[n] is the link that ends a chain of n+1 on the earliest line
	for i, k := range was.keys {
		if k == blank || inWas[k] <= 0 || inNow[k] <= 0 {
			continue
		}
		l := link{pair{i, inNow[k] - 1}, -1}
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

// onlyLines gives each key the number, from 1, of the only line that has it: 0 if none has, -1 if several have.
func onlyLines(v version, keys int) []int {
	only := make([]int, keys)
	for i, k := range v.keys {
		if only[k] == 0 {
			only[k] = i + 1
		} else {
			only[k] = -1
		}
	}
	return only
}
