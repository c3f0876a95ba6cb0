package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/darn/darn/internal/text/source"
)

// What the lines of a quote count for at a site whose context differs. The
// proportions were fitted on hunks of real commits, sent to other versions of
// their file (to be healed) and to its twins and siblings (to be refused).
const (
	uniqueLine = 3 // agrees, and stands nowhere else in the file
	importLine = 2 // the same, but sibling files are likely to have it too
	commonLine = 1 // agrees, and has twins. Only three of these count
	bothSides  = 1 // lines agree above the change and below it
	ownBlock   = 2 // the line that declares the function or section agrees, and is unique
	inPatch    = 3 // the other hunks of a patch fit this file, above and below as they should
	allCode    = 3 // every quoted line of code agrees

	missingLine = -1 // a quoted line of code is not there. One that is there with a slip counts for nothing
	skippedCode = -2 // the file has code between the quoted lines
	otherValue  = -2 // a line is there with another literal or word
	otherName   = -3 // a line is there, and declares another name

	// enough names a place: three unique lines, or two where only comments differ.
	enough = 9
)

// A context is what the quoted lines say about a site whose changed lines stand.
type context struct {
	// unique counts the lines that agree and stand nowhere else.
	points, unique int
	// differs names the line that cost most points, and contradiction one that no other line makes up for.
	differs, contradiction objection
	// otherPlace names a line which shows that the quote is of another place.
	otherPlace objection
}

// doubt says why the context is not enough to write on.
func (c context) doubt() objection {
	if c.points < enough {
		return cmp.Or(c.otherPlace, c.contradiction, c.differs, "too little of the context matches to be sure of the place")
	}
	return cmp.Or(c.otherPlace, c.contradiction)
}

// A weighing measures the context of one change at one site.
type weighing struct {
	context
	*search
	c *change
	l *laying

	common       int
	above, below bool // some context agrees on that side
	lacksCode    bool
}

// weigh measures the context of c, given the other places that resemble it.
func (s *search) weigh(c *change, l *laying, others []likeness) context {
	w := &weighing{search: s, c: c, l: l}
	for n, line := range c.oldLines {
		code := withoutRemark(s.t.lang, line)
		switch {
		case source.Trim(line) == "" || isEllipsis(s.t.lang, line) && !l.same[n]:
		case l.same[n]:
			w.agree(n, line)
		case l.at[n] >= 0 && code != "" && squeezed(code) == squeezed(withoutRemark(s.t.lang, s.t.lineText(l.at[n]))):
			w.agree(n, s.t.lineText(l.at[n]))
		case c.encloses(n) && code != "":
			w.weighOpener(n)
		default:
			w.weighMissing(n, code, others)
		}
	}
	w.weighSkipped()
	w.weighNesting()
	if w.above && w.below {
		w.points += bothSides
	}
	if s.supported {
		w.points += inPatch
	}
	if !w.lacksCode {
		w.points += allCode
	}
	return w.context
}

// agree counts quoted line n, which the file has as the given line.
func (w *weighing) agree(n int, line string) {
	if !hasWords(line, distinctLine) {
		return
	}
	changed := w.c.changed()
	w.above, w.below = w.above || n < changed.start, w.below || n >= changed.end
	unique := len(w.t.linesLike(line, 2)) < 2
	if unique {
		w.unique++
	}
	switch {
	case !unique && w.common < 3:
		w.points, w.common = w.points+commonLine, w.common+1
	case unique && w.t.isImport(w.l.at[n], line):
		w.points += importLine
	case unique:
		w.points += uniqueLine
		if line = source.Trim(line); n < changed.start && (w.c.encloses(n) && declared(w.t.lang, line) != "" || isHeading(w.t.lang, line)) {
			w.points += ownBlock
		}
	}
}

// weighMissing weighs a line of the context that the file does not have there as it is quoted.
func (w *weighing) weighMissing(n int, code string, others []likeness) {
	if at, ok := w.standsElsewhere(n, others); ok {
		w.otherPlace = objection(fmt.Sprintf("a quoted line that is missing there stands at line %d", at+1))
	}
	if w.lacksCode = w.lacksCode || code != ""; !hasWords(code, 1) {
		return
	}
	w.points += missingLine
	if name := w.staleName(code); name != "" {
		w.otherPlace = objection(fmt.Sprintf("the added lines use %s, which only the quoted context has", name))
	}
	at := w.l.at[n]
	if at < 0 {
		return
	}
	theirs, differs := withoutRemark(w.t.lang, w.t.lineText(at)), objection(fmt.Sprintf("line %d, in the context of the change, differs from the quote", at+1))
	switch variance := varianceOf(code, theirs); {
	case !similar(code, theirs, akin):
	case declared(w.t.lang, code) != declared(w.t.lang, theirs) || w.t.isUnderlined(at):
		w.points, w.differs = w.points+otherName-missingLine, objection(fmt.Sprintf("line %d has another name than the quote", at+1))
		if isHeading(w.t.lang, theirs) || w.t.isUnderlined(at) || w.c.adjoins(n) || namesEntry(theirs) && n < w.c.changed().start {
			w.otherPlace = w.differs
		}
	case variance == opposite, variance == value && w.c.adjoins(n):
		w.contradiction = differs
	case variance == value:
		w.points, w.differs = w.points+otherValue-missingLine, cmp.Or(w.differs, differs)
	default:
		w.points -= missingLine
	}
}

