package engine

import (
	"strings"
	"unicode/utf8"

	"github.com/darn/darn/internal/text/source"
)

// maySpace says whether the gap within a line in front of tok means the same in both spellings.
func (a *aligner) maySpace(tok span, ours, theirs string) bool {
	left, right := a.tokens[a.last].of(a.t.lf), tok.of(a.t.lf)
	bothApart := ours != "" && theirs != ""
	switch a.t.layout().Between(tok.start) {
	case source.LineComment:
		return !a.isDirective(tok)
	case source.BlockComment:
		return true
	case source.Code:
	default:
		return false
	}
	switch {
	case a.t.layout().InText(tok.start):
		return bothApart
	case a.t.lang.Has(source.BlockScalars):
		return a.maySpaceYAML(tok, bothApart)
	case a.t.lang.Wrap == source.WrapEscaped && left == `\`, a.t.lang.Wrap == source.WrapProse && inCodeSpan(source.LineBefore(a.t.lf, tok.start)):
		return false
	}
	switch a.t.lang.Spacing {
	case source.SpacingAligned:
		return bothApart && (source.OneOf(left, "= : , | - [ {") || source.OneOf(right, "= : # | + ? ] } \\"))
	case source.SpacingSetting:
		return (left == "=" || right == "=") && strings.Count(source.LineBefore(a.t.lf, tok.end), "=") == 1 || bothApart && (left == ":" || right == ":")
	case source.SpacingWidth:
		return bothApart || a.t.lang.Wrap == source.WrapInLists && (source.OneOf(left, ", { ( [") || source.OneOf(right, ", } ) ]")) ||
			a.t.lang.Wrap == source.WrapProse && (left == "|" || right == "|")
	case source.SpacingStyle:
		return bothApart || partsStyle(left, right)
	case source.SpacingFree:
		return bothApart || !a.fuses(left, right)
	}
	return false
}

// partsStyle says whether two tokens of CSS read alike with and without a gap.
func partsStyle(left, right string) bool {
	return source.OneOf(left, "{ } ; , : > (") || source.OneOf(right, "{ } ; , > )")
}

// inCodeSpan says whether a line of prose leaves a backtick open.
func inCodeSpan(line string) bool {
	return strings.Count(strings.ReplaceAll(line, "``", "`"), "`")%2 == 1
}

// isDirective says whether tok starts the likes of go:embed, which work only straight after the // of a line.
func (a *aligner) isDirective(tok span) bool {
	return a.t.lang.Wrap == source.WrapGo && tok.of(a.t.lf) == "go" && strings.HasPrefix(a.t.lf[tok.end:], ":")
}

// maySpaceYAML is maySpace for YAML, where a value without quotes keeps its spacing too.
func (a *aligner) maySpaceYAML(tok span, bothApart bool) bool {
	left, right := a.tokens[a.last].of(a.t.lf), tok.of(a.t.lf)
	if a.inFlow(tok) {
		return source.OneOf(left, "[ { ,") || source.OneOf(right, "] }") || bothApart && (left == ":" || source.OneOf(right, ": #"))
	}
	line := source.LineBefore(a.t.lf, tok.start)
	return bothApart && (right == "#" || strings.Trim(line, "- ") == "" || !strings.Contains(line, ": ") && (left == ":" || right == ":"))
}

// inFlow says whether the YAML value on the line of tok is a list or map in brackets.
func (a *aligner) inFlow(tok span) bool {
	line := strings.TrimLeft(source.LineBefore(a.t.lf, tok.start), "- ")
	if _, value, keyed := strings.Cut(line, ": "); keyed && !source.OneOf(line[:1], "[ {") {
		line = source.Trim(value)
	}
	return strings.HasPrefix(line, "[") || strings.HasPrefix(line, "{") && !strings.HasPrefix(line, "{{")
}

// fuses says whether two tokens of code read differently with nothing between them.
func (a *aligner) fuses(left, right string) bool {
	if source.StartsWord(left) {
		// A string's prefix, or a macro's parameters.
		return source.OneOf(right, `" '`) && len(left) <= 2 && !source.OneOf(left, "in if or is of") || right == "(" && a.inDirective()
	}
	return source.OneOf(left+right, "++ -- ** // /* */ && || == != <= >= += -= *= /= %= &= |= ^= := :: -> => <- << .. ?. ??")
}

// inDirective says whether the last paired token is on a preprocessor line.
func (a *aligner) inDirective() bool {
	if !a.t.lang.Has(source.Preprocessor) {
		return false
	}
	return strings.HasPrefix(source.Trim(a.t.lineText(a.t.lineAt(a.at))), "#")
}

// besideIdeograph says whether the gaps in front of tok are one space in all, next to
// Chinese or Japanese text, where writers and models differ on whether to put one.
func (a *aligner) besideIdeograph(tok span, gaps string) bool {
	left, _ := utf8.DecodeLastRuneInString(a.t.lf[:a.at])
	right, _ := utf8.DecodeRuneInString(a.t.lf[tok.start:])
	return gaps == " " && (source.IsIdeographic(left) || source.IsIdeographic(right))
}
