package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/source"
)

// This file measures the places where a change's new text stands.

const (
	// distinctAddition is the weight from which added lines that already follow
	// their old text are taken for a resend. Less, like "}" or "i++", is often meant twice.
	distinctAddition = 7
	// sharedName is the length of the names that the two texts must share for the new one to describe the old one's place.
	sharedName = 5
	// maxResults bounds the places of a new text that are measured. One that stands more often names none.
	maxResults = 25
)

// results returns the places in the scope where the new text of the reading stands, on the first rung that has any.
func (s *search) results(r *reading) []place {
	found := s.plain(s.maxRung).fits(r.result(), s.scope)
	return slices.DeleteFunc(found[:min(len(found), maxResults)], func(n place) bool {
		startsInComment := s.t.layout().At(int(n.first)).Class == source.LineComment
		return s.isMention(n) || s.differsInString(r, n) || startsInComment && s.t.commentsOut(s.fitAt(n), r.change().newLines[0])
	})
}

// differsInString says whether a line that the reading changes is spaced otherwise inside a string, at a place of its new text. No heal does that.
func (s *search) differsInString(r *reading, n place) bool {
	if n.forgave == 0 {
		return false
	}
	back := r.change().reversed()
	return slices.ContainsFunc(s.fitAt(n).frozen, func(line int) bool { return !back.untouched()[line] })
}

// resultAround returns where the new text stands around a place of the old one.
func (s *search) resultAround(p place) (place, bool) {
	r, core := s.readingAt(p), s.t.inner(p.span)
	if s.edit.Force || !r.survives() {
		return place{}, false
	}
	holds := func(n span) bool { return n.contains(core) && !s.t.cutsAddedLine(n, core) }
	for at := range s.t.occurrences(r.updated, s.t.around(p.span, len(r.updated)), len(r.updated)) {
		if n := (span{at, at + len(r.updated)}); holds(n) && (p.reading != nil && len(r.updated) >= len(r.old) || n.contains(p.span)) {
			return place{span: n, forgave: r.forgave}, true
		}
	}
	// It may have been healed on its way in, or formatted since.
	for _, n := range s.plain(edit.Fuzzy).fits(r.result(), s.t.around(p.span, 2*len(r.updated))) {
		if holds(n.span) && !source.IsEmpty(r.old) && !s.differsInString(r, n) {
			return n, true
		}
	}
	return place{}, false
}

// outweighs says whether the new text, which stands around the old one, shows that the change was made.
func (s *search) outweighs(result, old place, r *reading) bool {
	c := r.change()
	if c.growth() <= 0 || c.gained() == 0 {
		// The same tokens in two layouts: the one that fits better is the file's. Nobody quotes a part of an indent.
		if source.IndentOf(r.old) != "" && old.reading == nil && source.StartsLine(s.t.lf, old.start) {
			old.cutsIndent = result.start < old.start && s.t.line(s.t.lineAt(old.start)).start == result.start
		}
		return result.fitsBetter(old) || result.reading != nil && old.reading != nil && len(c.hunks) == 0 && planOf(s.fitAt(result).indents) < irregular && planOf(s.fitAt(old).indents) == irregular
	}
	head, tail, _ := strings.Cut(newSkeleton(r.updated).Text, newSkeleton(r.old).Text)
	withinLine := strings.Count(source.Trim(r.old), "\n") == strings.Count(source.Trim(r.updated), "\n")
	// Nobody means "pub pub", x = 100 for x = 10, a name twice in a list or a second comma, however short those are.
	added := source.Trim(strings.Replace(r.updated, source.Trim(r.old), "", 1))
	item := strings.Trim(added, `"',`)
	isItem := source.FirstToken(item) == item && isIdentifier(item) && !source.Ends(added)
	isMark := source.OneOf(added, ", ; # // /* <!--") && result.forgave&(forgaveOptional|forgaveBlankLines) == 0
	return hasWords(head+tail, 1) && (withinLine || isItem || c.growth() >= distinctAddition) || isMark || result.fitsBetter(old)
}

// hasOldDepth says whether lines that the change indents anew stand as the old text has them, units aside, and the result around them only from another margin.
func (s *search) hasOldDepth(old, result place) bool {
	return old.reading != nil && result.reading != nil && !strings.Contains(old.reading.updated, old.reading.old) &&
		planOf(s.fitAt(old).indents) <= byFactor && planOf(s.fitAt(result).indents) >= byShift
}

