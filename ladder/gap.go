package ladder

import "strings"

// gapFits grades the whitespace in front of token i, which the file has at tok,
// and says whether it may differ as it does.
func (a *aligner) gapFits(i int, tok span) bool {
	if a.last < 0 {
		return a.lead(tok)
	}
	ours, theirs := a.block.between(a.last, i).of(a.block.text), a.t.lf[a.at:tok.start]
	oursBreaks, theirsBreaks := strings.Contains(ours, "\n"), strings.Contains(theirs, "\n")
	bare := trim(ours) == "" && trim(theirs) == ""
	switch {
	case a.t.lang.wrap == wrapInBrackets && (oursBreaks || theirsBreaks) && !a.endsAlike(ours, theirs, tok):
		return false
	case !bare && strings.Contains(ours+theirs, ",") && strings.Contains(ours+theirs, ";"):
		return false // each may be optional, but neither stands for the other
	case oursBreaks && theirsBreaks && bare:
		a.gradeLineEnds(ours[:len(ours)-len(lastLine(ours))], theirs[:len(theirs)-len(lastLine(theirs))], i, a.at)
		a.noteIndent(i, tok)
	case oursBreaks && theirsBreaks:
		if a.block.breaksBefore(i) && startsLine(a.t.lf, tok.start) {
			a.noteIndent(i, tok)
		}
		if a.joinsOnlyOne(ours, theirs) {
			return false
		}
		// A leader that only one side has makes a comment or quotation of what is not one in the other.
		commented := a.t.layout().at(a.at-1).class == lineComment || a.t.layout().at(tok.start).class == lineComment
		return !commented && a.t.lang.wrap != wrapProse || trim(lastLine(ours)) == trim(lastLine(theirs))
	case ours == theirs:
	case oursBreaks || theirsBreaks:
		a.forgave |= forgaveWrapping
		return a.mayWrap(i, tok, ours+theirs)
	case canon(ours) == canon(theirs):
		a.forgave |= forgaveUnicode
	default:
		a.forgave |= forgaveSpacing
		// Without a line break, a leader that only one side has makes another kind of comment.
		return !bare && a.t.layout().between(tok.start) != lineComment || bare && a.maySpace(tok, ours, theirs)
	}
	return true
}

// endsAlike says whether a statement of Python ends in both gaps in front of tok or in
// neither, given the parentheses and backslashes that only one text has.
func (a *aligner) endsAlike(ours, theirs string, tok span) bool {
	layout := a.t.layout()
	if layout.between(tok.start) != code {
		return true
	}
	ends := func(gap string, inBrackets bool) bool {
		above, _ := strings.CutSuffix(gap, lastLine(gap))
		return above != "" && !strings.HasSuffix(above, "\\\n") && !inBrackets
	}
	newline := a.at + strings.LastIndexByte(theirs, '\n')
	around := regionAt(layout.brackets, a.at)
	shared := a.opened > 0 || layout.inBrackets(a.at) && int(around.start) < a.tokens[0].start
	own := strings.Contains(lastLine(ours), ")") || len(a.blockClosers) > 0 && !strings.Contains(lastLine(ours), "(")
	return ends(ours, shared || own) == ends(theirs, layout.inBrackets(newline))
}

