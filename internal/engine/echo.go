package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/internal/text/source"
)

// An echo says how much of what a change would bring in stands at a site
// already, beside the lines that its old text takes there. It is the one measure
// of "is it done?": of a change, it finds added lines that are there, and of the
// change reversed, removed lines that are not gone.
type echo struct {
	weight int
	// line is a line of the file that echoes.
	line int
	// decisive says that the echo is more than code repeats itself by chance.
	decisive bool
}

func (e echo) echoed() bool { return e.decisive }

// isFaint says whether something echoes, though too little to decide.
func (e echo) isFaint() bool { return e.weight > 0 && !e.decisive }

func (e echo) objection(verb string) objection {
	if verb == "removes" {
		return objection(fmt.Sprintf("what the change removes may still be there, at line %d", e.line+1))
	}
	return objection(fmt.Sprintf("line %d is like what the change adds, so it may have been made", e.line+1))
}

// An echoKind says which lines of a change are listened for.
type echoKind bool

const (
	addedLines   echoKind = false
	removedLines echoKind = true
)

// pushReach is how many lines others may have put between a changed line and its context.
const pushReach = 8

// echoOf measures the lines that c adds against the file's lines around its old
// text, which takes all of the given lines or, with a laying, those that it names.
func (s *search) echoOf(c *change, lines span, l *laying, kind echoKind) echo {
	var e echo
	if kind == addedLines {
		e = s.t.redefinition(c, s.resent)
	}
	var spareAround func(run span, reach int) []int
	if l != nil {
		spareAround = s.t.spareLines(l)
	}
	for i, h := range c.hunks {
		ours, reach := c.fresh(h), h.b.len()+pushReach
		if len(ours) == 0 {
			continue
		}
		inPlace := h.b.len() <= h.a.len() && nextText(c.removed(h), 0, 1) >= 0
		if inPlace {
			reach = h.b.len()
		}
		var spare []int
		if l != nil {
			spare = spareAround(h.a, reach)
		} else {
			// Between distinctive context there is no room either. Only an end of the quote is open, and lines that are indented anew do not close it.
			openAbove, openBelow := i == 0 && !c.frames(c.oldLines[:c.changed().start], h), i == len(c.hunks)-1 && !c.frames(c.oldLines[c.changed().end:], h)
			if openAbove && (!openBelow || h.a.start < len(c.oldLines)-h.a.end-1 || kind == removedLines || s.resent) {
				spare = s.t.linesFrom(lines.start-1, -1, reach)
			}
			if openBelow {
				spare = append(spare, s.t.linesFrom(lines.end, 1, reach)...)
			}
		}
		if inPlace {
			// Lines that are changed one for one look like their neighbors, so only the very lines count, and only right there.
			spare = s.t.linesAmong(spare, ours)
		}
		s.listen(&e, c, ours, spare, s.t.withNeighbors(lines), kind)
		if kind == addedLines && !e.decisive && h.a.len() == 0 {
			if at, ok := s.t.copyBeside(ours, lines); ok {
				e.line, e.decisive = at, true
			}
		}
	}
	return e
}

// copyBeside returns where several added lines stand together, word for word, right above or below the quoted ones.
// They may have been put on the other side of their context, which would then stand between two copies.
func (t *Text) copyBeside(added []*linePrint, quoted span) (int, bool) {
	want := keysOf(added)
	if len(want) < 2 || len(strings.Join(want, "")) < 2*distinctText {
		return 0, false
	}
	reach := added[len(added)-1].line - added[0].line + pushReach
	above := tellingPrints(span{max(0, quoted.start-reach), quoted.start}, t.lineText)
	below := tellingPrints(span{quoted.end, min(len(t.lineStarts()), quoted.end+reach)}, t.lineText)
	for _, beside := range [][]*linePrint{above[max(0, len(above)-len(want)):], below[:min(len(below), len(want))]} {
		if slices.Equal(keysOf(beside), want) {
			return beside[0].line, true
		}
	}
	return 0, false
}

