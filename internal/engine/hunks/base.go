package hunks

import (
	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/ladder"
	"github.com/darn/darn/patchfmt"
)

// A base is the file that a diff was made from, and the file that it made of it.
type base struct {
	before, after *lineMap
	// grown is the number of lines that the hunks so far add.
	grown int
}

// loadBase returns the base of op, or nil if the repository lacks it or the hunks do not fit it.
func (p *placer) loadBase(op patchfmt.File) *base {
	if p.Blob == nil {
		return nil
	}
	before, ok := p.Blob(op.OldBlob)
	if !ok {
		return nil
	}
	after, ok := atStatedLines(before, op.Hunks)
	if !ok {
		return nil
	}
	var maps [2]*lineMap
	for i, data := range [][]byte{before, after} {
		file, err := textfile.Decode(data, p.Encoding)
		if err != nil || hasLoneCR(file.Text) {
			return nil
		}
		maps[i] = mapLines(newText(p.Path, file.Text), p.text)
	}
	return &base{before: maps[0], after: maps[1]}
}

// searchByBase follows the lines that h changes from the base to the file. If
// they have changed too, it searches between the nearest lines that have not.
func (p *placer) searchByBase(h *hunk) {
	newLine := h.OldLine + p.base.grown
	p.base.grown += h.newSize - h.oldSize
	core := span{h.OldLine + h.lead, h.OldLine + h.oldSize - h.trail}
	hasTwin := func() bool {
		twins, _ := ladder.FindBlock(p.base.before.from.ladder, edit.Edit{Old: h.old, MaxRung: edit.Exact}, ladder.Scope{WholeLines: true})
		return len(twins) > 1
	}
	inOtherBlock := func(at int) bool { return !p.base.before.sameBlock(core.start, at) && hasTwin() }

	if s, ok := p.followRuns(h, newLine); ok && s.rung <= p.atMost(edit.Fuzzy) && (s.applied || !inOtherBlock(s.start+h.lead)) {
		h.spots = []spot{s}
		return
	}
	if h.oldSize == 0 {
		h.refuse(blindInsertion("the lines around it have changed since the diff was made"))
		return
	}
	window := p.base.before.window(core)
	h.finding = p.searchIn(h, region{spans: []span{window}, loose: true, name: "where the diff's base puts it"})
	if h.surelyPending() && inOtherBlock(h.core().start) {
		h.refuse(withNext(p.refusalAt(h.spots, edit.NoMatch, "the block that the hunk changes is gone or renamed; it fits only in another"),
			"Make the diff again from the file as it is."))
	}
}

// replacesAlone reports whether the lines that r removes place it although a
// neighbor has changed. An insertion needs both.
func (r run) replacesAlone(s support) bool {
	return r.old.start < r.old.end && s.total() > 0
}

// followRuns merges each run of h where its lines went, as a three-way merge does.
func (p *placer) followRuns(h *hunk, newLine int) (spot, bool) {
	runs := h.runs()
	if len(runs) == 0 || h.keepsText() {
		return spot{}, false
	}
	var merged ladder.Result
	changed := span{p.end(), 1}
	for _, r := range runs {
		old := span{h.OldLine + r.old.start, h.OldLine + r.old.end}
		at, oldSupport := p.base.before.follow(old)
		done, newSupport := p.base.after.follow(span{newLine + r.new.start, newLine + r.new.end})
		switch {
		case newSupport.bothSides() && (!oldSupport.bothSides() || newSupport.total() >= oldSupport.total()):
			at = done
		case oldSupport.bothSides(), r.replacesAlone(oldSupport):
			text := r.added
			if ending := p.ending(at.start); ending != p.base.before.from.ending(old.start) {
				text = withEnding(text, ending)
			}
			merged.Splices = append(merged.Splices, edit.Splice{Start: p.starts[at.start], End: p.starts[at.end], Text: text})
		default:
			return spot{}, false
		}
		changed = span{min(changed.start, at.start), max(changed.end, at.end)}
	}
	s := spot{span: span{changed.start - h.lead, changed.end + h.trail}, rung: edit.Exact, applied: len(merged.Splices) == 0, merged: &merged}
	if !p.holds(s.start, h.old) && !p.holds(s.start, h.new) {
		// The context is no longer the hunk's, so only its changes take part from here on.
		s.span, h.lead, h.trail = changed, 0, 0
		s.rung, s.forgave = edit.Fuzzy, []string{"context that has changed since the diff's base"}
	}
	merged.Matches = []ladder.Match{s.match()}
	return s, true
}
