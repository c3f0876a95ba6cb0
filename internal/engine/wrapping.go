package engine

import "strings"

// mayWrap says whether a line break in front of token i, which only one of the
// block and the file has, leaves the meaning alone. Gaps is both gaps together.
func (a *aligner) mayWrap(i int, tok span, gaps string) bool {
	left, right := a.tokens[a.last].of(a.t.lf), tok.of(a.t.lf)
	layout := a.t.layout()
	switch before := layout.at(a.at - 1); {
	case before.class == lineComment:
		// The comment must go on, on both sides of the break and in both texts.
		return trim(gaps) != "" && layout.at(tok.start).class == lineComment && !a.isDirective(tok)
	case layout.between(tok.start) == blockComment:
		return true
	case layout.between(tok.start) == docstring:
		return a.wrapsProse(i, tok, gaps)
	case layout.between(tok.start) != code:
		return false
	case layout.inText(tok.start):
		// A line break is a space between two words, and nothing beside a tag or a brace.
		return a.apart(i, tok) != (oneOf(left, "> }") || oneOf(right, "< {"))
	case a.t.lang.spacing == spacingStyle:
		return a.apart(i, tok) || partsStyle(left, right)
	}
	if trim(gaps) == "" && (right == "," || !startsWord(left) && a.fuses(left, right) && !a.apart(i, tok)) {
		return false
	}
	switch a.t.lang.wrap {
	case wrapAnywhere:
		return !a.inDirective() && (right != "#" || !a.t.lang.has(preprocessor))
	case wrapInLists:
		return oneOf(left, "( [ ,") || oneOf(right, ") ]") || right == "." && startsWord(a.t.lf[tok.end:])
	case wrapEscaped:
		return a.apart(i, tok) && strings.Count(gaps, "\n") == strings.Count(gaps, "\\\n")
	case wrapMarkup:
		return !layout.inBrackets(tok.start) && (a.apart(i, tok) || right == ">" || strings.HasPrefix(a.t.lf[tok.start:], "/>"))
	case wrapInBrackets:
		return true // statementsAgree has compared the statements
	case wrapGo:
		return strings.Contains(gaps, ";") || oneOf(right, ") ] }") || !endsGoStatement(a.t.lf[:a.at], left)
	case wrapScript:
		// Type arguments, an array type and a non-null assertion must be on the line of what they follow.
		if oneOf(right, "< [ !") && startsWord(left) && !a.apart(i, tok) {
			return false
		}
		return strings.ContainsAny(gaps, "(;") || oneOf(right, "} ;") || !oneOf(left, "return throw break continue yield async") && !startsIncrement(a.t.lf[tok.start:])
	case wrapProse:
		return a.wrapsProse(i, tok, gaps)
	}
	return false
}

// apart says whether both texts have a blank in front of token i, besides an escaped line break.
func (a *aligner) apart(i int, tok span) bool {
	ours, theirs := a.block.between(a.last, i).of(a.block.text), a.t.lf[a.at:tok.start]
	return strings.ReplaceAll(ours, "\\\n", "") != "" && strings.ReplaceAll(theirs, "\\\n", "") != ""
}

func startsIncrement(s string) bool { return strings.HasPrefix(s, "++") || strings.HasPrefix(s, "--") }

// endsGoStatement says whether Go inserts a semicolon at a line break after the text, whose last token is given.
func endsGoStatement(text, last string) bool {
	return startsWord(last) || oneOf(last, ") ] } \" ' `") || startsIncrement(text[max(0, len(text)-2):])
}

// wrapsProse says whether the break in front of token i falls inside a paragraph, in both texts.
func (a *aligner) wrapsProse(i int, tok span, gaps string) bool {
	if quoted := strings.Contains(gaps, ">"); quoted != strings.HasPrefix(lineBefore(a.t.lf, a.at), ">") && a.t.lang.wrap == wrapProse ||
		strings.Count(gaps, "\n") > 1 || strings.Contains(gaps, "  \n") || a.tokens[a.last].of(a.t.lf) == `\` {
		return false
	}
	ours, theirs := a.block.between(a.last, i), span{a.at, tok.start}
	if (ours.len() == 0 || theirs.len() == 0) && isASCII(tok.of(a.t.lf)) && tok.of(a.t.lf) != `"` {
		return false
	}
	text, gap := a.t.lf, theirs
	if a.block.breaksBefore(i) {
		text, gap = a.block.text, ours
	}
	above := lineBefore(text, gap.start)
	below, _, _ := strings.Cut(text[gap.end:min(len(text), gap.end+lineReach)], "\n")
	if !a.t.lang.has(lazyParagraphs) && isItem(above) && isItem(below) {
		return false
	}
	return !opensProseBlock(text[gap.end:]) && !strings.HasPrefix(above, "#") && !strings.HasPrefix(above, "|") && !strings.HasPrefix(above, ">>>")
}

// isItem says whether a line is one word. Outside Markdown, two such lines may be a list of names.
func isItem(line string) bool { return isASCII(line) && !strings.Contains(trim(line), " ") }

// opensProseBlock says whether a line that starts so is a heading, list item, quote, table row or rule.
func opensProseBlock(line string) bool {
	marker, _, _ := strings.Cut(line[:min(len(line), 12)], " ")
	marker, _, _ = strings.Cut(marker, "\n")
	if number := strings.TrimRight(marker, ".)"); number != marker && number != "" && strings.Trim(number, "0123456789") == "" {
		return len(number) <= 2
	}
	return strings.Trim(marker, "#-*+=>|`~") == ""
}

// A block must have several lines, and this weight, for the file to have joined
// its first or last to one beyond it: the rest must still name the place.
const joinedLines, joinedWeight = 2, 50

// mayJoin says whether a formatter may have closed a line break between the
// two tokens, at an end of the block, which is at the file's offset.
func (a *aligner) mayJoin(left, right string, offset int) bool {
	lines := a.block.lines
	if lines[len(lines)-1]-lines[0]+1 < joinedLines || len(a.block.bones) < joinedWeight || a.t.layout().between(offset) != code {
		return false
	}
	a.forgave |= forgaveWrapping
	switch a.t.lang.wrap {
	case wrapNowhere, wrapEscaped, wrapMarkup:
		return false
	case wrapProse:
		return !opensProseBlock(a.t.lf[skipBlank(a.t.lf, offset):])
	}
	return oneOf(left, ", ( [ {") || oneOf(right, ") ] }")
}