// onlyResult returns the site of the new text if the places of the old one are only what an
// earlier sending left behind: copies inside the new text, or twins farther from the Near line.
func (s *search) onlyResult(places []place) *site {
	if s.edit.Force || s.edit.ReplaceAll {
		return nil
	}
	if last := s.t.inner(places[len(places)-1].span); len(places) > 1 {
		if first := s.siteAt(places[0]); first.showsResult && first.new.contains(last) {
			return first
		}
	}
	if s.edit.Near == 0 || s.distance(places[s.byDistance(places)[0]]) <= nearMargin || !hasWords(s.updated, distinctText) || !related(s.old, s.updated) {
		return nil
	}
	for at := range s.t.occurrences(s.updated, s.scope, maxResults) {
		if n := (place{span: span{at, at + len(s.updated)}}); s.distance(n) <= 0 {
			return &site{new: sideAt(n), showsResult: true, resultNamesPlace: true}
		}
	}
	return nil
}

// standingResult returns the site of the new text in the first reading that has one, or nil. If only the old
// text is damaged, though, it takes another reading to see that what is to go is still there, or that this is a twin.
func (s *search) standingResult() (first *site) {
	for _, r := range s.readings() {
		if results := s.results(r); len(results) > 0 {
			at := s.resultSite(r, results)
			if first != nil && (at.removed.echoed() || at.removed.isFaint() || at.rival != nil) {
				return at
			}
			first = cmp.Or(first, at)
		}
	}
	return first
}

// resultSite measures the places of a new text whose old text is not around them, and returns the best.
func (s *search) resultSite(r *reading, results []place) *site {
	c, back := r.change(), r.change().reversed()
	var best *site
	bringsText := c.gained() > 0
	for _, n := range results {
		site := &site{new: sideAt(n), showsResult: true, removed: s.removedEcho(c, back, n)}
		// What is left of a removal stood there before, so then one place that still has the lines outweighs the others.
		if best == nil || best.removed.echoed() == bringsText {
			best = site
		}
	}
	alone := len(results) == 1
	describesPlace := related(r.old, r.updated) || c.contextLines() > 1 || c.context() != nil && !hasWords(r.old, 1)
	distinctive := hasWords(r.updated, distinctText) || hasWords(r.updated, distinctLine) && alone && s.fitAt(best.new.place).opensLine
	best.resultNamesPlace = describesPlace && distinctive || alone && s.setsOnlyName(c, best.new.place)
	if !bringsText && !best.removed.echoed() {
		best.removed = s.t.movedEcho(c, s.t.linesOf(best.new.span))
	}
	if s.named {
		return best
	}
	// The result may be a twin's, if another place is as like the old text. Against context
	// and a real addition together, only one that has all of the context and is more like it counts.
	framed, healed := alone && c.contextWeight() >= distinctText, best.new.rung() >= edit.Indent
	proven, least, margin := framed && c.gained() >= distinctAddition, akin, -lead/5
	switch {
	case proven:
		least, margin = 1-lead, 0
	case healed:
		margin = -lead
	}
	own, other := 0.0, likeness{}
	for _, like := range s.resemble(r.old) {
		if slices.ContainsFunc(results, func(n place) bool { return n.overlaps(s.t.bytesOf(like.paired)) }) {
			own = max(own, like.score)
		} else if like.score > other.score && (!framed || !proven && healed || c.hasContextAt(like)) {
			other = like
		}
	}
	at := best.new.place
	at.cutsIndent = false // an exact edit may start inside an indent, and so may its result
	miss, isTwin := s.nearMiss(r.old, at)
	if other.score > own+margin && other.score >= least {
		miss, isTwin = other.lines, true
	}
	if isTwin {
		best.rival = &rival{miss, objection("the result stands at " + describeLines(s.t.linesOf(best.new.span)) + ", which may be only a twin")}
	}
	return best
}

// setsOnlyName says whether a change of one line gives a name another value, and only the
// place starts a line with that name. Then it is the place, however short the line.
func (s *search) setsOnlyName(c *change, n place) bool {
	name := source.FirstToken(c.updated)
	sets := func(line string) bool { return s.t.lang.Declared(source.Trim(line)) == name }
	if len(c.hunks) != 1 || c.hunks[0].a.len() != 1 || c.hunks[0].b.len() != 1 || !sets(c.old) || !sets(c.updated) || !s.fitAt(n).opensLine {
		return false
	}
	found := slices.Collect(s.t.occurrences(name, s.scope, commonClue))
	return len(found) < commonClue && !slices.ContainsFunc(found, func(at int) bool {
		return !n.holds(at) && source.StartsLine(s.t.lf, at) && nextToken(s.t.lf, at).len() == len(name)
	})
}

