package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/internal/text/source"
)

// What the lines of a quote count for at a site whose context differs. The
// proportions were fitted on hunks of real commits, sent to other versions of
// their file (to be healed) and to its twins and siblings (to be refused).
const (
	uniqueLine  = 3 // context that agrees, and stands nowhere else in the file
	copiedLine  = 2 // the same for an import, which sibling files have too, and for a changed line, which a twin has
	commonLine  = 1 // agrees, and has twins
	framingLine = 1 // for each line that agrees on the side of the change that has fewer
	slipLine    = 1 // is there with a slip
	allCode     = 4 // nothing differs but comments, and one slip

	missingLine = -1 // a quoted line of code is not there, or the file has code between the quoted lines
	otherName   = -3 // a line is there, and declares another name
	otherWord   = -4 // a line is there in the same shape with another word or string, as in a twin
	otherBeside = -6 // the line right beside a change is another, which git calls a conflict

	// These count once each.
	declaringLine = 2 // a unique line names a function or section
	longLine      = 1 // a unique line has over longWeight
	grownLine     = 3 // a line has only gained or lost tokens, as lines do over time
	lostName      = 1 // the first line that differs has a name which the file lacks, so it is of another time, and not of a twin
	longWeight    = 50

	// mostCounted bounds the changed, common and framing lines that count: more of them say no more.
	mostCounted = 3
	// enough names a place: three or four unique lines, or two where only comments differ.
	enough = 10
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

	declares, long, grown, lost int // the points that count once
	common, changed             int
	above, below                int // the lines of context that agree on each side
	lacksCode, slipped          bool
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
		case l.at[n] >= 0 && code != "" && sameCode(code, withoutRemark(s.t.lang, s.t.lineText(l.at[n]))):
			w.agree(n, s.t.lineText(l.at[n]))
		case c.encloses(n) && code != "":
			w.weighOpener(n)
		default:
			w.weighMissing(n, code, others)
		}
	}
	w.weighSkipped()
	w.weighNesting()
	w.weighBeside()
	w.points += framingLine*min(w.above, w.below, mostCounted) + commonLine*min(w.common, mostCounted) + copiedLine*min(w.changed, mostCounted)
	w.points += w.declares + w.long + w.grown + w.lost + int(s.support)
	if !w.lacksCode {
		w.points += allCode
	}
	return w.context
}

// sameCode says whether two lines differ at most in blanks, and in the separator that ends them.
func sameCode(a, b string) bool {
	return strings.TrimRight(squeezed(a), ",;") == strings.TrimRight(squeezed(b), ",;")
}

// agree counts quoted line n, which the file has as the given line.
func (w *weighing) agree(n int, line string) {
	if !hasWords(line, distinctLine) {
		return
	}
	if changed := w.c.changed(); n < changed.start {
		w.above++
	} else if n >= changed.end {
		w.below++
	}
	if len(w.t.linesLike(line, 2)) > 1 {
		w.common++
		return
	}
	if w.unique++; w.t.isImport(w.l.at[n], line) {
		w.points += copiedLine
		return
	}
	if w.c.untouched()[n] {
		w.points += uniqueLine
	} else {
		w.changed++
	}
	if line = source.Trim(line); declared(w.t.lang, line) != "" && (opensBlock(line) || isHeading(w.t.lang, line)) {
		w.declares = declaringLine
	}
	if weight(line) > longWeight {
		w.long = longLine
	}
}

// weighBeside weighs the quoted lines of code that touch the change, and are not in the file even with a slip.
func (w *weighing) weighBeside() {
	for _, n := range []int{w.c.changed().start - 1, w.c.changed().end} {
		if n < 0 || n >= len(w.c.oldLines) || w.l.same[n] || isEllipsis(w.t.lang, w.c.oldLines[n]) {
			continue
		}
		code := withoutRemark(w.t.lang, w.c.oldLines[n])
		if at := w.l.at[n]; hasWords(code, 1) && (at < 0 || varianceOf(code, withoutRemark(w.t.lang, w.t.lineText(at))) != slip) {
			w.points, w.differs = w.points+otherBeside, otherNeighbor
			return
		}
	}
}

// weighMissing weighs a line of the context that the file does not have there as it is quoted.
func (w *weighing) weighMissing(n int, code string, others []likeness) {
	// Between hunks that fit, the other place is not meant.
	if at, ok := w.standsElsewhere(n, others); ok && w.support < OtherHunks {
		w.otherPlace = objection(fmt.Sprintf("a quoted line that is missing there stands at line %d", at+1))
	}
	at, lackedCode := w.l.at[n], w.lacksCode
	if w.lacksCode = w.lacksCode || code != ""; !hasWords(code, 1) {
		return
	}
	if !lackedCode && slices.ContainsFunc(tokenTexts(code), func(name string) bool { return len(name) >= sharedName && isName(name) && !w.t.holds(name) }) {
		w.lost = lostName
	}
	if name := w.staleName(code); name != "" {
		w.otherPlace = objection(fmt.Sprintf("the added lines use %s, which only the quoted context has", name))
	}
	if at < 0 || !similar(code, withoutRemark(w.t.lang, w.t.lineText(at)), akin) {
		w.points += missingLine
		return
	}
	theirs, differs := withoutRemark(w.t.lang, w.t.lineText(at)), objection(fmt.Sprintf("line %d, in the context of the change, differs from the quote", at+1))
	ours, now := tokenTexts(code), tokenTexts(theirs)
	if len(common(ours, now)) == min(len(ours), len(now)) {
		w.grown = grownLine
	}
	switch variance := varianceOf(code, theirs); {
	case declared(w.t.lang, code) != declared(w.t.lang, theirs) || w.t.isUnderlined(at):
		w.points, w.differs = w.points+otherName, objection(fmt.Sprintf("line %d has another name than the quote", at+1))
		namesPlace := n < w.c.changed().start && (namesEntry(theirs) || defines(theirs))
		if namesPlace || isHeading(w.t.lang, theirs) || w.t.isUnderlined(at) || w.c.adjoins(n) {
			w.otherPlace = w.differs
		}
	case variance == opposite, variance == value && w.c.touches(n):
		w.contradiction = differs
	case variance == value:
		if w.differs = cmp.Or(w.differs, differs); swapsWords(ours, now) {
			w.points, w.lost = w.points+otherWord, 0
		}
	case !w.slipped:
		// One slip is an accident. A second may be the habit of a twin.
		w.points, w.lacksCode, w.slipped = w.points+slipLine, lackedCode, true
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
		case isCondition(ours) || declared(w.t.lang, ours) != "" && !opensArguments(ours) || !similar(ours, theirs, 1-lead):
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
		w.points += missingLine
		w.lacksCode = true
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
