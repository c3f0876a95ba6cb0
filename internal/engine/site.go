package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/source"
)

// A standing says how well one of a change's two texts stands at a site.
type standing int

const (
	nowhere  standing = iota
	loosely           // its changed lines stand, and its context differs
	inLayout          // every token stands
	byteForByte
)

// A side is how one of a change's two texts lies on the file at a site.
type side struct {
	stands standing
	place
	// laying is set where the text was laid on the file line by line.
	laying *laying
	// lacks names the changed line that keeps it from standing.
	lacks objection
}

// A site is a place in the file where a change may belong, with all that is measured there.
type site struct {
	old, new side
	// showsResult says that the new text explains the file better than the old one does.
	showsResult bool
	// resultNamesPlace says that the new text is unlikely to stand here by chance.
	resultNamesPlace bool

	context context
	// added and removed say which of those lines stand around the text that explains the file.
	added, removed echo
	rival          *rival
	history        provenance

	splices []edit.Splice
}

// A rival is another place that the change may mean.
type rival struct {
	lines     span
	objection objection
}

// sites returns the measured sites to rule on: one, or several under ReplaceAll.
func (s *search) sites() ([]*site, *edit.Refusal) {
	places := s.places()
	trail := s.trail(places)
	if len(places) == 0 {
		return []*site{s.withLedger(s.withoutOldText(trail))}, nil
	}
	if result := cmp.Or(s.onlyResult(places), s.betterResult(places, trail)); result != nil {
		return []*site{s.withLedger(result)}, nil
	}
	twins := len(places) > 1
	if kept := trail.among(places); len(kept) > 0 {
		places = kept
	} else if carried := s.carriedSite(trail); carried != nil {
		return []*site{s.withLedger(carried)}, nil
	}
	// A line number must not choose among the twins of a place that is nearly there.
	if len(places) > 1 && places[0].reading != nil && !s.edit.ReplaceAll && s.edit.Occurrence == 0 {
		if rival := s.nearRival(places[0]); rival != nil {
			at := s.siteAt(places[0])
			at.rival = rival
			return []*site{s.withLedger(at)}, nil
		}
	}
	first := places[0]
	places, refusal := s.choose(places)
	if refusal != nil {
		// To ask for a choice among the twins would invite a second write.
		if made := s.withLedger(&site{old: sideAt(first)}); made.showsResult {
			return []*site{made}, nil
		}
		return nil, refusal
	}
	sites := make([]*site, len(places))
	for i, p := range places {
		sites[i] = s.siteAt(p)
		if len(places) == 1 {
			s.besideTwins(sites[i], trail, twins)
		}
		// The twin that history tells from the place may have come in with the change itself, and so may another layout.
		if (twins || p.reading != nil) && sites[i].history.isThePlace && !sites[i].showsResult && !sites[i].added.echoed() {
			sites[i].added = trail.echoOf(sites[i])
		}
		sites[i] = s.withLedger(sites[i])
	}
	return sites, nil
}

// siteAt measures a place where the whole old text stands.
func (s *search) siteAt(p place) *site {
	site := &site{old: sideAt(p)}
	r := s.readingAt(p)
	if around, ok := s.resultAround(p); ok {
		site.new, site.showsResult = sideAt(around), s.outweighs(around, p, r)
	}
	switch {
	case site.showsResult && r.change().onlyRepeats():
		// In a list that repeats an item, one more of it may as well have been there before.
		site.showsResult, site.added = false, echo{line: s.t.lineAt(site.new.start), decisive: true}
	case site.showsResult && s.hasOldDepth(p, site.new.place):
		site.removed = echo{line: s.t.lineAt(p.start), decisive: true}
	case site.showsResult && p.reading != nil:
		// A change that adds next to nothing shows only in that its old lines are gone.
		if site.removed = s.t.blankEcho(r.change(), site.new.place); !site.removed.echoed() && r.change().growth() < distinctAddition {
			site.removed = s.t.besideEcho(r.change(), site.new.place)
		}
	case site.showsResult && site.new.forgave&(forgaveIndent|forgaveUneven) != 0:
		// The quote is at the file's depth, so a line that has its old indent has not been changed.
		site.removed = s.t.blankEcho(r.change(), place{span: site.new.span})
	case site.showsResult, p.reading == nil && !s.resent && (site.new.stands < byteForByte || !r.change().growsInLine()):
	case (s.resent || site.new.forgave&forgaveOptional == 0) && s.mayBeDone(site) != nil:
		// However little it adds, that stands there, and the old text needs healing, its request is partly applied, or a mark would be doubled.
		site.added = echo{line: s.t.lineAt(site.new.start), decisive: true}
	default:
		lines := s.t.linesOf(s.t.inner(p.span))
		if site.added = s.t.wrapperEcho(r.change(), lines.start); !site.added.echoed() {
			site.added = s.echoOf(r.change(), lines, nil, addedLines)
		}
	}
	return site
}

func sideAt(p place) side {
	if p.reading == nil {
		return side{stands: byteForByte, place: p}
	}
	return side{stands: inLayout, place: p}
}

