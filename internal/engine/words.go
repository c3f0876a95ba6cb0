package engine

import (
	"strings"
	"unicode"

	"github.com/darn/darn/internal/text/source"
)

// This file weighs the words of a change against those of the file. Whole lines cannot tell a
// line that has been reworded from a twin's, and the words that it has lost often can.

const (
	// shortestWord is the length from which a word tells anything.
	shortestWord = 4
	// fewWords is the vocabulary below which it says nothing that a file lacks a word.
	fewWords = 45
)

// A wordSet holds words that are long enough to tell anything.
type wordSet map[string]bool

func (s wordSet) add(text string) {
	for _, word := range source.Words(text) {
		if len(word) >= shortestWord {
			s[word] = true
		}
	}
}

func (s wordSet) has(word string) bool { return s[word] }

// namesBeyond returns those of the words that are names, and that the other set lacks.
func (s wordSet) namesBeyond(other wordSet) (names []string) {
	for word := range s {
		if !other[word] && isIdentifier(word) {
			names = append(names, word)
		}
	}
	return names
}

// count returns how many of the words the set has.
func (s wordSet) count(words []string) (n int) {
	for _, word := range words {
		if s[word] {
			n++
		}
	}
	return n
}

// body returns the text without the comment at its top. That is often a licence, which every file has.
func (t *Text) body() string {
	start := source.SkipBlank(t.lf, 0)
	for r := t.layout().At(start); r.Class == source.LineComment || r.Class == source.BlockComment; r = t.layout().At(start) {
		start = source.SkipBlank(t.lf, int(r.End))
	}
	return t.lf[start:]
}

func (t *Text) words() wordSet {
	if t.wordSet == nil {
		t.wordSet = wordSet{}
		for line := range strings.Lines(t.body()) {
			t.wordSet.add(line)
		}
	}
	return t.wordSet
}

// isCompound says whether a name is made of several words.
func isCompound(name string) bool {
	return strings.ContainsFunc(name[1:], func(r rune) bool { return r == '_' || unicode.IsUpper(r) }) && strings.ContainsFunc(name, unicode.IsLower)
}

// weighWords weighs the words that agree, those that differ, and those that the change brings in.
func (w *weighing) weighWords() {
	quote := wordSet{}
	quote.add(w.c.old)
	w.weighAgreeingWords()
	w.weighLostWords(quote)
	w.weighAddedWords(quote)
}

func (w *weighing) weighAgreeingWords() {
	agreeing := wordSet{}
	for _, n := range w.agreeing {
		agreeing.add(w.c.oldLines[n])
	}
	for _, name := range agreeing.namesBeyond(nil) {
		if w.seen[agreeingWord]++; isCompound(name) {
			w.seen[compoundWord]++
		}
	}
}

// weighLostWords weighs the words of the differing lines that the file does not have here.
func (w *weighing) weighLostWords(quote wordSet) {
	ours, theirs, here := wordSet{}, wordSet{}, wordSet{}
	here.add(w.t.bytesOf(w.here).of(w.t.lf))
	for _, n := range w.differing {
		if ours.add(w.c.oldLines[n]); w.l.at[n] >= 0 {
			theirs.add(w.t.lineText(w.l.at[n]))
		}
	}
	lost := ours.namesBeyond(here)
	w.seen[strayWords] = tenths(w.t.words().count(lost), len(lost))
	w.seen[swappedWord] = min(len(lost), len(theirs.namesBeyond(quote)))
}

// weighAddedWords weighs the words of the added code that the quote does not have.
func (w *weighing) weighAddedWords(quote wordSet) {
	added := wordSet{}
	for _, h := range w.c.hunks {
		for _, line := range w.c.added(h) {
			added.add(w.t.lang.WithoutRemark(line))
		}
	}
	fresh, file := added.namesBeyond(quote), w.t.words()
	known := file.count(fresh)
	w.seen[knownWords] = tenths(known, len(fresh))
	// Any edit may bring in a new name, so that counts only where more than comments has raised a doubt.
	if len(file) >= fewWords && w.seen[otherCode]+w.seen[otherCloser]+w.seen[otherSummary] > 0 {
		w.seen[unknownWord] = len(fresh) - known
	}
}
