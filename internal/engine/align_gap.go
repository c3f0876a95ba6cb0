package engine

import (
	"strings"

	"github.com/darn/darn/internal/text/source"
)

// gapFits grades the whitespace in front of token i, which the file has at tok,
// and says whether it may differ as it does.
func (a *aligner) gapFits(i int, tok span) bool {
	if a.last < 0 {
		return a.lead(tok)
	}
	ours, theirs := a.block.between(a.last, i).of(a.block.text), a.t.lf[a.at:tok.start]
	oursBreaks, theirsBreaks := strings.Contains(ours, "\n"), strings.Contains(theirs, "\n")
	bare := source.IsEmpty(ours) && source.IsEmpty(theirs)
	switch {
	case a.t.lang.Wrap == source.WrapInBrackets && (oursBreaks || theirsBreaks) && !a.statementsAgree(ours, theirs, tok):
		return false
	case !bare && strings.Contains(ours+theirs, ",") && strings.Contains(ours+theirs, ";"):
		return false // each may be optional, but neither stands for the other
	case oursBreaks && theirsBreaks && bare:
		a.gradeLineEnds(ours[:len(ours)-len(source.LastLine(ours))], theirs[:len(theirs)-len(source.LastLine(theirs))], i, a.at)
		a.noteIndent(i, tok)
	case oursBreaks && theirsBreaks:
		if a.block.breaksBefore(i) && source.StartsLine(a.t.lf, tok.start) {
			a.noteIndent(i, tok)
		}
		if blankLinesIn(ours) != blankLinesIn(theirs) {
			a.forgave |= forgaveBlankLines
		}
		if a.joinsOnlyOne(ours, theirs) {
			return false
		}
		// A leader that only one side has makes a comment or quotation of what is not one in the other.
		commented := a.t.layout().At(a.at-1).Class == source.LineComment || a.t.layout().At(tok.start).Class == source.LineComment
		return !commented && a.t.lang.Wrap != source.WrapProse || source.Trim(source.LastLine(ours)) == source.Trim(source.LastLine(theirs))
	case ours == theirs:
	case oursBreaks || theirsBreaks:
		a.forgave |= forgaveWrapping
		return a.mayWrap(i, tok, ours+theirs)
	case strings.ContainsFunc(ours, source.IsPrivate) && strings.ContainsFunc(theirs, source.IsPrivate):
		return false // a glyph may be left out, but another one is another text
	case source.Canon(ours) == source.Canon(theirs), bare && a.besideIdeograph(tok, ours+theirs):
		a.forgave |= forgaveUnicode
	default:
		a.forgave |= forgaveSpacing
		if bare {
			return a.maySpace(tok, ours, theirs)
		}
		// Without a line break, a leader that only one side has makes another kind of comment.
		return a.t.layout().Between(tok.start) != source.LineComment
	}
	return true
}

// blankLinesIn counts the blank lines of a gap that breaks.
func blankLinesIn(gap string) int {
	lines := strings.Split(gap, "\n")
	whole := lines[1 : len(lines)-1]
	return len(whole) - len(withText(whole))
}

// statementsAgree says whether a statement of Python ends in both gaps in front of tok or in
// neither, given the parentheses and backslashes that only one text has.
func (a *aligner) statementsAgree(ours, theirs string, tok span) bool {
	layout := a.t.layout()
	if layout.Between(tok.start) != source.Code {
		return true
	}
	ends := func(gap string, inBrackets bool) bool {
		above := strings.TrimSuffix(gap, source.LastLine(gap))
		return above != "" && !strings.HasSuffix(above, "\\\n") && !inBrackets
	}
	newline := a.at + strings.LastIndexByte(theirs, '\n')
	around := layout.Brackets(a.at)
	shared := a.opened > 0 || around.OpenAt(a.at) && int(around.Start) < a.tokens[0].start
	own := strings.Contains(source.LastLine(ours), ")") || len(a.blockClosers) > 0 && !strings.Contains(source.LastLine(ours), "(")
	return ends(ours, shared || own) == ends(theirs, layout.InBrackets(newline))
}

// joinsOnlyOne says whether a backslash continues a line of code in one gap, and the other ends it.
func (a *aligner) joinsOnlyOne(ours, theirs string) bool {
	layout := a.t.layout()
	return strings.Contains(ours, `\`) != strings.Contains(theirs, `\`) && layout.Between(a.at) == source.Code &&
		!layout.InBrackets(a.at) && !strings.ContainsAny(ours+theirs, "()") && len(a.blockClosers) == 0
}

// gradeLineEnds compares the trailing whitespace and blank lines in front of
// token i. The file has them at the offset.
func (a *aligner) gradeLineEnds(ours, theirs string, i, offset int) {
	if ours == theirs {
		return
	}
	switch {
	case source.Canon(ours) == source.Canon(theirs):
		a.forgave |= forgaveUnicode
		return
	case strings.Count(ours, "\n") == strings.Count(theirs, "\n"):
		a.forgave |= forgaveTrailing
	default:
		a.forgave |= forgaveBlankLines
	}
	if c := a.t.layout().Between(offset); c == source.Literal || c == source.Scalar {
		first := 0
		if i > 0 {
			first = a.block.lines[i-1]
		}
		for line := first; line < first+max(1, strings.Count(ours, "\n")); line++ {
			a.frozen = append(a.frozen, line)
		}
	}
}
