package engine

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/text/source"
)

// Evidence is counted in weight: the bytes of a text that are not blank.
const (
	// distinctLine is the weight from which one line says something about its place.
	distinctLine = 8
	// distinctText is the weight from which a text is unlikely to stand in a file by chance.
	distinctText = 20
	// akin is the resemblance from which one text may be a version of another.
	akin = 0.6
	// lead is the difference in resemblance from which one place is clearly more like a text than another.
	lead = 0.15
)

// keywords say nothing about where a line is.
const keywords = "return if else elif for while break continue pass def func function fn var let const class import from self this " +
	"true false True False None nil null undefined err error try catch except finally raise throw new public private static void int string end"

func isName(token string) bool { return hasWords(token, 1) && !source.OneOf(token, keywords) }

// isIdentifier says whether a token is a name, and no number.
func isIdentifier(token string) bool { return isName(token) && token[0] > '9' }

func hasName(s string) bool { return slices.ContainsFunc(source.Tokens(s), isName) }

// hasWords says whether s has the given weight, and more than punctuation.
func hasWords(s string, least int) bool {
	return weight(s) >= least && strings.IndexFunc(s, func(r rune) bool { return source.IsWord(r) || source.IsIdeographic(r) }) >= 0
}

func sharesName(a, b string) bool {
	theirs := source.Tokens(b)
	return slices.ContainsFunc(source.Tokens(a), func(token string) bool { return isName(token) && slices.Contains(theirs, token) })
}
