package engine

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agext/levenshtein"

	"github.com/darn/darn/internal/text/source"
)

// maxCompared bounds the differing middle of two lines, as their distance costs its square.
const maxCompared = 1000

// similar says whether two lines are within the bound.
func similar(a, b string, bound float64) bool {
	a, b = source.Spaced(a), source.Spaced(b)
	allowed := int((1 - bound) * float64(max(len(a), len(b))))
	prefix, suffix := commonEnds(a, b)
	a, b = a[prefix:len(a)-suffix], b[prefix:len(b)-suffix]
	if max(len(a), len(b)) > maxCompared || max(len(a)-len(b), len(b)-len(a)) > allowed {
		return false
	}
	// The library's own bounds give wrong answers, so it gets none.
	return levenshtein.Distance(a, b, nil) <= allowed
}

// A variance says how a line differs from another version of it.
type variance int

const (
	slip     variance = iota // a name is misspelt or cut short, or a word more or less stands there
	value                    // another literal or another word: 30 for 60, min for max, or the same in another order
	opposite                 // another operator, a negation, or a word such as return
)

const (
	negations = "! not no never nor without cannot unless un non dis"
	operators = "= < > & | + - * / % and or is in"
)

// jumps decide whether what follows their statement is run, or when.
const jumps = "return raise throw yield defer go"

// varianceOf compares two similar lines.
func varianceOf(a, b string) variance {
	worst, sameStrings := slip, slices.Equal(quoted(a), quoted(b))
	if !sameStrings {
		worst = value
	}
	ours, theirs := parts(a), parts(b)
	if !slices.Equal(ours, theirs) && slices.Equal(slices.Sorted(slices.Values(ours)), slices.Sorted(slices.Values(theirs))) {
		worst = value
	}
	isClose, isCondition := sameStrings && similar(a, b, akin+lead), source.IsCondition(a)
	for _, h := range differences(ours, theirs) {
		gone, come := ours[h.a.start:h.a.end], theirs[h.b.start:h.b.end]
		if isClose && flips(gone, come, isCondition) {
			return opposite
		}
		for _, part := range slices.Concat(gone, come) {
			isMarkOrNumber := !source.OneOf(part, ", . _") && (!source.StartsWord(part) || part[0] <= '9')
			if isMarkOrNumber || source.OneOf(part, "true false nil null undefined") || isClose && source.OneOf(part, "none await "+operators) {
				worst = value
			}
		}
		x, y := strings.Join(gone, ""), strings.Join(come, "")
		if isNegated(x, y) || isNegated(y, x) || h.a.start == 0 && (x == "" || y == "") && source.OneOf(x+y, jumps) {
			return opposite
		}
		if !isMisspelt(x, y) && !shareStem(gone, come) && !strings.HasPrefix(x, y) && !strings.HasPrefix(y, x) {
			worst = value
		}
	}
	return worst
}

// flips says whether putting some parts of a line for others turns its sense. An operator that comes
// or goes with its operand, as in a type that gains "| None", does so only in a condition.
func flips(gone, come []string, inCondition bool) bool {
	among := func(parts []string, list string) int {
		return len(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return !source.OneOf(part, list) }))
	}
	ours, theirs := among(gone, operators), among(come, operators)
	return among(gone, negations)+among(come, negations) > 0 || ours > 0 && theirs > 0 || ours+theirs > 0 && (inCondition || ours+theirs == len(gone)+len(come))
}

// isNegated says whether one word is the other with a prefix that turns its sense.
func isNegated(word, plain string) bool {
	return len(plain) > 2 && strings.HasSuffix(word, plain) && source.OneOf(strings.TrimSuffix(word, plain), "un de dis non in im")
}

// isMisspelt says whether two words are a letter apart, or more if they are long and start alike: increment is not decrement.
func isMisspelt(a, b string) bool {
	short := min(len(a), len(b))
	if short <= 3 || max(len(a), len(b)) >= maxCompared {
		return false
	}
	distance := levenshtein.Distance(a, b, nil)
	return distance == 1 || distance <= 1+short/distinctLine && a[0] == b[0]
}

func quoted(line string) []string {
	var strs []string
	layout := source.Lex(source.Named("Go"), line)
	for at := 0; at < len(line); at++ {
		if r := layout.At(at); r.Class == source.Literal {
			strs, at = append(strs, source.Canon(line[r.Start:r.End])), int(r.End)-1
		}
	}
	return strs
}

// parts returns the tokens of a line in lower case, with names cut at capitals, digits and underscores.
func parts(line string) []string {
	var found []string
	for _, token := range source.Tokens(line) {
		start, previous := 0, rune(0)
		for i, r := range token {
			if i > 0 && (unicode.IsUpper(r) && !unicode.IsUpper(previous) || unicode.IsDigit(r) != unicode.IsDigit(previous) || r == '_' || previous == '_') {
				found, start = append(found, strings.ToLower(token[start:i])), i
			}
			previous = r
		}
		found = append(found, strings.ToLower(token[start:]))
	}
	return found
}

// shareStem says whether two runs of words have one word in two forms, as "decoding" and "decode".
func shareStem(ours, theirs []string) bool {
	return slices.ContainsFunc(ours, func(a string) bool {
		return len(a) >= sharedName && slices.ContainsFunc(theirs, func(b string) bool { return strings.HasPrefix(b, a[:sharedName]) })
	})
}

// differsInWords says whether the tokens of two lines have the same punctuation, and differ in more than numbers.
func differsInWords(ours, theirs []string) bool {
	same := func(skip func(string) bool) bool {
		return slices.Equal(slices.DeleteFunc(slices.Clone(ours), skip), slices.DeleteFunc(slices.Clone(theirs), skip))
	}
	return same(source.StartsWord) && !same(func(token string) bool { return '0' <= token[0] && token[0] <= '9' })
}

// isOneTokenOff says whether two lines have another token in one place, and a name in common.
func isOneTokenOff(a, b string) bool {
	off := differences(source.Tokens(a), source.Tokens(b))
	return len(off) == 1 && off[0].a.len() == 1 && off[0].b.len() == 1 && sharesName(a, b)
}
