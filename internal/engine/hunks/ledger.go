package hunks

import (
	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
	"github.com/darn/darn/patchfmt"
)

// askLedger keeps a hunk from being made again, if a recorded write has made it where its hints led then. The engine asks
// by the text alone, which does not place a hunk without old lines, or tell the twins of one that has left its number.
func (p *placer) askLedger(h *hunk) {
	if p.Force || !h.surelyPending() || h.oldSize > 0 && (h.hint == 0 || h.spots[0].start == h.hint) {
		return
	}
	name, isIntact := engine.MadeBefore(p.engine, h.old, h.new, p.History, func(before string) []edit.Splice {
		// A hunk that had no place then has no splices.
		then, _ := Place([]byte(before), patchfmt.File{Hunks: []patchfmt.Hunk{h.Hunk}}, Options{Path: p.Path, Format: p.Format, MaxRung: p.MaxRung})
		return then.Splices
	})
	if name == "" {
		return
	}
	// Where either side has a twin, the same hunk may as well be meant for the next place.
	results := p.lookup(h.new, edit.Fuzzy, p.all())
	if !isIntact || h.oldSize > 0 || len(results) != 1 {
		h.refuse(withNext(p.refusalAt(results, edit.Ambiguous, "%s", name+engine.MadeThisBefore), engine.SendWithForce))
		return
	}
	h.spots = asResults(results)
	h.spots[0].verdict = &engine.Verdict{Result: engine.Result{Warnings: []string{name + engine.MadeThis}}}
}
