package engine

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/darn/darn/internal/text/source"
)

// A context is what the quoted lines say about a site.
type context struct {
	seen    [signs]int
	support Support
	// differs names a line that costs points, and contradiction one that no other line makes up for.
	differs, contradiction objection
	// otherPlace names a line which shows that the quote is of another place.
	otherPlace objection
}

// against names what no points make up for.
func (c context) against() objection { return cmp.Or(c.otherPlace, c.contradiction) }

// doubt says why the context is not enough to write on, or to call a change made.
func (c context) doubt() objection {
	if unaided.accepts(c.seen) || c.support >= OtherFiles && supported.accepts(c.seen) {
		return c.against()
	}
	return cmp.Or(c.against(), c.differs, "too little of the context matches to be sure of the place")
}

// A weighing measures the context of one change at one site.
type weighing struct {
	context
	t *Text
	c *change
	l *laying
	// here are the lines of the laying.
	here     span
	reliedOn wordSet
	// around returns the file's lines that open something around a change.
	around func() map[int]bool
	// agreeing are the quoted lines that the file has here, and differing the others that have words.
	agreeing, differing []int
}

// weigh measures the context of c, given the names that it relies on and the other places that resemble it.
func (s *search) weigh(c *change, reliedOn wordSet, l *laying, others []likeness) context {
	w := &weighing{context: context{support: s.support}, t: s.t, c: c, l: l, here: l.lines(), reliedOn: reliedOn}
	w.around = sync.OnceValue(w.openersOfRuns)
	changed, above, below := c.changed(), 0, 0
	for n, line := range c.oldLines {
		var code, theirs string
		if !l.same[n] {
			code = s.t.lang.WithoutRemark(line)
		}
		if code != "" && l.at[n] >= 0 {
			theirs = s.t.lang.WithoutRemark(s.t.lineText(l.at[n]))
		}
		switch {
		case source.IsEmpty(line):
		case l.same[n] || theirs != "" && w.sameCode(code, theirs):
			w.weighSeparator(n, code, theirs)
			if w.agree(n); n < changed.start {
				above++
			} else if n >= changed.end {
				below++
			}
		case source.IsCloser(line) || source.OpensBlock(line) && !hasWords(line, 1):
			if w.seen[otherCloser]++; c.adjoins(n) {
				w.seen[otherBeside], w.differs = 1, otherNeighbor
			}
		case hasWords(line, 1):
			w.differing = append(w.differing, n)
			// Between hunks that fit, the other place is not meant.
			if at, ok := w.standsElsewhere(n, others); ok && s.support < OtherHunks {
				w.otherPlace = objection(fmt.Sprintf("a quoted line that is missing there stands at line %d", at+1))
			}
			if code != "" {
				w.differ(n, code, theirs)
			} else if strings.HasPrefix(source.Trim(line), `"""`) {
				w.seen[otherSummary]++
			}
		}
	}
	w.seen[framingLine] = min(above, below)
	w.weighSkipped()
	w.weighShape()
	w.weighWords()
	return w.context
}

// sameCode says whether two lines differ at most in blanks, in the separator that ends them, and in how Markdown marks emphasis.
func (w *weighing) sameCode(a, b string) bool {
	if w.t.lang.Has(source.LazyParagraphs) {
		a, b = emphasis().ReplaceAllString(a, "*$1*"), emphasis().ReplaceAllString(b, "*$1*")
	}
	return strings.TrimRight(source.Squeezed(a), ",;") == strings.TrimRight(source.Squeezed(b), ",;")
}

