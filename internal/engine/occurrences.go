package engine

import (
	"iter"
	"math"
	"slices"
)

// requestsBeforeIndex is the number of searches of one Text after which it is indexed, so that a patch's cost is not hunks times size.
const requestsBeforeIndex = 48

// occurrences yields the offsets of the string inside the scope, in order and up to the limit.
func (t *Text) occurrences(s string, scope span, limit int) iter.Seq[int] {
	return t.plain.All(s, scope.start, scope.end, limit, t.busy())
}

func (t *Text) busy() bool { return t.requests > requestsBeforeIndex }

// RarestWord returns the one of the words that the text has least often. If it has none, that is "\n", which every line has.
func RarestWord(t *Text, words []string) string {
	t.requests++
	rarest, least := "\n", math.MaxInt
	for _, word := range words {
		if n := len(slices.Collect(t.occurrences(word, span{0, len(t.lf)}, commonClue))); 0 < n && n < least {
			rarest, least = word, n
		}
	}
	return rarest
}

// LinesWith yields the lines from first to last, which count from 1, that hold the word.
func LinesWith(t *Text, word string, first, last int) iter.Seq[int] {
	return func(yield func(int) bool) {
		if first > last {
			return
		}
		above := -1
		for at := range t.occurrences(word, t.bytesOf(span{first - 1, last}), maxPlaces) {
			n := t.lineAt(at)
			if n != above && !yield(n+1) {
				return
			}
			above = n
		}
	}
}

// holds says whether the text has the string.
func (t *Text) holds(s string) bool {
	return s == "" || len(slices.Collect(t.occurrences(s, span{0, len(t.lf)}, 1))) > 0
}
