package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/source"
)

// A quote that writes "..." in both texts is several quotes in a row. Each must stand whole, within reach
// of its neighbors (dots_reach.go), and those that change something get a verdict of their own there.

// maxParts bounds the searches of one quote.
const maxParts = 16

// A part is the search for one stretch of such a quote.
type part struct {
	*search
	// dots is the depth of the ellipsis above it.
	dots int
	// found are the places of its old text and of its new one, in order.
	found []place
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
			parts = append(parts, &part{search: one, dots: c.depth(max(0, from.a-1))})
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
	if refusal := confine(parts); refusal != nil {
		return s.refusePart(refusal)
	}
	level, atMargin := slices.ContainsFunc(parts, (*part).showsFileIndents), slices.ContainsFunc(parts, (*part).showsFileMargin)
	_, gone := s.origin(s.old)
	var v Verdict
	var all place
	for _, part := range slices.DeleteFunc(slices.Clone(parts), func(p *part) bool { return p.old == p.updated }) {
		part.scope.start = min(max(part.scope.start, all.end), part.scope.end)
		one := part.decideIn(s.scope)
		if one.Refusal != nil {
			return s.refusePart(one.Refusal)
		}
		p := one.places[0]
		if why := cmp.Or(gone, part.objectToPlace(p, parts)); why != "" && !one.AlreadyApplied && (s.edit.Near == 0 || s.distance(p) > 0) {
			return s.refusePlace(p.span, why)
		}
		switch {
		case p.forgave&(forgaveIndent|forgaveUneven|forgaveSpacing) != 0 && (level || !hasWords(part.old, distinctText) || atMargin && part.isShiftedAt(p)):
			return s.refusePlace(p.span, "in another layout than the rest of the quote")
		case !source.StartsLine(s.t.lf, s.t.inner(p.span).start):
			return s.refusePlace(p.span, midLine)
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

// decideIn rules on the part where its neighbors leave it room. Only an exact match is written for
// that alone: a heal or a result must also hold against its rivals in the scope of the whole quote.
func (s *part) decideIn(whole span) Verdict {
	v := s.decide()
	if v.Refusal != nil || !v.AlreadyApplied && v.places[0].reading == nil {
		return v
	}
	wide := *s.search
	wide.scope, wide.likes, wide.edit.Near = whole, nil, v.Matches[0].StartLine
	if again := wide.decide(); again.Refusal != nil {
		return again
	}
	return v
}

// isAdrift says whether a part quotes no text, or changes only blank lines, of which an ellipsis may hide any number.
func (s *part) isAdrift() bool {
	return source.IsEmpty(s.old) || s.asChange().onlyBlankLines()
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
