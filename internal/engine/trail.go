package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/source"
)

// A provenance is what history says of a site.
type provenance struct {
	// isThePlace says that the old text stood here in the known version was.
	isThePlace bool
	was        *Text
	// madeBy names the recorded write that made the change here.
	madeBy string
	// objection says why history forbids a write.
	objection objection
}

// A trail leads from the one place of the old text in an earlier version to the present text.
type trail struct {
	*lineMap
	s       *search
	version Version
	// lines are the old text's in that version, and quote is the change as that version spells it.
	lines span
	quote *reading
}

// trail returns the trail of the old text, which now has the given places, or nil.
func (s *search) trail(places []place) *trail {
	e := s.edit
	if s.past == nil || e.Force || e.ReplaceAll || e.Occurrence > 0 || s.named || s.crowded {
		return nil
	}
	exact, seen := len(places) > 0 && places[0].reading == nil, 0
	for i, v := range s.t.versions(s.past) {
		if v.Seen {
			seen++
		}
		// What stands byte for byte was quoted from the present text, unless the author last saw another.
		if exact && (i > 0 || !v.Seen || v.Text == s.t.raw) {
			break
		}
		if v.Text == s.t.raw {
			continue
		}
		then := s.in(v)
		found := then.exact()
		if len(found) == 0 && !exact && (v.Seen && seen == 1 || v.Name == beforeRequest) {
			found = then.places()
		}
		if len(found) == 0 {
			continue
		}
		if len(found) > 1 {
			found = s.stillInScope(v, found)
		}
		if len(found) != 1 {
			break
		}
		return s.trailFrom(v, found[0])
	}
	return nil
}

// trailFrom returns the trail from a place in a version. A change that needs healing there is healed there, where
// all of its lines still show how, so that only an exact one has to be carried.
func (s *search) trailFrom(v *known, p place) *trail {
	t := &trail{lineMap: v.mapTo(s.t), s: s, version: v.Version, lines: v.text.linesOf(p.span), quote: s.given()}
	if r := p.reading; r != nil {
		t.quote = r
		splices, hazard := v.text.merge(s.in(v).fitAt(p), r.block, r.change())
		if updated, err := v.text.spliced(p.span, splices); hazard == "" && err == nil && len(splices) > 0 {
			t.quote = &reading{old: p.of(v.text.lf), updated: updated, forgave: p.forgave}
		}
	}
	if t.lines.len() != len(strings.Split(strings.TrimSuffix(t.quote.old, "\n"), "\n")) {
		return nil
	}
	return t
}

// in returns a search for the same texts in an earlier version.
func (s *search) in(v *known) *search {
	v.text.requests++
	then := s.plain(s.maxRung)
	then.t, then.old, then.updated, then.scope = v.text, s.old, s.updated, span{0, len(v.text.lf)}
	return then
}

// hadResult says whether the new text stood in the version too, beside the old one, and as often as now. It is then a twin's.
func (t *trail) hadResult() bool {
	updated := t.quote.updated
	return t.quote.change().gained() > 0 && strings.Contains(t.was.lf, updated) && !t.now.hasGained(updated, t.was.lf)
}

// maxWindowLines is the size from which the lines between two landmarks say nothing of a place.
const maxWindowLines = 400

// carriedSite returns the site that the trail leads to, or nil if there is no trail.
func (s *search) carriedSite(t *trail) *site {
	if t == nil || s.maxRung < edit.Fuzzy {
		return nil
	}
	r := t.quote
	c := r.change()
	l, whole := t.lay(c)
	site := &site{old: s.looseSide(r, c, l), history: provenance{isThePlace: true, was: t.was}}
	if !whole || site.old.stands == nowhere || !s.scope.overlaps(site.old.span) {
		site.old.stands = nowhere
		site.history = provenance{objection: objection(fmt.Sprintf("its place in %s has been changed or removed since", t.version.Name))}
		if window := t.window(t.lines); window.len() > 0 && window.len() < maxWindowLines {
			site.old.laying = s.lay(c, s.likenessAround(r.old, window))
		}
		return site
	}
	site.added, site.history.objection = t.echoOf(site), t.objectToInert(site.old.place)
	if at, ok := t.flippedGuard(c, l); ok {
		site.history.objection = objection(fmt.Sprintf("the condition around the change, at line %d, has been turned since %s", at+1, t.version.Name))
	}
	// The author knows the earlier changes of a request, so context that one of them has changed is a mistake, and no news.
	// And a version that shares little with the text may be of another file, which has the same boilerplate.
	if own := t.version.Name == beforeRequest; own || t.kinship() < leastKinship {
		site.context = s.weigh(c, c.reliedOn(s.t.lang), l, nil)
		site.history.isThePlace = !own && t.kinship()+site.context.kinship() >= leastKinship
	}
	return site
}

