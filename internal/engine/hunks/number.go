package hunks

import (
	"slices"
	"sort"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
	"github.com/darn/darn/patchfmt"
)

// A numbering follows how the line numbers of a diff relate to the file.
type numbering struct {
	// movedOn says that the index line names another file than this one.
	movedOn bool
	// fresh says that the file fits the old sides at their lines and not the
	// new ones, and resent the reverse.
	fresh, resent bool
	// grown is the number of lines that the hunks found to be applied have added.
	grown int
	// offset is how far below its number the last hunk was found.
	offset int
	// blind are the insertions without context since then.
	blind    []*hunk
	lastLine int
}

// startNumbering looks at how the line numbers and the index line of op relate to the file, whose bytes are data.
func (p *placer) startNumbering(data []byte, op patchfmt.File) {
	if p.movedOn = op.OldBlob != "" && !IsBlob(data, op.OldBlob) && !IsBlob(checkedIn(data), op.OldBlob); p.movedOn {
		p.base = p.loadBase(op)
	}
	oldsFit, newsFit := true, true
	for _, h := range p.hunks {
		oldsFit = oldsFit && p.holds(h.OldLine, h.old)
		newsFit = newsFit && p.holds(h.NewLine, h.new)
	}
	showsNew := slices.ContainsFunc(p.hunks, func(h *hunk) bool { return h.newSize > 0 })
	p.fresh, p.resent = oldsFit && !newsFit, newsFit && !oldsFit && showsNew
}

// searchByNumber finds a hunk that states its line.
func (p *placer) searchByNumber(h *hunk) {
	if h.OldLine < p.lastLine {
		p.grown, p.offset = 0, 0
	}
	p.lastLine, h.hint = h.OldLine, h.OldLine+p.grown
	if h.oldSize == 0 {
		p.placeBlind(h)
	} else {
		p.placeNumbered(h)
	}
	if !h.placed() {
		return
	}
	s := h.spots[0]
	if s.applied {
		p.grown += h.newSize - h.oldSize
	}
	if h.oldSize > 0 && s.start > 0 {
		p.noteOffset(s.start - h.hint)
	}
}

// noteOffset refuses the insertions that have only a line number, if the lines moved around them.
func (p *placer) noteOffset(offset int) {
	for _, h := range p.blind {
		if offset != p.offset && h.placed() && !h.spots[0].applied {
			h.refuse(blindInsertion("the other hunks show that the lines have moved"))
		}
	}
	p.offset, p.blind, p.movedOn = offset, nil, false
}

// doubtBlind refuses the insertions that have only a line number, and no hunk below to bear it out, if it counts in another version.
func (p *placer) doubtBlind() {
	if p.base != nil || !slices.ContainsFunc(p.blind, (*hunk).surelyPending) {
		return
	}
	seen, isKnown := p.seenBase()
	for _, h := range p.blind {
		switch {
		case !h.surelyPending():
		case p.movedOn:
			h.refuse(blindInsertion("the file is not the one that the diff was made from"))
		case isKnown && !p.Force && !engine.HasSeam(p.engine, seen, h.OldLine, h.spots[0].start):
			h.refuse(blindInsertion("its line has moved or changed since the file was last seen"))
		}
	}
}

// seenBase returns the version that the author saw last, if the hunks fit it at their lines.
func (p *placer) seenBase() (string, bool) {
	if p.History == nil {
		return "", false
	}
	for v := range p.History.Versions() {
		seen := newText(p.Path, v.Text)
		return seen.raw, v.Seen && !slices.ContainsFunc(p.hunks, func(h *hunk) bool { return !seen.holds(h.OldLine, h.old) })
	}
	return "", false
}

func blindInsertion(why string) *edit.Refusal {
	return withNext(edit.Refuse(edit.NoMatch, "the hunk has no context, and %s", why), "Send it with the lines around the insertion.")
}

// placeBlind places an insertion that has nothing but its line number.
func (p *placer) placeBlind(h *hunk) {
	at := h.hint + p.offset
	switch {
	case at < 1 || at > p.end():
		h.refuse(blindInsertion("its line is beyond the end of the file"))
	case p.standsAt(h, at):
		h.spots = []spot{exactSpot(at, h.newSize, true)}
	default:
		h.spots = []spot{exactSpot(at, 0, false)}
	}
	p.blind = append(p.blind, h)
}

// standsAt reports whether the lines that h adds to its old side are at line at already.
func (p *placer) standsAt(h *hunk, at int) bool {
	return !p.Force && p.holds(at, h.new) && (!p.fresh || distinctive(h.only(patchfmt.Added)))
}

