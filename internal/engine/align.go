package engine

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/text/source"
)

// A fit says how a block lies on the file, token by token.
type fit struct {
	// whole runs from the block's first byte to its last, as far as the file has them.
	whole span
	// tokens holds the file's span for each token of the block. It is empty for
	// optional punctuation that the file does without.
	tokens  []span
	forgave forgiven
	// indents pairs the indents of the lines that start alike in the block and the file.
	indents []indentPair
	// frozen are the lines of the block that match only because spacing inside a
	// string was overlooked. They may be context, but must not change.
	frozen []int
	// misnested says that the block's indents tell another structure than the file's.
	misnested bool
	// opensLine and closesLine say that the block's first token starts a line of
	// the file, and that its last token ends one.
	opensLine, closesLine bool
	// wholeLines says that the block starts and ends with a line, as a hunk does.
	wholeLines bool
	// takesLine says that whole starts with a line, and not with the end of the one above.
	takesLine bool
	// joinsAbove and joinsBelow say that the block starts or ends with a line,
	// and the file has joined that line to the one beyond it.
	joinsAbove, joinsBelow bool
	// unclosed counts the parentheses that only the file has, and that close beyond the block.
	unclosed int
}

// An aligner lays a block on the file at one place after another. What it
// returns is valid until its next use.
type aligner struct {
	fit
	t     *Text
	block *block

	at, last int // the file offset after, and the index of, the last token that was paired
	opened   int // the brackets that are open among the paired tokens
	optionals
}

// align lays the block on the file so that its first bone is at the offset.
func (a *aligner) align(bone int) bool {
	from := func(tokens int) bool {
		start := bone
		for range tokens {
			start = previousToken(a.t.lf, start).start
		}
		return a.alignFrom(start) && a.tokens[a.block.firstBone].start == bone
	}
	// A parenthesis is no bone, and a separator may follow it in only the block, or only the file.
	n := a.block.firstBone
	return !source.SplitsWord(a.t.lf, bone) && (from(n) || a.block.token(0) == ")" && (from(n-1) || from(n+1)))
}

// alignFrom lays the block on the file so that its first token is at the offset.
func (a *aligner) alignFrom(start int) bool {
	a.fit = fit{wholeLines: a.wholeLines, tokens: a.tokens[:0], indents: a.indents[:0], frozen: a.frozen[:0]}
	a.at, a.last, a.opened, a.optionals = start, -1, 0, optionals{}
	for i := range a.block.tokens {
		if !a.place(i) {
			return false
		}
	}
	fits := a.last >= 0 && len(a.blockClosers) == 0 && a.tail() && a.gradeIndents()
	a.unclosed = len(a.fileClosers)
	return fits
}

// maxSkipped bounds the optional tokens in a row, so that each candidate among empty comments does not read them all.
const maxSkipped = 32

// place finds token i of the block in the file.
func (a *aligner) place(i int) bool {
	tok := nextToken(a.t.lf, a.at)
	for range maxSkipped {
		switch {
		case a.skipsFileCloser(tok):
			tok = nextToken(a.t.lf, tok.end)
			continue
		case a.skipsBlockCloser(i):
		case a.same(i, tok):
			ok := a.gapFits(i, tok)
			a.tokens, a.at, a.last = append(a.tokens, tok), tok.end, i
			a.countBracket(tok)
			return ok
		case a.last < 0:
			return false
		case a.onlyInFile(tok):
			a.forgave |= forgaveOptional
			tok = nextToken(a.t.lf, tok.end)
			continue
		case !a.onlyInBlock(i, tok):
			return false
		}
		a.forgave |= forgaveOptional
		a.tokens = append(a.tokens, span{a.at, a.at})
		return true
	}
	return false
}

func (a *aligner) countBracket(tok span) {
	step := 0
	switch a.t.lf[tok.start] {
	case '(', '[', '{':
		step = 1
	case ')', ']', '}':
		step = -1
	}
	if step != 0 && a.t.lang.Wrap == source.WrapInBrackets && a.t.layout().At(tok.start).Class == source.Code {
		a.opened = max(0, a.opened+step)
	}
}

func (a *aligner) same(i int, tok span) bool {
	ours, theirs := a.block.token(i), tok.of(a.t.lf)
	if ours != theirs {
		if ours, theirs = source.Canon(ours), source.Canon(theirs); ours != theirs {
			return a.swapsQuote(ours, tok)
		}
		a.forgave |= forgaveUnicode
	}
	// A string that opened with the other quote must hold none, and close with the other.
	return tok.start >= a.swappedUntil || theirs != `"` && theirs != "'"
}

