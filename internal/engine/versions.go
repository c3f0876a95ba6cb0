package engine

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agext/levenshtein"

	"github.com/darn/darn/internal/text/source"
)

const (
	// maxCompared bounds the differing middle of two lines, as their distance costs its square.
	maxCompared = 1000
)

// similar says whether two lines are within the bound.
func similar(a, b string, bound float64) bool {
	a, b = strings.Join(strings.Fields(source.Canon(a)), " "), strings.Join(strings.Fields(source.Canon(b)), " ")
	allowed := int((1 - bound) * float64(max(len(a), len(b))))
	prefix, suffix := commonEnds(a, b)
	a, b = a[prefix:len(a)-suffix], b[prefix:len(b)-suffix]
	if max(len(a), len(b)) > maxCompared || max(len(a)-len(b), len(b)-len(a)) > allowed {
		return false
	}
	// The library's own bounds give wrong answers, so it gets none.
	return levenshtein.Distance(a, b, nil) <= allowed
}

// maxKeyTokens is the length up to which a line of prose may be a key with its value.
const maxKeyTokens = 6

const declarers = "def func function fn class struct interface enum type trait impl module namespace package var let const val " +
	"case describe it test resource CREATE create"

// declared returns the name, key or heading that the line declares, or "".
func declared(l *source.Language, line string) string {
	if strings.HasPrefix(line, "#") || strings.HasPrefix(line, "[") && strings.HasSuffix(line, "]") || strings.HasPrefix(line, "<") {
		return squeezed(line)
	}
	tokens := tokenTexts(line)
	if l.Wrap == source.WrapProse && len(tokens) > maxKeyTokens {
		return "" // a sentence, whatever colons it has
	}
	if len(tokens) > 1 && tokens[0] == "func" && tokens[1] == "(" {
		// A receiver is part of a method's name.
		if end := slices.Index(tokens, ")"); end > 0 && end+1 < len(tokens) {
			return strings.Join(tokens[:end+2], " ")
		}
	}
	end := slices.IndexFunc(tokens, func(token string) bool { return source.OneOf(token, "( = : { ;") })
	if end < 0 {
		end = len(tokens)
	}
	head := tokens[:end]
	switch {
	case len(head) == 0 || len(head) > maxKeyTokens+2 && !slices.ContainsFunc(head, func(token string) bool { return source.OneOf(token, declarers) }) || source.OneOf(head[0], "if elif else while for switch return raise throw yield await defer go del assert with except catch }"):
		return ""
	case source.OneOf(head[0], "describe it test"), namesEntry(line):
		return squeezed(line)
	case end < len(tokens) && source.OneOf(tokens[end], "= :"),
		l.Wrap != source.WrapProse && (opensBlock(line) || slices.ContainsFunc(head, func(token string) bool { return source.OneOf(token, declarers) })),
		l.Wrap != source.WrapProse && len(head) > 1 && source.StartsWord(head[0]) && source.StartsWord(head[1]):
		return strings.Join(slices.DeleteFunc(head, func(token string) bool { return source.OneOf(token, "var let const val") }), " ")
	}
	return ""
}

// A variance says how a line differs from another version of it.
type variance int

const (
	slip     variance = iota // a name is misspelt or cut short, or a word more or less stands there
	value                    // another literal or another word: 30 for 60, min for max
	opposite                 // another operator, or a negation
)

const negations = "not no never none nor without cannot unless and or is in un non dis await"

// varianceOf compares two similar lines.
func varianceOf(a, b string) variance {
	worst, sameStrings := slip, slices.Equal(quoted(a), quoted(b))
	if !sameStrings {
		worst = value
	}
	ours, theirs := parts(a), parts(b)
	flips := func(part string) bool {
		return (source.OneOf(part, negations) || source.OneOf(part, "! = < > & | + - * / %")) && sameStrings && similar(a, b, akin+lead)
	}
	for _, h := range differences(ours, theirs) {
		gone, come := ours[h.a.start:h.a.end], theirs[h.b.start:h.b.end]
		for _, part := range slices.Concat(gone, come) {
			if flips(part) {
				return opposite
			}
			if source.OneOf(part, "true false nil null undefined") || !source.OneOf(part, ", . _") && (!source.StartsWord(part) || part[0] <= '9') {
				worst = value
			}
		}
		x, y := strings.Join(gone, ""), strings.Join(come, "")
		misspelt := min(len(x), len(y)) > 3 && max(len(x), len(y)) < maxCompared && levenshtein.Distance(x, y, nil) <= 1+min(len(x), len(y))/distinctLine
		if !misspelt && !shareStem(gone, come) && !strings.HasPrefix(x, y) && !strings.HasPrefix(y, x) {
			worst = value
		}
	}
	return worst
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
	for _, token := range tokenTexts(line) {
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

// isHeading says whether the line opens a section of prose or of settings.
func isHeading(l *source.Language, line string) bool {
	return l.Wrap == source.WrapProse && strings.HasPrefix(line, "#") || l.Has(source.Sections) && strings.HasPrefix(line, "[")
}

// namesEntry says whether the line gives a record its name, so that its value tells the record from its siblings.
func namesEntry(line string) bool {
	end := strings.IndexAny(line, ":=")
	return end > 0 && source.OneOf(strings.ToLower(strings.Trim(line[:end], `-"' `)), "name id title") && !strings.Contains(line, "(")
}

// defines says whether the line starts a function, a class or a type.
func defines(line string) bool {
	head, _, _ := strings.Cut(line, "(")
	return slices.ContainsFunc(strings.Fields(head), func(word string) bool {
		return source.OneOf(word, "def func function fn class struct interface enum type trait impl")
	})
}

// shareStem says whether two runs of words have one word in two forms, as "decoding" and "decode".
func shareStem(ours, theirs []string) bool {
	return slices.ContainsFunc(ours, func(a string) bool {
		return len(a) >= sharedName && slices.ContainsFunc(theirs, func(b string) bool { return strings.HasPrefix(b, a[:sharedName]) })
	})
}

// isCondition says whether the line decides when, or how often, the block that it opens is run.
func isCondition(line string) bool {
	return slices.ContainsFunc(tokenTexts(line), func(token string) bool {
		return source.OneOf(token, "if elif else unless while for switch case when match catch except with")
	})
}

// opensArguments says whether the line starts a call whose arguments go on below, and declares nothing.
func opensArguments(line string) bool {
	declares := slices.ContainsFunc(tokenTexts(line), func(token string) bool { return source.OneOf(token, declarers) })
	return !declares && strings.Contains(line, ".") && strings.Count(line, "(") > strings.Count(line, ")")
}

// sameShape says whether two lines have the same punctuation, and whether they differ only in numbers.
func sameShape(ours, theirs []string) (shape, words bool) {
	same := func(skip func(string) bool) bool {
		return slices.Equal(slices.DeleteFunc(slices.Clone(ours), skip), slices.DeleteFunc(slices.Clone(theirs), skip))
	}
	return same(source.StartsWord), same(func(token string) bool { return '0' <= token[0] && token[0] <= '9' })
}
