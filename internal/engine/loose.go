package engine

import (
	"fmt"
	"slices"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/source"
)

// This file measures a site where only the changed lines of a text stand, and its context differs.

// bestLooseSite measures the place that most resembles the old text, or returns nil.
func (s *search) bestLooseSite() *site {
	if s.maxRung < edit.Fuzzy || s.edit.ReplaceAll || s.crowded {
		return nil
	}
	r := s.likeliest()
	c, likes := r.change(), s.resemble(r.old)
	if len(likes) == 0 {
		return nil
	}
	site := &site{old: s.looseSide(r, c, s.lay(c, likes[0]))}
	if site.added = s.echoOf(c, likes[0].paired, site.old.laying, addedLines); site.old.stands == nowhere && site.added.weight == 0 {
		return site
	}
	site.context = s.weigh(c, c.reliedOn(s.t.lang), site.old.laying, likes[1:])
	s.weighOrigin(&site.context, r, site.old.laying)
	if site.rival = s.looseRival(r, likes, site.context); site.rival == nil {
		site.rival = s.liveRival(site.old.place)
	}
	if site.added.weight == 0 {
		return site
	}
	// Some of the addition is there. If all is, this is the result of an earlier heal.
	back := c.reversed()
	result := s.looseSide(r, back, s.lay(back, s.likenessAround(c.updated, likes[0].paired)))
	if result.stands == loosely && result.laying.agreeing() > site.old.laying.agreeing() && result.laying.covers(site.old.laying, c) {
		site.new, site.showsResult = result, true
		site.removed = s.echoOf(back, result.laying.lines(), result.laying, removedLines)
		_, hazard := s.mergePieces(back, result.laying)
		isLeft := func(line string) bool { return s.t.copiesOf(line).count > 0 }
		site.context = s.weigh(back, nil, result.laying, nil)
		site.resultNamesPlace = hazard == "" && c.gained() >= distinctAddition && site.context.doubt() == "" && !slices.ContainsFunc(c.dropped(), isLeft)
	}
	return site
}

// looseRival returns a place that is nearly as like the old text as the best of the likes is, or more like the new text. It may be nil.
func (s *search) looseRival(r *reading, likes []likeness, c context) *rival {
	if len(likes) > 1 && likes[1].score > likes[0].score-lead && c.seen[uniqueLine] < 2 {
		return &rival{likes[1].lines, objection(describeLines(likes[1].lines) + " would fit nearly as well")}
	}
	if c.doubt() != "" || r.change().gained() == 0 {
		return nil
	}
	if made := s.resemble(r.updated); len(made) > 0 && !made[0].paired.overlaps(likes[0].paired) && made[0].score >= likes[0].score {
		return &rival{made[0].lines, objection("something more like the result stands at " + describeLines(made[0].lines))}
	}
	return nil
}

// looseSide says whether the lines that c changes stand where the laying puts them.
func (s *search) looseSide(r *reading, c *change, l *laying) side {
	lines := l.lines()
	if lines.len() == 0 {
		return side{laying: l}
	}
	p := place{span: s.t.bytesOf(lines), reading: &reading{old: r.old, updated: r.updated, changed: r.changed}, forgave: r.forgave | l.forgave(s.t)}
	for _, h := range c.runs() {
		for n := nextText(c.oldLines, h.a.start, 1); n >= 0 && n < h.a.end; n = nextText(c.oldLines, n+1, 1) {
			switch {
			case l.at[n] < 0:
				return side{place: p, laying: l, lacks: objection(fmt.Sprintf("it lacks a line that is to be changed: %q", clip(source.Trim(c.oldLines[n]), 0, lineBudget/2)))}
			case !l.same[n] || !s.t.isWholeLine(c.oldLines[n], l.at[n]):
				return side{place: p, laying: l, lacks: objection(fmt.Sprintf("line %d, which is to be changed, differs from the quote", l.at[n]+1))}
			}
		}
	}
	return side{stands: loosely, place: p, laying: l}
}
