package engine

import (
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/darn/darn/internal/text/source"
)

// leastKinship is what a version needs to be of the same file. Siblings that began as copies of each other mostly have less.
const leastKinship = 4.8

// kinship scores how much of an earlier version a text still has: up to four points for words, two for whole lines, and one for the names
// that they define. Words and names count in the text that has fewer. Up to two points go if the text no longer speaks of its subject.
// The points were fitted on versions and siblings of real files.
func kinship(was, now *Text) float64 {
	lines, kept := 0, 0
	for line := range strings.Lines(was.lf) {
		if hasWords(line, distinctLine) {
			lines, kept = lines+1, kept+min(1, now.copiesOf(line).count)
		}
	}
	byWords, byNames := overlap(was.words(), now.words()), overlap(was.ownNames(), now.ownNames())
	// Names make up for words, but only for half of them: many files define main, and some have the same title.
	if 2*byWords >= 1 {
		byWords = max(byWords, byNames)
	}
	return 4*byWords + 2*float64(kept)/float64(max(1, lines)) + byNames - 2*lostSubject(was, now)
}

// kinship is what the context of a site adds to that of its file: a point where its signs cancel out, and a hundredth more or less for each of theirs.
func (c context) kinship() float64 { return max(0, 1+float64(unaided.total(c.seen))/100) }

// lostSubject returns by what share a word of the file's name has become rarer in its text, for the word that has lost most.
func lostSubject(was, now *Text) (lost float64) {
	stem, _, _ := strings.Cut(filepath.Base(now.path), ".")
	before, after := strings.ToLower(was.lf), strings.ToLower(now.lf)
	shrunk := min(1, float64(len(after)+1)/float64(len(before)+1))
	for _, word := range nameWord().FindAllString(stem, -1) {
		word = strings.ToLower(word)
		if had := strings.Count(before, word); had > 0 {
			lost = max(lost, 1-float64(strings.Count(after, word))/float64(had)/shrunk)
		}
	}
	return lost
}

// nameWord matches a word of four letters or more in a name such as session_store or JobList.
var nameWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\pL\p{Ll}{3,}`) })

// ownNames returns the names that the text defines, or its title.
func (t *Text) ownNames() wordSet {
	names := wordSet{}
	for line := range strings.Lines(t.body()) {
		if name := t.lang.OwnName(line); name != "" {
			names[name] = true
		} else if len(names) == 0 && t.isTitle(line) {
			names[source.Squeezed(line)] = true
		}
	}
	return names
}

// isTitle says whether the line may name a whole document or settings file: it is a first-level heading, or an outermost name.
func (t *Text) isTitle(line string) bool {
	isOutermost := source.StartsWord(line) || strings.HasPrefix(t.lf, "{") && source.Depth(line) <= source.TabWidth
	return t.lang.Wrap == source.WrapProse && t.lang.SectionLevel(line) == 1 || isOutermost && source.NamesEntry(line)
}

// overlap returns the share of the smaller set that the other has too.
func overlap(a, b wordSet) float64 {
	shared := 0
	for member := range a {
		if b[member] {
			shared++
		}
	}
	return float64(shared) / float64(max(1, min(len(a), len(b))))
}
