package engine

import (
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/source"
)

// A merger makes an edit's change where its old text fits: base old, ours the
// file, theirs new. Tokens that the edit keeps stay the file's bytes, and each
// gap between tokens is merged three ways in its turn.
type merger struct {
	splicer
	pairing
	t            *Text
	fit          *fit
	old, updated *block
	reindent     reindenter
	// statements is reindent for the lines that start a statement, if knowsDepth.
	statements reindenter
	knowsDepth bool
	// outerDepths are those of the blocks around the fit. A new text that reachesMargin may have lost its common indent. Both are set when needed.
	outerDepths   []int
	reachesMargin bool
	// parent is the indent of the outermost statement that has been added since a line was kept.
	parent  *indentPair
	changed []bool // for each line of the new text
	fine    bool

	// lexed tells the strings of the new text, in which that starts at lexedFrom.
	lexed     *source.Layout
	lexedText string
	lexedFrom int
	// shift is how the edit moved the line being written: from the file's indent to this one.
	shift     [2]string
	near      int // the line of the old text at which the merge is
	objection objection
}

// merge returns the splices that make the change at the fit. It first keeps the
// file's tokens inside changed lines, then tries without, and accepts only a
// result in which the new text fits as the old one did.
func (t *Text) merge(f *fit, old *block, c *change) ([]edit.Splice, objection) {
	if why := t.objectTo(f, old, c); why != "" {
		return nil, why
	}
	isBare, why := t.onlyFirstIsBare(f, c)
	if why != "" {
		return nil, why
	}
	updated := newBlock(c.updated)
	changed := make([]bool, len(c.newLines))
	for _, h := range c.hunks {
		for line := h.b.start; line < h.b.end; line++ {
			changed[line] = true
		}
	}
	preceding := t.preceding(f.whole.start)
	lexedText := preceding + c.updated + t.following(f.whole.end)
	lexed, reindent := source.Lex(t.lang, lexedText), newReindenter(t, f, old, updated, isBare)
	statements, knowsDepth := forStatements(reindent, f)
	for _, fine := range slices.Compact([]bool{!t.hidesBlanks(f, old, c), false}) {
		m := &merger{
			splicer: splicer{text: t.lf, at: f.whole.start},
			pairing: pairTokens(f, old, updated, c.keptTokens(old, updated, fine)),
			t:       t, fit: f, old: old, updated: updated, changed: changed, fine: fine,
			reindent: reindent, statements: statements, knowsDepth: knowsDepth,
			lexed: lexed, lexedText: lexedText, lexedFrom: len(preceding),
		}
		if m.run(); m.objection != "" {
			return nil, m.objection
		}
		if m.holds(preceding) {
			return t.keepFinalNewline(m.splices, c), ""
		}
	}
	return nil, mergeUnsure
}

func (m *merger) run() {
	from := link{-1, -1}
	for _, to := range append(m.kept, link{len(m.pairing.old), len(m.pairing.updated)}) {
		m.between(from, to)
		if to.a < len(m.pairing.old) {
			m.keep(m.fit.tokens[m.pairing.old[to.a]])
		}
		from = to
	}
	m.flush(m.fit.whole.end)
}

// between writes what lies between two kept tokens.
func (m *merger) between(from, to link) {
	left, right := m.baseBefore(from.a+1), m.baseBefore(to.a)
	first, last := m.newGapBefore(from.b+1), m.newGapBefore(to.b)
	removes, adds := to.a > from.a+1, to.b > from.b+1
	if !adds {
		if removes && m.strandsBlanks(left, right) || !removes && m.movesImportFromBlanks(right) {
			m.objection = strayBlanks
		}
		if removes && to.a == len(m.pairing.old) && to.b > 0 {
			m.add(m.separatorBeyond(right, left, first))
		}
		m.writeGap(first, left, right)
		return
	}
	opening, closing := [2]*base{left, left}, [2]*base{right, right}
	if removes {
		// The line that ended with a removed token takes its optional punctuation with it.
		if !m.fine || m.old.token(m.pairing.old[to.a-1]) != m.updated.token(m.pairing.updated[to.b-1]) && last.breaks && !m.endsValue(to.b-1) {
			closing[0] = right.withoutTrail()
			closing[1] = closing[0]
		}
	} else {
		opening, closing = m.share(left, first, last, from, to)
	}
	m.writeGap(first, opening[0], opening[1])
	for n := from.b + 1; n < to.b; n++ {
		if n > from.b+1 {
			m.writeGap(m.newGapBefore(n), nil, nil)
		}
		m.add(m.updated.token(m.pairing.updated[n]))
	}
	if to.a == len(m.pairing.old) {
		m.add(m.separatorBeyond(right, closing[0], last))
	}
	m.writeGap(last, closing[0], closing[1])
}

// separatorBeyond returns the file's comma or semicolon at the end of the fit, if both texts stop short of it, and
// the last gap gets none from the base that it keeps. It is no formatter's, since the edit ends other lines with it.
func (m *merger) separatorBeyond(end, kept *base, last gap) string {
	mark := end.file.punctuation()
	stopsShort := !m.fit.wholeLines && end.old.text == "" && last.text == "" && source.OneOf(mark, ", ;") && m.endsValue(len(m.pairing.updated)-1)
	hasOne := kept != nil && kept.old.text == "" && kept.file.punctuation() != ""
	if !stopsShort || hasOne || !strings.Contains(m.old.text+m.updated.text, mark+"\n") {
		return ""
	}
	return mark
}

