package engine

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/text/source"
)

// mayWrap says whether a line break in front of token i, which only one of the
// block and the file has, leaves the meaning alone. Gaps is both gaps together.
func (a *aligner) mayWrap(i int, tok span, gaps string) bool {
	left, right := a.tokens[a.last].of(a.t.lf), tok.of(a.t.lf)
	layout := a.t.layout()
	switch before := layout.At(a.at - 1); {
	case before.Class.IsComment() && (partsComment(source.LineBefore(a.t.lf, a.at)) || partsComment(source.LineBefore(a.block.text, a.block.tokens[a.last].end))):
		return false
	case before.Class == source.LineComment:
		// The comment must go on, on both sides of the break and in both texts.
		return !source.IsEmpty(gaps) && layout.At(tok.start).Class == source.LineComment && !a.isDirective(tok)
	case layout.Between(tok.start) == source.BlockComment:
		return true
	case layout.Between(tok.start) == source.Docstring:
		return a.wrapsProse(i, tok, gaps)
	case layout.Between(tok.start) != source.Code:
		return false
	case layout.InText(tok.start):
		// A line break is a space between two words, and nothing beside a tag or a brace.
		return a.apart(i, tok) != (source.OneOf(left, "> }") || source.OneOf(right, "< {"))
	case a.t.lang.Spacing == source.SpacingStyle:
		return a.apart(i, tok) || partsStyle(left, right)
	}
	if source.IsEmpty(gaps) && (right == "," || !source.StartsWord(left) && a.fuses(left, right) && !a.apart(i, tok)) {
		return false
	}
	switch a.t.lang.Wrap {
	case source.WrapAnywhere:
		return !a.inDirective() && (right != "#" || !a.t.lang.Has(source.Preprocessor))
	case source.WrapInLists:
		return source.OneOf(left, "( [ ,") || source.OneOf(right, ") ]") || right == "." && source.StartsWord(a.t.lf[tok.end:])
	case source.WrapEscaped:
		return a.apart(i, tok) && strings.Count(gaps, "\n") == strings.Count(gaps, "\\\n")
	case source.WrapMarkup:
		return !layout.InBrackets(tok.start) && (a.apart(i, tok) || right == ">" || strings.HasPrefix(a.t.lf[tok.start:], "/>"))
	case source.WrapInBrackets:
		return true // statementsAgree has compared the statements
	case source.WrapGo:
		return strings.Contains(gaps, ";") || source.OneOf(right, ") ] }") || !endsGoStatement(a.t.lf[:a.at], left)
	case source.WrapScript:
		// Type arguments, an array type and a non-null assertion must be on the line of what they follow.
		if source.OneOf(right, "< [ !") && source.StartsWord(left) && !a.apart(i, tok) {
			return false
		}
		return strings.ContainsAny(gaps, "(;") || source.OneOf(right, "} ;") || !source.OneOf(left, "return throw break continue yield async") && !startsIncrement(a.t.lf[tok.start:])
	case source.WrapProse:
		return a.wrapsProse(i, tok, gaps)
	}
	return false
}

// partsComment says whether a line is only a comment's marker. It parts two paragraphs, and no wrapping adds or drops it.
func partsComment(line string) bool { return source.OneOf(source.Trim(line), "# // *") }

// apart says whether both texts have a blank in front of token i, besides an escaped line break.
func (a *aligner) apart(i int, tok span) bool {
	ours, theirs := a.block.between(a.last, i).of(a.block.text), a.t.lf[a.at:tok.start]
	return strings.ReplaceAll(ours, "\\\n", "") != "" && strings.ReplaceAll(theirs, "\\\n", "") != ""
}

func startsIncrement(s string) bool { return strings.HasPrefix(s, "++") || strings.HasPrefix(s, "--") }

// endsGoStatement says whether Go inserts a semicolon at a line break after the text, whose last token is given.
func endsGoStatement(text, last string) bool {
	return source.StartsWord(last) || source.OneOf(last, ") ] } \" ' `") || startsIncrement(text[max(0, len(text)-2):])
}

// wrapsProse says whether the break in front of token i falls inside a paragraph, in both texts.
func (a *aligner) wrapsProse(i int, tok span, gaps string) bool {
	if quoted := strings.Contains(gaps, ">"); quoted != strings.HasPrefix(source.LineBefore(a.t.lf, a.at), ">") && a.t.lang.Wrap == source.WrapProse ||
		strings.Count(gaps, "\n") > 1 || strings.Contains(gaps, "  \n") || a.tokens[a.last].of(a.t.lf) == `\` {
		return false
	}
	ours, theirs := a.block.between(a.last, i), span{a.at, tok.start}
	if (ours.len() == 0 || theirs.len() == 0) && source.IsASCII(tok.of(a.t.lf)) && tok.of(a.t.lf) != `"` {
		return false
	}
	text, gap := a.t.lf, theirs
	if a.block.breaksBefore(i) {
		text, gap = a.block.text, ours
	}
	above := source.LineBefore(text, gap.start)
	below, _, _ := strings.Cut(text[gap.end:min(len(text), gap.end+lineReach)], "\n")
	if !a.t.lang.Has(source.LazyParagraphs) && isItem(above) && isItem(below) {
		return false
	}
	return !source.OpensProseBlock(text[gap.end:]) && !strings.HasPrefix(above, "#") && !strings.HasPrefix(above, "|") && !strings.HasPrefix(above, ">>>")
}

// isItem says whether a line is one word. Outside Markdown, two such lines may be a list of names.
func isItem(line string) bool {
	return source.IsASCII(line) && !strings.Contains(source.Trim(line), " ")
}

// A block must have several lines, and this weight, for the file to have joined
// its first or last to one beyond it: the rest must still name the place.
const joinedLines, joinedWeight = 2, 50

// mayJoin says whether a formatter may have closed a line break between the
// two tokens, at an end of the block, which is at the file's offset.
// It has not if the file has the block's line at that end, whole, a few lines away.
func (a *aligner) mayJoin(left, right string, offset int, end string) bool {
	lines := a.block.lines
	if lines[len(lines)-1]-lines[0]+1 < joinedLines || len(a.block.bones) < joinedWeight || a.t.layout().Between(offset) != source.Code {
		return false
	}
	if slices.ContainsFunc(a.t.linesFrom(max(0, a.t.lineAt(offset)-2), 1, 5), func(n int) bool { return source.Trim(a.t.lineText(n)) == source.Trim(end) }) {
		return false
	}
	a.forgave |= forgaveWrapping
	switch a.t.lang.Wrap {
	case source.WrapNowhere, source.WrapEscaped, source.WrapMarkup:
		return false
	case source.WrapProse:
		// A line break leaves a space behind, except among characters that are written without any.
		next := source.SkipBlank(a.t.lf, offset)
		return !source.OpensProseBlock(a.t.lf[next:]) && (source.SkipBlankBack(a.t.lf, offset) < next || !source.IsASCII(left+right))
	}
	return source.OneOf(left, ", ( [ {") || source.OneOf(right, ") ] }")
}
