package engine

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agext/levenshtein"

	"github.com/darn/darn/internal/text/source"
)

const (
	// lineSimilarity is how alike a line of code in the context must be to the file's.
	lineSimilarity = 0.8
	// farSimilarity is enough for a line that neither adjoins nor encloses the
	// change: it is no evidence, and has only to be a version of the same line.
	farSimilarity = 0.65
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

const declarers = "def func function fn class struct interface enum type trait impl module namespace package var let const val " +
	"case describe it test resource CREATE create"

// declared returns the name, key or heading that the line declares, or "".
func declared(l *source.Language, line string) string {
	if strings.HasPrefix(line, "#") || strings.HasPrefix(line, "[") && strings.HasSuffix(line, "]") || strings.HasPrefix(line, "<") {
		return squeezed(line)
	}
	tokens := tokenTexts(line)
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
	case len(head) == 0 || source.OneOf(head[0], "if elif else while for switch return raise throw yield await defer go del assert with except catch }"):
		return ""
	case source.OneOf(head[0], "describe it test"), source.OneOf(strings.Trim(strings.Join(head, ""), `-"'`), "name id title") && strings.Count(line, "(") == 0:
		return squeezed(line)
	case end < len(tokens) && source.OneOf(tokens[end], "= :"),
		l.Wrap != source.WrapProse && (opensBlock(line) || slices.ContainsFunc(head, func(token string) bool { return source.OneOf(token, declarers) })),
		l.Wrap != source.WrapProse && len(head) > 1 && source.StartsWord(head[0]) && source.StartsWord(head[1]):
		return strings.Join(slices.DeleteFunc(head, func(token string) bool { return source.OneOf(token, "var let const val") }), " ")
	}
	return ""
}

const weighty = "not no never none nor without cannot unless and or is in true false nil null undefined un non dis await"

// meansOther says whether two similar lines differ in a literal, an operator or
// a negation, or have one word for another: min for max, src for dst.
func meansOther(a, b string) bool {
	if !slices.Equal(quoted(a), quoted(b)) {
		return true
	}
	ours, theirs := parts(a), parts(b)
	for _, h := range differences(ours, theirs) {
		gone, come := ours[h.a.start:h.a.end], theirs[h.b.start:h.b.end]
		for _, part := range slices.Concat(gone, come) {
			if source.OneOf(part, weighty) || !source.OneOf(part, ", . _") && (!source.StartsWord(part) || part[0] <= '9') {
				return true
			}
		}
		x, y := strings.Join(gone, ""), strings.Join(come, "")
		// A slip of one letter, or a word cut short, is still the same word.
		slip := min(len(x), len(y)) > 3 && max(len(x), len(y)) < maxCompared && levenshtein.Distance(x, y, nil) <= 1
		if !slip && !strings.HasPrefix(x, y) && !strings.HasPrefix(y, x) {
			return true
		}
	}
	return false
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