// isWhole says whether a place of the new text shows all of the change, and not a
// longer line that starts or ends so, or the same lines nested in another way.
func (s *search) isWhole(c *change, n place) bool {
	if n.forgave&(forgaveIndent|forgaveUneven) != 0 && s.fitAt(n).nestsOtherwise(c) {
		return false
	}
	if len(c.hunks) == 0 {
		return n.rung() <= n.reading.forgave.rung()
	}
	core, old, updated := s.t.inner(n.span), source.Squeezed(c.old), source.Squeezed(c.updated)
	if c.opensWith(c.hunks[0]) && strings.HasSuffix(old, updated) && !source.StartsLine(s.t.lf, core.start) {
		return false
	}
	if !c.closesWith(c.hunks[len(c.hunks)-1]) || source.EndsLine(s.t.lf, core.end) {
		return true
	}
	lone := nextToken(c.updated, 0).len() == len(c.updated) // a name is expected to have more after it
	return !strings.HasPrefix(old, updated) && (c.endsAlike() || lone || !s.t.goesOn(core.end))
}

// nestsOtherwise says whether the new text of c, which has this fit, tells another structure than the file. It does if the
// statements that c keeps are at their quoted depth, so that no heal has moved the others, and one of those is not.
func (f *fit) nestsOtherwise(c *change) bool {
	kept := map[int]bool{}
	for _, l := range c.context() {
		kept[l.b] = true
	}
	var level, off bool
	for _, p := range f.indents {
		switch {
		case p.loose || p.line == 0 && strings.HasSuffix(p.theirs, p.ours):
		case kept[p.line] && p.differs():
			return f.misnested
		default:
			level, off = level || kept[p.line] && p.ours != "", off || p.differs()
		}
	}
	return f.misnested || level && off
}

// isMention says whether code stands at the place only inside a comment.
func (s *search) isMention(n place) bool {
	core := s.t.inner(n.span)
	c := s.t.layout().Between(core.start)
	return (c.IsComment() && !source.StartsLine(s.t.lf, core.start) || c == source.BlockComment && !strings.HasPrefix(core.of(s.t.lf), "*")) &&
		(strings.ContainsAny(core.of(s.t.lf), "(=") || s.t.lang.SoleName(core.of(s.t.lf)) != "") && !s.edit.Force
}

// cutsAddedLine says whether what stands around the match is only a part of a
// word, or of a longer line than the edit adds: "import os" of "import os.path".
func (t *Text) cutsAddedLine(standing, match span) bool {
	if standing.start < match.start && source.SplitsWord(t.lf, standing.start) || standing.end > match.end && source.SplitsWord(t.lf, standing.end) {
		return true
	}
	if above := (span{standing.start, match.start}).of(t.lf); strings.Contains(above, "\n") && !source.StartsLine(t.lf, source.SkipBlank(t.lf, standing.start)) {
		commented := t.layout().Between(standing.start) == source.LineComment && !t.layout().At(match.start).Class.IsComment()
		if commented || strings.HasSuffix(t.lf[:standing.start], ".") && source.StartsWord(above) {
			return true
		}
	}
	below := span{match.end, standing.end}.of(t.lf)
	if !strings.Contains(below, "\n") || !source.EndsLine(t.lf, match.end) || source.EndsLine(t.lf, source.SkipBlankBack(t.lf, standing.end)) {
		return false
	}
	// An addition that ends in a blank or an operator was meant to have more after it.
	last, next := previousToken(below, len(below)), nextToken(t.lf, standing.end)
	complete := last.end == len(below) && (source.StartsWord(last.of(below)) || source.OneOf(last.of(below), `) ] " '`))
	listGoesOn := next.of(t.lf) == "," && !source.EndsLine(t.lf, next.end)
	proseGoesOn := t.lang.Wrap == source.WrapProse && source.StartsWord(next.of(t.lf))
	return complete && (t.goesOn(standing.end) || listGoesOn || proseGoesOn)
}

// related says whether the new text keeps enough of the old one to describe the same place.
func related(old, updated string) bool {
	names := map[string]bool{}
	for _, token := range source.Tokens(old) {
		names[token] = isName(token)
	}
	shared := 0
	for _, token := range source.Tokens(updated) {
		if names[token] {
			shared, names[token] = shared+len(token), false
		}
	}
	return shared >= sharedName || hasWords(updated, distinctText) && newPrint(old).similarity(newPrint(updated)) >= akin
}
