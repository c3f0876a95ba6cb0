package engine

import "strings"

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