// strandsBlanks says whether blank lines that only the file has, beside lines that are removed, may belong to those lines: they
// would join other blank lines, or open a block or the file. Formatters also put them after imports.
func (m *merger) strandsBlanks(above, below *base) bool {
	if above.ifBreaks() == nil {
		return false
	}
	before, after := m.text[:above.file.at], m.text[below.file.at+len(below.file.text):]
	if below.old.token == len(m.old.tokens) {
		return above.old.line >= 0 && above.hasUnquotedBlanks() && (after == "" || after[0] == '\n')
	}
	kept := source.LineBefore(m.text, source.SkipBlankBack(m.text, above.file.at))
	return below.hasUnquotedBlanks() && (above.hasUnquotedBlanks() || before == "" || strings.HasSuffix(before, "\n\n") || source.OpensBlock(kept) || source.Imports(m.old.token(above.old.token)) && !source.Imports(kept))
}

// movesImportFromBlanks is strandsBlanks for an import that the edit moves into or out of a block.
func (m *merger) movesImportFromBlanks(below *base) bool {
	return m.shift[0] != m.shift[1] && below.hasUnquotedBlanks() && source.Imports(source.LineBefore(m.text, below.file.at))
}

// endsValue says whether a statement or an item may end with new token n.
func (m *merger) endsValue(n int) bool {
	i := m.pairing.updated[n]
	return !source.OneOf(m.updated.token(i), "{ ( [ , ; :") && !m.lexed.At(m.lexedFrom+m.updated.tokens[i].start).Class.IsComment()
}

// share divides one gap of the file between the two gaps around an insertion.
// Each gets a base for its start and a base for its end.
func (m *merger) share(b *base, first, last gap, from, to link) (opening, closing [2]*base) {
	before := m.old.token(tokenAt(m.pairing.old, from.a, m.old))
	repeats := before == m.updated.token(m.pairing.updated[to.b-1]) && (!b.old.breaks || source.OneOf(before, ", ;"))
	firstAlike, lastAlike := first.alike(b.old), last.alike(b.old)
	switch {
	case firstAlike && lastAlike && b.old.breaks && b.file.breaks:
		above, below := *b, *b
		above.hasBlanks = m.blanksGoFirst(b, first, last)
		above.hasIndent, below.hasBlanks = false, !above.hasBlanks
		if first.blankLines() > 0 && last.blankLines() > 0 && first.blankLines()+last.blankLines() == b.old.blankLines() {
			above.hasBlanks, below.hasBlanks = true, true // the insertion is among them
		}
		return [2]*base{&above, &above}, [2]*base{nil, &below}
	case firstAlike && lastAlike && repeats && source.IsEmpty(b.file.text):
		return [2]*base{b, b}, [2]*base{b, b}
	case firstAlike && (!lastAlike || source.OneOf(before, "( [ { = ,") || before == ")" && first.text == " "):
		return [2]*base{b, b}, closing
	}
	return opening, [2]*base{b, b}
}

// blanksGoFirst says whether the file's blank lines belong in front of inserted lines.
func (m *merger) blanksGoFirst(b *base, first, last gap) bool {
	inFirst, inLast := first.blankLines() == b.old.blankLines(), last.blankLines() == b.old.blankLines()
	// Only its depth can tie an added line to the block above.
	tied := source.Width(first.indent()) > source.Width(last.indent())
	switch {
	case !inFirst || !inLast || b.file.blankLines() <= b.old.blankLines():
		return inFirst
	case !tied && b.old.blankLines() == 0:
		m.objection = twoSeams
	}
	return !tied && b.old.blankLines() > 0
}

// holds says whether the new text fits where the splices put it.
func (m *merger) holds(preceding string) bool {
	t, updated, whole := m.t, m.updated, m.fit.whole
	changed, err := t.spliced(whole, m.splices)
	if err != nil {
		return false
	}
	merged, result := preceding+changed+t.following(whole.end), span{len(preceding), len(preceding) + len(changed)}
	if len(updated.tokens) == 0 {
		return source.IsEmpty(result.of(merged))
	}
	// The ends of the new text are the caller's to choose: only its tokens and inner gaps must fit.
	start := updated.tokens[0].start
	if m.fit.opensLine && source.StartsLine(merged, source.SkipBlank(merged, result.start)) {
		start -= len(source.LastLine(updated.gapBefore(0)))
	}
	inner := newBlock(strings.TrimRightFunc(updated.text[start:], source.IsBlank))
	a := aligner{t: t.withContent(merged), block: inner}
	if !a.alignFrom(source.SkipBlank(merged, result.start)) || a.misnested && !m.fit.misnested {
		return false
	}
	if slices.ContainsFunc(a.frozen, func(line int) bool { return m.changed[updated.lines[0]+line] }) {
		return false
	}
	return a.unclosed == m.fit.unclosed && (a.whole.end >= source.SkipBlankBack(merged, result.end) || a.closesLine && a.whole.end >= result.end)
}

// spliced returns what the splices, which lie among the bytes, make of those.
func (t *Text) spliced(bytes span, splices []edit.Splice) (string, error) {
	local := slices.Clone(splices)
	for i := range local {
		local[i].Start -= bytes.start
		local[i].End -= bytes.start
	}
	return edit.Apply(bytes.of(t.lf), local)
}

// keepFinalNewline amends the last splice so that a text without a final
// newline, matched by an old text that has one, stays without.
func (t *Text) keepFinalNewline(splices []edit.Splice, c *change) []edit.Splice {
	n := len(splices) - 1
	if n < 0 || splices[n].End < len(t.lf) || strings.HasSuffix(t.lf, "\n") || !strings.HasSuffix(c.old, "\n") {
		return splices
	}
	last := &splices[n]
	if text, ends := strings.CutSuffix(last.Text, "\n"); ends {
		last.Text = text
	} else if last.Text == "" && strings.HasSuffix(t.lf[:last.Start], "\n") {
		last.Start--
	}
	if last.Start == last.End && last.Text == "" {
		return splices[:n]
	}
	return splices
}
