package engine

import (
	"slices"
	"sort"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// A link pairs an element of one sequence with an equal element of another.
type link struct{ a, b int }

// A hunk is a stretch of one sequence that is replaced by a stretch of another.
type hunk struct{ a, b span }

// common returns a common subsequence of a and b. Elements that are unique in
// both are paired first, which reads as people do and keeps a long edit from
// exceeding the depth to which the library searches.
func common(a, b []string) []link {
	ids := make(map[string]rune, len(a))
	number := func(texts []string) []rune {
		numbers := make([]rune, len(texts))
		for i, text := range texts {
			id, ok := ids[text]
			if !ok {
				id = rune(len(ids))
				ids[text] = id
			}
			numbers[i] = id
		}
		return numbers
	}
	x, y := number(a), number(b)
	links := make([]link, 0, min(len(a), len(b)))
	from := link{}
	for _, anchor := range append(uniqueLinks(x, y, len(ids)), link{len(x), len(y)}) {
		links = appendCommon(links, x[:anchor.a], y[:anchor.b], from)
		links = append(links, anchor)
		from = link{anchor.a + 1, anchor.b + 1}
	}
	return links[:len(links)-1]
}

// appendCommon appends the links between x and y from the given pair of indexes on.
func appendCommon(links []link, x, y []rune, from link) []link {
	for from.a < len(x) && from.b < len(y) && x[from.a] == y[from.b] {
		links = append(links, from)
		from = link{from.a + 1, from.b + 1}
	}
	if from.a == len(x) || from.b == len(y) {
		return links
	}
	tail := 0
	for from.a+tail < len(x) && from.b+tail < len(y) && x[len(x)-1-tail] == y[len(y)-1-tail] {
		tail++
	}
	at := from
	advance := func(to int) {
		for ; at.a < to; at = (link{at.a + 1, at.b + 1}) {
			links = append(links, at)
		}
	}
	for _, d := range lcs.DiffRunes(x[from.a:len(x)-tail], y[from.b:len(y)-tail]) {
		advance(from.a + d.Start)
		at = link{from.a + d.End, from.b + d.ReplEnd}
	}
	advance(len(x))
	return links
}

// uniqueLinks returns the longest run, in order, of the elements that x and y each hold once.
func uniqueLinks(x, y []rune, ids int) []link {
	type seen struct{ inX, inY, at int }
	counts := make([]seen, ids)
	for _, id := range x {
		counts[id].inX++
	}
	for i, id := range y {
		counts[id].inY++
		counts[id].at = i
	}
	var unique []link
	var tails, previous []int
	for i, id := range x {
		if c := counts[id]; c.inX == 1 && c.inY == 1 {
			n := sort.Search(len(tails), func(k int) bool { return unique[tails[k]].b > c.at })
			previous = append(previous, -1)
			if n > 0 {
				previous[len(unique)] = tails[n-1]
			}
			if n == len(tails) {
				tails = append(tails, 0)
			}
			tails[n] = len(unique)
			unique = append(unique, link{i, c.at})
		}
	}
	if len(tails) == 0 {
		return nil
	}
	var run []link
	for k := tails[len(tails)-1]; k >= 0; k = previous[k] {
		run = append(run, unique[k])
	}
	slices.Reverse(run)
	return run
}

// hunksBetween returns what the links leave unpaired in sequences of the given lengths.
func hunksBetween(links []link, lenA, lenB int) []hunk {
	var hunks []hunk
	from := link{}
	for _, l := range append(slices.Clip(links), link{lenA, lenB}) {
		if l != from {
			hunks = append(hunks, hunk{span{from.a, l.a}, span{from.b, l.b}})
		}
		from = link{l.a + 1, l.b + 1}
	}
	return hunks
}

func differences(a, b []string) []hunk { return hunksBetween(common(a, b), len(a), len(b)) }

func mapped(texts []string, f func(string) string) []string {
	out := make([]string, len(texts))
	for i, text := range texts {
		out[i] = f(text)
	}
	return out
}
