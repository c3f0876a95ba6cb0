// Package find finds every occurrence of a string in a text, in time that is linear however the text repeats itself.
package find

import (
	"index/suffixarray"
	"iter"
	"slices"
	"strings"
)

const (
	// indexedScope is the size of scope below which scanning beats the index.
	indexedScope = 8 << 10
	// maxLookedUp is the number of occurrences from which a scan, which can stop early, beats the index.
	maxLookedUp = 500
	// maxIndexed bounds the text that is indexed, as the array is four times its size.
	maxIndexed = 16 << 20
)

// A Haystack is a text to search. It is not safe for concurrent use.
type Haystack struct {
	Text  string
	index *suffixarray.Index
}

// All yields, in order, the offset of each occurrence between from and to, overlapping ones
// included, up to the limit. Busy says that the haystack is searched often enough to index.
func (h *Haystack) All(needle string, from, to, limit int, busy bool) iter.Seq[int] {
	if !busy || to-from < indexedScope || len(h.Text) > maxIndexed {
		return h.scan(needle, from, to, limit)
	}
	if h.index == nil {
		h.index = suffixarray.New([]byte(h.Text))
	}
	found := h.index.Lookup([]byte(needle), min(limit, maxLookedUp))
	if len(found) == maxLookedUp || len(found) == limit && to-from < len(h.Text) {
		return h.scan(needle, from, to, limit)
	}
	found = slices.DeleteFunc(found, func(at int) bool { return at < from || at+len(needle) > to })
	slices.Sort(found)
	return slices.Values(found)
}

func (h *Haystack) scan(needle string, from, to, limit int) iter.Seq[int] {
	return func(yield func(int) bool) {
		text, size := h.Text[:to], len(needle)
		at, step := from-1, size
		for range limit {
			// Occurrences that overlap by half are a period apart: only the new bytes need comparing.
			if step > size/2 || !strings.HasPrefix(text[at+size:], needle[size-step:]) {
				i := index(text[at+1:], needle)
				if i < 0 {
					return
				}
				first := at < from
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