// redefinition is the echo, from anywhere in the file, of a line with which c adds an outermost function or type, or starts a section.
// In a request that is partly applied an import counts too, as a formatter may have sorted it in. Otherwise it is more likely being moved.
func (t *Text) redefinition(c *change, resent bool) echo {
	for _, h := range c.hunks {
		for n, line := range withText(c.added(h)) {
			// Headings that stand often, or under another, are those that every section has.
			isHeading := n == 0 && t.lang.SectionLevel(line) > 0 && t.copiesOf(line).count == 1
			isImport := resent && source.Imports(line) && !source.OpensBlock(line) && source.Depth(t.lineText(t.copiesOf(line).last)) == 0
			if !isHeading && (source.Depth(line) > 0 || !isImport && t.lang.OwnName(line) == "") {
				continue
			}
			if found := t.copiesOf(line); found.count > 0 && !strings.Contains(c.old, line) {
				return echo{weight: weight(line), line: found.last, decisive: true}
			}
		}
	}
	return echo{}
}

// tellingPrints returns the prints of the lines that are enough to echo: a rule of dashes is, and a bracket is not.
func tellingPrints(lines span, text func(int) string) []*linePrint {
	return slices.DeleteFunc(printsOf(lines, text), func(p *linePrint) bool { return !hasWords(p.key, 2) && len(p.key) < distinctLine })
}

// fresh returns the lines that a hunk adds, if they say anything. Those that it only spaces anew count only if there are no others.
func (c *change) fresh(h hunk) []*linePrint {
	telling := tellingPrints(h.b, func(n int) string { return c.newLines[n] })
	newBy := func(key func(string) string) []*linePrint {
		was := map[string]bool{}
		for _, line := range c.removed(h) {
			was[key(line)] = true
		}
		return slices.DeleteFunc(slices.Clone(telling), func(p *linePrint) bool { return was[key(p.text)] })
	}
	if prints := newBy(source.Squeezed); len(prints) > 0 {
		return prints
	}
	return newBy(source.Trim)
}

// listen adds to e what the spare lines of the file have of the lines of one run.
func (s *search) listen(e *echo, c *change, ours []*linePrint, spare []int, inside span, kind echoKind) {
	if len(ours)*len(spare) > maxCells {
		ours = ours[:max(1, maxCells/len(spare))]
	}
	theirs := make([]*linePrint, len(spare))
	for i, n := range spare {
		theirs[i] = newPrint(s.t.lineText(n))
		theirs[i].line = n
	}
	total, heard, line, telling := 0, 0, 0, false
	for n, p := range ours {
		total += len(p.key)
		i := slices.IndexFunc(theirs, func(q *linePrint) bool { return q.key == p.key })
		if i < 0 {
			i = slices.IndexFunc(theirs, func(q *linePrint) bool {
				return s.isVersion(c, p, q, kind, inside.holds(q.line)) && !slices.ContainsFunc(ours, func(o *linePrint) bool { return o.key == q.key })
			})
		}
		if i < 0 {
			continue
		}
		if heard == 0 {
			line = theirs[i].line
		}
		// Two long lines that open the run, and stand together, are no chance either.
		opens := n == 1 && heard > 0 && theirs[i].line == line+1 && theirs[i].key == p.key && total >= 3*distinctText && kind == addedLines
		telling = telling || opens || s.tellsAlone(p, theirs[i], ours[0], inside, kind)
		heard, theirs = heard+len(p.key), slices.Delete(theirs, i, i+1)
	}
	if e.weight += heard; !e.decisive && heard > 0 {
		e.line, e.decisive = line, telling || 2*heard > total && (kind == removedLines || 3*heard > c.freshWeight())
	}
}

// tellsAlone says whether one line that echoes is enough. An import is. Any other must stand once in the file, and so be no
// boilerplate, and be one that is to go, or lie among the quoted lines or where they are added, or declare what is added.
func (s *search) tellsAlone(p, q, first *linePrint, inside span, kind echoKind) bool {
	if kind == addedLines && p.text == q.text && source.Imports(p.text) && !source.OpensBlock(p.text) {
		return true
	}
	if !hasWords(p.key, 2*distinctLine) || s.t.copiesOf(q.text).count > 1 {
		return false
	}
	if kind == removedLines {
		return similar(p.key, q.key, 1-lead)
	}
	declares := p == first && (p.key == q.key || source.OpensBlock(p.text) && s.t.lang.Declared(source.Trim(p.text)) != "") ||
		p.key == q.key && source.Depth(p.text) == source.Depth(first.text) && source.OneOf(source.FirstToken(p.text), "const let")
	return declares || p.key == q.key && inside.holds(q.line)
}