func (p *placer) placeNumbered(h *hunk) {
	stated, fits := p.fitAt(h, h.hint)
	moved, fitsMoved := p.fitAt(h, h.hint+p.offset)
	// Where other numbers are off, one may fit a twin by chance.
	if !p.fresh && !p.resent {
		fits, fitsMoved = fits && !p.headsOtherwise(h, stated), fitsMoved && !p.headsOtherwise(h, moved)
	}
	switch {
	case fits && fitsMoved && p.offset != 0 && h.newSize > 0:
		// The number and the hunks before it each pick another place.
		h.spots, h.hint = []spot{stated, moved}, 0
		slices.SortFunc(h.spots, func(a, b spot) int { return a.start - b.start })
	case fitsMoved:
		h.spots = []spot{moved}
	case fits:
		h.spots = []spot{stated}
	default:
		p.searchByText(h)
		p.checkTwin(h)
	}
}

// fitAt returns the spot of h that starts at the line, if it fits there exactly.
func (p *placer) fitAt(h *hunk, at int) (spot, bool) {
	switch oldFits := p.holds(at, h.old); {
	case oldFits && h.newSize > h.oldSize && p.standsAt(h, at):
		return exactSpot(at, h.newSize, true), true
	case oldFits && h.addedAbove() > 0 && h.newSize > h.oldSize && p.standsAt(h, at-h.addedAbove()):
		return exactSpot(at-h.addedAbove(), h.newSize, true), true
	case h.newSize == 0 && p.resent && (!oldFits || !distinctive(h.old)):
		return exactSpot(at, 0, true), p.holds(at, "")
	case oldFits:
		return exactSpot(at, h.oldSize, false), true
	case h.newSize == 0:
		return exactSpot(1, 0, true), p.end() == 1
	}
	if !p.holds(at, h.new) {
		return spot{}, false
	}
	found := p.decide(h, span{at, at + h.newSize}, true)
	if found.refusal != nil {
		return spot{}, false
	}
	// However little it adds, the new side stands at its line and the old one does not.
	if done := found.spots[0].verdict.MayBeDone; done != nil {
		return doneAt(*done), true
	}
	return found.spots[0], found.spots[0].applied
}

// checkTwin guards a hunk whose old side fits only away from its line. That may
// be a twin of the lines that it has already changed.
func (p *placer) checkTwin(h *hunk) {
	if len(h.spots) == 0 || h.spots[0].applied || p.Force {
		return
	}
	if h.newSize == 0 && !p.movedOn && h.hint <= p.end() {
		h.refusal = withNext(p.refusalAt(h.spots, edit.Ambiguous, "the lines to remove are not at line %d: either they are gone and these are others, or they moved", h.hint),
			"Send the hunk with the lines around it.")
		return
	}
	old, _ := nearest(h.spots, h.hint)
	if done, ok := nearest(h.results, h.hint); ok && h.Count(patchfmt.Context) > 0 && clearlyNearer(done, old, h.hint) {
		h.refuse(p.refusalAt([]spot{done, old}, edit.Ambiguous,
			"its result stands near its line number, at line %d, and its old text only at line %d", done.start, old.start))
	}
}

// nearest returns the spot that starts closest to the line, and whether it is a clear winner.
func nearest(spots []spot, line int) (spot, bool) {
	i := sort.Search(len(spots), func(i int) bool { return spots[i].start >= line })
	around := slices.Clone(spots[max(0, i-2):min(len(spots), i+2)])
	slices.SortStableFunc(around, func(a, b spot) int { return a.distance(line) - b.distance(line) })
	if len(around) == 0 {
		return spot{}, false
	}
	return around[0], len(around) == 1 || clearlyNearer(around[0], around[1], line)
}

func (s span) distance(line int) int { return max(s.start-line, line-s.start) }

// clearlyNearer allows for a line number that is off by a few lines, and by more the farther it is from everything.
func clearlyNearer(a, b spot, line int) bool {
	const slack = 3
	return b.distance(line) >= 2*a.distance(line)+slack
}

// headsOtherwise reports whether the heading of h names a block that has its old side, and not at the spot.
func (p *placer) headsOtherwise(h *hunk, s spot) bool {
	return h.Heading != "" && len(p.underHeading(h, []spot{s})) == 0 && len(p.underHeading(h, p.lookup(h.old, edit.Exact, p.all()))) > 0
}
