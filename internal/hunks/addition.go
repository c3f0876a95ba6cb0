package hunks

import (
	"slices"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/patchfmt"
)

// placeAfter places a hunk of added lines after each line that its header matches.
func (p *placer) placeAfter(h *hunk, headerLines []int) finding {
	spots := make([]spot, len(headerLines))
	for i, n := range headerLines {
		spots[i] = p.seam(h, n+1, n+1)
	}
	return finding{spots: spots}
}

// placeAtEnd places a hunk of added lines that has no header. Only V4A says where that goes.
func (p *placer) placeAtEnd(h *hunk) finding {
	if p.Format != patchfmt.V4A && p.end() > 1 && (!p.holds(1, h.new) || p.end()-1 != h.newSize) {
		return finding{refusal: blindInsertion("no line number")}
	}
	// The additions that follow this one in the patch follow it in the file too.
	done := p.end() - h.newSize
	for _, later := range p.hunks[h.index+1:] {
		if later.appends() && !p.holds(done, h.new) {
			done -= later.newSize - later.Spacing
		}
	}
	return finding{spots: []spot{p.seam(h, p.end(), done)}}
}

// appends reports whether h is added lines with nothing to say where they go.
func (h *hunk) appends() bool {
	return h.oldSize == h.Spacing && h.OldLine == 0 && (h.AtEnd || len(h.Headers) == 0)
}

// seam returns the spot for adding the lines of h above line at, unless they stand at line done.
func (p *placer) seam(h *hunk, at, done int) spot {
	if p.Force || !p.holds(done, h.new) {
		return exactSpot(at, 0, false)
	}
	return exactSpot(done, h.newSize, true)
}

// searchAtEnd finds a hunk that must end with the file, but for blank lines.
func (p *placer) searchAtEnd(h *hunk) finding {
	last := p.end() - 1
	for last > 1 && isBlank(p.line(last)) {
		last--
	}
	found := p.searchIn(h, region{spans: []span{{max(last, 1), p.end()}}, loose: true, name: "at the end of the file"})
	if i := slices.IndexFunc(found.spots, func(s spot) bool { return s.end == p.end() }); i >= 0 {
		found.spots = found.spots[i : i+1]
	}
	if found.refusal != nil && len(found.spots) == 0 && found.refusal.Code == edit.NoMatch {
		found.refusal.Next = `Quote the last lines of the file, or leave out "*** End of File".`
	}
	return found
}