// freshWeight returns the weight of all the lines that the change brings in.
func (c *change) freshWeight() int {
	total := 0
	for _, h := range c.hunks {
		total += max(0, weight(strings.Join(c.added(h), ""))-weight(strings.Join(c.removed(h), "")))
	}
	return total
}

// isVersion says whether the file's line q may be what became of p. A line that is added often resembles its neighbors, so it
// must also have their name. Right beside the quote, one token may be another, if p is to go or its request is partly applied.
func (s *search) isVersion(c *change, p, q *linePrint, kind echoKind, isBeside bool) bool {
	isOff := isBeside && isOneTokenOff(p.text, q.text)
	if kind == removedLines && (isOff || strings.Contains(q.key, p.key) && (hasWords(p.key, distinctText) || source.Squeezed(s.t.lang.WithoutRemark(q.text)) == p.key)) {
		return true
	}
	if len(p.key) > distinctText && p.similarity(q) < leastSimilarity || !similar(p.key, q.key, akin) {
		return false
	}
	if kind == removedLines {
		// A longer line with the same start may be the old one with an argument more.
		prefix, _ := commonEnds(p.key, q.key)
		return len(p.key) < distinctText || similar(p.key, q.key, 1-lead) || 4*prefix >= 3*min(len(p.key), len(q.key))
	}
	if name := s.t.lang.Declared(source.Trim(p.text)); name != "" && name == s.t.lang.Declared(source.Trim(q.text)) {
		// A key that the quote has too is one that every sibling has.
		return !slices.ContainsFunc(c.oldLines, func(line string) bool { return s.t.lang.Declared(source.Trim(line)) == name })
	}
	// A comment beside the code may have been reworded.
	ours, theirs := source.Tokens(cmp.Or(s.t.lang.WithoutRemark(p.text), p.text)), source.Tokens(q.text)
	return !slices.ContainsFunc(ours, func(token string) bool { return hasWords(token, 1) && !slices.Contains(theirs, token) }) || s.resent && isOff
}

// linesFrom returns so many lines of the file from line n on, in the given direction.
func (t *Text) linesFrom(n, step, count int) []int {
	var lines []int
	for ; n >= 0 && n < len(t.lineStarts()) && len(lines) < count; n += step {
		lines = append(lines, n)
	}
	return lines
}

// linesAmong returns those of the file's lines that are one of the prints, blanks aside.
func (t *Text) linesAmong(lines []int, prints []*linePrint) []int {
	keys := map[string]bool{}
	for _, p := range prints {
		keys[p.key] = true
	}
	return slices.DeleteFunc(lines, func(n int) bool { return !keys[source.Squeezed(t.lineText(n))] })
}

// spareLines returns a function that gives the file's lines within reach of a run of old lines that are not, or nearly, one of the old lines.
func (t *Text) spareLines(l *laying) func(run span, reach int) []int {
	all, taken := l.lines(), map[int]bool{}
	for n, at := range l.at {
		taken[at] = l.same[n] || at >= 0 && similar(l.text[n], t.lineText(at), 1-lead)
	}
	return func(run span, reach int) []int {
		around := all
		if above := l.nextPaired(run.start-1, -1); above >= 0 {
			around.start = above
		}
		if below := l.nextPaired(run.end, 1); below >= 0 {
			around.end = below + 1
		}
		first := max(0, around.start-reach)
		return slices.DeleteFunc(t.linesFrom(first, 1, around.end+reach-first), func(n int) bool { return taken[n] })
	}
}

// wrapperEcho is the echo of a block that c opens around its first lines, which the file has at the given line, at another depth than quoted.
func (t *Text) wrapperEcho(c *change, line int) echo {
	if len(c.hunks) == 0 || c.hunks[0].a != (span{}) || line == 0 {
		return echo{}
	}
	opener := c.newLines[c.hunks[0].b.end-1]
	return echo{line: line - 1, decisive: source.OpensBlock(opener) && opener == t.lineText(line-1)}
}
