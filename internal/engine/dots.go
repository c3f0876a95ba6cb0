package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/source"
)

// A quote that writes "..." in both texts is several quotes in a row. Those that change nothing
// only say where to look, as after and before do. Each of the others gets a verdict of its own.

const (
	// maxParts bounds the searches of one quote.
	maxParts = 16
	// repeatsOneIn is the share of the lines around a place that may have copies. A twin's neighbors have more.
	repeatsOneIn = 6
)

// A part is the search for one stretch of such a quote.
type part struct {
	*search
	// inBlock says that the stretch above opens a block, which is this one's scope.
	inBlock bool
}

// isEllipsis says whether a line of a quote stands for lines that it leaves out, and is not one of the file's.
func (t *Text) isEllipsis(line string) bool {
	text, _ := t.lang.Remark(line)
	return strings.Contains(source.Canon(line), "...") && t.lang.IsRemark(line) && isElision(text) && !t.holds("\n"+line+"\n")
}

// parts returns a search for each stretch of the change between its ellipses, or nil if it has none.
func (s *search) parts() []*part {
	if s.maxRung < edit.Fuzzy || s.edit.ReplaceAll || s.edit.Occurrence > 0 || !strings.Contains(s.old, "...") && !strings.Contains(s.old, "…") {
		return nil
	}
	c := s.asChange()
	cuts := slices.DeleteFunc(c.context(), func(l link) bool { return !s.t.isEllipsis(c.oldLines[l.a]) })
	if len(cuts) == 0 || len(cuts) >= maxParts || len(c.runs()) == 0 || len(s.places()) > 0 {
		return nil
	}
	// What history knows of the whole quote says more than its parts can.
	if s.trail(nil) != nil || s.withLedger(&site{}).showsResult {
		return nil
	}
	var parts []*part
	var end string
	if !strings.HasSuffix(s.old, "\n") && !strings.HasSuffix(s.updated, "\n") {
		end = "\n"
	}
	old, updated, from := strings.SplitAfter(s.old+end, "\n"), strings.SplitAfter(s.updated+end, "\n"), link{}
	for _, to := range append(cuts, link{len(old), len(updated)}) {
		e := edit.Edit{Old: strings.Join(old[from.a:to.a], ""), New: strings.Join(updated[from.b:to.b], ""), Near: s.edit.Near, Force: s.edit.Force}
		if !source.IsEmpty(e.Old) || e.Old != e.New {
			// Text that goes in front of a first newline takes it for a blank line. And an ellipsis may hide what an earlier sending has added.
			whole := s.wholeLines || from.a > 0 || strings.HasPrefix(e.Old, "\n") && !strings.HasPrefix(e.New, "\n")
			one, _ := newSearch(s.t, Change{Edit: e, Scope: Scope{WholeLines: whole}, Hunk: s.hunk, Resent: true, Support: s.support}, s.past)
			one.scope, one.limited = s.scope, true
			parts = append(parts, &part{search: one})
		}
		from = link{to.a + 1, to.b + 1}
	}
	return parts
}

// decideParts makes all of the parts, or finds all of them made, or refuses.
func (s *search) decideParts(parts []*part) Verdict {
	if s.asChange().onlyBlankLines() || slices.ContainsFunc(parts, (*part).isAdrift) {
		return s.refusePart(edit.Refuse(edit.NoMatch, "%s", s.say("old_string is blank, or changes only blank lines")))
	}
	level, refusal := s.confine(parts)
	if refusal != nil {
		return s.refusePart(refusal)
	}
	var v Verdict
	var all place
	for _, part := range slices.DeleteFunc(parts, func(p *part) bool { return p.old == p.updated }) {
		part.scope.start = min(max(part.scope.start, all.end), part.scope.end)
		one := part.decide()
		if one.Refusal != nil {
			return s.refusePart(one.Refusal)
		}
		p := one.places[0]
		switch {
		case p.forgave&(forgaveIndent|forgaveUneven|forgaveSpacing) != 0 && (level || !hasWords(part.old, distinctText)):
			return s.refusePlace(p.span, "in another layout than the rest of the quote")
		case !source.StartsLine(s.t.lf, s.t.inner(p.span).start):
			return s.refusePlace(p.span, midLine)
		case !one.AlreadyApplied && part.mayBeTwin(p):
			return s.refusePlace(p.span, "too little there tells it from a twin")
		case v.places == nil:
			all.start, v.AlreadyApplied = p.start, one.AlreadyApplied
		case v.AlreadyApplied != one.AlreadyApplied:
			return s.refusePlace(span{all.start, p.end}, "a part of the change is made there already")
		}
		all.end, all.forgave = p.end, all.forgave|p.forgave|forgaveEllipsis
		v.Splices, v.Warnings, v.places = append(v.Splices, one.Splices...), append(v.Warnings, one.Warnings...), append(v.places, p)
	}
	v.Matches, v.places, v.MayMisalign = []Match{s.match(all)}, []place{all}, s.mayMisalign(all)
	return v
}