// lay carries each run of changed lines, and the context that has stayed with it.
func (t *trail) lay(c *change) (l *laying, whole bool) {
	l = newLaying(c.oldLines)
	first, size := t.lines.start, min(len(c.oldLines), t.lines.len())
	for _, h := range c.runs() {
		core := span{min(h.a.start, size), min(h.a.end, size)}
		framed := span{max(0, core.start-1), min(size, core.end+1)}
		shift, ok := t.shiftOf(framed.shifted(first))
		if !ok && nextText(c.removed(h), 0, 1) >= 0 {
			framed = core
			shift, ok = t.shiftOf(core.shifted(first))
		}
		if !ok || core.len() == 0 && t.leavesScope(c.added(h), first+core.start, shift) {
			return l, false
		}
		// Where the run is as it was, context that has been indented or spaced anew has not stayed.
		asItWas := t.sameBytes(framed.shifted(first), shift)
		along := func(n int) bool {
			key := first + n + 1
			return n >= 0 && n < size && key+shift > 0 && key+shift < len(t.to) && t.from[key] == t.to[key+shift] && l.at[n] < 0 &&
				(!asItWas || t.from[key] == "" || t.sameBytes(span{key - 1, key}, shift))
		}
		for along(framed.start - 1) {
			framed.start--
		}
		for along(framed.end) {
			framed.end++
		}
		if t.mayBeNewTwin(c, framed, core, shift) {
			return l, false
		}
		for n := framed.start; n < framed.end; n++ {
			if !source.IsEmpty(c.oldLines[n]) {
				l.at[n], l.same[n] = first+n+shift, true
			}
		}
		if c.isBlank(h) {
			t.layBounds(c, l, framed, shift)
		}
	}
	// A line that is wedged between changed ones is a part of the change, whichever way a diff pairs it.
	for n := c.changed().start; n < min(c.changed().end, size); n++ {
		if l.at[n] < 0 && !source.IsEmpty(c.oldLines[n]) && c.touches(n) {
			return l, false
		}
	}
	return l, slices.IsSorted(slices.DeleteFunc(slices.Clone(l.at), func(at int) bool { return at < 0 }))
}

// layBounds pairs the lines that bound a changed run of blank ones, though they differ, if the file has as many blank lines there as the version.
func (t *trail) layBounds(c *change, l *laying, framed span, shift int) {
	for _, n := range []int{framed.start - 1, framed.end} {
		if at := t.lines.start + n + shift; n >= 0 && c.adjoins(n) && l.at[n] < 0 && t.now.hasTextAt(at) {
			l.at[n] = at
		}
	}
}

// mayBeNewTwin says whether the framed lines of the quote, which the shift carries with the changed ones among them, are more likely a
// copy than the old ones moved: they lie in another block without their neighbors or at another depth, or have passed their context.
func (t *trail) mayBeNewTwin(c *change, framed, changed span, shift int) bool {
	lines, inner := framed.shifted(t.lines.start), changed.shifted(t.lines.start)
	if inner.len() == 0 {
		inner = lines
	}
	short := weight(strings.Join(c.oldLines[framed.start:framed.end], "")) < 2*distinctText
	hasText := func(line string) bool { return hasWords(line, 1) }
	alone := !slices.ContainsFunc(c.oldLines[framed.start:changed.start], hasText) && !slices.ContainsFunc(c.oldLines[changed.end:framed.end], hasText) && c.contextLines() > 0
	return t.leavesVersion(lines, shift) || !t.sameBlock(inner, shift) && (alone || short && !t.sameDepth(lines, shift)) || alone && t.hasPassed(lines, shift)
}

// hasPassed says whether the lines of a run, which the shift carries, have been moved past a line of their context.
func (t *trail) hasPassed(run span, shift int) bool {
	for n := t.lines.start; n < t.lines.end; n++ {
		if mark, _ := nearestMarks(t.marks, span{n + 1, n + 2}); mark.a == n+1 && (n < run.start) != (mark.b-1 < run.start+shift) {
			return true
		}
	}
	return false
}

// leavesScope says whether lines that go in above line n of the version, which the shift carries,
// would land in a block or section that has come in below the one that they were meant for.
func (t *trail) leavesScope(added []string, n, shift int) bool {
	first := nextText(added, 0, 1)
	if first < 0 {
		return false
	}
	was, now := t.was.scopeOf(added[first], n), t.now.scopeOf(added[first], n+shift)
	if was < 0 || now < 0 || t.from[was+1] == t.to[now+1] {
		return false
	}
	moved, stands := t.shiftOf(span{was, was + 1})
	return stands && was+moved < now
}

// flippedGuard returns the line of a quoted condition around a change that has got another sense. The place
// is the right one then, but the change would run in cases that its author has ruled out.
func (t *trail) flippedGuard(c *change, l *laying) (int, bool) {
	for _, h := range c.runs() {
		_, n := c.firstLineOf(h)
		if n < 0 || l.at[n] < 0 {
			continue
		}
		then, now := t.was.openers(t.lines.start+n), t.now.openers(l.at[n])
		for i := 0; i < min(len(then), len(now)) && then[i] >= t.lines.start; i++ {
			ours, theirs := t.was.lang.WithoutRemark(t.was.lineText(then[i])), t.now.lang.WithoutRemark(t.now.lineText(now[i]))
			if source.IsCondition(ours) && similar(ours, theirs, akin) && varianceOf(ours, theirs) == opposite {
				return now[i], true
			}
		}
	}
	return 0, false
}
