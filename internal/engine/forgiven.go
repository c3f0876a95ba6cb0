package engine

import "github.com/darn/darn/edit"

// forgiven is a set of kinds of difference between the old text and the file.
type forgiven uint16

const (
	forgaveUnicode forgiven = 1 << iota
	forgaveGutter
	forgaveEscapes
	forgaveUnescaped
	forgaveTrailing
	forgaveIndent
	forgaveUneven
	forgaveBlankLines
	forgaveSpacing
	forgaveWrapping
	forgaveQuotes
	forgaveOptional
	forgaveEllipsis
	forgaveComments
	forgaveDrift
)

// kinds are in the order of the constants, and so of the rungs.
var kinds = [...]struct {
	rung  edit.Rung
	words string
}{
	{edit.Canon, "Unicode punctuation, spaces or accents"},
	{edit.Canon, "copied line numbers"},
	{edit.Canon, "over-escaping"},
	{edit.Canon, "characters that the file spells as escapes"},
	{edit.Rstrip, "trailing whitespace"},
	{edit.Indent, "indentation"},
	{edit.Fuzzy, "uneven indentation"},
	{edit.Fuzzy, "blank lines"},
	{edit.Fuzzy, "spacing between tokens"},
	{edit.Fuzzy, "line wrapping"},
	{edit.Fuzzy, "quote style"},
	{edit.Fuzzy, "optional punctuation"},
	{edit.Fuzzy, "an ellipsis in the context"},
	{edit.Fuzzy, "comments that differ in the context"},
	{edit.Fuzzy, "drift in the context"},
}

// rung returns the first rung that forgives the whole set.
func (f forgiven) rung() edit.Rung {
	rung := edit.Exact
	for i, kind := range kinds {
		if f&(1<<i) != 0 {
			rung = kind.rung
		}
	}
	return rung
}

// words lists the set. Indent says how the indentation differs.
func (f forgiven) words(indent string) []string {
	var words []string
	for i, kind := range kinds {
		switch one := forgiven(1) << i; {
		case f&one == 0:
		case one == forgaveIndent && indent != "":
			words = append(words, indent)
		default:
			words = append(words, kind.words)
		}
	}
	return words
}