// lead checks what precedes the block's first token, which the file has at tok.
func (a *aligner) lead(tok span) bool {
	text, ours := a.t.lf, a.block.gapBefore(0)
	from := source.SkipBlankBack(text, tok.start)
	theirs := text[from:tok.start]
	a.opensLine = from == 0 || strings.Contains(theirs, "\n")
	if !a.opensLine {
		a.whole.start = tok.start
		if ours != "" {
			a.whole.start = from
		}
		// One space may have been copied from the middle of a line. More is an indent.
		if !a.wholeLines && (ours == "" || ours == theirs || ours == " " && source.Canon(theirs) == " ") {
			return true
		}
		first, _, _ := strings.Cut(a.block.text[a.block.tokens[0].start:], "\n")
		afterBlank := strings.Count(ours, "\n") > 1 || a.wholeLines && strings.Contains(ours, "\n")
		a.joinsAbove = !afterBlank && a.mayJoin(previousToken(text, tok.start).of(text), tok.of(text), tok.start, first)
		return a.joinsAbove
	}
	// A newline that starts the block may end the line above. In whole lines, it is a blank line.
	breaks := strings.Count(theirs, "\n")
	a.takesLine = a.wholeLines || from == 0 || breaks > strings.Count(ours, "\n")
	if a.wholeLines && from > 0 {
		breaks--
	}
	a.whole.start = tok.start - len(source.LastLine(theirs))
	for range min(strings.Count(ours, "\n"), breaks) {
		a.whole.start = from + len(text[from:a.whole.start-1]) - len(source.LastLine(text[from:a.whole.start-1]))
	}
	ours, theirs = strings.TrimSuffix(ours, source.LastLine(ours)), text[a.whole.start:tok.start-len(source.LastLine(theirs))]
	a.gradeLineEnds(ours, theirs, 0, tok.start)
	a.noteIndent(0, tok)
	return true
}

// tail checks what follows the block's last token.
func (a *aligner) tail() bool {
	text, ours := a.t.lf, a.block.gapBefore(len(a.block.tokens))
	end := a.afterOptionals()
	if a.swappedUntil > end {
		return false
	}
	theirs := text[end:source.SkipBlank(text, end)]
	if a.closesLine = source.EndsLine(text, end); !a.closesLine {
		a.whole.end = a.at
		if strings.HasPrefix(theirs, ours) {
			a.whole.end += len(ours)
		} else {
			a.whole.end += len(theirs)
		}
		if a.wholeLines || strings.Contains(ours, "\n") {
			a.joinsBelow = a.mayJoin(a.tokens[a.last].of(text), nextToken(text, a.at).of(text), a.at, source.LastLine(source.Trim(a.block.text)))
			return a.joinsBelow
		}
		return ours == "" || a.whole.end > a.at
	}
	lines := strings.SplitAfterN(theirs, "\n", strings.Count(ours, "\n")+2)
	kept := min(strings.Count(ours, "\n"), len(lines)-1)
	theirs = strings.Join(lines[:kept], "")
	if kept == 0 {
		theirs += strings.TrimSuffix(lines[0], "\n")
	} else if indent := source.LastLine(ours); indent != "" {
		theirs += a.lastIndent(indent, lines[kept], end+len(theirs))
	}
	if a.whole.end = end + len(theirs); a.whole.end == len(text) && kept == 0 && strings.Contains(ours, "\n") {
		theirs += "\n"
	}
	if ours != "" || a.wholeLines {
		a.gradeLineEnds(ours, theirs, len(a.block.tokens), end)
	}
	return true
}

// lastIndent returns what the block takes of the blanks at the offset, which start a line, given the indent that it ends with.
func (a *aligner) lastIndent(ours, blanks string, offset int) string {
	theirs, isBlankLine := strings.CutSuffix(blanks, "\n")
	// A quote that has the file's indents may stop inside one.
	if !isBlankLine && strings.HasPrefix(theirs, ours) && !slices.ContainsFunc(a.indents, indentPair.isShifted) {
		return ours
	}
	// Where no line shows that the quote has spaces for tabs, or the reverse, this one does.
	last := indentPair{line: strings.Count(a.block.text, "\n"), at: offset + len(theirs), ours: ours, theirs: theirs, loose: true}
	if last.differsInBlank() && !slices.ContainsFunc(a.indents, func(p indentPair) bool { return p.ours != "" }) {
		a.indents = append(a.indents, last)
	}
	return theirs
}

// core runs from the first token to the last.
func (f *fit) core() span { return span{f.tokens[0].start, f.tokens[len(f.tokens)-1].end} }
