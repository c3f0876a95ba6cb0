package engine

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/text/source"
)

// An elision is made of these words, and of few others. A comment with more
// words of its own explains something.
const (
	restWords   = "rest remaining remainder existing other others previous original else"
	sameWords   = "unchanged omitted elided truncated unmodified untouched same snip snipped etc brevity"
	partWords   = "code file function functions method methods class implementation logic body content fields imports cases tests lines properties"
	leadWords   = "the all everything keep leave todo your"
	fillerWords = "of is are as it and for this from in here there goes go stay stays remain remains continues follows before above below more"
)

// isSureElision says whether a line that may be an elision can be nothing else. "// Other fields" may be a heading.
func isSureElision(line string) bool {
	words := source.Words(strings.ToLower(line))
	return !isBareDots(line) && (strings.Contains(source.Canon(line), "...") ||
		slices.ContainsFunc(words, func(w string) bool { return source.OneOf(w, sameWords+" rest existing before") }))
}

// isPlainElision says whether a sure elision is a comment of code that starts as one does. A manual may shorten its examples so.
func isPlainElision(l *source.Language, line string) bool {
	text, _ := l.Remark(line)
	starts := strings.HasPrefix(text, "...") || source.OneOf(source.FirstToken(strings.TrimPrefix(text, "(")), restWords+" "+sameWords)
	return starts && l.IsRemark(line) && l.Wrap != source.WrapProse && isSureElision(line)
}

// isElision says whether the words of a remark, in lower case, stand in for code, as "... rest unchanged" does.
func isElision(text string) bool {
	text = strings.NewReplacer("as before", "unchanged", "as above", "unchanged", "as it is", "unchanged", "as is ", "unchanged ", "as-is", "unchanged",
		"no changes", "unchanged", "no change", "unchanged", "and so on", "etc").Replace(text + " ")
	text = source.Trim(text)
	words := source.Words(text)
	has := func(list string) bool {
		return slices.ContainsFunc(words, func(w string) bool { return source.OneOf(w, list) })
	}
	own, first := 0, ""
	for _, word := range words {
		if first == "" && !source.OneOf(word, leadWords) {
			first = word
		}
		if !slices.ContainsFunc([]string{restWords, sameWords, partWords, leadWords, fillerWords}, func(list string) bool { return source.OneOf(word, list) }) {
			own++
		}
	}
	rest, same := has(restWords), has(sameWords)
	opens, closes := strings.HasPrefix(text, "..."), strings.HasSuffix(text, "...")
	sentence := strings.HasSuffix(text, ".") && !closes
	switch {
	case opens:
		return closes || own <= 1 || (rest || same || has("more") || has(partWords)) && own <= 4
	case rest && same:
		return own <= 1 || own <= 4 && (!sentence || first == "rest")
	case same:
		return own == 0 || own <= 2 && !sentence && first != "same" && !has("is are")
	case rest:
		return source.OneOf(first, restWords) && text != "else" && !has("is are") && (own == 0 || own <= 2 && !sentence)
	}
	return closes && (has("more") && own <= 1 || has(partWords) && len(words) <= 3)
}