var emphasis = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b_([^_]+)_\b`) })

// weighSeparator weighs quoted line n, which is the file's but for a separator that may matter. A semicolon right beside a change parts two statements.
func (w *weighing) weighSeparator(n int, code, theirs string) {
	if source.Squeezed(code) == source.Squeezed(theirs) {
		return
	}
	if w.seen[otherCode]++; strings.HasSuffix(code, ";") != strings.HasSuffix(theirs, ";") && w.c.touches(n) {
		w.contradiction = w.differsAt(n)
	}
}

func (w *weighing) differsAt(n int) objection {
	return objection(fmt.Sprintf("line %d, in the context of the change, differs from the quote", w.l.at[n]+1))
}

// agree counts quoted line n, which the file has.
func (w *weighing) agree(n int) {
	line, kept := w.t.lineText(w.l.at[n]), w.c.untouched()[n]
	if w.agreeing = append(w.agreeing, n); !kept {
		w.seen[changedLine]++
	}
	if !hasWords(w.c.oldLines[n], distinctLine) {
		return
	}
	unique := w.t.copiesOf(line).count <= 1 && !w.t.isImport(w.l.at[n])
	if unique && kept {
		w.seen[uniqueLine]++
	} else {
		w.seen[lesserLine]++
	}
	if unique && source.OpensBlock(line) && w.t.lang.OwnName(line) != "" && w.t.lang.Declared(source.Trim(line)) != "" {
		w.seen[ownName]++
	}
}

// differ weighs quoted line n, whose code the file does not have there. Theirs is what it has in its place, if anything.
func (w *weighing) differ(n int, code, theirs string) {
	alike, variance := theirs != "" && similar(code, theirs, akin), value
	if alike {
		differs := w.differsAt(n)
		variance, w.differs = varianceOf(code, theirs), cmp.Or(w.differs, differs)
		nestsOtherwise := n < w.c.changed().start && strings.HasSuffix(code, "{") != strings.HasSuffix(theirs, "{")
		if variance == opposite || nestsOtherwise || variance == value && w.c.touches(n) && !w.c.encloses(n) {
			w.contradiction = differs
		}
	}
	// A quote may invent a word of a name. A word that only the file has is how a twin gets its name.
	isSlip := variance == slip && len(theirs)-len(code) < shortestWord
	ours, now := source.Tokens(code), source.Tokens(theirs)
	switch shared := len(common(ours, now)); {
	case alike && (shared == len(ours) || isSlip && shared < len(now)) && w.seen[laterLine] == 0:
		w.seen[laterLine]++ // one is an accident, and a second may be the habit of a twin
	case alike && differsInWords(ours, now):
		w.seen[otherWord]++
	}
	isUnknown := func(name string) bool {
		return isName(name) && !slices.Contains(now, name) && !w.t.usesName(name, span{0, len(w.t.lineStarts())})
	}
	if isSlip && len(code)-len(theirs) < sharedName && slices.ContainsFunc(ours, isUnknown) {
		w.seen[misspelt]++
	}
	if w.seen[otherCode]++; variance != slip && w.c.changed().start-1 <= n && n <= w.c.changed().end {
		w.seen[otherBeside], w.differs = 1, otherNeighbor
	}
	w.weighReliance(code)
	w.weighPlace(n, code, theirs, alike)
}

// weighShape weighs how the quote lies as a whole, and how much the file repeats itself.
func (w *weighing) weighShape() {
	first, last := slices.Index(w.l.at, w.here.start), slices.Index(w.l.at, w.here.end-1)
	for _, end := range [][]string{w.c.oldLines[:max(0, first)], w.c.oldLines[last+1:]} {
		if hasWords(strings.Join(end, ""), 1) {
			w.seen[openEnd]++
		}
	}
	if !slices.ContainsFunc(w.agreeing, func(n int) bool { return w.c.depth(n) == 0 }) {
		w.seen[nested]++
	}
	const nextTo = 3
	w.seen[repeatsNear] = w.t.repeatedTenths(w.t.linesAround(w.here, nextTo))
	w.seen[repeatsFile] = w.t.repeats().tenths
	if w.seen[otherCode] > 1 {
		w.seen[misspelt] = 0
	}
	if w.seen[otherCode] == 0 {
		// Twins seldom differ in their comments alone.
		w.seen[repeatsFile] /= 2
	}
}

// standsElsewhere returns where a quoted line that is missing here stands: at
// another place that resembles the quote, or once in the file. A common line stands anywhere.
func (w *weighing) standsElsewhere(n int, others []likeness) (int, bool) {
	line := w.c.oldLines[n]
	if !hasWords(line, distinctLine) || w.c.encloses(n) {
		return 0, false
	}
	for _, like := range others {
		if i := slices.IndexFunc(like.equal, func(l link) bool { return l.a == n }); i >= 0 && len(like.equal) > 1 {
			return like.equal[i].b, true
		}
	}
	found := w.t.copiesOf(line)
	return found.last, found.count == 1 && !w.here.holds(found.last)
}
