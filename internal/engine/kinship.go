package engine

import (
	"strings"

	"github.com/darn/darn/internal/text/source"
)

// leastKinship is how much a version must share with a text to be of the same file. Siblings that began as copies of each other share less.
const leastKinship = 0.85

// kinship returns how much two texts share of their words or, if that is half at least, of the names that they define.
// Neither changes with the layout. It counts in the text that has fewer, though the other may have only twice the words.
func kinship(a, b *Text) float64 {
	ourWords, ourNames := a.vocabulary()
	theirWords, theirNames := b.vocabulary()
	byWords := overlap(ourWords, theirWords, max(len(ourWords), len(theirWords))/2)
	if 2*byWords < 1 {
		return byWords // many files define main, and some have the same title
	}
	return max(byWords, overlap(ourNames, theirNames, 1))
}

// vocabulary returns the words of the text that are long enough to tell anything, and the names that it defines, or its title.
func (t *Text) vocabulary() (words, names map[string]bool) {
	const shortest = 4
	words, names = map[string]bool{}, map[string]bool{}
	// A comment at the top is often a licence, which every file has.
	start := source.SkipBlank(t.lf, 0)
	for r := t.layout().At(start); r.Class == source.LineComment || r.Class == source.BlockComment; r = t.layout().At(start) {
		start = source.SkipBlank(t.lf, int(r.End))
	}
	for line := range strings.Lines(t.lf[start:]) {
		for _, word := range source.Words(line) {
			if len(word) >= shortest {
				words[word] = true
			}
		}
		if name := t.lang.OwnName(line); name != "" {
			names[name] = true
		} else if len(names) == 0 && t.isTitle(line) {
			names[source.Squeezed(line)] = true
		}
	}
	return words, names
}

// isTitle says whether the line may name a whole document or settings file: it is a first-level heading, or an outermost name.
func (t *Text) isTitle(line string) bool {
	isOutermost := source.StartsWord(line) || strings.HasPrefix(t.lf, "{") && source.Depth(line) <= source.TabWidth
	return t.lang.Wrap == source.WrapProse && t.lang.SectionLevel(line) == 1 || isOutermost && source.NamesEntry(line)
}

// overlap returns the share of the smaller set that the other has too. It counts as at least so large.
func overlap(a, b map[string]bool, least int) float64 {
	shared := 0
	for member := range a {
		if b[member] {
			shared++
		}
	}
	return float64(shared) / float64(max(1, least, min(len(a), len(b))))
}