// betterResult returns a site if the new text stands on a better rung than the old one does anywhere, or on as good a one in a
// request that is partly applied, or at all if the old one is in another layout. An earlier sending has made it, or one of the two is a twin.
func (s *search) betterResult(places []place, trail *trail) *site {
	old := places[0]
	if old.reading == nil && !s.resent || s.edit.Force || s.edit.ReplaceAll || s.edit.Occurrence > 0 || s.named {
		return nil
	}
	// History vouches for the old text, unless the result has come in since: the old lines may have been moved to make room for it.
	if trail != nil && trail.leadsTo(old) && !s.t.hasGained(trail.quote.updated, trail.was.lf) {
		return nil
	}
	// What is left of a removal at the end of a quote is only its context, and stands inside the old text anyway.
	r, c := s.readingAt(old), s.readingAt(old).change()
	isContext := strings.Contains(r.old, r.updated)
	results := slices.DeleteFunc(s.results(r), func(n place) bool {
		isRival := s.resent && n.rung() == old.rung() || old.rung() >= edit.Indent && s.edit.Near == 0 && !n.overlaps(old.span) && related(r.old, r.updated)
		return n.rung() >= old.rung() && (isContext || !isRival) ||
			slices.ContainsFunc(places, func(p place) bool { return n.contains(s.t.inner(p.span)) || isContext && n.overlaps(p.span) })
	})
	if len(results) == 0 {
		return nil
	}
	result := s.resultSite(r, results)
	if result.resultNamesPlace && c.contextWeight() >= distinctText && c.gained() > 0 && result.rival == nil && result.new.rung() < old.rung() && old.rung() >= edit.Indent {
		return result
	}
	if !result.resultNamesPlace && result.rival == nil {
		return nil
	}
	at, lines := s.siteAt(old), s.t.linesOf(result.new.span)
	at.rival = &rival{lines, objection("the result already stands at " + describeLines(lines))}
	return at
}

// besideTwins holds the one site of the old text against history, and against a place that it may be the twin of.
func (s *search) besideTwins(at *site, trail *trail, hasTwins bool) {
	p := at.old.place
	if trail != nil && trail.leadsTo(p) {
		at.history = provenance{isThePlace: true, was: trail.was, objection: trail.objectToInert(p)}
		if !at.showsResult && p.reading == nil && trail.isFragment(p) {
			at.history.objection = fragment
		}
	} else if !at.showsResult && s.wasAnotherTwin(p, hasTwins) {
		at.history.objection = lostTwin
	}
	switch {
	case s.named:
	case at.showsResult && at.new.rung() < edit.Indent:
		// A change of blanks alone adds nothing by which its result could be told from a twin that always had them.
		if !at.history.isThePlace && s.readingAt(p).change().gained() == 0 {
			at.rival = s.nearRival(p)
		}
	case at.history.isThePlace:
		at.rival = s.nearRival(p)
	case at.old.stands == byteForByte && !s.resent:
		at.rival = s.rivalAtNear(p)
	case at.old.stands == inLayout && !at.showsResult && s.isAnonymous(p):
		at.rival = &rival{s.t.linesOf(p.span), "in another layout, and nothing in it tells that place from a twin"}
	default:
		for _, find := range []func(place) *rival{s.rivalAtNear, s.liveRival, s.nearRival} {
			if at.rival = find(p); at.rival != nil {
				break
			}
		}
	}
}

// isAnonymous says whether only its layout would have told a place from a twin, and the place has another.
func (s *search) isAnonymous(p place) bool {
	shifted := p.forgave&forgaveIndent != 0
	if !slices.ContainsFunc(s.asChange().oldLines, func(line string) bool { return !source.IsCloser(line) && hasName(line) }) {
		return p.rung() == edit.Fuzzy || shifted && isShift(s.fitAt(p).indents)
	}
	// A line that is removed without context leaves no trace, so a second sending would take its twin in another block.
	return source.IsEmpty(s.updated) && !strings.Contains(source.Trim(s.old), "\n") && shifted && planOf(s.fitAt(p).indents) == byShift
}

// nearRival returns the near miss of which a place of the old text may be the twin, or nil.
func (s *search) nearRival(p place) *rival {
	miss, ok := s.nearMiss(s.readingAt(p).old, p)
	if !ok {
		return nil
	}
	return &rival{miss, objection(fmt.Sprintf("it is laid out as at %s, where one line differs, so this may be only a twin", describeLines(miss)))}
}

// withoutOldText returns the best site of a change whose old text stands nowhere as a whole.
func (s *search) withoutOldText(trail *trail) *site {
	result := s.standingResult()
	// A result elsewhere than the trail leads is a twin's, or the lines have changed places.
	carried := s.carriedSite(trail)
	pending := carried != nil && carried.old.stands == loosely && !carried.added.echoed()
	if carried != nil && !pending && result != nil && trail.hadResult() {
		return carried
	}
	if result != nil && (!pending || result.new.contains(s.t.inner(carried.old.span)) && trail.quote.change().growth() > 0) {
		if ruled, _ := s.judgeResult(result); ruled == done {
			return result
		}
	}
	if pending {
		if result != nil && result.resultNamesPlace && !result.new.overlaps(carried.old.span) && !trail.hadResult() {
			lines := s.t.linesOf(result.new.span)
			carried.rival = &rival{lines, objection("the result has come in since, at " + describeLines(lines))}
		}
		return carried
	}
	best := s.bestLooseSite()
	switch {
	case best != nil && best.showsResult && result == nil:
		return best
	case carried != nil && result != nil && trail.window(trail.lines).overlaps(s.t.linesOf(result.new.span)):
		return result // the other hunks of a patch may show that it is made
	case carried != nil:
		return carried
	case result != nil && result.removed.echoed() && best != nil && best.old.lacks != "" && !best.showsResult:
		return best
	case result != nil && (best == nil || best.old.stands == nowhere || best.showsResult || result.removed.isFaint() || s.changesInside(best, result.new.span)):
		return result
	case best == nil:
		return &site{}
	}
	return best
}

// changesInside says whether a line that would be changed at a loose site lies in the given bytes.
func (s *search) changesInside(at *site, bytes span) bool {
	untouched, lines := at.old.reading.change().untouched(), s.t.linesOf(s.t.inner(bytes))
	for n, line := range at.old.laying.at {
		if !untouched[n] && lines.holds(line) {
			return true
		}
	}
	return false
}
