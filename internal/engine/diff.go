package engine

import (
	"slices"
	"sort"

	"github.com/darn/darn/internal/text/linediff"
)

// A link pairs an element of one sequence with an equal element of another.
type link struct{ a, b int }

// A hunk is a stretch of one sequence that is replaced by a stretch of another.
type hunk struct{ a, b span }

// common returns a common subsequence of a and b.
func common(a, b []string) []link {
	pairs := linediff.Common(a, b)
	links := make([]link, len(pairs))
	for i, p := range pairs {
		links[i] = link{p.A, p.B}
	}
	return links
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

// meeting returns those of the hunks, which are in order, that overlap the given old elements or lie right beside them.
func meeting(hunks []hunk, old span) []hunk {
	hunks = hunks[sort.Search(len(hunks), func(i int) bool { return hunks[i].a.end >= old.start }):]
	return hunks[:sort.Search(len(hunks), func(i int) bool { return hunks[i].a.start > old.end })]
}

func differences(a, b []string) []hunk { return hunksBetween(common(a, b), len(a), len(b)) }

func mapped[T any](texts []T, f func(T) string) []string {
	out := make([]string, len(texts))
	for i, text := range texts {
		out[i] = f(text)
	}
	return out
}
