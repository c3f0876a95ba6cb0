package hunks

import (
	"errors"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
	"github.com/darn/darn/internal/text/source"
	"github.com/darn/darn/patchfmt"
)

// inSequence reports whether each hunk of the format sees the ones before it.
func inSequence(format patchfmt.Format) bool {
	return format == patchfmt.SearchReplace || format == patchfmt.FencedPair
}

// placeInSequence makes blocks as what they are: edits of whole lines, one after another.
func (p *placer) placeInSequence() (Placement, error) {
	changes, grown := make([]engine.Change, len(p.hunks)), 0
	for i, h := range p.hunks {
		// Roo's start line counts in the file as it was, and its blocks come from top to bottom.
		if changes[i] = p.change(h, p.all()); h.OldLine > 0 {
			changes[i].Near = max(1, h.OldLine+grown)
		}
		if grown += h.newSize - h.oldSize; p.Format == patchfmt.FencedPair && p.isFragment(h) {
			changes[i].Old, changes[i].New = strings.TrimSuffix(h.old, "\n"), strings.TrimSuffix(h.new, "\n")
			changes[i].Scope.WholeLines = false
		}
	}
	splices, outcomes := engine.ResolveAll(p.engine, changes, p.History)
	for i, h := range p.hunks {
		v := engine.Verdict{Result: outcomes[i].Result, MayBeDone: outcomes[i].MayBeDone}
		if errors.As(outcomes[i].Err, &v.Refusal); v.Refusal == nil {
			v.MayBeDone = nil // it has been made, and the blocks after it have seen that
		}
		if h.finding = findingOf(v); len(h.spots) == 0 && v.Refusal.Code == edit.NoMatch {
			h.finding = p.missing(h, p.wholeFile(), v.Refusal)
		}
	}
	p.settleDoubts()
	if err := p.refusals(); err != nil {
		return Placement{}, err
	}
	res := Placement{}
	for _, h := range p.hunks {
		res.report(h, h.spots[0].applied)
	}
	var err error
	res.Splices, err = p.unpad(splices, p.padding == 0)
	return res, err
}

// isFragment reports whether the old text of a pair stands only from or to mid-line, though not mid-word.
func (p *placer) isFragment(h *hunk) bool {
	old := strings.TrimSuffix(h.old, "\n")
	at := strings.Index(p.raw, old)
	return at >= 0 && !source.SplitsWord(p.raw, at) && !source.SplitsWord(p.raw, at+len(old)) && len(p.lookup(h.old, edit.Fuzzy, p.all())) == 0
}
