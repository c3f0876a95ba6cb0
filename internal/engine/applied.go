package engine

import (
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/source"
)

const (
	// distinctText is the weight from which a new text is unlikely to stand in a file by chance.
	distinctText = 20
	// distinctLine is the weight from which one line says something about its place.
	distinctLine = 8
	// sharedName is the length of the names that the two strings must share for the new one to describe the old one's place.
	sharedName = 5
	// rivalScore is the resemblance from which another place may be where the old text went.
	rivalScore = 0.6
	// rivalMargin is how much better than such a place the new text's must resemble the old text.
	rivalMargin = 0.03
)

// keywords say nothing about where a line is.
const keywords = "return if else elif for while break continue pass def func function fn var let const class import from self this " +
	"true false True False None nil null undefined err error try catch except finally raise throw new public private static void int string end"

func says(s string, least int) bool {
	return weight(s) >= least && strings.IndexFunc(s, func(r rune) bool { return source.IsWord(r) || r > 0x2e7f }) >= 0
}

// standing looks for the new text when the old one is not there byte for byte,
// and fits only the given places. It returns the new text's places, and whether
// they show that the edit was applied. Places that are not sure forbid a write.
func (s *search) standing(olds []place) (news []place, sure bool) {
	loose := &search{t: s.t, scope: s.scope, wholeLines: s.wholeLines, maxRung: s.maxRung}
	for _, r := range s.readings() {
		if len(olds) > 0 && r != olds[0].reading {
			continue
		}
		news = loose.fits(&reading{old: r.updated, forgave: r.forgave}, s.scope)
		if len(olds) > 0 {
			return s.standingBeside(r.change(), news, olds)
		}
		if news = s.evident(r, news); len(news) > 0 {
			return news, true
		}
	}
	return nil, false
}

// standingBeside weighs the new text's places against those where the old text fits on a lower rung.
func (s *search) standingBeside(c *change, news, olds []place) ([]place, bool) {
	if len(news) > maxCandidates*maxCandidates || len(olds) > maxCandidates*maxCandidates {
		return nil, false
	}
	overlapped := 0
	news = slices.DeleteFunc(news, func(n place) bool {
		rung := n.forgave.rung()
		if n.cutsIndent {
			rung = max(rung, edit.Indent)
		}
		inside := slices.ContainsFunc(olds, func(o place) bool { return n.overlaps(s.t.inner(o.span)) && !n.contains(s.t.inner(o.span)) })
		return inside || rung >= olds[0].forgave.rung() || s.isMention(n) && !s.isMention(olds[0])
	})
	for _, o := range olds {
		if slices.ContainsFunc(news, func(n place) bool { return n.contains(s.t.inner(o.span)) }) {
			overlapped++
		}
	}
	switch {
	case len(news) == 0:
		return nil, false
	case overlapped == len(olds):
		return news, true
	case !says(c.updated, distinctLine) || !related(c.old, c.updated) && says(c.old, 1) || s.edit.Force:
		return nil, false
	}
	// What only removes leaves its context behind, and that may stand anywhere by chance.
	return news, c.hasContext() && c.gained() > 0
}

// hasContext says whether the lines that the edit keeps are enough to name a place.
func (c *change) hasContext() bool {
	kept := 0
	for _, l := range c.context() {
		if says(c.oldLines[l.a], distinctLine) {
			kept += weight(c.oldLines[l.a])
		}
	}
	return kept >= distinctText
}

// isFramed says whether the edit keeps several lines with words, however common those are.
func (c *change) isFramed() bool {
	return len(slices.DeleteFunc(c.context(), func(l link) bool { return !says(c.oldLines[l.a], sharedName) })) > 1
}

// hasContextAt says whether the place has every distinctive line that the edit keeps.
func (c *change) hasContextAt(like likeness) bool {
	equal := make([]bool, len(c.oldLines))
	for _, l := range like.equal {
		equal[l.a] = true
	}
	return !slices.ContainsFunc(c.context(), func(l link) bool { return !equal[l.a] && says(c.oldLines[l.a], distinctLine) })
}

// gained returns the weight of the tokens that the edit brings in.
func (c *change) gained() int {
	surplus, total := map[string]int{}, 0
	for _, token := range tokenTexts(c.old) {
		surplus[token]--
	}
	for _, token := range tokenTexts(c.updated) {
		if surplus[token]++; surplus[token] > 0 {
			total += len(token)
		}
	}
	return total
}

// isMention says whether code that the edit writes stands at the place only inside a comment or string.
func (s *search) isMention(n place) bool {
	core := s.t.inner(n.span)
	c := s.t.layout().Between(core.start)
	return (c.IsComment() && !source.StartsLine(s.t.lf, core.start) || c == source.BlockComment) && strings.ContainsAny(core.of(s.t.lf), "(=")
}

