package engine

import (
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/source"
)

// distinctAddition is the weight from which an addition that already follows
// its old text is taken for a resend. Less, like "}" or "i++", is often meant twice.
const distinctAddition = 7

// standsOver is the guard against a resent edit. It returns the place of the
// new text if that surrounds the match, and adds something distinctive to it.
func (s *search) standsOver(p place) (place, bool) {
	old, updated := s.old, s.updated
	if p.reading != nil {
		old, updated = p.reading.old, p.reading.updated
	}
	if s.edit.Force || weight(updated)-weight(old) < distinctAddition {
		return place{}, false
	}
	head, tail, survives := strings.Cut(squeezed(updated), squeezed(old))
	if !survives && p.reading != nil {
		head, tail, survives = strings.Cut(newSkeleton(updated).text, p.reading.block.bones)
	}
	if !survives || !says(head+tail, distinctAddition) {
		return place{}, false
	}
	whole := func(standing span) bool { return !s.t.cutsAddedLine(standing, s.t.inner(p.span)) }
	around := span{max(0, p.start-len(updated)), min(len(s.t.lf), p.end+len(updated))}
	for at := range s.t.plain.scan(updated, around, len(updated)) {
		if standing := (span{at, at + len(updated)}); standing.contains(p.span) && whole(standing) {
			return place{span: standing}, true
		}
	}
	// It may have been healed on its way in, or formatted since.
	for _, standing := range s.t.fitsAround(updated, p.span) {
		if standing.contains(s.t.inner(p.span)) && whole(standing.span) {
			return standing, true
		}
	}
	return place{}, false
}

// fitsAround returns where the text fits in layout, within twice its length of the bytes.
func (t *Text) fitsAround(text string, bytes span) []place {
	loose := &search{t: t, maxRung: edit.Fuzzy}
	return loose.fits(&reading{old: text}, span{max(0, bytes.start-2*len(text)), min(len(t.lf), bytes.end+2*len(text))})
}

// cutsAddedLine says whether what stands around the match is only a part of a
// word, or of a longer line than the edit adds: "import os" of "import os.path".
func (t *Text) cutsAddedLine(standing, match span) bool {
	if source.SplitsWord(t.lf, standing.start) || source.SplitsWord(t.lf, standing.end) {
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
	last := previousToken(below, len(below))
	complete := last.end == len(below) && (source.StartsWord(last.of(below)) || source.OneOf(last.of(below), `) ] " '`))
	next := nextToken(t.lf, standing.end)
	return complete && (t.goesOn(standing.end) || next.of(t.lf) == "," && !source.EndsLine(t.lf, next.end) || t.lang.Wrap == source.WrapProse && source.StartsWord(t.lf[source.SkipBlank(t.lf, standing.end):]))
}

// inner returns the bytes without the blanks at their ends.
func (t *Text) inner(bytes span) span {
	start := min(source.SkipBlank(t.lf, bytes.start), bytes.end)
	return span{start, max(start, source.SkipBlankBack(t.lf, bytes.end))}
}

// resent returns where the new text stands if the places are only what an
// earlier sending of the edit left behind: copies of the old text inside the
// new one, or a twin farther from the Near line.
func (s *search) resent(places []place) []place {
	if s.edit.Force || s.edit.ReplaceAll {
		return nil
	}
	if len(places) > 1 {
		if standing, ok := s.standsOver(places[0]); ok && standing.contains(s.t.inner(places[len(places)-1].span)) {
			return []place{standing}
		}
	}
	if s.edit.Near == 0 || !says(s.updated, distinctText) {
		return nil
	}
	rival := places[s.byDistance(places)[0]]
	if s.distance(rival) <= nearMargin {
		return nil
	}
	for at := range s.t.plain.scan(s.updated, s.scope, maxCandidates) {
		if standing := (place{span: span{at, at + len(s.updated)}}); s.distance(standing) <= 0 && related(s.old, s.updated) {
			return []place{standing}
		}
	}
	return nil
}