// weighOpener weighs a quoted line that opens a block around the change, and is not where the quote has it.
func (w *weighing) weighOpener(n int) {
	if at := w.l.at[n]; at >= 0 {
		ours, theirs := source.Trim(w.c.oldLines[n]), source.Trim(w.t.lineText(at))
		w.lacksCode, w.differs = true, objection(fmt.Sprintf("line %d, which opens the block of the change, differs from the quote", at+1))
		switch {
		case declared(w.t.lang, ours) != declared(w.t.lang, theirs):
			w.otherPlace = objection(fmt.Sprintf("line %d has another name than the quote", at+1))
		case isCondition(ours) || declared(w.t.lang, ours) != "" || !similar(ours, theirs, 1-lead):
			w.contradiction = w.differs // the change would run at other times, or with other parameters
		default:
			w.points += otherName
		}
		return
	}
	if inside := slices.IndexFunc(w.l.at[n:], func(at int) bool { return at >= 0 }); inside >= 0 {
		for _, at := range w.t.openers(w.l.at[n+inside]) {
			if w.isSame(w.c.oldLines, link{n, at}) {
				w.agree(n, w.c.oldLines[n])
				return
			}
		}
	}
	w.otherPlace = objection(fmt.Sprintf("that is not inside %q", clip(source.Trim(w.c.oldLines[n]), 0, lineBudget/2)))
}

// weighSkipped weighs the file's lines that the quote passes over, unless it writes an ellipsis for some.
func (w *weighing) weighSkipped() {
	paired, skips := map[int]bool{}, false
	for _, at := range w.l.at {
		paired[at] = true
	}
	here, elides := w.l.lines(), slices.ContainsFunc(w.c.oldLines, func(line string) bool { return isEllipsis(w.t.lang, line) })
	var around []int
	if changed := w.c.changed(); changed.len() > 0 && w.l.at[changed.start] >= 0 {
		around = w.t.openers(w.l.at[changed.start])
	}
	for n := here.start; n < here.end; n++ {
		line := withoutRemark(w.t.lang, w.t.lineText(n))
		if paired[n] || line == "" {
			continue
		}
		if slices.Contains(around, n) && !elides {
			w.contradiction = objection(fmt.Sprintf("line %d opens a block around the change, and the quote skips it", n+1))
		}
		if skips = true; w.t.lang.Has(source.Preprocessor) && line[0] == '#' {
			w.contradiction = objection(fmt.Sprintf("the quote skips the directive at line %d", n+1))
		}
	}
	if skips && !elides {
		w.points += skippedCode
	}
}

// weighNesting looks for a quoted block that, in the file, ends before the change that it holds in the quote.
func (w *weighing) weighNesting() {
	for n, at := range w.l.at {
		if at < 0 || !w.c.encloses(n) || !w.t.isStatement(source.SkipBlank(w.t.lf, w.t.line(at).start)) {
			continue
		}
		next := w.c.hunks[slices.IndexFunc(w.c.hunks, func(h hunk) bool { return h.a.start > n })].a
		inside := slices.Max(w.l.at[:min(next.start+1, max(next.start, next.end))])
		if inside > at && w.c.depth(n) < w.c.depth(slices.Index(w.l.at, inside)) && !slices.Contains(w.t.openers(inside), at) && !closes(w.t.lineText(at)) {
			w.otherPlace = objection(fmt.Sprintf("the block that line %d opens ends before the change", at+1))
		}
	}
}

// standsElsewhere returns where a quoted line that is missing here stands: at
// another place that resembles the quote, or once in the file. A common line stands anywhere.
func (w *weighing) standsElsewhere(n int, others []likeness) (int, bool) {
	line := w.c.oldLines[n]
	if !hasWords(line, distinctLine) {
		return 0, false
	}
	for _, like := range others {
		if i := slices.IndexFunc(like.equal, func(l link) bool { return l.a == n }); i >= 0 && len(like.equal) > 1 {
			return like.equal[i].b, true
		}
	}
	if found := w.t.linesLike(line, 2); len(found) == 1 && !w.l.lines().contains(span{found[0], found[0] + 1}) {
		return found[0], true
	}
	return 0, false
}

// staleName returns a name of a quoted line that the file does not have here, if the added lines rely on it.
func (w *weighing) staleName(code string) string {
	for _, name := range tokenTexts(code) {
		if isName(name) && name[0] > '9' && w.t.lang.Wrap != source.WrapProse && w.c.addsToken(name) && !w.t.hasWordNear(name, w.l.lines()) {
			return name
		}
	}
	return ""
}