// evident returns the places of the new text if they are evidence that the edit was applied.
func (s *search) evident(r *reading, news []place) []place {
	if len(news) == 0 || !says(r.updated, distinctLine) || !related(r.old, r.updated) && !r.change().isFramed() {
		return nil
	}
	news = slices.DeleteFunc(news[:min(len(news), maxCandidates*maxCandidates)], func(n place) bool { return !s.isWhole(r.change(), n) || s.isMention(n) })
	if len(news) == 0 {
		return nil
	}
	if !says(r.updated, distinctText) && (len(news) > 1 || !s.fitAt(news[0]).opensLine) {
		return nil
	}
	// The new text marks the old one's place only if nothing else resembles that
	// as much. Where its context names a place, only a twin with that context
	// counts, and only against a change so slight that it may stand here by chance.
	named := len(news) == 1 && r.change().hasContext()
	if named && r.change().gained() >= distinctAddition {
		return news
	}
	own, rival := 0.0, 0.0
	for _, like := range s.resemble(r.old) {
		bytes := s.t.bytesOf(like.paired)
		if slices.ContainsFunc(news, func(n place) bool { return n.overlaps(bytes) }) {
			own = max(own, like.score)
		} else if !named || r.change().hasContextAt(like) {
			rival = max(rival, like.score)
		}
	}
	if rival >= rivalScore && rival > own-rivalMargin {
		return nil
	}
	return news
}

// isWhole says whether the new text's place shows the whole change: what the
// edit removes from its ends is gone, and not merely altered.
func (s *search) isWhole(c *change, n place) bool {
	if n.forgave&forgaveUneven != 0 && s.fitAt(n).misnested {
		return false
	}
	if len(c.hunks) == 0 {
		return n.forgave == n.reading.forgave
	}
	first, last := c.hunks[0], c.hunks[len(c.hunks)-1]
	lines, core := s.t.linesOf(s.t.inner(n.span)), s.t.inner(n.span)
	if s.t.stillNear(c, lines) {
		return false
	}
	if source.Trim(strings.Join(c.newLines[last.b.end:], "")) == "" {
		shortened := strings.HasPrefix(squeezed(c.old), squeezed(c.updated)) && !source.EndsLine(s.t.lf, core.end)
		lone := nextToken(c.updated, 0).len() == len(c.updated) // a name is expected to have more after it
		if !c.endsAlike() && !lone && s.t.goesOn(core.end) || shortened || s.t.lingers(c.removed(last), c.added(last), span{lines.end, lines.end + last.a.len() + 1}) {
			return false
		}
		if s.t.pushedAway(c, last, lines.end-1, 1) {
			return false
		}
	}
	if source.Trim(strings.Join(c.newLines[:first.b.start], "")) != "" {
		return true
	}
	shortened := strings.HasSuffix(squeezed(c.old), squeezed(c.updated)) && !source.StartsLine(s.t.lf, core.start)
	return !shortened && !s.t.pushedAway(c, first, lines.start, -1) && !s.t.lingers(c.removed(first), c.added(first), span{lines.start - first.a.len() - 1, lines.start})
}

// related says whether the new text keeps enough of the old one to describe the same place.
func related(old, updated string) bool {
	names := map[string]bool{}
	for _, token := range tokenTexts(old) {
		names[token] = says(token, 1) && !source.OneOf(token, keywords)
	}
	shared := 0
	for _, token := range tokenTexts(updated) {
		if names[token] {
			shared, names[token] = shared+len(token), false
		}
	}
	return shared >= sharedName || says(updated, distinctText) && newPrint(old).similarity(newPrint(updated)) >= rivalScore
}

// standingInDrift returns where the new text stands with drift in its context,
// as it does after the edit was healed through that drift.
func (s *search) standingInDrift() []place {
	given := s.likeliest()
	c, likes := given.change(), s.resemble(given.old)
	if len(likes) == 0 || likes[0].score < driftScore/2 {
		return nil
	}
	grown := len(c.newLines) - min(len(c.newLines), len(c.oldLines)) + 1
	around := span{max(0, likes[0].lines.start-grown), min(len(s.t.lineStarts()), likes[0].lines.end+grown)}
	there, added := squeezed(s.t.bytesOf(around).of(s.t.lf)), ""
	for _, h := range c.hunks {
		lines := squeezed(strings.Join(c.added(h), ""))
		// What the edit removes may have stayed behind in a twin of this place.
		remains := slices.ContainsFunc(c.removed(h), func(line string) bool {
			return says(line, distinctLine) && !strings.Contains(c.updated, source.Trim(line)) && strings.Contains(s.t.lf, source.Trim(line))
		})
		if added += lines; remains || !strings.Contains(there, lines) {
			return nil
		}
	}
	if !says(added, distinctLine) {
		return nil
	}
	back := &search{t: s.t, old: c.updated, updated: c.old, scope: s.scope, wholeLines: s.wholeLines, maxRung: s.maxRung}
	places := back.drift().places
	if len(places) != 1 || !places[0].overlaps(s.t.bytesOf(likes[0].lines)) || !s.isWhole(c, places[0]) {
		return nil
	}
	return places
}
