package anchors

import (
	"math"
	"strings"
	"unicode"

	"github.com/darn/darn/internal/text/textfile"
)

// A run is the lines [start, end), counted from 0.
type run struct{ start, end int }

func (r run) len() int { return r.end - r.start }

func (r run) holds(line int) bool { return r.start <= line && line < r.end }

// A key stands for a line's text without the whitespace around it.
type key int32

const blank key = 0

// A version is the lines of a text at one time, without their endings.
type version struct {
	lines []string
	keys  []key
}

// newVersion splits text. Two versions are comparable if they were made with one map of keys.
func newVersion(text string, keys map[string]key) version {
	count := textfile.CountLines(text)
	v := version{make([]string, 0, count), make([]key, 0, count)}
	for _, line := range textfile.Lines(text) {
		content := strings.TrimSpace(line)
		k, known := keys[content]
		if !known {
			k = key(len(keys))
			keys[content] = k
		}
		v.lines, v.keys = append(v.lines, textfile.TrimEnding(line)), append(v.keys, k)
	}
	return v
}

func (v version) keysOf(r run) []key { return v.keys[r.start:r.end] }

func (v version) text(r run) string { return strings.Join(v.lines[r.start:r.end], "\n") }

// counts returns how many lines have each of so many keys.
func (v version) counts(keys int) []int {
	counts := make([]int, keys)
	for _, k := range v.keys {
		counts[k]++
	}
	return counts
}

// part returns the lines r as a version of their own.
func (v version) part(r run) version { return version{v.lines[r.start:r.end], v.keysOf(r)} }

// indent returns the least indent among the lines of r that have words, or math.MaxInt.
func (v version) indent(r run) int {
	least := math.MaxInt
	for _, line := range v.lines[r.start:r.end] {
		if strings.ContainsFunc(line, isWordRune) {
			least = min(least, len(line)-len(strings.TrimLeft(line, " \t")))
		}
	}
	return least
}

// trim returns r without the blank lines at its ends.
func (v version) trim(r run) run {
	for r.len() > 0 && v.keys[r.start] == blank {
		r.start++
	}
	for r.len() > 0 && v.keys[r.end-1] == blank {
		r.end--
	}
	return r
}

// occurrences returns each line at which the keys start, in linear time (Knuth, Morris and Pratt).
func (v version) occurrences(keys []key) []int {
	border := make([]int, len(keys)+1)
	advance := func(matched int, next key) int {
		for matched > 0 && (matched == len(keys) || keys[matched] != next) {
			matched = border[matched]
		}
		if keys[matched] == next {
			matched++
		}
		return matched
	}
	for i := 1; i < len(keys); i++ {
		border[i+1] = advance(border[i], keys[i])
	}
	var starts []int
	matched := 0
	for i, k := range v.keys {
		if matched = advance(matched, k); matched == len(keys) {
			starts = append(starts, i+1-matched)
		}
	}
	return starts
}

// spreadIn reports whether lines has all the keys in their order, with any others between them.
func spreadIn(keys, lines []key) bool {
	for _, k := range lines {
		if len(keys) > 0 && keys[0] == k {
			keys = keys[1:]
		}
	}
	return len(keys) == 0
}

// words returns the names and numbers of the lines.
func (v version) words(r run) []string {
	return strings.FieldsFunc(v.text(r), func(c rune) bool { return !isWordRune(c) })
}

func isWordRune(c rune) bool { return c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c) }

// sharedWords counts the words that both lists have, each as often as both have it.
func sharedWords(a, b []string) int {
	left := map[string]int{}
	for _, word := range a {
		left[word]++
	}
	shared := 0
	for _, word := range b {
		if left[word]--; left[word] >= 0 {
			shared++
		}
	}
	return shared
}
