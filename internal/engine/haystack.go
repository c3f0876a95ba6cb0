package engine

import (
	"index/suffixarray"
	"iter"
	"math"
	"slices"
	"strings"
)

const (
	// requestsBeforeIndex is the number of searches of one Text after which a
	// suffix array is built, so that a patch's cost is not hunks times size.
	requestsBeforeIndex = 48
	// indexedScope is the size of scope below which scanning beats the index.
	indexedScope = 8 << 10
	// maxLookedUp is the number of occurrences from which a scan, which can stop early, beats the index.
	maxLookedUp = 500
	// maxIndexed bounds the text that is indexed, as the array is four times its size.
	maxIndexed = 16 << 20
)

// A haystack finds every occurrence of a string, overlapping ones included, in linear time.
type haystack struct {
	text  string
	index *suffixarray.Index
}

// all yields, in order, the offset of each occurrence inside the scope, up to
// the limit. Busy says that the haystack is searched often enough to index.
func (h *haystack) all(needle string, scope span, limit int, busy bool) iter.Seq[int] {
	if !busy || scope.len() < indexedScope || len(h.text) > maxIndexed {
		return h.scan(needle, scope, limit)
	}
	if h.index == nil {
		h.index = suffixarray.New([]byte(h.text))
	}
	found := h.index.Lookup([]byte(needle), min(limit, maxLookedUp))
	if len(found) == maxLookedUp || len(found) == limit && scope.len() < len(h.text) {
		return h.scan(needle, scope, limit)
	}
	found = slices.DeleteFunc(found, func(at int) bool { return !scope.contains(span{at, at + len(needle)}) })
	slices.Sort(found)
	return slices.Values(found)
}

func (h *haystack) scan(needle string, scope span, limit int) iter.Seq[int] {
	return func(yield func(int) bool) {
		text, size := h.text[:scope.end], len(needle)
		at, step := scope.start-1, size
		for range limit {
			// Occurrences that overlap by half are a period apart: only the new bytes need comparing.
			if step > size/2 || !strings.HasPrefix(text[at+size:], needle[size-step:]) {
				i := index(text[at+1:], needle)
				if i < 0 {
					return
				}
				first := at < scope.start
				if at, step = at+1+i, i+1; first {
					step = size
				}
			} else {
				at += step
			}
			if !yield(at) {
				return
			}
		}
	}
}

// index is strings.Index in linear time. That skips to the needle's first byte, which is slow where the
// needle starts with an indent, and compares all of it there, which is quadratic among identical lines.
func index(text, needle string) int {
	const maxTries, probeSize, shortNeedle = 32, 64, 256
	head := needle[:min(len(needle)-1, maxTries)]
	skip := len(head) - len(strings.TrimLeft(head, " \t\netaoinsr"))
	probe, at := needle[skip:min(len(needle), skip+probeSize)], skip
	for range maxTries {
		if at > len(text) {
			return -1
		}
		if at = indexFrom(text, probe, at); at < 0 {
			return -1
		}
		if strings.HasPrefix(text[at-skip:], needle) {
			return at - skip
		}
		at++
	}
	if len(needle) <= shortNeedle {
		return indexFrom(text, needle, at-skip)
	}
	return indexByBorders(text, needle, at-skip)
}

// indexByBorders is the search of Knuth, Morris and Pratt, which reads each byte of the text once.
func indexByBorders(text, needle string, from int) int {
	borders := make([]int32, len(needle))
	advance := func(matched int32, b byte) int32 {
		for matched > 0 && needle[matched] != b {
			matched = borders[matched-1]
		}
		if needle[matched] == b {
			matched++
		}
		return matched
	}
	for i := 1; i < len(needle); i++ {
		borders[i] = advance(borders[i-1], needle[i])
	}
	for at, matched := from, int32(0); at < len(text); at++ {
		if matched = advance(matched, text[at]); int(matched) == len(needle) {
			return at + 1 - len(needle)
		}
	}
	return -1
}

func indexFrom(text, needle string, from int) int {
	if i := strings.Index(text[from:], needle); i >= 0 {
		return from + i
	}
	return -1
}

func (t *Text) busy() bool { return t.requests > requestsBeforeIndex }

// RarestWord returns the one of the words that the text has least often. If it has none, that is "\n", which every line has.
func RarestWord(t *Text, words []string) string {
	t.requests++
	rarest, least := "\n", math.MaxInt
	for _, word := range words {
		if n := len(slices.Collect(t.plain.all(word, span{0, len(t.lf)}, commonClue, t.busy()))); 0 < n && n < least {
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
		for at := range t.plain.all(word, t.bytesOf(span{first - 1, last}), maxPlaces, t.busy()) {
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
	return s == "" || len(slices.Collect(t.plain.all(s, span{0, len(t.lf)}, 1, t.busy()))) > 0
}
