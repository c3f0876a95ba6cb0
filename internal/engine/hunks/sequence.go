package hunks

import (
	"errors"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/ladder"
	"github.com/darn/darn/patchfmt"
)

// inSequence reports whether each hunk of the format sees the ones before it.
func inSequence(format patchfmt.Format) bool {
	return format == patchfmt.SearchReplace || format == patchfmt.FencedPair
}

// applyInSequence applies blocks one after another. Blocks that do not depend
// on each other are located in the same text, which keeps the cost linear.
func applyInSequence(data []byte, op patchfmt.File, opts Options) (Result, error) {
	res := Result{Data: data}
	var errs []error
	for first := 0; first < len(op.Hunks) && len(errs) < maxRefusals; {
		p, err := newPlacer(res.Data, patchfmt.File{}, opts)
		if err != nil {
			return Result{}, err
		}
		p.firstIndex = first
		p.placeStage(op.Hunks[first:])
		done, err := p.finishStage()
		if first += len(p.hunks); err != nil {
			errs = append(errs, err)
			continue
		}
		res = Result{done.Data, append(res.Placed, done.Placed...), append(res.Warnings, done.Warnings...)}
		opts.Explain = nil
	}
	return res, errors.Join(errs...)
}

// placeStage places blocks up to the first that may need the result of those before it.
func (p *placer) placeStage(blocks []patchfmt.Hunk) {
	written := map[string]bool{}
	taken := make([]bool, p.end()+1)
	for i, block := range blocks {
		h := newHunk(p.firstIndex+i, block)
		if i > 0 && readsFrom(h, written) {
			return
		}
		h.finding = p.searchIn(h, p.wholeFile())
		if len(h.spots) > 1 {
			p.settleByHints(h)
		}
		// A doubt is left to a stage in which another block can settle it.
		settled := h.placed() && (h.refusal == nil || (i > 0 && p.hunks[0].surelyApplied()))
		if i > 0 && (!settled || slices.Contains(taken[h.spots[0].start:h.spots[0].end], true)) {
			return
		}
		if p.hunks = append(p.hunks, h); !h.placed() {
			return
		}
		if s := h.spots[0]; !s.applied {
			noteWritten(h, written)
			for n := s.start; n < s.end; n++ {
				taken[n] = true
			}
		}
	}
}

func (p *placer) finishStage() (Result, error) {
	if h := p.hunks[0]; p.Format == patchfmt.FencedPair && h.refusal != nil && h.refusal.Code == edit.NoMatch {
		p.placeFragment(h)
	}
	p.settleDoubts()
	return p.finish()
}

// placeFragment places a pair whose old text starts or ends in mid-line, though not in mid-word.
func (p *placer) placeFragment(h *hunk) {
	e := p.edit(h)
	e.Old, e.New, e.MaxRung = strings.TrimSuffix(e.Old, "\n"), strings.TrimSuffix(e.New, "\n"), edit.Exact
	res, err := ladder.Resolve(p.ladder, e, ladder.Scope{})
	if err != nil {
		if r := edit.Refusals(err)[0]; r.Code == edit.Ambiguous {
			h.refuse(r)
		}
		return
	}
	if at := strings.Index(p.raw, e.Old); at >= 0 && (splitsWord(p.raw, at) || splitsWord(p.raw, at+len(e.Old))) {
		return
	}
	s := spotOf(res.Matches[0])
	s.applied, s.merged = res.AlreadyApplied, &res
	h.finding = finding{spots: []spot{s}}
}

func noteWritten(h *hunk, written map[string]bool) {
	for line := range strings.Lines(h.only(patchfmt.Added)) {
		written[strings.TrimSpace(line)] = true
	}
}

// readsFrom reports whether h may match written lines: its longest old line is one of them.
func readsFrom(h *hunk, written map[string]bool) bool {
	longest := ""
	for line := range strings.Lines(h.old) {
		if line = strings.TrimSpace(line); len(line) > len(longest) {
			longest = line
		}
	}
	return written[longest]
}