// joinsOnlyOne says whether a backslash continues a line of code in one gap, and the other ends it.
func (a *aligner) joinsOnlyOne(ours, theirs string) bool {
	layout := a.t.layout()
	return strings.Contains(ours, `\`) != strings.Contains(theirs, `\`) && layout.between(a.at) == code &&
		!layout.inBrackets(a.at) && !strings.ContainsAny(ours+theirs, "()") && len(a.blockClosers) == 0
}

// gradeLineEnds compares the trailing whitespace and blank lines in front of
// token i. The file has them at the offset.
func (a *aligner) gradeLineEnds(ours, theirs string, i, offset int) {
	if ours == theirs {
		return
	}
	switch {
	case canon(ours) == canon(theirs):
		a.forgave |= forgaveUnicode
		return
	case strings.Count(ours, "\n") == strings.Count(theirs, "\n"):
		a.forgave |= forgaveTrailing
	default:
		a.forgave |= forgaveBlankLines
	}
	if c := a.t.layout().between(offset); c == literal || c == scalar {
		first := a.block.lines[max(0, i-1)]
		for line := first; line < first+max(1, strings.Count(ours, "\n")); line++ {
			a.frozen = append(a.frozen, line)
		}
	}
}

// maySpace says whether the gap within a line in front of tok means the same in both spellings.
func (a *aligner) maySpace(tok span, ours, theirs string) bool {
	left, right := a.tokens[a.last].of(a.t.lf), tok.of(a.t.lf)
	bothApart := ours != "" && theirs != ""
	switch a.t.layout().between(tok.start) {
	case lineComment:
		return !a.isDirective(tok)
	case blockComment:
		return true
	case code:
	default:
		return false
	}
	switch {
	case a.t.layout().inText(tok.start):
		return bothApart
	case a.t.lang.has(blockScalars):
		return a.maySpaceYAML(tok, bothApart)
	case a.t.lang.wrap == wrapEscaped && left == `\`, a.t.lang.wrap == wrapProse && inCodeSpan(lineBefore(a.t.lf, tok.start)):
		return false
	}
	switch a.t.lang.spacing {
	case spacingAligned:
		return bothApart && (oneOf(left, "= : , | - [ {") || oneOf(right, "= : # | + ? ] } \\"))
	case spacingSetting:
		return (left == "=" || right == "=") && strings.Count(lineBefore(a.t.lf, tok.end), "=") == 1 || bothApart && (left == ":" || right == ":")
	case spacingWidth:
		return bothApart || a.t.lang.wrap == wrapInLists && (oneOf(left, ", { ( [") || oneOf(right, ", } ) ]")) ||
			a.t.lang.wrap == wrapProse && (left == "|" || right == "|")
	case spacingStyle:
		return bothApart || partsStyle(left, right)
	case spacingFree:
		return bothApart || !a.fuses(left, right)
	}
	return false
}

// partsStyle says whether two tokens of CSS read alike with and without a gap.
func partsStyle(left, right string) bool {
	return oneOf(left, "{ } ; , : > (") || oneOf(right, "{ } ; , > )")
}

// inCodeSpan says whether a line of prose leaves a backtick open.
func inCodeSpan(line string) bool {
	return strings.Count(strings.ReplaceAll(line, "``", "`"), "`")%2 == 1
}

// isDirective says whether tok starts the likes of go:embed, which work only straight after the // of a line.
func (a *aligner) isDirective(tok span) bool {
	return a.t.lang.wrap == wrapGo && tok.of(a.t.lf) == "go" && strings.HasPrefix(a.t.lf[tok.end:], ":")
}

// maySpaceYAML is maySpace for YAML, where a value without quotes keeps its spacing too.
func (a *aligner) maySpaceYAML(tok span, bothApart bool) bool {
	left, right := a.tokens[a.last].of(a.t.lf), tok.of(a.t.lf)
	if a.inFlow(tok) {
		return oneOf(left, "[ { ,") || oneOf(right, "] }") || bothApart && (left == ":" || oneOf(right, ": #"))
	}
	line := lineBefore(a.t.lf, tok.start)
	return bothApart && (right == "#" || strings.Trim(line, "- ") == "" || !strings.Contains(line, ": ") && (left == ":" || right == ":"))
}

// inFlow says whether the YAML value on the line of tok is a list or map in brackets.
func (a *aligner) inFlow(tok span) bool {
	line := strings.TrimLeft(lineBefore(a.t.lf, tok.start), "- ")
	if _, value, keyed := strings.Cut(line, ": "); keyed && !oneOf(line[:1], "[ {") {
		line = trim(value)
	}
	return strings.HasPrefix(line, "[") || strings.HasPrefix(line, "{") && !strings.HasPrefix(line, "{{")
}

// fuses says whether two tokens of code read differently with nothing between them.
func (a *aligner) fuses(left, right string) bool {
	if startsWord(left) {
		// A string's prefix, or a macro's parameters.
		return oneOf(right, `" '`) && len(left) <= 2 && !oneOf(left, "in if or is of") || right == "(" && a.inDirective()
	}
	return oneOf(left+right, "++ -- ** // /* */ && || == != <= >= += -= *= /= %= &= |= ^= := :: -> => <- << .. ?. ??")
}

// inDirective says whether the last paired token is on a preprocessor line.
func (a *aligner) inDirective() bool {
	if !a.t.lang.has(preprocessor) {
		return false
	}
	return strings.HasPrefix(trim(a.t.lineText(a.t.lineAt(a.at))), "#")
}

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
		return true // endsAlike has compared the statements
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
