package linediff

import (
	"slices"
	"sort"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// A Pair is an element of one sequence and the equal element of another, by their indexes.
type Pair struct{ A, B int }

// Unique pairs the elements that a and b each hold exactly once, in the order
// of a. It follows what was moved, so the order of b may be another.
func Unique[T comparable](a, b []T) []Pair {
	const absent, repeated = -1, -2
	seen, slots := make(map[T]int, len(a)), make([]Pair, 0, len(a))
	for i, element := range a {
		if slot, again := seen[element]; again {
			slots[slot].A = repeated
		} else {
			seen[element], slots = len(slots), append(slots, Pair{i, absent})
		}
	}
	for j, element := range b {
		if slot, ok := seen[element]; ok {
			if slots[slot].B != absent {
				j = repeated
			}
			slots[slot].B = j
		}
	}
	return slices.DeleteFunc(slots, func(p Pair) bool { return p.A < 0 || p.B < 0 })
}

// Landmarks returns the longest run of [Unique] pairs that is in order on both sides.
func Landmarks[T comparable](a, b []T) []Pair {
	pairs := Unique(a, b)
	if len(pairs) == 0 {
		return nil
	}
	previous := make([]int, len(pairs))
	var ends []int // ends[n] is the pair with the least B that ends a run of n+1
	for i, p := range pairs {
		n := sort.Search(len(ends), func(k int) bool { return pairs[ends[k]].B > p.B })
		if previous[i] = -1; n > 0 {
			previous[i] = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, 0)
		}
		ends[n] = i
	}
	var run []Pair
	for k := ends[len(ends)-1]; k >= 0; k = previous[k] {
		run = append(run, pairs[k])
	}
	slices.Reverse(run)
	return run
}

// Common returns a common subsequence of a and b, which may be lines or tokens.
// [Landmarks] are paired first, which reads as people do and keeps a long
// difference within the depth to which the library searches.
func Common(a, b []string) []Pair {
	pairs := make([]Pair, 0, min(len(a), len(b)))
	from := Pair{}
	for _, mark := range append(Landmarks(a, b), Pair{len(a), len(b)}) {
		pairs = append(appendCommon(pairs, a[:mark.A], b[:mark.B], from), mark)
		from = Pair{mark.A + 1, mark.B + 1}
	}
	return pairs[:len(pairs)-1]
}

// appendCommon appends the pairs of a and b from the given indexes on.
func appendCommon(pairs []Pair, a, b []string, at Pair) []Pair {
	advance := func(to int) {
		for ; at.A < to; at = (Pair{at.A + 1, at.B + 1}) {
			pairs = append(pairs, at)
		}
	}
	for at.A < len(a) && at.B < len(b) && a[at.A] == b[at.B] {
		advance(at.A + 1)
	}
	if at.A == len(a) || at.B == len(b) {
		return pairs
	}
	from, tail := at, 0
	for from.A+tail < len(a) && from.B+tail < len(b) && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	for _, d := range lcs.DiffLines(a[from.A:len(a)-tail], b[from.B:len(b)-tail]) {
		advance(from.A + d.Start)
		at = Pair{from.A + d.End, from.B + d.ReplEnd}
	}
	advance(len(a))
	return pairs
}
