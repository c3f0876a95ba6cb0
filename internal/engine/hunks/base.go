package hunks

import (
	"sync"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
	"github.com/darn/darn/internal/text/linediff"
	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/patchfmt"
)

// A base is the file that a diff was made from.
type base struct {
	*text
	engine.Rebaser
	// grown is the number of lines that the hunks so far add.
	grown int
}

// loadBase returns the base of op, or nil if the repository lacks it or the hunks do not fit it.
func (p *placer) loadBase(op patchfmt.File) *base {
	if p.Blob == nil {
		return nil
	}
	before, found := p.Blob(op.OldBlob)
	after, fits := atStatedLines(before, op.Hunks)
	if !found || !fits {
		return nil
	}
	var texts [2]*text
	for i, data := range [][]byte{before, after} {
		file, err := textfile.Decode(data, p.Encoding)
		if err != nil || hasLoneCR(file.Text) {
			return nil
		}
		texts[i] = newText(p.Path, file.Text)
	}
	return &base{text: texts[0], Rebaser: engine.NewRebaser(p.engine, texts[0].raw, texts[1].raw)}
}

// searchByBase merges each run of h where its lines went. If its context has changed, the engine gives the
// verdict with the base as the file's history, unless only the line number tells the hunk's place in the base.
func (p *placer) searchByBase(h *hunk) {
	newLine := h.OldLine + p.base.grown
	p.base.grown += h.newSize - h.oldSize
	hadTwin := sync.OnceValue(func() bool { return p.base.hasTwice(h.old) })
	if s, ok := p.followRuns(h, newLine); ok && s.rung <= p.atMost(edit.Fuzzy) && (s.rung == edit.Exact || (h.oldSize == 0 || hadTwin()) && p.base.IsKin()) {
		h.spots = []spot{s}
		return
	}
	if h.oldSize == 0 {
		h.refuse(blindInsertion("the lines around it have changed since the diff was made"))
		return
	}
	past := engine.Known{{Text: p.base.raw, Name: "the file that the diff was made from", Seen: true}}
	h.finding = findingOf(engine.Decide(p.engine, p.change(h, p.all()), past))
	if h.refusal == nil && !h.spots[0].applied && hadTwin() {
		h.refuse(withNext(p.refusalAt(h.spots, edit.NoMatch, "the lines that it changes are gone or changed; it fits only their twin"),
			"Make the diff again from the file as it is."))
	}
}

func (p *placer) followRuns(h *hunk, newLine int) (spot, bool) {
	var merged engine.Verdict
	changed := span{p.end(), 1}
	for i, r := range h.runs() {
		run := linediff.Hunk{OldLine: h.OldLine + r.old.start, Removed: r.old.end - r.old.start, NewLine: newLine + r.new.start, Added: r.new.end - r.new.start}
		splices, line, ok := p.base.Remake(run)
		// The runs of one hunk belong together, so one that is made beside one that is not may only look so.
		if !ok || i > 0 && (len(splices) == 0) != (len(merged.Splices) == 0) {
			return spot{}, false
		}
		size := run.Removed
		if len(splices) == 0 {
			size = run.Added
		}
		merged.Splices, changed = append(merged.Splices, splices...), span{min(changed.start, line), max(changed.end, line+size)}
	}
	s := spot{span: span{changed.start - h.lead, changed.end + h.trail}, rung: edit.Exact, applied: len(merged.Splices) == 0, verdict: &merged}
	if !p.holds(s.start, h.old) && !p.holds(s.start, h.new) {
		// The context is no longer the hunk's, so only its changes take part from here on.
		s.span, h.lead, h.trail = changed, 0, 0
		s.rung, s.forgave = edit.Fuzzy, []string{"context that has changed since the diff's base"}
	}
	return s, !h.keepsText()
}

func (b *base) hasTwice(lines string) bool {
	// FindBlock refuses only selectors, and none is given.
	matches, _ := engine.FindBlock(b.engine, edit.Edit{Old: lines, MaxRung: edit.Exact}, engine.Scope{WholeLines: true})
	return len(matches) > 1
}