// isAdrift says whether a part quotes no text, or changes only blank lines, of which an ellipsis may hide any number.
func (s *part) isAdrift() bool {
	return source.IsEmpty(s.old) || s.asChange().onlyBlankLines()
}

// mayBeTwin says whether the one place of a part could be the twin of one that is gone: the
// part says next to nothing, or the lines around it have copies in its scope.
func (s *part) mayBeTwin(p place) bool {
	if s.edit.Near > 0 && s.distance(p) <= 0 {
		return false
	}
	near := mapped(s.t.linesAround(s.t.linesOf(p.span), pushReach), s.t.lineText)
	near = slices.DeleteFunc(near, func(line string) bool { return !hasWords(line, distinctLine) })
	repeated := 0
	for _, line := range near {
		repeated += len(slices.Collect(s.t.occurrences(source.Trim(line)+"\n", s.scope, 2))) / 2
	}
	return !hasWords(s.old, 1) || !s.inBlock && !hasWords(s.old, distinctText) || repeated*repeatsOneIn > len(near)
}

// confine gives each part the widest scope that those which change nothing leave it.
// Level says that one of those shows the quote to have the file's indents.
func (s *search) confine(parts []*part) (level bool, refusal *edit.Refusal) {
	for i, part := range parts {
		if part.old != part.updated {
			continue
		}
		found := part.places()
		if len(found) == 0 {
			return false, part.refusal(&site{}, refuse, "")
		}
		level = level || found[0].rung() < edit.Indent && slices.ContainsFunc(withText(strings.Split(part.old, "\n")), func(line string) bool { return source.IndentOf(line) != "" })
		for _, above := range parts[:i] {
			above.scope.end = max(above.scope.start, min(above.scope.end, found[len(found)-1].start))
		}
		for _, below := range parts[i+1:] {
			below.scope.start = min(max(below.scope.start, found[0].end), below.scope.end)
		}
		if len(found) == 1 && i+1 < len(parts) {
			parts[i+1].keepInside(part.old, s.t.linesOf(s.t.inner(found[0].span)).start)
		}
	}
	return level, nil
}

// keepInside ends the scope with the block that the head opens, which stands at line n, if the quote goes on in that block or with its closer.
func (s *part) keepInside(head string, n int) {
	lines := withText(strings.Split(s.old+"\n"+s.updated, "\n"))
	depth, isSection := source.Depth(withText(strings.Split(head, "\n"))[0]), s.t.lang.SectionLevel(s.t.lineText(n)) > 0
	closes := source.IsCloser(lines[0]) && source.Depth(lines[0]) == depth
	end, opens := BlockEnd(s.t, n+1)
	if !opens || !closes && !isSection && source.Depth(lines[0]) <= depth {
		return
	}
	if s.inBlock = true; closes {
		s.edit.Near = cmp.Or(s.edit.Near, end-1)
	}
	leaves := func(line string) bool {
		return s.t.lang.SectionLevel(line) > 0 || !isSection && source.Depth(line) <= depth
	}
	if slices.ContainsFunc(lines, leaves) {
		end += max(strings.Count(s.old, "\n"), strings.Count(s.updated, "\n"))
	}
	// Blank lines that the quote ends with lie beyond the block.
	bytes := s.t.bytesOf(span{n, min(end-1, len(s.t.lineStarts()))})
	s.scope.end = max(s.scope.start, min(s.scope.end, s.t.lineStartNear(source.SkipBlank(s.t.lf, bytes.end))))
}

func (s *search) refusePlace(bytes span, why objection) Verdict {
	lines := s.t.linesOf(bytes)
	refusal := edit.Refuse(edit.NoMatch, "%s", s.say("old_string fits %s, but %s", describeLines(lines), why))
	refusal.Candidates = s.t.candidates([]span{lines}, s.old)
	return s.refusePart(refusal)
}

// refusePart restates the refusal of a part as that of the whole, for which its suggestion and numbers would not hold.
func (s *search) refusePart(refusal *edit.Refusal) Verdict {
	refusal.Message = strings.Replace(refusal.Message, s.say("old_string"), s.say("the part of old_string beside an ellipsis"), 1)
	refusal.Suggestion, refusal.Next = nil, s.say("Send the edit again without an ellipsis, and quote the lines around each change as the file has them.")
	for i := range refusal.Candidates {
		refusal.Candidates[i].Occurrence = 0
	}
	return Verdict{Refusal: refusal}
}
